import { roundEven } from "../arithmetic.ts";
import type { Constant, Scalar } from "../constants.ts";
import type { Evaluator } from "../overloads.ts";

/** The mathematics behind the built-in functions. Each works in doubles, and its result is rounded once. */

type Vector = readonly number[];

/** Applies a function of scalars to each component; a scalar argument serves every component. */
export function byComponent<T extends Scalar = number>(compute: (...scalars: T[]) => Scalar | boolean): Evaluator {
  return (args, overload) =>
    Array.from({ length: overload.result.size }, (_, index) => {
      const result = compute(...args.map((argument) => argument[index % argument.length] as T));
      return typeof result === "boolean" ? Number(result) : result;
    });
}

export function onVectors(compute: (...vectors: Vector[]) => Vector | number): Evaluator {
  return (args) => {
    const result = compute(...(args as Vector[]));
    return typeof result === "number" ? [result] : result;
  };
}

/** Given one NaN, this and `maximum` return the other operand, as GPUs do. */
export function minimum<T extends Scalar>(x: T, y: T): T {
  return y < x || Number.isNaN(x) ? y : x;
}

export function maximum<T extends Scalar>(x: T, y: T): T {
  return x < y || Number.isNaN(x) ? y : x;
}

export function clamp<T extends Scalar>(x: T, low: T, high: T): T {
  return minimum(maximum(x, low), high);
}

export function smoothstep(low: number, high: number, x: number): number {
  const t = clamp((x - low) / (high - low), 0, 1);
  return t * t * (3 - 2 * t);
}

export function ldexp(x: number, exponent: number): number {
  // Two steps, since 2^exponent alone may be out of range where the product is not.
  const half = Math.trunc(exponent / 2);
  return x === 0 ? x : x * 2 ** half * 2 ** (exponent - half);
}

export function dot(a: Vector, b: Vector): number {
  return a.reduce((sum, x, index) => sum + x * b[index], 0);
}

export function length(a: Vector): number {
  return Math.sqrt(dot(a, a));
}

export function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - b[1] * a[2], a[2] * b[0] - b[2] * a[0], a[0] * b[1] - b[0] * a[1]];
}

export function reflect(incident: Vector, normal: Vector): Vector {
  const cosine = dot(normal, incident);
  return incident.map((x, index) => x - 2 * cosine * normal[index]);
}

export function refract(incident: Vector, normal: Vector, [eta]: Vector): Vector {
  const cosine = dot(normal, incident);
  const k = 1 - eta * eta * (1 - cosine * cosine);
  return incident.map((x, index) => (k < 0 ? 0 : eta * x - (eta * cosine + Math.sqrt(k)) * normal[index]));
}

function cofactor(matrix: Vector, column: number, row: number): number {
  const size = Math.sqrt(matrix.length);
  const minor = matrix.filter((_, index) => Math.floor(index / size) !== column && index % size !== row);
  return ((column + row) % 2 === 0 ? 1 : -1) * determinant(minor);
}

export function determinant(matrix: Vector): number {
  if (matrix.length === 1) return matrix[0];
  const firstColumn = matrix.slice(0, Math.sqrt(matrix.length));
  return firstColumn.reduce((sum, x, row) => sum + x * cofactor(matrix, 0, row), 0);
}

export function inverse(matrix: Vector): Vector {
  const size = Math.sqrt(matrix.length);
  const divisor = determinant(matrix);
  return matrix.map((_, index) => cofactor(matrix, index % size, Math.floor(index / size)) / divisor);
}

export const transpose: Evaluator = ([matrix], { result }): Constant =>
  matrix.map((_, index) => matrix[(index % result.rows) * result.columns + Math.floor(index / result.rows)]);

/** Packs each component into an equal share of 32 bits, the first lowest. */
export function packFields(fields: Vector): number {
  const width = 32 / fields.length;
  return fields.reduce((word, field, index) => word | ((field & (2 ** width - 1)) << (index * width)), 0);
}

export function packNormalized(vector: Vector, signed: boolean): number {
  const scale = 2 ** (32 / vector.length - Number(signed)) - 1;
  return packFields(vector.map((x) => roundEven(Math.fround(clamp(x, signed ? -1 : 0, 1) * scale))));
}

export function unpackNormalized(word: number, count: number, signed: boolean): Vector {
  const width = 32 / count;
  const scale = 2 ** (width - Number(signed)) - 1;
  return Array.from({ length: count }, (_, index) => {
    return Math.max(bitfieldExtract(word, index * width, width, signed) / scale, -1);
  });
}

export function bitfieldExtract(value: number, offset: number, bits: number, signed: boolean): number {
  if (bits === 0) return 0;
  const atTop = value << (32 - offset - bits);
  return signed ? atTop >> (32 - bits) : atTop >>> (32 - bits);
}

export function bitfieldInsert(base: number, insert: number, offset: number, bits: number): number {
  const mask = (2 ** bits - 1) << offset;
  return (base & ~mask) | ((insert << offset) & mask);
}

export function bitfieldReverse(value: number): number {
  let reversed = 0;
  for (let bit = 0; bit < 32; bit++) reversed = (reversed << 1) | ((value >>> bit) & 1);
  return reversed;
}

export function bitCount(value: number): number {
  let count = 0;
  for (let rest = value | 0; rest !== 0; rest &= rest - 1) count++;
  return count;
}

export function findLSB(value: number): number {
  return 31 - Math.clz32(value & -value);
}

/** An unsigned value is never negative here. */
export function findMSB(value: number): number {
  return 31 - Math.clz32(value < 0 ? ~value : value);
}

export function joinWords([low, high]: Constant): bigint {
  return (BigInt(high) << 32n) | BigInt.asUintN(32, BigInt(low));
}

export function splitWords(value: bigint): Vector {
  return [Number(BigInt.asUintN(32, value)), Number(BigInt.asUintN(32, value >> 32n))];
}
