import { describe, expect, test } from "vitest";
import { compile, link } from "../../src/api/index.ts";
import { renderFragment } from "../../src/api/run.ts";
import { pixelAt, programOf } from "./programs.ts";

function colorOf(declarations, expression, options = {}) {
  const program = programOf({ fragment: `${declarations}\nout vec4 color; void main() { color = ${expression}; }` });
  return [...renderFragment(program, { width: 1, height: 1, ...options }).pixels];
}

describe("a fragment shader alone", () => {
  test("gives unclamped RGBA with the bottom row first", () => {
    const program = programOf({ fragment: "out vec4 c; void main() { c = gl_FragCoord; }" });
    const result = renderFragment(program, { width: 2, height: 2 });
    expect(result.ok).toBe(true);
    expect([...result.pixels]).toEqual([0.5, 0.5, 0.5, 1, 1.5, 0.5, 0.5, 1, 0.5, 1.5, 0.5, 1, 1.5, 1.5, 0.5, 1]);
  });

  test("has vec2 inputs run across the picture, and takes constants for any", () => {
    const program = programOf({
      fragment: "in vec2 uv; flat in int id; in float unset; out vec4 c; void main() { c = vec4(uv, id, unset); }",
    });
    expect(pixelAt(renderFragment(program, { width: 4, height: 2, varyings: { id: 7 } }), 3, 0)).toEqual([
      0.875, 0.25, 7, 0,
    ]);
    expect(pixelAt(renderFragment(program, { width: 4, height: 2, varyings: { uv: [2, 3] } }), 3, 0)).toEqual([
      2, 3, 0, 0,
    ]);
    expect(() => renderFragment(program, { width: 1, height: 1, varyings: { ud: 1 } })).toThrow(
      /no varying `ud`.*`uv`, `id`/,
    );
  });

  test("leaves a discarded pixel zero", () => {
    const program = programOf({
      fragment: "out vec4 c; void main() { if (gl_FragCoord.x < 1.0) discard; c = vec4(1); }",
    });
    expect([...renderFragment(program, { width: 2, height: 1 }).pixels]).toEqual([0, 0, 0, 0, 1, 1, 1, 1]);
  });

  test("honours origin_upper_left and pixel_center_integer", () => {
    const declaration = "layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;";
    expect(colorOf(declaration, "vec4(gl_FragCoord.xy, 0, 0)", { height: 2 })).toEqual([0, 1, 0, 0, 0, 0, 0, 0]);
  });

  test("renders a region exactly as it is in the whole, derivatives too", () => {
    const program = programOf({
      fragment: "in vec2 p; out vec4 c; void main() { c = vec4(dFdx(p * p), fwidth(sin(9.0 * p))); }",
    });
    const whole = renderFragment(program, { width: 9, height: 7 });
    const part = renderFragment(program, { width: 9, height: 7, region: { x: 3, y: 1, width: 5, height: 4 } });
    expect([part.width, part.height]).toEqual([5, 4]);
    for (let y = 0; y < 4; y++) {
      for (let x = 0; x < 5; x++) expect(pixelAt(part, x, y)).toEqual(pixelAt(whole, x + 3, y + 1));
    }
  });

  test("runs once for each pixel where it has side effects", () => {
    const program = programOf({
      fragment: "layout(binding = 0) uniform atomic_uint n; void main() { atomicCounterIncrement(n); }",
    });
    expect(renderFragment(program, { width: 5, height: 3, uniforms: { n: 100 } }).counters).toEqual({ n: 115 });
  });
});

describe("a full-screen vertex shader", () => {
  const fragment = "in vec2 v; out vec4 c; void main() { c = vec4(v, 0, 1); }";
  test.each([
    "in vec2 position; void main() { v = position * 0.5 + 0.5; gl_Position = vec4(position, 0, 1); }",
    "in vec2 a_texCoord; in vec4 aVertex; void main() { v = a_texCoord; gl_Position = aVertex; }",
    "in vec2 corner; void main() { v = corner; gl_Position = vec4(2.0 * corner - 1.0, 0, 1); }",
    "in vec2 uv; void main() { v = uv; gl_Position = vec4(2.0 * uv - 1.0, 0, 1); }",
    "in vec3 normal, position; in vec2 uv; uniform mat4 projectionMatrix, modelViewMatrix;" +
      "void main() { v = uv + normal.xy; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1); }",
    "void main() { v = vec2(gl_VertexID << 1 & 2, gl_VertexID & 2); gl_Position = vec4(2.0 * v - 1.0, 0, 1); }",
    "void main() { v = vec2(gl_VertexID & 1, gl_VertexID >> 1); gl_Position = vec4(2.0 * v - 1.0, 0, 1); }",
    "void main() { int i = int[](0, 1, 2, 2, 1, 3)[gl_VertexID]; v = vec2(i & 1, i >> 1); gl_Position = vec4(2.0 * v - 1.0, 0, 1); }",
  ])("%s", (source) => {
    const { pixels } = renderFragment(programOf({ vertex: `out vec2 v; ${source}`, fragment }), {
      width: 2,
      height: 2,
    });
    expect([...pixels]).toEqual([0.25, 0.25, 0, 1, 0.75, 0.25, 0, 1, 0.25, 0.75, 0, 1, 0.75, 0.75, 0, 1]);
  });
});

describe("uniforms", () => {
  const lights = "struct Light { vec2 at; bool on; }; uniform Light lights[2];";

  test("take objects, arrays, flat lists, columns and paths", () => {
    const second = "vec4(lights[1].at, lights[1].on, lights[0].on)";
    expect(colorOf(lights, second, { uniforms: { lights: [{}, { at: [1, 2], on: true }] } })).toEqual([1, 2, 1, 0]);
    expect(colorOf(lights, second, { uniforms: { "lights[1].at": [3, 4] } })).toEqual([3, 4, 0, 0]);
    expect(colorOf("uniform vec2 a[2];", "vec4(a[1], a[0])", { uniforms: { a: Float32Array.of(1, 2, 3, 4) } })).toEqual(
      [3, 4, 1, 2],
    );
    for (const m of [
      [1, 2, 3, 4],
      [
        [1, 2],
        [3, 4],
      ],
    ]) {
      expect(colorOf("uniform mat2 m;", "vec4(m[1], m[0])", { uniforms: { m } })).toEqual([3, 4, 1, 2]);
    }
  });

  test("start as their initializer, or zero", () => {
    expect(colorOf("uniform vec2 a = vec2(5, 6), b;", "vec4(a, b)")).toEqual([5, 6, 0, 0]);
  });

  test("in a block go by the block's name, its instance's, a member's, or as bytes", () => {
    const blocks = "layout(std140) uniform A { float x; vec2 y; } a; uniform B { layout(row_major) mat2 m; };";
    const expression = "vec4(a.x, a.y.y, m[0])";
    expect(colorOf(blocks, expression, { uniforms: { A: { x: 1, y: [2, 3] }, m: [4, 5, 6, 7] } })).toEqual([
      1, 3, 4, 5,
    ]);
    expect(colorOf(blocks, expression, { uniforms: { "a.x": 9 } })).toEqual([9, 0, 0, 0]);
    const bytes = { A: Float32Array.of(1, 0, 2, 3), B: Float32Array.of(4, 6, 0, 0, 5, 7, 0, 0) };
    expect(colorOf(blocks, expression, { uniforms: bytes })).toEqual([1, 3, 4, 5]);
  });

  test("take textures, also an earlier result", () => {
    const sample = ["uniform sampler2D t, unset;", "texture(t, vec2(0.5)) + texture(unset, vec2(0))"];
    const t = { width: 2, height: 1, pixels: Uint8Array.of(255, 0, 0, 0, 0, 255) };
    expect(colorOf(...sample, { uniforms: { t } })).toEqual([0.5, 0, 0.5, 2]);
    expect(colorOf(...sample, { uniforms: { t: { ...t, filter: "nearest" } } })).toEqual([0, 0, 1, 2]);
    const earlier = renderFragment(programOf({ fragment: "out vec4 c; void main() { c = vec4(7); }" }), {
      width: 1,
      height: 1,
    });
    expect(colorOf(...sample, { uniforms: { t: earlier } })).toEqual([7, 7, 7, 8]);
  });

  test("select subroutines by name", () => {
    const declarations =
      "subroutine float F(); subroutine uniform F f; subroutine(F) float one() { return 1.0; } subroutine(F) float two() { return 2.0; }";
    expect(colorOf(declarations, "vec4(f())", { uniforms: { f: "two" } })).toEqual([2, 2, 2, 2]);
    expect(() => colorOf(declarations, "vec4(f())", { uniforms: { f: "three" } })).toThrow(/`one` and `two`/);
  });

  test("may be named like JavaScript's own properties", () => {
    const declarations = "uniform float constructor, toString; struct S { float valueOf; }; uniform S hasOwnProperty;";
    const expression = "vec4(constructor, toString, hasOwnProperty.valueOf, 0)";
    expect(colorOf(declarations, expression, { uniforms: { constructor: 3, hasOwnProperty: {} } })).toEqual([
      3, 0, 0, 0,
    ]);
    expect(() => colorOf(declarations, expression, { uniforms: JSON.parse('{"__proto__": 1}') })).toThrow(
      /no uniform `__proto__`/,
    );
  });

  test.each([
    [{ ligths: [] }, "there is no uniform `ligths` (did you mean `lights`?); there are `lights`, `n` and `t`"],
    [{ lights: [{ of: true }] }, "`lights[0]` has no member `of`; there are `at` and `on`"],
    [{ lights: [{ at: [1] }] }, "`lights[0].at` must be an array of 2 numbers (for `vec2`), not an array of 1"],
    [
      { lights: [{}, {}, {}] },
      "`lights` must be an array of at most 2 whole elements (for `Light[2]`), not an array of 3",
    ],
    [{ "lights[2].on": true }, "there is no `lights[2].on`: `lights` is a `Light[2]`"],
    [{ n: 1.5 }, "`n` must be a whole number from -2147483648 to 2147483647, not 1.5"],
    [{ t: 0 }, "`t` must be a texture such as `{ width, height, pixels }`, not 0"],
    [
      { t: { width: 2, pixels: [1, 2, 3] } },
      "`t.pixels` must be one to four numbers for each of 2 pixels, not an array of 3",
    ],
    [{ t: { width: 1, data: [1] } }, "`t` has no `data`"],
  ])("refuse %j", (uniforms, message) => {
    const run = () => colorOf(`${lights} uniform int n; uniform sampler2D t;`, "vec4(0)", { uniforms });
    expect(run).toThrow(TypeError);
    expect(run).toThrow(message);
  });
});

describe("faults", () => {
  test("an endless loop is a diagnostic at its line", () => {
    const program = programOf({ fragment: "out vec4 c;\nvoid main() {\nwhile (c.x < 1.0) c.y++;\n}" });
    const { ok, diagnostics } = renderFragment(program, { width: 64, height: 64, loopBudget: 1000 });
    expect(ok).toBe(false);
    expect(diagnostics).toMatchObject([{ severity: "error", file: "fragment", line: 4 }]);
  });

  test("an index out of range is reported once, if asked", () => {
    const program = programOf({
      fragment: "uniform float a[2]; out vec4 c;\nvoid main() { c.x = a[int(gl_FragCoord.x)]; }",
    });
    expect(renderFragment(program, { width: 8, height: 1 }).diagnostics).toEqual([]);
    const { ok, diagnostics } = renderFragment(program, { width: 8, height: 1, reportIndices: true });
    expect(ok).toBe(true);
    expect(diagnostics).toMatchObject([{ severity: "warning", code: "index-out-of-range", line: 3 }]);
  });

  test("a failed program gives a failed result with its diagnostics", () => {
    const program = link([compile("void main() { oops; }", { stage: "fragment" })]);
    expect(renderFragment(program, { width: 1, height: 1 })).toMatchObject({
      ok: false,
      diagnostics: program.diagnostics,
    });
  });

  test("a wrong argument is a TypeError that names it", () => {
    const program = programOf({ fragment: "void main() {}" });
    expect(() => renderFragment({}, { width: 1, height: 1 })).toThrow("`program` must be a result of `link`");
    expect(() => renderFragment(program)).toThrow("`options` must be an object");
    expect(() => renderFragment(program, { width: 0, height: 1 })).toThrow("`width` must be a whole number from 1");
    expect(() => renderFragment(program, { width: 1, height: 1, uniform: {} })).toThrow("did you mean `uniforms`?");
    expect(() => renderFragment(programOf({ vertex: "void main() {}" }), { width: 1, height: 1 })).toThrow(
      "no fragment stage",
    );
  });
});
