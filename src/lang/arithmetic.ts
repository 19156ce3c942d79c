import type { Scalar } from "./constants.ts";
import type { ScalarKind } from "./types.ts";

/**
 * Arithmetic on single scalars: true 32-bit floats and wrapping integers. Where GLSL leaves a result undefined
 * (dividing by zero, shifting too far) these give some value of the right kind and never throw.
 */

export type ArithmeticOperator = "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "<<" | ">>";

/** Brings an exact or over-precise result into the range of its kind. */
export function wrapScalar(value: Scalar, kind: ScalarKind): Scalar {
  switch (kind) {
    case "float":
      return Math.fround(value as number);
    case "int":
      return (value as number) | 0;
    case "uint":
      return (value as number) >>> 0;
    case "int64":
      return BigInt.asIntN(64, BigInt(value));
    case "uint64":
      return BigInt.asUintN(64, BigInt(value));
    default:
      return value;
  }
}

/** Rounds once; going by way of a double could round twice. */
function bigIntToFloat(value: bigint): number {
  const magnitude = value < 0n ? -value : value;
  if (magnitude < 2n ** 53n) return Math.fround(Number(value));
  const stickyBit = magnitude % 2048n === 0n ? 0n : 1n;
  const rounded = Math.fround(Number((magnitude >> 11n) | stickyBit) * 2048);
  return value < 0n ? -rounded : rounded;
}

/** What a constructor such as `int(x)` does. */
export function convertScalar(value: Scalar, to: ScalarKind): Scalar {
  if (to === "bool") return Number(value) === 0 ? 0 : 1;
  const isWide = to === "int64" || to === "uint64";
  if (typeof value === "number") {
    if (!isWide) return wrapScalar(value, to);
    return wrapScalar(Number.isFinite(value) ? Math.trunc(value) : 0, to);
  }
  if (isWide) return wrapScalar(value, to);
  if (to === "float") return bigIntToFloat(value);
  return to === "double" ? Number(value) : wrapScalar(Number(BigInt.asUintN(32, value)), to);
}

function applyToNumbers(operator: ArithmeticOperator, a: number, b: number, kind: ScalarKind): number {
  const isInteger = kind === "int" || kind === "uint";
  switch (operator) {
    case "+":
      return a + b;
    case "-":
      return a - b;
    case "*":
      return isInteger ? Math.imul(a, b) : a * b;
    case "/":
      return a / b;
    case "%":
      return a % b;
    case "&":
      return a & b;
    case "|":
      return a | b;
    case "^":
      return a ^ b;
    case "<<":
      return a << b;
    case ">>":
      return kind === "uint" ? a >>> b : a >> b;
  }
}

function applyToBigInts(operator: ArithmeticOperator, a: bigint, b: bigint): bigint {
  switch (operator) {
    case "+":
      return a + b;
    case "-":
      return a - b;
    case "*":
      return a * b;
    case "/":
      return b === 0n ? 0n : a / b;
    case "%":
      return b === 0n ? 0n : a % b;
    case "&":
      return a & b;
    case "|":
      return a | b;
    case "^":
      return a ^ b;
    case "<<":
      return a << (b & 63n);
    case ">>":
      return a >> (b & 63n);
  }
}

/** `kind` is that of `a` and of the result; in a shift, `b` may be any integer. */
export function applyArithmetic(operator: ArithmeticOperator, a: Scalar, b: Scalar, kind: ScalarKind): Scalar {
  if (typeof a === "bigint") return wrapScalar(applyToBigInts(operator, a, BigInt(b)), kind);
  return wrapScalar(applyToNumbers(operator, a, Number(b), kind), kind);
}

const scratch = new DataView(new ArrayBuffer(8));

export function floatToBits(value: number): number {
  scratch.setFloat32(0, value);
  return scratch.getUint32(0);
}

export function bitsToFloat(bits: number): number {
  scratch.setUint32(0, bits);
  return scratch.getFloat32(0);
}

export function doubleToBits(value: number): bigint {
  scratch.setFloat64(0, value);
  return scratch.getBigUint64(0);
}

export function bitsToDouble(bits: bigint): number {
  scratch.setBigUint64(0, BigInt.asUintN(64, bits));
  return scratch.getFloat64(0);
}

export function roundEven(value: number): number {
  const nearest = Math.round(value);
  const isOddTie = Math.abs(value % 1) === 0.5 && nearest % 2 !== 0;
  return isOddTie ? nearest - 1 : nearest;
}

/** The bits of the nearest 16-bit float. */
export function floatToHalfBits(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const sign = (floatToBits(value) >>> 16) & 0x8000;
  const magnitude = Math.abs(value);
  if (magnitude >= 65520) return sign | 0x7c00;
  const exponent = Math.max((floatToBits(magnitude) >>> 23) - 127, -14);
  // A carry out of the fraction lands in the exponent, as it should.
  return sign | (((exponent + 14) << 10) + roundEven(magnitude * 2 ** (10 - exponent)));
}

export function halfBitsToFloat(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  if (exponent === 31) return fraction === 0 ? sign * Infinity : Number.NaN;
  if (exponent === 0) return sign * fraction * 2 ** -24;
  return sign * (1024 + fraction) * 2 ** (exponent - 25);
}

/**
 * The float nearest to a decimal such as `1.5e-3`. Reading it as a double first rounds twice, which matters only
 * when the double lies exactly between two floats; the digits then decide.
 */
export function parseFloat32(decimal: string): number {
  const double = Number(decimal);
  const nearest = Math.fround(double);
  const other = 2 * double - nearest;
  if (nearest === double || !Number.isFinite(nearest) || Math.fround(other) !== other) return nearest;
  const [mantissa, exponent = "0"] = decimal.toLowerCase().split("e");
  const [whole, fraction = ""] = mantissa.split(".");
  const power = BigInt(exponent) - BigInt(fraction.length);
  // Every value halfway between two floats is a multiple of 2^-150.
  const written = BigInt(whole + fraction) * 2n ** 150n * (power > 0n ? 10n ** power : 1n);
  const halfway = BigInt(double * 2 ** 150) * (power < 0n ? 10n ** -power : 1n);
  if (written === halfway) return nearest;
  return written > halfway ? Math.max(nearest, other) : Math.min(nearest, other);
}
