import { describe, expect, test } from "vitest";
import { typeName } from "../../../src/lang/types.ts";
import { dumpExpression } from "../../../src/tree/dump.ts";
import { bodyVerdicts, check, expressionOf, summary, typeOf, verdicts } from "../support.ts";

const COMMON = `float f; int i; uint u; bool b; vec2 v2; vec3 v3; vec4 v4; ivec3 i3; uvec3 u3; bvec3 b3;
  mat3 m3; mat2x3 m23; mat3x2 m32; float a[3]; struct S { float x; int y[2]; } s;
  uniform float fixedValue; in float given; uniform sampler2D t; const int K = 2; void nothing() {}`;
const DESKTOP = `${COMMON} double d; dvec3 d3; float aa[2][3];`;

describe("the type of an expression", () => {
  test.each([
    ["v3 * f", "vec3"],
    ["i - i3", "ivec3"],
    ["m23 * v2", "vec3"],
    ["v3 * m23", "vec2"],
    ["m23 * m32", "mat3"],
    ["m32 * m23", "mat2"],
    ["m23 / f", "mat2x3"],
    ["m23[0]", "vec3"],
    ["m23[1][2]", "float"],
    ["v3 == v3", "bool"],
    ["s != s", "bool"],
    ["u3 << i", "uvec3"],
    ["i3 >> u3", "ivec3"],
    ["i & i3", "ivec3"],
    ["v2.xyxy", "vec4"],
    ["b3.b", "bool"],
    ["f.xxx", "vec3"],
    ["s.y", "int[2]"],
    ["aa[1]", "float[3]"],
    ["a.length()", "int"],
    ["(f, i)", "int"],
    ["b ? i : f", "float"],
    ["i + u", "uint"],
    ["i3 * f", "vec3"],
    ["v3 + d", "dvec3"],
    ["m3 * d3", "dvec3"],
    ["float[](1, 2)", "float[2]"],
    ["float[][](a, a)", "float[2][3]"],
    ["transpose(m23)", "mat3x2"],
    ["outerProduct(v3, v2)", "mat2x3"],
    ["lessThan(i3, i3)", "bvec3"],
    ["length(d3)", "double"],
    ["textureSize(t, 0)", "ivec2"],
    ["bitCount(u3)", "ivec3"],
    ["nothing()", "void"],
  ])("%s is %s", (text, expected) => expect(typeOf("450", DESKTOP, text)).toBe(expected));
});

describe("the shape of an expression", () => {
  test.each([
    ["i + i * i", "(+ int i (* int i i))"],
    ["i - i - K", "(- int (- int i i) K)"],
    ["i << i + K", "(<< int i (+ int i K))"],
    ["i | i ^ i & K", "(| int i (^ int i (& int i K)))"],
    ["b || b ^^ b && b", "(|| bool b (^^ bool b (&& bool b b)))"],
    ["i < K == b", "(== bool (< bool i K) b)"],
    ["f = f += f", "(= float f (+= float f f))"],
    ["b ? i : b ? K : i", "(?: int b i (?: int b K i))"],
    ["-i++", "(- int (postfix++ int i))"],
    ["f * i", "(* float f (convert float i))"],
    ["d3 = i3", "(= dvec3 d3 (convert dvec3 i3))"],
    ["i << u", "(<< int i u)"],
  ])("%s", (text, expected) => expect(dumpExpression(expressionOf("450", DESKTOP, text))).toBe(expected));
});

describe("operators, constructors and targets", () => {
  bodyVerdicts("300 es", { globals: COMMON }, [
    ["f + i;", "bad-operands"],
    ["i + u;", "bad-operands"],
    ["v2 + v3;", "bad-operands"],
    ["m23 * v3;", "bad-operands"],
    ["m23 * m23;", "bad-operands"],
    ["m3 + v3;", "bad-operands"],
    ["f % f;", "bad-operands"],
    ["v3 < v3;", "bad-operands"],
    ["b + b;", "bad-operands"],
    ["b3 && b3;", "bad-operands"],
    ["!b3;", "bad-operands"],
    ["~f;", "bad-operands"],
    ["b++;", "bad-operands"],
    ["i << i3;", "bad-operands"],
    ["t == t;", "bad-operands"],
    ["v3 *= m3; m3 *= f; v3++; a = a; s = s;"],
    ["f = i;", "type-mismatch"],
    ["f *= v3;", "bad-operands"],
    ["a = float[](1.0, 2.0);", "type-mismatch"],
    ["if (i) {}", "type-mismatch"],
    ["b3 ? f : f;", "type-mismatch"],
    ["vec4(v2, i, b); vec2(v4); vec4(m3); mat4(m23); mat2(v4); float(v3); bvec2(f); vec3(v2, v2);"],
    ["vec4(v3);", "bad-constructor"],
    ["vec2(f, f, f);", "bad-constructor"],
    ["vec2();", "bad-constructor"],
    ["mat4(m3, f);", "bad-constructor"],
    ["vec3(a);", "bad-constructor"],
    ["float(s);", "bad-constructor"],
    ["S(f);", "bad-constructor"],
    ["float[2](f);", "bad-constructor"],
    ["v2.z;", "bad-swizzle"],
    ["v4.xg;", "bad-swizzle"],
    ["v4.xyzwx;", "bad-swizzle"],
    ["s.z;", "unknown-field"],
    ["f[0];", "bad-index"],
    ["a[f];", "bad-index"],
    ["a[3];", "index-range"],
    ["v3[-1];", "index-range"],
    ["m23[K];", "index-range"],
    ["v4.wx = v2; v4.xyz.y = f; s.y[i] = i; (f) = f;"],
    ["v4.xx = v2;", "not-assignable"],
    ["K = 1;", "not-assignable"],
    ["fixedValue = f;", "not-assignable"],
    ["given++;", "not-assignable"],
    ["(b ? f : f) = f;", "not-assignable"],
    ["f++ = f;", "not-assignable"],
    ["modf(f, 1.0);", "not-assignable"],
    ["float c[i];", "not-constant"],
    ["const float c = f;", "not-constant"],
    ["const int c = (1, 2);", "not-constant"],
    ["float c[0];", "array-size"],
    ["float c[];", "array-size"],
    ["const float c;", "bad-initializer"],
    ["void c;", "bad-type"],
    ["sampler2D c;", "bad-type"],
    ["textureOffset(t, v2, ivec2(i));", "not-constant"],
    ["textureOffset(t, v2, ivec2(8));", "bad-argument"],
  ]);
});

describe("implicit conversions, by version", () => {
  verdicts("110", {}, [["float f = 1;", "type-mismatch"]]);
  verdicts("120", {}, [["float f = 1; vec2 v = ivec2(1);"], ["int i = 1.0;", "type-mismatch"]]);
  verdicts("330", {}, [
    ["float f = 1u;"],
    ["uint u = 1;", "type-mismatch"],
    ["float f() { return 1; }", "unavailable"],
  ]);
  verdicts("420", {}, [
    ["uint u = 1; double d = 1u; dmat2 m = mat2(1); float f() { return 1; }"],
    ["int i = 1u;", "type-mismatch"],
    ["float f = 1.0lf;", "type-mismatch"],
    ["float f = true;", "type-mismatch"],
    ["vec2 v = 1.0;", "type-mismatch"],
    ["float a[1] = int[](1);", "type-mismatch"],
  ]);
  verdicts("310 es", {}, [
    ["float f = 1;", "type-mismatch"],
    ["#extension GL_EXT_shader_implicit_conversions : require\nfloat f = 1; uint u = 1;"],
  ]);
});

describe("scopes, functions and statements", () => {
  verdicts("300 es", {}, [
    ["int a; void f() { float a = float(a); { bool a; } }"],
    ["struct S { int a; }; void f() { S S = S(1); S.a++; }"],
    ["int constructor, toString, hasOwnProperty; struct valueOf { int prototype; };"],
    ["int a; float a;", "redefinition"],
    ["int f; void f() {}", "redefinition"],
    ["void f(int a) { int a; }", "redefinition"],
    ["void f() { for (int i = 0; i < 2; i++) { int i; } }", "redefinition"],
    ["void f() {} void f() {}", "redefinition"],
    ["int f(); float f() { return 1.0; }", "redefinition"],
    ["struct S { int a; int a; };", "redefinition"],
    ["float sin(int a) { return 1.0; }", "redefinition"],
    ["void f() { { int a; } a++; }", "undeclared"],
    ["void f() { g(); } void g() {}", "undeclared"],
    ["void f() { float sin = 1.0; sin(1.0); }", "misused-name"],
    ["void f() { f(); }", "recursion"],
    ["void g(); void f() { g(); } void g() { f(); }", "recursion"],
    ["int main() { return 0; }", "bad-main"],
    ["int f() { return; }", "bad-return"],
    ["void f() { return 1; }", "bad-return"],
    ["void f() { break; }", "misplaced-jump"],
    ["void f(int i) { switch (i) { case 0: continue; } }", "misplaced-jump"],
    ["void f(int i) { switch (i) { case 0: case 1: i++; default: break; } }"],
    ["void f(int i) { switch (i) { case 1: case 2 - 1: break; } }", "bad-switch"],
    ["void f(int i) { switch (i) { i++; case 0: break; } }", "bad-switch"],
    ["void f(int i) { switch (i) { case i: break; } }", "not-constant"],
    ["void f(int i) { switch (i) { case 0u: break; } }", "type-mismatch"],
    ["int gl_Mine;", "reserved-name"],
    ["int class;", "reserved-name"],
  ]);
});

const VARIABLES = "int i; uint u; float f; double d; ivec2 i2; vec2 v2; bvec2 b2;";

/** Declares a `g` for each list of parameters. */
const declare = (overloads) => overloads.map((parameters) => `void g(${parameters});`).join(" ");

describe("overload ranking, from GLSL 4.00", () => {
  test.each([
    ["an exact match wins", ["float", "int", "double"], "i", "int"],
    ["int to float beats int to double", ["double", "float"], "i", "float"],
    ["uint to float beats uint to double", ["double", "float"], "u", "float"],
    ["float only widens", ["int", "double"], "f", "double"],
    ["better in one, equal in the other", ["float, float", "float, int"], "i, i", "float, int"],
    ["the count decides", ["float", "float, float"], "i, i", "float, float"],
    ["vectors convert too", ["dvec2", "vec2", "vec3"], "i2", "vec2"],
    ["an out parameter converts the other way", ["out double", "out int"], "f", "int"],
    ["out: float to double beats int to double", ["out int", "out float"], "d", "float"],
  ])("%s", (_name, overloads, args, expected) => {
    for (const order of [overloads, [...overloads].reverse()]) {
      const call = expressionOf("450", VARIABLES + declare(order), `g(${args})`);
      expect(call.ref.parameters.map(({ type }) => typeName(type)).join(", ")).toBe(expected);
    }
  });

  test.each([
    [["float, int", "int, float"], "i, i", "ambiguous-call"],
    [["float, double", "double, float"], "f, f", "ambiguous-call"],
    [["int", "uint"], "f", "no-overload"],
    [["vec2"], "f", "no-overload"],
    [["out double"], "f", "no-overload"],
    [["inout float"], "i", "no-overload"],
    [["float[2]"], "int[](1, 2)", "no-overload"],
  ])("%j with (%s) → %s", (overloads, args, expected) => {
    expect(summary(check("450", `${VARIABLES} ${declare(overloads)} void main() { g(${args}); }`))).toBe(expected);
  });
});

test.each([
  ["max(i, f)", "float, float"],
  ["max(i, u)", "uint, uint"],
  ["max(v2, 1)", "vec2, float"],
  ["pow(i, 2)", "float, float"],
  ["sqrt(i)", "float"],
  ["sqrt(d)", "double"],
  ["abs(i2)", "ivec2"],
  ["clamp(f, 0, d)", "double, double, double"],
  ["mix(v2, v2, b2)", "vec2, vec2, bvec2"],
  ["mod(i2, 2)", "vec2, float"],
])("the built-in %s takes (%s)", (text, expected) => {
  expect(expressionOf("450", VARIABLES, text).ref.parameters.map(typeName).join(", ")).toBe(expected);
});

describe("overloads before ranking", () => {
  const CALL = "void g(float a, float b); void g(float a, int b); void main() { g(1, 1); }";
  verdicts("330", {}, [[CALL, "ambiguous-call"], [`#extension GL_ARB_gpu_shader5 : enable\n${CALL}`]]);
  verdicts("300 es", {}, [[CALL, "no-overload"]]);
});

describe("a function with a built-in's name", () => {
  const OVERLOAD = "float sin(bool a) { return 1.0; } void main() { sin(true); sin(1.0); }";
  verdicts("100", {}, [[OVERLOAD]]);
  verdicts("120", {}, [[OVERLOAD, "no-overload"]]);
  verdicts("130", {}, [[OVERLOAD]]);
  verdicts("100", {}, [["mat2 transpose(mat2 m) { return m; } float round(float x) { return x; } int texture;"]]);
});
