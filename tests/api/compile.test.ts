import { describe, expect, test } from "vitest";
import { toGlsl } from "../../src/api/glsl.ts";
import { compile, link, preprocess } from "../../src/api/index.ts";
import { check, summary } from "../front/support.ts";

const MAIN = "void main() {}";

describe("results", () => {
  test("a shader is plain data", () => {
    expect(JSON.stringify(compile(MAIN, { stage: "vertex" }))).toBe(
      '{"ok":true,"diagnostics":[],"stage":"vertex","name":"<source>"}',
    );
  });

  test("a warning leaves it ok", () => {
    const shader = check("450", "int a__b;");
    expect([shader.ok, summary(shader)]).toEqual([true, "warning:reserved-name"]);
  });

  test("a failure passes through link and toGlsl with the same diagnostics", () => {
    const shader = compile("void main() { missing; }", { stage: "fragment" });
    const program = link([compile(MAIN, { stage: "vertex" }), shader]);
    expect(summary(shader)).toBe("undeclared");
    expect(program).toMatchObject({ ok: false, diagnostics: shader.diagnostics });
    expect(toGlsl(program)).toMatchObject({ ok: false, diagnostics: shader.diagnostics });
  });

  test("preprocess checks no code, and gives no text if it fails", () => {
    expect(preprocess("not ) GLSL")).toEqual({ ok: true, diagnostics: [], text: "not ) GLSL\n" });
    expect(preprocess("int a;\n#error no")).toMatchObject({ ok: false, text: "" });
  });

  test("limits are the values of the built-in constants", () => {
    const text = "float a[gl_MaxDrawBuffers == 4 && gl_MaxComputeWorkGroupSize.z == 3 ? 1 : -1];";
    expect(check("450", text, { limits: { maxDrawBuffers: 4, maxComputeWorkGroupSize: [1, 2, 3] } }).ok).toBe(true);
    expect(check("450", text).ok).toBe(false);
  });

  test("an option that is undefined is not given", () => {
    expect(compile(MAIN, { stage: "vertex", env: undefined, limits: { maxDrawBuffers: undefined } }).ok).toBe(true);
  });
});

describe("a wrong argument is a TypeError that names it", () => {
  function expectTypeError(call, message) {
    expect(call).toThrow(TypeError);
    expect(call).toThrow(message);
  }

  test.each([[undefined], [null], [5], [[MAIN]], [{ source: MAIN }]])("the source %j", (source) => {
    expectTypeError(() => compile(source, { stage: "vertex" }), /^compile: source/);
    expectTypeError(() => preprocess(source), /^preprocess: source/);
  });

  test.each([[undefined], [null], ["vertex"], [[]], [{}]])("the options %j", (options) => {
    expectTypeError(() => compile(MAIN, options), /^compile: options/);
  });

  test.each([
    [{ stage: "pixel" }, /options.stage must be .*"fragment"/],
    [{ stage: "constructor" }, /options.stage/],
    [{ env: "webgl" }, /options.env must be .*"webgl1"/],
    [{ name: 1 }, /options.name/],
    [{ library: "yes" }, /options.library/],
    [{ define: {} }, /options.define is unknown; did you mean `defines`/],
    [{ toString: 1 }, /options.toString is unknown/],
    [{ defines: ["A"] }, /options.defines/],
    [{ defines: new Map() }, /options.defines/],
    [{ defines: { "A B": 1 } }, /options.defines.*"A B"/],
    [{ defines: { A: "1\n#error" } }, /options.defines.A/],
    [{ defines: { A: null } }, /options.defines.A/],
    [{ defines: { A: "1 /*", B: "2", C: "*/ 3" } }, /options.defines.A/],
    [{ include: {} }, /options.include/],
    [{ include: () => "text" }, /options.include must return/],
    [{ include: async () => undefined }, /options.include must return/],
    [{ extensions: "GL_EXT_frag_depth" }, /options.extensions/],
    [{ extensions: { GL_EXT_frag_depth: 1 } }, /options.extensions/],
    [{ limits: { maxDrawBuffer: 1 } }, /limits.maxDrawBuffer is unknown; did you mean `maxDrawBuffers`/],
    [{ limits: { maxDrawBuffers: "4" } }, /limits.maxDrawBuffers/],
    [{ limits: { maxDrawBuffers: 1.5 } }, /limits.maxDrawBuffers/],
    [{ limits: { maxComputeWorkGroupSize: [1, 2] } }, /limits.maxComputeWorkGroupSize/],
  ])("%o", (options, message) => {
    expectTypeError(() => compile('#include "a"', { stage: "vertex", ...options }), message);
  });
});

describe("one compile does not affect the next", () => {
  const FP64 = "#extension GL_ARB_gpu_shader_fp64 : enable\n";
  test.each([
    ["a macro", "330", "#define A 1", "int a = A;"],
    ["an extension", "330", `${FP64}double a = sqrt(2.0lf);`, "double a;"],
    ["an extension set to warn", "330", "#extension all : warn\ndouble a;", `${FP64}double a;`],
    ["a struct", "330", "struct S { int a; }; S s[2];", "struct S { float b; }; S s[2]; float c = s[0].b;"],
    ["an overload", "330", "float sin(bool a) { return 1.0; }", "float a = sin(true);"],
    ["a default precision", "300 es", "precision lowp sampler3D;", "uniform sampler3D t;"],
    ["a built-in's size", "330", "out float gl_ClipDistance[2];", "void f() { gl_ClipDistance[5] = 1.0; }"],
    ["a use of a built-in", "330", "void f() { gl_Position = vec4(0); }", "invariant gl_Position;"],
    ["a redeclared block", "450", "out gl_PerVertex { vec4 gl_Position; };", "void f() { gl_PointSize = 1.0; }"],
    ["a default layout", "450", "layout(xfb_buffer = 0, xfb_stride = 4) out;", "layout(xfb_stride = 8) out;"],
    ["#line", "330", "#line 100", "int a = b;"],
    ["a compile that gave up", "330", "#define F(a) a\n#if 1\nF(F(", "int F; int a = F;"],
  ])("%s", (_name, version, first, second) => {
    const before = check(version, second);
    check(version, first);
    expect(check(version, second)).toEqual(before);
  });

  test("a device", () => {
    const text = `${FP64}double a[gl_MaxDrawBuffers - 1]; uniform sampler2DRect t;`;
    const small = { extensions: [], limits: { maxDrawBuffers: 1 } };
    expect([{}, small, {}, small].map((device) => check("130", text, device).ok)).toEqual([true, false, true, false]);
  });

  test("a compile inside the include resolver of another", () => {
    const include = (name) => ({ name, source: check("100", "#define A 2\nint a = A;").ok ? "int b[A];" : "" });
    expect(summary(check("450", '#define A 1\n#include "a"\nint c[1] = b;', { include }))).toBe("");
  });
});
