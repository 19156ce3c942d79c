import { range } from "../scalars.ts";
import { calling, each, type Formula, type Vector } from "./formula.ts";
import { clamp } from "./math.ts";

/** These follow `lang/builtins/bit-functions.ts`. */

function packFields(fields: Vector): Vector {
  const width = 32 / fields.length;
  return [fields.map((field, index) => `(${field} & ${2 ** width - 1}) << ${index * width}`).join(" | ")];
}

function pack(signed: boolean): Formula {
  return ([vector], call) => {
    const scale = 2 ** (32 / vector.length - Number(signed)) - 1;
    return packFields(vector.map((x) => `roundEven(fround(${clamp(x, signed ? "-1" : "0", "1", call)} * ${scale}))`));
  };
}

function unpack(signed: boolean): Formula {
  return ([[word]], { overload }) => {
    const width = 32 / overload.result.size;
    const scale = 2 ** (width - Number(signed)) - 1;
    const field = (index: number): string => `bitfieldExtract(${word}, ${index * width}, ${width}, ${signed})`;
    return range(overload.result.size).map((index) => `max(${field(index)} / ${scale}, -1)`);
  };
}

function joinWords([low, high]: Vector): string {
  return `BigInt(${high}) << 32n | BigInt(${low} >>> 0)`;
}

function splitWords(value: string): Vector {
  return [value, `${value} >> 32n`].map((word) => `convertScalar(${word}, "uint")`);
}

/** A function of two vectors with two results for each component. */
function twoResults(first: (x: string, y: string) => string, second: (x: string, y: string) => string): Formula {
  return ([a, b]) => [first, second].flatMap((formula) => a.map((x, index) => formula(x, b[index])));
}

const multiplyExtended = twoResults(
  (x, y) => `highProduct(${x}, ${y})`,
  (x, y) => `imul(${x}, ${y})`,
);

export const BIT_FORMULAS: Readonly<Record<string, Formula>> = {
  floatBitsToInt: calling("floatToBits"),
  floatBitsToUint: calling("floatToBits"),
  intBitsToFloat: calling("bitsToFloat"),
  uintBitsToFloat: calling("bitsToFloat"),
  doubleBitsToInt64: calling("doubleToBits"),
  doubleBitsToUint64: calling("doubleToBits"),
  int64BitsToDouble: calling("bitsToDouble"),
  uint64BitsToDouble: calling("bitsToDouble"),

  packUnorm2x16: pack(false),
  packSnorm2x16: pack(true),
  packUnorm4x8: pack(false),
  packSnorm4x8: pack(true),
  unpackUnorm2x16: unpack(false),
  unpackSnorm2x16: unpack(true),
  unpackUnorm4x8: unpack(false),
  unpackSnorm4x8: unpack(true),
  packHalf2x16: ([vector]) => packFields(vector.map((x) => `floatToHalfBits(${x})`)),
  unpackHalf2x16: ([[word]]) => [`halfBitsToFloat(${word} & 0xffff)`, `halfBitsToFloat(${word} >>> 16)`],
  packDouble2x32: ([words]) => [`bitsToDouble(${joinWords(words)})`],
  unpackDouble2x32: ([[value]], call) => splitWords(call.share(`doubleToBits(${value})`)),
  packInt2x32: ([words]) => [joinWords(words)],
  packUint2x32: ([words]) => [joinWords(words)],
  unpackInt2x32: ([[value]]) => splitWords(value),
  unpackUint2x32: ([[value]]) => splitWords(value),

  bitfieldExtract: (args, call) => {
    const signed = call.overload.result.scalar === "int";
    return each((value, offset, bits) => `bitfieldExtract(${value}, ${offset}, ${bits}, ${signed})`)(args, call);
  },
  bitfieldInsert: calling("bitfieldInsert"),
  bitfieldReverse: calling("bitfieldReverse"),
  bitCount: calling("bitCount"),
  findLSB: calling("findLSB"),
  findMSB: calling("findMSB"),
  uaddCarry: twoResults(
    (x, y) => `${x} + ${y}`,
    (x, y) => `${x} + ${y} > 0xffffffff ? 1 : 0`,
  ),
  usubBorrow: twoResults(
    (x, y) => `${x} - ${y}`,
    (x, y) => `${x} < ${y} ? 1 : 0`,
  ),
  umulExtended: multiplyExtended,
  imulExtended: multiplyExtended,
};
