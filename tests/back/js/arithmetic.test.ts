import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { callFunction } from "../../../src/api/run.ts";
import { procedureFor } from "../../../src/back/js/builtins/index.ts";
import { builtInFunctionNames, builtInOverloads, evaluateOverload } from "../../../src/lang/builtins/functions.ts";
import { COLOR_STANDARDS } from "../../../src/lang/builtins/yuv.ts";
import { evaluateBinary, evaluateConstructor, evaluateUnary } from "../../../src/lang/operators.ts";
import { BOOL, NUMERIC_TYPES, numericType } from "../../../src/lang/types.ts";
import { call, library, programOf, succeeded } from "./support.ts";

const extensions = ["ARB_gpu_shader_int64", "AMD_shader_trinary_minmax", "EXT_gpu_shader4"]
  .map((name) => `#extension GL_${name} : enable\n`)
  .join("");

const everyday = fc.integer({ min: -4000, max: 4000 }).map((thousandths) => thousandths / 1000);
const awkward = fc.constantFrom(0, -0, 0.5, -0.5, 1, -1, 1.5, 2.5, Infinity, -Infinity, Number.NaN);
const smallCount = fc.integer({ min: 0, max: 33 });
const scalars = {
  bool: fc.constantFrom(0, 1),
  int: fc.oneof(fc.integer(), smallCount),
  uint: fc.oneof(fc.integer({ min: 0, max: 2 ** 32 - 1 }), smallCount),
  int64: fc.oneof(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), smallCount.map(BigInt)),
  uint64: fc.oneof(fc.bigInt(0n, 2n ** 64n - 1n), smallCount.map(BigInt)),
  float: fc.oneof(everyday, everyday, everyday, awkward, fc.float()).map(Math.fround),
  double: fc.oneof(everyday, everyday, everyday, awkward, fc.double()),
};

/** A case has `parameters`, a `result`, its `code` in terms of p0, p1 and so on, and `fold`. */
function expectSameAsFolding(cases) {
  const functions = cases.map(({ parameters, result, code }, index) => {
    const declared = parameters.map((type, position) => `${type.name} p${position}`);
    return `${result.name} f${index}(${declared.join(", ")}) { return ${code}; }`;
  });
  const program = library(extensions + functions.join("\n"));
  for (const [index, { parameters, fold }] of cases.entries()) {
    const values = parameters.map(({ scalar, size }) =>
      fc.array(scalars[scalar], { minLength: size, maxLength: size }),
    );
    for (const args of fc.sample(fc.tuple(...values), { seed: index + 1, numRuns: 25 })) {
      const { value } = succeeded(callFunction(program, `f${index}`, args));
      const run = [value].flat().map((scalar) => (typeof scalar === "boolean" ? Number(scalar) : scalar));
      const folded = fold(args);
      const isSame = run.length === folded.length && run.every((scalar, at) => Object.is(scalar, folded[at]));
      if (!isSame) expect(run, `${functions[index]} on ${args.join("; ")}`).toEqual(folded);
    }
  }
  expect(cases.length).toBeGreaterThan(0);
}

const names = builtInFunctionNames();

describe("running gives what folding gives", () => {
  const foldable = names.filter((name) => builtInOverloads(name).some((overload) => overload.evaluate));
  test.each(foldable.filter((name) => !name.includes("yuv")))("%s", (name) => {
    const cases = builtInOverloads(name).map((overload) => ({
      parameters: overload.parameters,
      result: overload.result,
      code: `${name}(${overload.parameters.map((_, position) => `p${position}`).join(", ")})`,
      fold: (args) => evaluateOverload(overload, args),
    }));
    expectSameAsFolding(cases);
  });

  // These exist only in GLSL ES, and their second argument has names for values.
  test.each(["rgb_2_yuv", "yuv_2_rgb"])("%s", (name) => {
    const color = [0.25, 0.5, 0.875];
    for (const [index, standard] of COLOR_STANDARDS.entries()) {
      const source = `#version 300 es\n#extension GL_EXT_YUV_target : require\nvec3 f(vec3 c) { return ${name}(c, ${standard}); }`;
      const { value } = callFunction(programOf("vertex", source, { library: true, env: "gles" }), "f", [color]);
      expect(value).toEqual(evaluateOverload(builtInOverloads(name)[0], [color, [index]]));
    }
  });

  const numbers = NUMERIC_TYPES.filter((type) => type.scalar !== "bool");
  const integers = numbers.filter((type) => type.scalar.includes("int"));
  const withScalars = (types) =>
    types.flatMap((type) => [
      [type, type, type],
      [type, numericType(type.scalar), type],
      [numericType(type.scalar), type, type],
    ]);
  const comparisons = (types) => types.map((type) => [type, type, BOOL]);
  const products = numbers
    .filter((type) => type.kind === "matrix")
    .flatMap(({ scalar, rows, columns }) => {
      const matrix = numericType(scalar, rows, columns);
      const byMatrices = [1, 2, 3, 4].map((count) => [
        matrix,
        numericType(scalar, columns, count),
        numericType(scalar, rows, count),
      ]);
      return [...byMatrices, [numericType(scalar, rows), matrix, numericType(scalar, columns)]];
    });
  const shifts = integers.flatMap((type) =>
    integers.filter(({ size }) => size === 1 || size === type.size).map((count) => [type, count, type]),
  );
  const operators = [
    ...["+", "-", "/"].map((operator) => [operator, withScalars(numbers)]),
    ["*", [...withScalars(numbers).filter(([a, b]) => a.kind !== "matrix" || b.kind !== "matrix"), ...products]],
    ...["%", "&", "|", "^"].map((operator) => [operator, withScalars(integers)]),
    ...["<<", ">>"].map((operator) => [operator, shifts]),
    ...["<", ">", "<=", ">="].map((operator) => [operator, comparisons(numbers.filter(({ size }) => size === 1))]),
    ...["==", "!="].map((operator) => [operator, comparisons(NUMERIC_TYPES)]),
    ...["&&", "||", "^^"].map((operator) => [operator, comparisons([BOOL])]),
  ];

  test.each(operators)("a %s b", (operator, signatures) => {
    const cases = signatures.map(([left, right, result]) => ({
      parameters: [left, right],
      result,
      code: `p0 ${operator} p1`,
      fold: ([a, b]) => evaluateBinary(operator, a, left, b, right),
    }));
    expectSameAsFolding(cases);
  });

  test.each([
    ["-", numbers],
    ["~", integers],
    ["!", [BOOL]],
  ])("%sa", (operator, types) => {
    const cases = types.map((type) => ({
      parameters: [type],
      result: type,
      code: `${operator}p0`,
      fold: ([a]) => evaluateUnary(operator, a, type.scalar),
    }));
    expectSameAsFolding(cases);
  });

  const sources = NUMERIC_TYPES.filter(({ size, name }) => size === 1 || /vec4|mat3$|mat2x4/.test(name));
  test.each(NUMERIC_TYPES.map((type) => [type.name, type]))("%s(a)", (_name, result) => {
    const fills = (source) => source.size === 1 || source.size >= result.size || source.kind === result.kind;
    const cases = sources.filter(fills).map((source) => ({
      parameters: [source],
      result,
      code: `${result.name}(p0)`,
      fold: (args) => evaluateConstructor(result, args, source),
    }));
    expectSameAsFolding(cases);
  });
});

test.each([
  ["sin(x)", Math.sin],
  ["cos(x)", Math.cos],
  ["exp2(x / 8192.0)", (x) => 2 ** (x / 8192)],
  ["pow(x, 2.25)", (x) => x ** 2.25],
])("the quick way to %s gives the standard function's float", (code, exact) => {
  // Angles next to multiples of half of pi cancel the most digits.
  const hard = Array.from({ length: 20_000 }, (_, index) => (index * 33 * Math.PI) / 2);
  const spread = Array.from({ length: 20_000 }, (_, index) => (-1) ** index * 1.0011 ** index * 0.001);
  const values = Float32Array.from([...hard, ...spread]);
  const program = library(`layout(std430) buffer B { float values[]; };
    void f() { for (int i = 0; i < values.length(); i++) { float x = values[i]; values[i] = ${code}; } }`);
  const results = succeeded(callFunction(program, "f", [], { buffers: { B: values } })).buffers.B;
  expect(values.filter((x, index) => !Object.is(results[index], Math.fround(exact(x))))).toHaveLength(0);
});

test("every built-in function has code", () => {
  const lacking = names.flatMap(builtInOverloads).filter((overload) => procedureFor(overload) === undefined);
  expect(lacking.map(({ name }) => name)).toEqual([]);
});

test("floats round at every step, and integers wrap", () => {
  expect(call("float f(float x) { return (x + 1.0) - x; }", [2 ** 24])).toBe(0);
  expect(call("double f(double x) { return (x + 1.0) - x; }", [2 ** 24])).toBe(1);
  expect(call("int f(int x) { return x * x + 1; }", [0x7fffffff])).toBe(2);
  expect(call("uint f(uint x) { return x - 1u; }", [0])).toBe(0xffffffff);
});

describe("built-ins with out parameters", () => {
  test("modf", () => {
    const source = "vec2 f(float x) { float whole; float part = modf(x, whole); return vec2(part, whole); }";
    expect([-2.25, 3, Infinity].map((x) => call(source, [x]))).toEqual([
      [-0.25, -2],
      [0, 3],
      [0, Infinity],
    ]);
  });

  test("frexp splits any double exactly", () => {
    const program = library("double f(double x, out int power) { return frexp(x, power); }");
    const nonzero = fc.double({ noNaN: true, noDefaultInfinity: true }).filter((x) => x !== 0);
    for (const x of [1, 2 ** 53 - 1, 5e-324, ...fc.sample(nonzero, { seed: 1, numRuns: 200 })]) {
      const { value, out } = callFunction(program, "f", [x]);
      expect(Math.abs(value) >= 0.5 && Math.abs(value) < 1).toBe(true);
      expect(value * 2 * 2 ** (out.power - 1)).toBe(x);
    }
  });

  test("extended arithmetic agrees with big integers", () => {
    const program = library(`
      uvec4 carries(uint a, uint b) { uvec4 r; r.x = uaddCarry(a, b, r.y); r.z = usubBorrow(a, b, r.w); return r; }
      uvec2 product(uint a, uint b) { uvec2 r; umulExtended(a, b, r.y, r.x); return r; }
      ivec2 signedProduct(int a, int b) { ivec2 r; imulExtended(a, b, r.y, r.x); return r; }`);
    const words = (value, wrap) => [value, value >> 32n].map((word) => Number(wrap(32, word)));
    for (const [a, b] of fc.sample(fc.tuple(scalars.uint, scalars.uint), { seed: 1, numRuns: 200 })) {
      const carries = [...words(BigInt(a + b), BigInt.asUintN), (a - b) >>> 0, Number(a < b)];
      expect(callFunction(program, "carries", [a, b]).value).toEqual(carries);
      expect(callFunction(program, "product", [a, b]).value).toEqual(words(BigInt(a) * BigInt(b), BigInt.asUintN));
      const signed = words(BigInt(a | 0) * BigInt(b | 0), BigInt.asIntN);
      expect(callFunction(program, "signedProduct", [a | 0, b | 0]).value).toEqual(signed);
    }
  });
});
