import { Flag } from "../../lang/qualifiers.ts";
import { invalidate } from "../../ssa/analyses/cache.ts";
import { Builder } from "../../ssa/builder.ts";
import { remove, replaceValues } from "../../ssa/edit.ts";
import type { Instruction, SsaFunction, SsaModule, Value } from "../../ssa/nodes.ts";
import { addressOf, forEachInstruction, parentOf } from "../../ssa/queries.ts";
import { isAssignable } from "../../ssa/raise/rules.ts";
import type { Variable } from "../../tree/nodes.ts";
import { type Accesses, findAccesses, isPrivate, namedVariables, storesWhole } from "./accesses.ts";
import type { Optimizer } from "./context.ts";
import { canPromote, promote } from "./promote.ts";
import { heldAt, isConstant, isFixedLoad, isOpaque } from "./values.ts";

/** Gets rid of variables in memory: those that nothing reads, those that only copy, and those that can be values. */

/** The value that a variable has wherever it is read, if that is a constant or a uniform and is stored but once. */
function onlyValue(module: SsaModule, { loads, stores, others, functions }: Accesses): Value | null {
  const [store] = stores;
  if (stores.length !== 1 || others.length > 0 || !storesWhole(store)) return null;
  const value = store.operands[1];
  const isFixed = isFixedLoad(value) && addressOf(value).operands.every(isConstant) && !isOpaque(value.type);
  const isTable = value.kind === "constant" && isAssignable(value.type, module.dialect);
  // An index that is free to roam in an array of our own may be forbidden in an input.
  if (!isTable && !(isFixed && addressOf(value).ref.storage === "uniform")) return null;
  const users = new Set(loads);
  const owner = functions.find(({ body }) => isWithin(store, body)) as SsaFunction;
  // Other functions may read it only if it is set before `main` calls any.
  if (functions.length > 1 && (owner !== module.main || store.region !== owner.body)) return null;
  let isSet = false;
  let isAlwaysSet = true;
  forEachInstruction(owner.body, (node) => {
    isSet ||= node === store;
    if (users.has(node)) isAlwaysSet &&= isSet && isWithin(node, store.region);
    else if (node.kind === "call" && functions.length > 1) isAlwaysSet &&= isSet;
  });
  return isAlwaysSet ? value : null;
}

function isWithin(node: Instruction, outer: Instruction["region"]): boolean {
  let { region } = node;
  while (region !== null && region !== outer) region = parentOf(region);
  return region !== null;
}

/** Makes each load of a variable read a constant, or another variable that never changes. */
export function forwardLoads(module: SsaModule, { loads, functions }: Accesses, source: Value): void {
  for (const subject of functions) {
    const builder = new Builder(module, subject);
    const replacements = new Map<Value, Value>();
    for (const load of loads.filter((each) => isWithin(each, subject.body))) {
      const { operands: path, ref: variable } = addressOf(load);
      builder.before(load);
      let value: Value;
      if (source.kind === "constant") {
        value = builder.constant(source.type, source.ref, variable.precision);
        if (path.length > 0) value = builder.extract(value, path);
      } else {
        const address = addressOf(source as Instruction);
        const outerPath = address.operands.map((index) => builder.constant(index.type, index.ref as number[]));
        value = builder.load(builder.address(address.ref, [...outerPath, ...path]));
      }
      replacements.set(load, heldAt(builder, value, load.precision));
      remove(load);
    }
    replaceValues(subject, replacements);
    invalidate(subject);
  }
}

/** Variables to look at in one call; each that only copies costs a walk. */
const MAX_FORWARDED = 64;

function removeCopiesAndDeadStores(context: Optimizer, all: ReadonlyMap<Variable, Accesses>): boolean {
  let changed = false;
  let tries = 0;
  for (const [variable, accesses] of all) {
    if (!isPrivate(variable) || accesses.stores.length === 0 || accesses.others.length > 0) continue;
    if (accesses.loads.length > 0) {
      if (canPromote(context.module, variable, accesses) || accesses.stores.length > 1 || ++tries > MAX_FORWARDED)
        continue;
      const value = onlyValue(context.module, accesses);
      if (value === null) continue;
      forwardLoads(context.module, accesses, value);
    }
    for (const store of accesses.stores.splice(0)) remove(store);
    accesses.loads.length = 0;
    changed = true;
  }
  return changed;
}

export function simplifyVariables(context: Optimizer): boolean {
  const { module } = context;
  const all = findAccesses(module);
  const changed = removeCopiesAndDeadStores(context, all);
  const promoted = new Map<SsaFunction, Map<Variable, Accesses>>();
  for (const [variable, accesses] of all) {
    if (!canPromote(module, variable, accesses)) continue;
    const [subject] = accesses.functions;
    promoted.set(subject, (promoted.get(subject) ?? new Map()).set(variable, accesses));
  }
  for (const [subject, variables] of promoted) promote(module, subject, variables);
  return changed || promoted.size > 0;
}

/** Drops the declarations of private variables that no code names. */
export function removeUnusedVariables({ module }: Optimizer): boolean {
  const named = namedVariables(module);
  const stays = (variable: Variable): boolean =>
    named.has(variable) || !isPrivate(variable) || (variable.flags & Flag.const) !== 0;
  let changed = !module.globals.every(stays);
  module.globals = module.globals.filter(stays);
  for (const subject of module.functions) {
    changed ||= !subject.locals.every(stays);
    subject.locals = subject.locals.filter(stays);
  }
  return changed;
}
