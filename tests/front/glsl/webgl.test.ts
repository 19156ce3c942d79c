import { describe, expect, test } from "vitest";
import { compile } from "../../../src/api/index.ts";
import { bodyVerdicts, check, repeat, summary, verdicts } from "../support.ts";

const GLOBALS = `precision mediump float; uniform int n; uniform vec4 u[4]; vec4 a[4]; bool b;
  struct S { float x; }; S s; void change(inout int i) {}`;
const inMain = (body) => `void main() { ${body} }`;
const nestedStructs = (depth) =>
  `struct S1 { int a; };${repeat(depth - 1, (n) => `struct S${n + 2} { S${n + 1} a; };`)}`;

describe("WebGL refuses what GLSL ES allows", () => {
  test.each([
    ["100", inMain("while (b) {}")],
    ["100", inMain("do {} while (b);")],
    ["100", inMain("int i; for (i = 0; i < 4; i++) {}")],
    ["100", inMain("for (int i = 0, j = 0; i < 4; i++) {}")],
    ["100", inMain("for (int i = n; i < 4; i++) {}")],
    ["100", inMain("for (int i = 0; i < n; i++) {}")],
    ["100", inMain("for (int i = 0; 4 > i; i++) {}")],
    ["100", inMain("for (int i = 0; i < 4 && b; i++) {}")],
    ["100", inMain("for (int i = 1; i < 4; i *= 2) {}")],
    ["100", inMain("for (int i = 0; i < 4; i += n) {}")],
    ["100", inMain("for (int i = 0; i < 4; i++) { i = 3; }")],
    ["100", inMain("for (int i = 0; i < 4; i++) { change(i); }")],
    ["100", inMain("a[n];")],
    ["100", inMain("u[n];")],
    ["100", inMain("b ? s : s;")],
    ["300 es", inMain("b ? a : a;")],
    ["300 es", inMain("(a, a);")],
    ["300 es", inMain("while (true) {}")],
    ["300 es", "int webgl_a;"],
    ["300 es", "int _webgl_a;"],
    ["300 es", "int a__b;"],
    ["300 es", nestedStructs(5)],
    ["300 es", "int big[20000];"],
    ["300 es", "layout(packed) uniform B { int field; };"],
    ["300 es", "#define HAS defined(A)\n#if HAS\n#endif"],
  ])("%s: %j", (version, text) => {
    const errorCount = (env) => {
      const { diagnostics } = check(version, `${GLOBALS}\n${text}`, { stage: "fragment", env });
      return diagnostics.filter(({ severity }) => severity === "error").length;
    };
    expect([undefined, "webgl2", "gles"].map(errorCount)).toEqual([1, 1, 0]);
  });
});

describe("what WebGL leaves", () => {
  bodyVerdicts("100", { stage: "fragment", globals: GLOBALS }, [
    ["for (int i = 0; i < 4; i++) { if (i >= n) break; a[i] = u[3 - i]; }"],
    ["const int N = 2; for (float x = 1.0; x >= 0.0; x -= 1.0 / float(N)) {}"],
    ["for (int i = 0; i < 2; ++i) for (int j = 1; j != 0; j--) a[i * 2 + j];"],
  ]);
  bodyVerdicts("100", { stage: "vertex", globals: GLOBALS }, [["u[n];"], ["a[n];", "webgl-restriction"]]);
  bodyVerdicts("300 es", { stage: "fragment", globals: GLOBALS }, [["while (true) { if (b) break; a[n] = u[n]; }"]]);
  verdicts("100", {}, [
    [nestedStructs(4)],
    [`int ${"a".repeat(256)};`],
    [`int ${"a".repeat(257)};`, "reserved-name"],
    ["int a;\n#extension GL_EXT_frag_depth : enable", "warning:misplaced-extension"],
  ]);
});

describe("a browser takes a shader as a whole stage", () => {
  test.each([
    ["void f() {}", "missing-main"],
    ["void f(); void main() { f(); }", "missing-body"],
  ])("%s → %s, which GLSL ES leaves to the linker", (source, expected) => {
    expect(summary(compile(source, { stage: "vertex" }))).toBe(expected);
    expect(summary(compile(source, { stage: "vertex", env: "gles" }))).toBe("");
    expect(summary(compile(source, { stage: "vertex", library: true }))).toBe("");
  });

  bodyVerdicts("100", { stage: "fragment" }, [["gl_FragColor = vec4(0); gl_FragData[0] = vec4(0);", "mixed-outputs"]]);
});

test.each([
  ["100", "webgl1", "OES_standard_derivatives", true],
  ["100", "webgl2", "OES_standard_derivatives", false],
  ["300 es", "webgl2", "OES_standard_derivatives", false],
  ["100", "webgl1", "OES_texture_3D", false],
  ["100", "gles", "OES_texture_3D", true],
])("%s in %s has GL_%s: %s", (version, env, extension, expected) => {
  expect(check(version, `#extension GL_${extension} : require`, { env }).ok).toBe(expected);
});

test("as in Chromium, the components of a fragment output take no run-time index", () => {
  const source = "#version 300 es\nuniform int n; out highp vec4 color; void main() { color[n] = 1.0; }";
  const codesUnder = (env) => compile(source, { stage: "fragment", env }).diagnostics.map(({ code }) => code);
  expect([codesUnder("webgl2"), codesUnder("gles")]).toEqual([["webgl-restriction"], []]);
});
