import { describe, expect, test } from "vitest";
import { expressionOf, verdicts } from "../support.ts";

const GLOBALS = `#extension GL_ARB_gpu_shader_int64 : require
  struct S { int a; vec2 b[2]; };
  const S s = S(1, vec2[](vec2(2, 3), vec2(4, 5)));
  const int grid[2][2] = { { 1, 2 }, { 3, 4 } };
  const mat2 m = mat2(1, 2, 3, 4);
  uniform float given; uniform float list[7];
  float one() { return 1.0; }`;

const folded = (text) => expressionOf("450", GLOBALS, text).constant;

/** Rows of an expression and its scalars: matrices by column, `true` as 1. */
function folds(name, rows) {
  describe(name, () => {
    for (const [text, ...scalars] of rows) test(text, () => expect(folded(text)).toEqual(scalars));
  });
}

folds("literals", [
  ["ivec3(10, 010, 0x1F)", 10, 8, 31],
  ["0xFFFFFFFF", -1],
  ["0xFFFFFFFFu", 4294967295],
  ["-2147483648", -2147483648],
  ["vec4(1., .5, 1e2, 25E-2f)", 1, 0.5, 100, 0.25],
  ["0.1", 13421773 / 2 ** 27],
  ["0.1lf", 0.1],
  ["16777217.0", 16777216],
  ["16777219.0", 16777220],
  // Rounding to a double first would land on the tie, and then go to the even neighbour.
  ["16777217.0000000001", 16777218],
  ["16777218.9999999999", 16777218],
  ["1.00000005960464477539062500000001", 1 + 2 ** -23],
  ["3.4028235e38", 2 ** 128 - 2 ** 104],
  ["1.4e-45", 2 ** -149],
  ["1e-46", 0],
  ["-0.0", -0],
]);

folds("integers wrap", [
  ["2147483647 + 1", -2147483648],
  ["0u - 1u", 4294967295],
  ["-1u", 4294967295],
  ["2147483647 * 2147483647", 1],
  ["0xFFFFFFFFu * 0xFFFFFFFFu", 1],
  ["-7 / 2", -3],
  ["-1 / 2", 0],
  ["0 * -1", 0],
  ["0xFFFFFFFFu / 2u", 2147483647],
  ["0xFFFFFFFFu % 10u", 5],
  ["1 << 31", -2147483648],
  ["1u << 31", 2147483648],
  ["-8 >> 1", -4],
  ["0x80000000u >> 31", 1],
  ["~0u", 4294967295],
  ["0x80000000u | 1u", 2147483649],
  ["0xFFFFFFFFu > 1u", 1],
  ["-1 < 1u", 0],
]);

folds("64 bits", [
  ["9007199254740993l + 2l", 9007199254740995n],
  ["0x7FFFFFFFFFFFFFFFl + 1l", -(2n ** 63n)],
  ["0ul - 1ul", 2n ** 64n - 1n],
  ["-7l / 2l", -3n],
  ["1l << 40", 2n ** 40n],
  ["256 >> 4l", 16],
  ["1l + 2147483647", 2147483648n],
  ["uint64_t(-1)", 2n ** 64n - 1n],
  ["int64_t(0xFFFFFFFFu)", 4294967295n],
  ["int(0x7FFFFFFF00000005l)", 5],
  ["float(0x100000100000001l)", 2 ** 56 + 2 ** 33],
  ["bool(0x100000000l)", 1],
  ["unpackUint2x32(0x100000002ul)", 2, 1],
  ["doubleBitsToUint64(1.0lf)", 0x3ff0000000000000n],
  ["max(-1l, 1l)", 1n],
]);

folds("floats round at each step", [
  ["16777216.0 + 1.0 + 1.0", 16777216],
  ["16777216.0lf + 1.0", 16777217],
  ["1.0 / 3.0", 11184811 / 2 ** 25],
  ["1e38 * 10.0", Infinity],
  ["1.0 / 0.0", Infinity],
  ["0.0 == -0.0", 1],
  ["0.1 == 0.1lf", 0],
  ["16777217 == 16777216.0", 1],
]);

folds("conversions and constructors", [
  ["ivec3(1.9, -1.9, -0.5)", 1, -1, 0],
  ["uint(-1)", 4294967295],
  ["int(0x80000000u)", -2147483648],
  ["uint(3e9)", 3000000000],
  ["float(0xFFFFFFFFu)", 2 ** 32],
  ["bvec3(0.5, -0.0, 2)", 1, 0, 1],
  ["vec3(true)", 1, 1, 1],
  ["vec3(m)", 1, 2, 3],
  ["mat2x3(5)", 5, 0, 0, 0, 5, 0],
  ["mat3(m)", 1, 2, 0, 3, 4, 0, 0, 0, 1],
  ["mat2(mat3(1, 2, 3, 4, 5, 6, 7, 8, 9))", 1, 2, 4, 5],
]);

folds("parts and aggregates", [
  ["s.b[1].yxy", 5, 4, 5],
  ["grid[1][0]", 3],
  ["m[1]", 3, 4],
  ["ivec3(list.length(), mat2x3(1).length(), m[0].length())", 7, 2, 2],
  ["s == S(1, vec2[](vec2(2, 3), vec2(4, 6)))", 0],
  ["vec2(1, 2) != vec2(1, 3)", 1],
  ["true ^^ true ? 1 : 2", 2],
  ["m * vec2(5, 6)", 23, 34],
  ["vec2(5, 6) * m", 17, 39],
  ["m * mat2(5, 6, 7, 8)", 23, 34, 31, 46],
  ["12.0 / m", 12, 6, 4, 3],
  ["gl_MaxDrawBuffers", 8],
]);

folds("built-in functions", [
  ["floor(vec2(-1.5, 1.5))", -2, 1],
  ["trunc(-1.5)", -1],
  ["roundEven(vec4(0.5, 1.5, 2.5, -3.5))", 0, 2, 2, -4],
  ["fract(-0.25)", 0.75],
  ["mod(vec2(-1, 7), 3.0)", 2, 1],
  ["sign(ivec3(-5, 0, 5))", -1, 0, 1],
  ["clamp(ivec3(-1, 3, 9), 0, 5)", 0, 3, 5],
  ["mix(2.0, 4.0, 0.25)", 2.5],
  ["mix(vec2(1), vec2(2), bvec2(false, true))", 1, 2],
  ["step(1.0, vec3(0.5, 1, 2))", 0, 1, 1],
  ["smoothstep(0.0, 4.0, vec3(-1, 1, 5))", 0, 0.15625, 1],
  ["vec4(pow(2.0, 10.0), exp2(-1.0), log2(8.0), inversesqrt(4.0))", 1024, 0.5, 3, 0.5],
  ["atan(0.0, -1.0)", Math.fround(Math.PI)],
  ["sqrt(2.0lf)", Math.SQRT2],
  ["ldexp(1.5, 3)", 12],
  ["distance(vec2(1), vec2(4, 5))", 5],
  ["cross(vec3(1, 2, 3), vec3(4, 5, 6))", -3, 6, -3],
  ["normalize(vec2(0, -4))", 0, -1],
  ["reflect(vec2(1, -1), vec2(0, 1))", 1, 1],
  ["refract(vec2(1, 0), vec2(0, 1), 2.0)", 0, 0],
  ["faceforward(vec2(1, 2), vec2(1), vec2(1))", -1, -2],
  ["determinant(m)", -2],
  ["inverse(m)", -2, 1, 1.5, -0.5],
  ["transpose(mat2x3(1, 2, 3, 4, 5, 6))", 1, 4, 2, 5, 3, 6],
  ["outerProduct(vec3(1, 2, 3), vec2(1, 10))", 1, 2, 3, 10, 20, 30],
  ["matrixCompMult(m, m)", 1, 4, 9, 16],
  ["not(lessThanEqual(ivec3(1, 2, 3), ivec3(2)))", 0, 0, 1],
  ["bvec2(any(bvec2(0, 1)), all(bvec2(0, 1)))", 1, 0],
  ["bvec2(isinf(1.0 / 0.0), isnan(1.0))", 1, 0],
]);

folds("bits and packing", [
  ["floatBitsToInt(-2.0)", -0x40000000],
  ["floatBitsToUint(-0.0)", 0x80000000],
  ["uintBitsToFloat(0x3FC00000u)", 1.5],
  ["floatBitsToUint(uintBitsToFloat(1u))", 1],
  ["bitCount(-1)", 32],
  ["findLSB(ivec2(0, 12))", -1, 2],
  ["findMSB(ivec4(0, -1, -5, 12))", -1, -1, 2, 3],
  ["findMSB(0xFFFFFFFFu)", 31],
  ["bitfieldReverse(1u)", 0x80000000],
  ["bitfieldExtract(0xF0, 4, 4)", -1],
  ["bitfieldExtract(0xF0u, 4, 4)", 15],
  ["ivec2(bitfieldExtract(-5, 0, 32), bitfieldExtract(-5, 3, 0))", -5, 0],
  ["ivec2(bitfieldInsert(0xFFF, 0x15, 4, 4), bitfieldInsert(1, -5, 0, 32))", 0xf5f, -5],
  ["packUnorm4x8(vec4(-1, 0.2, 1, 2))", 0xffff3300],
  ["packSnorm4x8(vec4(-2, -1, 0, 1))", 0x7f008181],
  ["packUnorm2x16(vec2(0.25, 1))", 0xffff4000],
  ["packSnorm2x16(vec2(1, -1))", 0x80017fff],
  ["packHalf2x16(vec2(1, -2))", 0xc0003c00],
  ["packHalf2x16(vec2(65504, 1e6))", 0x7c007bff],
  ["unpackHalf2x16(0xFC000001u)", 2 ** -24, -Infinity],
  ["unpackSnorm2x16(0x7FFF8000u)", -1, 1],
  ["unpackUnorm4x8(0xFF0000FFu)", 1, 0, 0, 1],
  ["packDouble2x32(uvec2(0, 0x40000000u))", 2],
  ["unpackDouble2x32(-1.0lf)", 0, 0xbff00000],
]);

test.each(["given", "given * 0.0", "one()", "true ? 1.0 : given", "false && given > 0.0", "grid[0][int(given)]"])(
  "%s is no constant expression",
  (text) => expect(folded(text)).toBeNull(),
);

test.each([
  "1 / 0",
  "1 % 0",
  "1u / 0u",
  "1l / 0l",
  "1l % 0l",
  "1l << 2000000000",
  "int(1.0 / 0.0)",
  "int64_t(0.0 / 0.0)",
])("%s is undefined, but still an integer", (text) => expect(String(folded(text)[0])).toMatch(/^-?\d+$/));

describe("faulty numbers", () => {
  verdicts("300 es", {}, [
    ["int a = 4294967296;", "number-range"],
    ["float a = 1e39;", "warning:number-range"],
    ["int a = 1 / 0;", "warning:number-range"],
    ["int a = 09;", "bad-number"],
    ["int a = 0x;", "bad-number"],
    ["float a = 1f;", "bad-number"],
    ["float a = 1e;", "bad-number"],
    ["float a = 1.2.3;", "syntax"],
    ["int a = 0xE+1; float b = 09.5;"],
  ]);
});
