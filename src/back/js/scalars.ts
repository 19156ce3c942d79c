import type { ArithmeticOperator } from "../../lang/arithmetic.ts";
import type { Scalar } from "../../lang/constants.ts";
import { hasFields, isNumeric, type ScalarKind, type Type } from "../../lang/types.ts";

/**
 * JavaScript for single scalars, which computes what `lang/arithmetic.ts` does. A `bool` is a boolean, a 64-bit
 * integer a `bigint`, a handle an `int`, and all else a number. Operands are names, literals or in parentheses.
 */

export function isBigInt(kind: ScalarKind): boolean {
  return kind === "int64" || kind === "uint64";
}

/** The kind of the components of a scalar, vector, matrix or handle. */
export function kindOf(type: Type): ScalarKind {
  return isNumeric(type) ? type.scalar : "int";
}

/** The kind of each scalar, in the order of a `Constant`. */
export function kindsOf(type: Type): ScalarKind[] {
  if (hasFields(type)) return type.fields.flatMap((field) => kindsOf(field.type));
  if (type.kind !== "array") return Array<ScalarKind>(type.size).fill(kindOf(type));
  return Array<ScalarKind[]>(Math.max(type.length, 1)).fill(kindsOf(type.element)).flat();
}

export function literal(value: Scalar, kind: ScalarKind): string {
  if (kind === "bool") return Number(value) === 0 ? "false" : "true";
  if (Object.is(value, -0)) return "(-0)";
  const digits = isBigInt(kind) ? `${BigInt(value)}n` : String(Number(value));
  return value < 0 ? `(${digits})` : digits;
}

/** As `wrapScalar`. */
export function wrap(expression: string, kind: ScalarKind): string {
  switch (kind) {
    case "float":
      return `fround(${expression})`;
    case "int":
      return `(${expression}) | 0`;
    case "uint":
      return `(${expression}) >>> 0`;
    case "int64":
    case "uint64":
      return `wrapScalar(${expression}, "${kind}")`;
    default:
      return expression;
  }
}

/** As `convertScalar`. */
export function convert(value: string, from: ScalarKind, to: ScalarKind): string {
  if (from === to || (to === "double" && !isBigInt(from) && from !== "bool")) return value;
  if (from === "bool") return `${value} ? ${literal(1, to)} : ${literal(0, to)}`;
  if (to === "bool") return `${value} !== ${literal(0, from)}`;
  return isBigInt(from) || isBigInt(to) ? `convertScalar(${value}, "${to}")` : wrap(value, to);
}

/** As `applyArithmetic`. Only in a shift may `b` be of another kind. */
export function arithmetic(
  operator: ArithmeticOperator,
  a: string,
  b: string,
  kind: ScalarKind,
  bKind: ScalarKind = kind,
): string {
  if (isBigInt(kind) || isBigInt(bKind)) return `applyArithmetic("${operator}", ${a}, ${b}, "${kind}")`;
  if (operator === "*" && (kind === "int" || kind === "uint")) return wrap(`imul(${a}, ${b})`, kind);
  if (operator === ">>" && kind === "uint") return `${a} >>> ${b}`;
  return wrap(`${a} ${operator} ${b}`, kind);
}

/** `[0, 1, …, count - 1]`. */
export function range(count: number): number[] {
  // Many times faster than `Array.from`, which a trace would feel.
  const indices: number[] = [];
  for (let index = 0; index < count; index++) indices.push(index);
  return indices;
}
