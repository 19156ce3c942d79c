import { isLow } from "../../back/js/halves.ts";
import type { Located, SourceTable, Span } from "../../base/sources.ts";
import type { Constant } from "../../lang/constants.ts";
import type { Precision } from "../../lang/qualifiers.ts";
import { innermost, Trait, type Type, typeName } from "../../lang/types.ts";
import type { Expression, Variable } from "../../tree/nodes.ts";
import { operandsThatRan } from "./provenance.ts";
import type { FindingCode } from "./types.ts";
import { valueText } from "./value-trees.ts";

/** What can be told from the operands and the result of one operation. */

export interface Operand {
  readonly type: Type;
  readonly precision: Precision;
  readonly scalars: Constant;
}

export interface Hazard {
  readonly code: FindingCode;
  readonly operation: string;
  /** Worded only for the first of its kind at a place. */
  message(): string;
}

export function operandOf({ type, precision }: Pick<Operand, "type" | "precision">, scalars: Constant): Operand {
  return { type, precision, scalars };
}

const isInfinite = (scalar: unknown): boolean => scalar === Infinity || scalar === -Infinity;
const hasNaN = ({ scalars }: Operand): boolean => scalars.some(Number.isNaN);
const hasInfinity = ({ scalars }: Operand): boolean => scalars.some(isInfinite);

/** From here on, a float of 16 bits rounds to infinity. */
const HALF_OVERFLOW = 65520;

/** The least that GLSL ES promises of `mediump`. */
function exceeds16Bits({ type, scalars }: Operand): boolean {
  const { scalar: kind } = innermost(type);
  if (kind === "float") return scalars.some((x) => Math.abs(Number(x)) >= HALF_OVERFLOW && !isInfinite(x));
  if (kind === "int") return scalars.some((x) => x < -32768 || x > 32767);
  return kind === "uint" && scalars.some((x) => x > 65535);
}

const overflows = (operand: Operand): boolean => isLow(operand.precision) && exceeds16Bits(operand);

type Rule = readonly [isUndefined: (...scalars: number[]) => boolean, when: string];

const BELOW_ZERO: Rule = [(x) => x < 0, "below zero"];
const NOT_POSITIVE: Rule = [(x) => x <= 0, "unless its argument is positive"];
const BEYOND_ONE: Rule = [(x) => Math.abs(x) > 1, "outside -1 to 1"];

const FUNCTION_RULES = new Map<string, Rule>([
  ["pow", [(x, y) => x < 0 || (x === 0 && y <= 0), "for a negative base, and for zero to no positive power"]],
  ["smoothstep", [(low, high) => low >= high, "unless the first edge is below the second"]],
  ["clamp", [(_x, low, high) => low > high, "if the lower bound is above the upper"]],
  ["atan", [(y, x) => y === 0 && x === 0, "if both arguments are zero"]],
  ["acosh", [(x) => x < 1, "below 1"]],
  ["atanh", [(x) => Math.abs(x) >= 1, "unless its argument lies between -1 and 1"]],
  ["sqrt", BELOW_ZERO],
  ["inversesqrt", NOT_POSITIVE],
  ["log", NOT_POSITIVE],
  ["log2", NOT_POSITIVE],
  ["asin", BEYOND_ONE],
  ["acos", BEYOND_ONE],
]);

function integerRule(operation: string, left: Type): Rule | undefined {
  if (operation === "/") return [(_a, b) => b === 0, "for a divisor of zero"];
  if (operation === "%") return [(a, b) => a < 0 || b <= 0, "for a negative operand, and for a divisor of zero"];
  if (operation !== "<<" && operation !== ">>") return undefined;
  const bits = left.traits & Trait.Wide ? 64 : 32;
  return [(_a, count) => count < 0 || count >= bits, `unless the count is from 0 to ${bits - 1}`];
}

function conversionRule({ scalar }: Type): Rule | undefined {
  if (scalar === "uint") return [(x) => x < 0 || x >= 2 ** 32, "for a negative or too large a number"];
  return scalar === "int" ? [(x) => x < -(2 ** 31) || x >= 2 ** 31, "for too large a number"] : undefined;
}

function ruleFor(node: Expression, operation: string, args: readonly Operand[]): Rule | undefined {
  if (node.kind === "builtin") return FUNCTION_RULES.get(operation);
  if (node.kind === "construct") {
    return args.length === 1 && args[0].type.traits & Trait.Floating ? conversionRule(node.type) : undefined;
  }
  return args.length === 2 && node.type.traits & Trait.Integer ? integerRule(operation, node.type) : undefined;
}

function breaks([isUndefined]: Rule, args: readonly Operand[], { scalars: result }: Operand): boolean {
  return result.some((_, index) => isUndefined(...args.map(({ scalars }) => Number(scalars[index % scalars.length]))));
}

function operationOf(node: Expression): string {
  if (node.kind === "builtin") return node.ref.name;
  if (node.kind === "literal") return node.ref ?? "";
  if (node.kind === "assign") return node.op.slice(0, -1);
  return node.op === "" || node.op === "{}" ? typeName(node.type) : node.op;
}

/** The operation with its operands' values in it, such as `1.0 / 0.0`. */
function spelledOut(node: Expression, args: readonly Operand[]): string {
  const operation = operationOf(node);
  if (args.length > 8) return "this expression";
  const texts = args.map(({ type, scalars }) => valueText(type, scalars));
  if (node.kind === "binary" || node.kind === "assign") return `\`${texts.join(` ${operation} `)}\``;
  return node.kind === "literal" ? `\`${operation}\`` : `\`${operation}(${texts.join(", ")})\``;
}

/** What these built-ins take the root of. It overflows long before their result does. */
function sumOfSquares(operation: string, [a, b]: readonly Operand[]): number {
  if (operation !== "length" && operation !== "distance" && operation !== "normalize") return 0;
  if (a.scalars.length === 1) return 0;
  return a.scalars.reduce((sum: number, x, index) => sum + (Number(x) - Number(b?.scalars[index] ?? 0)) ** 2, 0);
}

/** A literal has no precision of its own, and takes that of the operation. */
function takesLargeLiteral(node: Expression, args: readonly Operand[]): boolean {
  const large = args.filter((argument) => argument.precision === null && exceeds16Bits(argument));
  if (node.kind !== "builtin") return large.length > 0 && (node.kind === "binary" || node.kind === "assign");
  return node.ref.texture === null && large.some(({ type }) => type.traits & Trait.Floating);
}

export function hazardsOf(node: Expression, args: readonly Operand[], result: Operand): Hazard[] {
  const operation = operationOf(node);
  const hazards: Hazard[] = [];
  const add = (code: FindingCode, ending: () => string): void => {
    hazards.push({ code, operation, message: () => `${spelledOut(node, args)} ${ending()}` });
  };
  const gave = (): string => `gave ${valueText(result.type, result.scalars)}`;
  if (hasNaN(result) && !args.some(hasNaN)) add("nan", gave);
  else if (hasInfinity(result) && !args.some(hasInfinity) && !args.some(hasNaN)) add("infinity", gave);
  const rule = ruleFor(node, operation, args);
  if (rule !== undefined && breaks(rule, args, result)) {
    add("undefined-result", () => `differs between GPUs: \`${operation}\` is undefined ${rule[1]}`);
  }
  if (node.constant !== null || !isLow(result.precision) || args.some(overflows)) return hazards;
  if (exceeds16Bits(result) || takesLargeLiteral(node, args)) {
    add("mediump-overflow", () => `is \`${result.precision}\`, and would overflow 16 bits`);
  } else if (node.kind === "builtin" && !args.some(hasInfinity) && sumOfSquares(operation, args) >= HALF_OVERFLOW) {
    add("mediump-overflow", () => `is \`${result.precision}\`, and its sum of squares would overflow 16 bits`);
  }
  return hazards;
}

function namedHazard(code: FindingCode, name: string, value: Operand, ending: string): Hazard {
  return { code, operation: name, message: () => `\`${name}\` is ${valueText(value.type, value.scalars)}${ending}` };
}

/** For a value that a variable takes from others, of which one may have been reported already. */
export function storeHazards(name: () => string, stored: Operand, from: readonly Operand[]): Hazard[] {
  if (!isLow(stored.precision) || from.some(overflows)) return [];
  const hasOverflowed = from.length > 0 && hasInfinity(stored) && !from.some(hasInfinity);
  if (hasOverflowed) return [namedHazard("infinity", name(), stored, `, since it is \`${stored.precision}\``)];
  if (!exceeds16Bits(stored)) return [];
  return [namedHazard("mediump-overflow", name(), stored, `, but \`${stored.precision}\` would overflow 16 bits`)];
}

/** For a value that comes from outside the invocation. */
export function inputHazards(name: () => string, value: Operand): Hazard[] {
  if (!hasNaN(value) && !hasInfinity(value)) return storeHazards(name, value, []);
  return [namedHazard(hasNaN(value) ? "nan" : "infinity", name(), value, " as it comes into this stage")];
}

export function outOfRangeText(index: number, length: number): string {
  return `the index ${index} is out of range: the length is ${length}`;
}

export type PlacedHazard = readonly [hazard: Hazard, where: Located];

/** Those of an expression that the compiler folded, and of the constants that it names; the innermost first. */
export function foldedHazards(
  root: Expression,
  rootSources: SourceTable,
  initializers: ReadonlyMap<Variable, Expression>,
): PlacedHazard[] {
  const found: PlacedHazard[] = [];
  const note = (hazards: readonly Hazard[], sources: SourceTable, { start, end }: Span): void => {
    for (const hazard of hazards) found.push([hazard, { sources, start, end }]);
  };
  const folded = (node: Expression): Operand => operandOf(node, node.constant ?? []);
  const reached = new Map([[root, rootSources]]);
  // A map's iterator also visits what is added on the way.
  for (const [node, sources] of reached) {
    if (node.kind === "length" || node.constant === null) continue;
    if (node.kind === "variable") {
      const { ref: variable } = node;
      const initializer = initializers.get(variable);
      if (initializer === undefined) continue;
      reached.set(initializer, variable.sources);
      const hazards = storeHazards(() => variable.name, operandOf(variable, node.constant), [folded(initializer)]);
      note(hazards, variable.sources, initializer);
    } else {
      const ran = operandsThatRan(node, node.operands, node.operands[0]?.constant ?? []);
      for (const operand of ran) reached.set(operand, sources);
      note(hazardsOf(node, ran.map(folded), folded(node)), sources, node);
    }
  }
  return found.reverse();
}
