import type { Constant } from "../../lang/constants.ts";
import { hasFields, innermost, type Type } from "../../lang/types.ts";
import { factsOf, invalidate } from "../../ssa/analyses/cache.ts";
import { LOOPS } from "../../ssa/analyses/loops.ts";
import { Builder } from "../../ssa/builder.ts";
import { remove, replaceValues } from "../../ssa/edit.ts";
import type { Address, Instruction, SsaFunction, SsaModule, Value } from "../../ssa/nodes.ts";
import { addressOf, constantNumber, forEachInstruction, isInstruction, pathType } from "../../ssa/queries.ts";
import { hasOnlyCountedLoops } from "../../ssa/raise/rules.ts";

import { isLeaf, memberName, nameOfAddress } from "./interface-names.ts";
import { heldAt, isConstant, isOpaque } from "./values.ts";

/** Loads of the uniforms that the caller has fixed give constants. */

interface FixedPart {
  readonly name: string;
  readonly path: readonly number[];
  readonly type: Type;
  readonly value: Constant;
}

/** The caller asked for what the shader's language cannot say. */
export class UnfixableUniform extends Error {}

function fixedPartsOf(name: string, type: Type, fixed: ReadonlyMap<string, Constant>): FixedPart[] {
  if (isLeaf(type)) {
    const value = fixed.get(name);
    return value === undefined ? [] : [{ name, path: [], type, value }];
  }
  if (name !== "" && ![...fixed.keys()].some((key) => key.startsWith(name))) return [];
  const inner: [string, Type][] = [];
  if (hasFields(type)) {
    for (const field of type.fields) inner.push([memberName(name, field.name), field.type]);
  } else if (type.kind === "array") {
    const isNumbered = innermost(type).kind !== "block";
    for (let index = 0; index < type.length; index++)
      inner.push([isNumbered ? `${name}[${index}]` : name, type.element]);
  }
  return inner.flatMap(([partName, partType], index) =>
    fixedPartsOf(partName, partType, fixed).map((part) => ({ ...part, path: [index, ...part.path] })),
  );
}

/** Whether an index is made of more than constants and counters, as GLSL ES 1.00 allows only for a uniform. */
function roams(subject: SsaFunction, address: Address): boolean {
  const counters = new Set<Value | undefined>(
    [...factsOf(subject, LOOPS).values()].map(({ counter }) => counter?.index),
  );
  const parts = new Set(address.operands);
  for (const part of parts) {
    if (!isConstant(part) && !counters.has(part) && (part.kind === "load" || !isInstruction(part))) return true;
    for (const operand of part.operands) parts.add(operand);
  }
  return false;
}

/** What stands for a load, if some of what it may read is fixed. */
function specialize(builder: Builder, load: Instruction, fixed: ReadonlyMap<string, Constant>): Value | null {
  const { module } = builder;
  const address = addressOf(load);
  const firstOpen = address.operands.findIndex((index) => !isConstant(index));
  const { name, steps } = nameOfAddress(module, address, firstOpen < 0 ? Infinity : firstOpen);
  const [known, rest] = [address.operands.slice(0, steps), address.operands.slice(steps)];
  const type = pathType(address.ref.type, known);
  const indexesBlocks = innermost(type).kind === "block";
  const mayBeRead = ({ path }: FixedPart): boolean =>
    path.every((index, step) => step >= rest.length || (constantNumber(rest[step]) ?? index) === index);
  const parts = fixedPartsOf(name, type, fixed).filter(mayBeRead);
  if (parts.length === 0) return null;
  if (isOpaque(type) || indexesBlocks || (hasOnlyCountedLoops(module.dialect) && roams(builder.function, address))) {
    const reason = rest.length > 0 ? "is indexed at run time" : "is in a struct with a sampler that is used whole";
    throw new UnfixableUniform(`\`${parts[0].name}\` cannot be fixed, because it ${reason}`);
  }
  const source = builder.before(load).address(address.ref, known);
  let whole: Value = isLeaf(type) ? builder.constant(type, parts[0].value, source.precision) : builder.load(source);
  for (const part of isLeaf(type) ? [] : parts) {
    const path = part.path.map((index) => builder.int(index));
    whole = builder.insert(whole, builder.constant(part.type, part.value), path);
  }
  return rest.length === 0 ? whole : builder.extract(whole, rest);
}

export function fixUniforms(module: SsaModule, fixed: ReadonlyMap<string, Constant>): boolean {
  let changed = false;
  for (const subject of fixed.size > 0 ? module.functions : []) {
    const builder = new Builder(module, subject);
    const replacements = new Map<Value, Value>();
    forEachInstruction(subject.body, (node) => {
      const isUniform = node.kind === "load" && addressOf(node).ref.storage === "uniform";
      const value = isUniform ? specialize(builder, node, fixed) : null;
      if (value === null) return;
      replacements.set(node, heldAt(builder, value, node.precision));
      remove(node);
    });
    replaceValues(subject, replacements);
    invalidate(subject);
    changed ||= replacements.size > 0;
  }
  return changed;
}
