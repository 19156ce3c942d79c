import type { Expression, Module, Statement, UserFunction } from "./nodes.ts";
import { findMain } from "./queries.ts";
import { type Signal, visitStatements } from "./visit.ts";

/** Counts a shader's operations as glsl-optimizer does. An operation counts once, however wide it is. */

export interface Statistics {
  /** Operators, built-in functions, conversions, and assignments of a constant. Swizzles and copies are free. */
  arithmetic: number;
  /** Texture functions and `discard`. */
  texture: number;
  /** Loops, `if`s, `case`s and `return`s. A loop's test is an `if`. */
  flow: number;
}

/** What some code does itself, and each call that it makes. */
interface Tally extends Statistics {
  readonly calls: UserFunction[];
}

function isConstant(node: Expression | null): boolean {
  return node !== null && node.constant !== null;
}

/** A constructor is a row of copies, but it may convert, and its constant parts are one assignment. */
function constructorCost({ type, operands }: Expression): number {
  const variable = operands.filter((operand) => !isConstant(operand));
  const converted = type.scalar === null ? [] : variable.filter((operand) => operand.type.scalar !== type.scalar);
  return converted.length + Number(variable.length < operands.length);
}

function countExpression(tally: Tally, node: Expression): Signal | undefined {
  if (isConstant(node)) return "skip";
  switch (node.kind) {
    case "builtin":
      if (node.ref.texture === null) tally.arithmetic++;
      else tally.texture++;
      break;
    case "unary":
      if (node.op !== "+") tally.arithmetic++;
      break;
    case "binary":
      if (node.op !== ",") tally.arithmetic++;
      break;
    case "assign":
      if (node.op !== "=" || isConstant(node.operands[1])) tally.arithmetic++;
      break;
    case "prefix":
    case "postfix":
    case "conditional":
    case "convert":
      tally.arithmetic++;
      break;
    case "construct":
      tally.arithmetic += constructorCost(node);
      break;
    case "call":
      tally.calls.push(node.ref);
      break;
    case "subroutineCall":
      tally.flow++;
      break;
  }
  return undefined;
}

function countStatement(tally: Tally, node: Statement): Signal | undefined {
  switch (node.kind) {
    case "function":
      return "skip";
    case "declaration":
      for (const { variable, initializer } of node.declarators) {
        if (variable.constant === null && isConstant(initializer)) tally.arithmetic++;
      }
      break;
    case "if":
      tally.flow += node.branches.length;
      break;
    case "switch":
      tally.flow += node.cases.filter(({ label }) => label !== null).length;
      break;
    case "for":
    case "while":
    case "do":
      tally.flow += node.condition === null || isConstant(node.condition) ? 1 : 2;
      break;
    case "return":
      tally.flow++;
      break;
    case "discard":
    case "demote":
      tally.texture++;
      break;
  }
  return undefined;
}

function tallyOf(statements: Statement[]): Tally {
  const tally: Tally = { arithmetic: 0, texture: 0, flow: 0, calls: [] };
  visitStatements(statements, {
    enterStatement: (node) => countStatement(tally, node),
    enterExpression: (node) => countExpression(tally, node),
  });
  return tally;
}

/** Adds each callee to its callers. Chains of calls can be long, so this does not recurse. */
function withCallees(root: Tally): Statistics {
  const tallies = new Map<UserFunction, Tally>();
  const path = [root];
  for (let caller = path.at(-1); caller !== undefined; caller = path.at(-1)) {
    const callee = caller.calls.at(-1);
    const known = callee && tallies.get(callee);
    if (callee === undefined) {
      path.pop();
    } else if (known === undefined) {
      const tally = tallyOf(callee.body ?? []);
      tallies.set(callee, tally);
      path.push(tally);
    } else {
      caller.calls.pop();
      caller.arithmetic += known.arithmetic;
      caller.texture += known.texture;
      caller.flow += known.flow;
    }
  }
  return { arithmetic: root.arithmetic, texture: root.texture, flow: root.flow };
}

/** Of `main` and the initializers of globals, with a function counted at each call. In a library, of every function. */
export function countOperations(module: Module): Statistics {
  const root = tallyOf(module.statements);
  const main = findMain(module);
  for (const entry of main === undefined ? module.functions : [main]) root.calls.push(entry);
  return withCallees(root);
}
