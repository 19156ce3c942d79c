import {
  bitsToDouble,
  bitsToFloat,
  doubleToBits,
  floatToBits,
  floatToHalfBits,
  halfBitsToFloat,
} from "../arithmetic.ts";
import type { Evaluator, ResultPrecision } from "../overloads.ts";
import { Feature, type Requirement } from "../requirements.ts";
import {
  bitCount,
  bitfieldExtract,
  bitfieldInsert,
  bitfieldReverse,
  byComponent,
  findLSB,
  findMSB,
  joinWords,
  onVectors,
  packFields,
  packNormalized,
  splitWords,
  unpackNormalized,
} from "./evaluators.ts";
import type { Operation, OperationTable } from "./signatures.ts";

/** The functions that reinterpret, pack and take apart bits. */

const { doubles, int64, integerFunctions } = Feature;
const BIT_CASTS = "330 300es ARB_shader_bit_encoding ARB_gpu_shader5";
const PACK_UNORM_16 = "400 300es ARB_shading_language_packing ARB_gpu_shader5";
const PACK_16 = "420 300es ARB_shading_language_packing";
const PACK_8 = "400 310es ARB_shading_language_packing ARB_gpu_shader5";

function form(
  requirement: Requirement,
  signature: string,
  evaluate?: Evaluator,
  precision: ResultPrecision = "highp",
): Operation {
  return { forms: { [requirement]: signature }, evaluate, precision };
}

function pack(requirement: Requirement, count: number, signed: boolean): Operation {
  const evaluate = onVectors((vector) => packNormalized(vector, signed));
  return form(requirement, `uint(vec${count})`, evaluate);
}

function unpack(requirement: Requirement, count: number, signed: boolean): Operation {
  const evaluate = onVectors(([word]) => unpackNormalized(word, count, signed));
  return form(requirement, `vec${count}(uint)`, evaluate, count === 4 ? "mediump" : "highp");
}

const join: Evaluator = ([words]) => [joinWords(words)];
const split: Evaluator = ([[value]]) => splitWords(value as bigint);
const packHalves = onVectors((vector) => packFields(vector.map(floatToHalfBits)));
const unpackHalves = onVectors(([word]) => [halfBitsToFloat(word & 0xffff), halfBitsToFloat(word >>> 16)]);
const extract: Evaluator = (args, overload) => {
  const signed = overload.result.scalar === "int";
  return byComponent((value, offset, bits) => bitfieldExtract(value, offset, bits, signed))(args, overload);
};

export const BIT_FUNCTIONS: OperationTable = {
  floatBitsToInt: form(BIT_CASTS, "genI(genF)", byComponent(floatToBits)),
  floatBitsToUint: form(BIT_CASTS, "genU(genF)", byComponent(floatToBits)),
  intBitsToFloat: form(BIT_CASTS, "genF(genI)", byComponent(bitsToFloat)),
  uintBitsToFloat: form(BIT_CASTS, "genF(genU)", byComponent(bitsToFloat)),
  doubleBitsToInt64: form(int64, "genI64(genD)", byComponent(doubleToBits)),
  doubleBitsToUint64: form(int64, "genU64(genD)", byComponent(doubleToBits)),
  int64BitsToDouble: form(int64, "genD(genI64)", byComponent<bigint>(bitsToDouble)),
  uint64BitsToDouble: form(int64, "genD(genU64)", byComponent<bigint>(bitsToDouble)),

  packUnorm2x16: pack(PACK_UNORM_16, 2, false),
  packSnorm2x16: pack(PACK_16, 2, true),
  packUnorm4x8: pack(PACK_8, 4, false),
  packSnorm4x8: pack(PACK_8, 4, true),
  unpackUnorm2x16: unpack(PACK_UNORM_16, 2, false),
  unpackSnorm2x16: unpack(PACK_16, 2, true),
  unpackUnorm4x8: unpack(PACK_8, 4, false),
  unpackSnorm4x8: unpack(PACK_8, 4, true),
  packHalf2x16: form(PACK_16, "uint(vec2)", packHalves),
  unpackHalf2x16: form(PACK_16, "vec2(uint)", unpackHalves, "mediump"),
  packDouble2x32: form(doubles, "double(uvec2)", ([words]) => [bitsToDouble(joinWords(words))]),
  unpackDouble2x32: form(doubles, "uvec2(double)", ([[value]]) => splitWords(doubleToBits(value as number))),
  packInt2x32: form(int64, "int64_t(ivec2)", join),
  packUint2x32: form(int64, "uint64_t(uvec2)", join),
  unpackInt2x32: form(int64, "ivec2(int64_t)", split),
  unpackUint2x32: form(int64, "uvec2(uint64_t)", split),

  bitfieldExtract: form(integerFunctions, "I U: gen*(gen*, int, int)", extract, "first"),
  bitfieldInsert: form(integerFunctions, "I U: gen*(gen*, gen*, int, int)", byComponent(bitfieldInsert), "highest"),
  bitfieldReverse: form(integerFunctions, "I U: gen*(gen*)", byComponent(bitfieldReverse)),
  bitCount: form(integerFunctions, "I U: genI(gen*)", byComponent(bitCount), "lowp"),
  findLSB: form(integerFunctions, "I U: genI(gen*)", byComponent(findLSB), "lowp"),
  findMSB: form(integerFunctions, "I U: genI(gen*)", byComponent(findMSB), "lowp"),
  uaddCarry: form(integerFunctions, "genU(genU, genU, out genU)"),
  usubBorrow: form(integerFunctions, "genU(genU, genU, out genU)"),
  umulExtended: form(integerFunctions, "void(genU, genU, out genU, out genU)"),
  imulExtended: form(integerFunctions, "void(genI, genI, out genI, out genI)"),
};
