import type { Constant } from "../../lang/constants.ts";
import type { Dialect } from "../../lang/dialect.ts";
import { Flag } from "../../lang/qualifiers.ts";
import { BOOL } from "../../lang/types.ts";
import { createExpression, createFunction, createVariable } from "../../tree/create.ts";
import type { Expression, Statement, UserFunction, Variable } from "../../tree/nodes.ts";
import { findExpression } from "../../tree/queries.ts";
import { invalidate } from "../analyses/cache.ts";
import { constantExpression } from "../constants.ts";
import { remove } from "../edit.ts";
import type { SsaModule } from "../nodes.ts";
import { addressOf, forEachInstruction } from "../queries.ts";
import { sweep } from "../sweep.ts";
import type { Globals } from "./globals.ts";
import { hasOnlyCountedLoops, isAssignable } from "./rules.ts";
import { declarationOf, statementOf, UNWRITTEN } from "./trees.ts";

/** The startup function becomes the initializers of globals again, as far as GLSL can say it that way. */

/** Takes the constants that `startup` stores before all else, for the declarations of their variables to give. */
export function takeInitialValues(module: SsaModule): Map<Variable, Constant> {
  const values = new Map<Variable, Constant>();
  const { startup } = module;
  if (startup === null) return values;
  for (let node = startup.body.first, next = null; node !== null; node = next) {
    next = node.next;
    if (node.kind === "address") continue;
    if (node.kind !== "store") break;
    const { ref: variable, operands: path } = addressOf(node);
    const value = node.operands[1];
    const isWhole = node.ref === null && path.length === 0 && isAssignable(value.type, module.dialect);
    if (value.kind !== "constant" || !isWhole || variable.storage !== "global") break;
    values.set(variable, value.ref);
    remove(node);
  }
  sweep(startup);
  if (startup.body.first?.kind === "return") removeStartup(module);
  return values;
}

export function removeStartup(module: SsaModule): void {
  module.functions = module.functions.filter((each) => each !== module.startup);
  for (const caller of module.functions) {
    forEachInstruction(caller.body, (instruction) => {
      if (instruction.ref !== module.startup) return;
      remove(instruction);
      invalidate(caller);
    });
  }
  module.startup = null;
}

/** Of GLSL ES, only WebGL 1 lets a global start from something that is not constant: uniforms and other globals. */
function canInitialize(source: Expression, dialect: Dialect): boolean {
  if (!dialect.es) return true;
  const isRefused = (node: Expression): boolean => {
    if (node.kind === "builtin") return node.ref.evaluate === null;
    if (node.kind !== "variable" || node.constant !== null) return node.kind === "call";
    return (node.ref.flags & Flag.BuiltIn) !== 0 || (node.ref.storage !== "uniform" && node.ref.storage !== "global");
  };
  return dialect.webgl && hasOnlyCountedLoops(dialect) && findExpression(source, isRefused) === null;
}

/** What a raised startup function assigns, in order, if it only sets whole globals that nothing has named before. */
function initializersOf({ tree }: Globals, body: readonly Statement[]): Map<Variable, Expression> | null {
  const named = new Set<unknown>(tree.functions.flatMap(({ globals }) => [...globals]));
  const initializers = new Map<Variable, Expression>();
  for (const statement of body) {
    const node = statement.kind === "expression" ? statement.expression : null;
    if (node?.kind !== "assign" || node.op !== "=") return null;
    const [target, source] = node.operands;
    findExpression(source, ({ ref }) => {
      named.add(ref);
      return false;
    });
    if (target.kind !== "variable" || target.ref.storage !== "global" || named.has(target.ref)) return null;
    if (!canInitialize(source, tree.dialect)) return null;
    named.add(target.ref);
    initializers.set(target.ref, source);
  }
  return initializers;
}

/** Declares those globals again, now with their initializers, and says whether that could be done. */
export function declareInitializers(globals: Globals, startup: UserFunction): boolean {
  const initializers = initializersOf(globals, startup.body ?? []);
  if (initializers === null) return false;
  const { tree } = globals;
  const isReplaced = (statement: Statement): boolean =>
    statement.kind === "declaration" && statement.declarators.some(({ variable }) => initializers.has(variable));
  for (const statement of tree.statements.splice(0)) {
    if (!isReplaced(statement)) tree.statements.push(statement);
  }
  for (const [variable, source] of initializers) tree.statements.push(declarationOf(variable, source));
  for (const variable of startup.globals) tree.startup.globals.add(variable);
  for (const [callee, place] of startup.calls) tree.startup.calls.set(callee, place);
  return true;
}

/** A library has no `main` to call its startup function, so the initializer of a global does. */
export function callAtStartup(globals: Globals, startup: UserFunction): void {
  const { tree, names, nowhere } = globals;
  const callOf = (callee: UserFunction): Expression =>
    createExpression("call", callee.returnType, "", callee, [], UNWRITTEN.start, UNWRITTEN.end);
  const start = createFunction(names.claim("start"), { type: BOOL, precision: null, flags: 0 }, [], nowhere);
  start.body = [statementOf(callOf(startup)), { kind: "return", value: constantExpression(BOOL, [1]), ...UNWRITTEN }];
  start.calls.set(startup, UNWRITTEN);
  globals.define(start);
  const started = createVariable(names.claim("started"), BOOL, "global", nowhere);
  tree.globals.push(started);
  tree.statements.push(declarationOf(started, callOf(start)));
  tree.startup.calls.set(start, UNWRITTEN);
}
