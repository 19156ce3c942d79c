import { describe, expect, test } from "vitest";
import { compile, link } from "../../../src/api/index.ts";
import { callFunction, renderFragment } from "../../../src/api/run.ts";

const HEADER = "#version 300 es\nprecision highp float;\n";
const TENTH = Math.fround(0.1);
const HALF_TENTH = 0.0999755859375;

function call(source, args, options = {}) {
  const program = link([compile(HEADER + source, { stage: "fragment", library: true })]);
  expect(program.diagnostics).toEqual([]);
  return callFunction(program, "f", args, { mediump: 16, ...options }).value;
}

describe("mediump at 16 bits", () => {
  test.each([
    ["a sum", "float f(mediump float x) { return x + 1.0; }", 2048, 2048],
    ["a highp sum", "float f(float x) { return x + 1.0; }", 2048, 2049],
    ["an overflow", "float f(mediump float x) { return x * x; }", 300, Infinity],
    ["a literal operand", "float f(mediump float x) { return x - 0.1; }", HALF_TENTH, 0],
    ["a comparison", "bool f(mediump float x) { return x == 0.1; }", 0.1, true],
    ["a variable", "float f(float x) { lowp float y = x; return y; }", 0.1, HALF_TENTH],
    ["a component", "float f(float x) { mediump vec2 v; v.y = x; return v.y; }", 0.1, HALF_TENTH],
    ["a global", "mediump float g; float f(float x) { g = x; return g; }", 0.1, HALF_TENTH],
    ["a field", "struct S { mediump float a; }; float f(float x) { return S(x).a; }", 0.1, HALF_TENTH],
    ["a parameter", "float g(mediump float y) { return y; } float f(float x) { return g(x); }", 0.1, HALF_TENTH],
    ["a returned value", "mediump float g(float y) { return y; } float f(float x) { return g(x); }", 0.1, HALF_TENTH],
    ["the value of the call", "mediump float f(float x) { return x; }", 0.1, HALF_TENTH],
    ["a built-in", "float f(mediump float x) { return sqrt(x); }", 2, 1.4140625],
    ["a folded constant", "const mediump float k = 0.05; float f(float x) { return x * (k + k); }", 1, TENTH],
    [
      "a loop",
      "float f(mediump float x) { mediump float s = x; for (int i = 0; i < 9; i++, s += x / 2048.0) {} return s; }",
      2048,
      2048,
    ],
  ])("%s", (_name, source, argument, expected) => {
    expect(call(source, [argument])).toBe(expected);
  });

  test("is off by default, and takes no other size", () => {
    const source = "float f(mediump float x) { return x + 1.0; }";
    expect(call(source, [2048], { mediump: undefined })).toBe(2049);
    expect(() => call(source, [1], { mediump: 10 })).toThrow("`mediump` must be 16 or 32, not 10");
  });

  test("rounds a sample and a derivative, but not the coordinates", () => {
    const source = `${HEADER}uniform sampler2D map; uniform float at; uniform mediump float k; out vec4 color;
      void main() {
        mediump float x = gl_FragCoord.x;
        color = vec4(texture(map, vec2(at, 0.5)).r, dFdx(x * 2.0) * k, k, 1.0);
      }`;
    const program = link([compile(source, { stage: "fragment" })]);
    const map = { width: 2, height: 1, pixels: Float32Array.of(0.1, 7), filter: "nearest" };
    const uniforms = { map, at: 0.49999, k: 0.1 };
    const { pixels } = renderFragment(program, { width: 1, height: 1, uniforms, mediump: 16 });
    expect([...pixels]).toEqual([HALF_TENTH, 2 * HALF_TENTH, HALF_TENTH, 1]);
  });
});
