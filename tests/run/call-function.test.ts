import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { compile, link } from "../../src/api/index.ts";
import { callFunction } from "../../src/api/run.ts";
import { call, library } from "../back/js/support.ts";

describe("values", () => {
  test("structs, matrices, arrays and booleans go in and come out as plain data", () => {
    const source = `struct Body { vec2 position; bool awake; float masses[2]; };
      Body f(Body body, mat2 turn) { body.position = turn * body.position; body.awake = !body.awake; return body; }`;
    const body = { position: [1, 2], awake: false, masses: [3, 4] };
    expect(call(source, [body, [0, 1, -1, 0]])).toEqual({ position: [-2, 1], awake: true, masses: [3, 4] });
    expect(
      call(source, {
        turn: [
          [0, 1],
          [-1, 0],
        ],
        body,
      }).position,
    ).toEqual([-2, 1]);
  });

  test("out parameters are left out of the arguments, and come back by name", () => {
    const program = library("void f(out int twice, int n, inout vec2 __proto__) { twice = 2 * n; __proto__ += 1.0; }");
    const { value, out } = callFunction(program, "f", [4, [1, 2]]);
    expect(value).toBeUndefined();
    expect(Object.entries(out)).toEqual([
      ["twice", 8],
      ["__proto__", [2, 3]],
    ]);
  });

  test("uniforms, inputs and textures", () => {
    const source = `uniform float gain; in vec2 uv;
      float f(sampler2D picture) { return gain * texture(picture, uv).r + gl_FragCoord.x; }`;
    const options = { uniforms: { gain: 2 }, inputs: { uv: [0.5, 0.5], gl_FragCoord: [100, 0, 0, 1] } };
    expect(call(source, [{ width: 2, pixels: [1, 3] }], options)).toBe(104);
  });

  test("globals are initialized for each call, even by the function itself", () => {
    const program = library("int f(int n); int count = f(5); int f(int n) { return count += n; }");
    expect([1, 2].map((n) => callFunction(program, "f", [n]).value)).toEqual([6, 7]);
  });

  test("discard is told apart from a value", () => {
    const program = library("float f(float alpha) { if (alpha < 0.5) discard; return alpha; }");
    expect(callFunction(program, "f", [0])).toMatchObject({ ok: true, discarded: true, value: undefined });
    expect(callFunction(program, "f", [1])).toMatchObject({ discarded: false, value: 1 });
  });

  test("a function that main never calls, in the stage that is asked for", () => {
    const shader = (stage, value) => compile(`int f() { return ${value}; } void main() {}`, { stage });
    const program = link([shader("vertex", 1), shader("fragment", 2)]);
    expect(callFunction(program, "f").value).toBe(2);
    expect(callFunction(program, "f", [], { stage: "vertex" }).value).toBe(1);
  });
});

describe("overloads", () => {
  const program = library("int f(float x) { return 1; } int f(int x) { return 2; } int f(vec2 x) { return 3; }");

  test("are chosen by shape, or by signature", () => {
    expect(callFunction(program, "f", [0.5]).value).toBe(1);
    expect(callFunction(program, "f", [[1, 2]]).value).toBe(3);
    expect(callFunction(program, "f( int )", [1]).value).toBe(2);
  });

  test("are never guessed", () => {
    expect(() => callFunction(program, "f", [1])).toThrow('ask for "f(float)" or "f(int)"');
    expect(() => callFunction(program, "f", [[1, 2, 3]])).toThrow(
      /fit no `f`[\s\S]*`f\(vec2 x\)`, `x` must be an array of 2/,
    );
    expect(() => callFunction(program, "f(uint)", [1])).toThrow("`f(float)`, `f(int)` and `f(vec2)`");
  });
});

describe("mistakes", () => {
  const program = library(
    "struct S { float a; }; uniform float gain; float shade(S s, out float rest) { return s.a * gain; }",
  );

  test.each([
    [["shaed", []], "there is no function `shaed` (did you mean `shade`?); there is `shade`"],
    [["constructor", []], "there is no function `constructor`"],
    [["shade", [{ a: 1 }, 0]], "`shade(S s, out float rest)` takes 1 argument (`out` parameters are left out), not 2"],
    [["shade", [{ b: 1 }]], "`s` has no member `b`; there is `a`"],
    [["shade", [{}]], "`s.a` must be a number, not undefined"],
    [["shade", { t: 1 }], "takes no argument `t`; there is `s`"],
    [["shade", 1], "`args` must be an array"],
    [["shade", [{ a: 1 }], { uniforms: { gian: 1 } }], "there is no uniform `gian`"],
    [["shade", [{ a: 1 }], { uniform: {} }], "did you mean `uniforms`?"],
    [["shade", [{ a: 1 }], { stage: "vertex" }], "the vertex stage has no function `shade`"],
  ])("%j", (args, message) => {
    expect(() => callFunction(program, ...args)).toThrow(TypeError);
    expect(() => callFunction(program, ...args)).toThrow(message);
  });

  test("a failed program gives a failed result with its diagnostics", () => {
    const broken = link([compile("float f() { return x; }", { stage: "fragment", library: true })]);
    expect(callFunction(broken, "f")).toMatchObject({ ok: false, diagnostics: broken.diagnostics, value: undefined });
  });
});

test("the example passes", () => {
  const args = ["--import", "tsx", "--test-reporter=tap", "examples/call-function.ts"];
  expect(execFileSync(process.execPath, args, { encoding: "utf8" })).toContain("# pass 2");
});
