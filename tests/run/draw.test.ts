import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { draw } from "../../src/api/run.ts";
import { pixelAt, programOf, sketch } from "./programs.ts";

const vertex = "in vec4 p; in vec4 tint; out vec4 v; void main() { gl_Position = p; v = tint; }";
const fragment = "in vec4 v; out vec4 c; void main() { c = v; }";
const QUAD = [
  [-1, -1],
  [1, -1],
  [-1, 1],
  [1, 1],
];
const ONE = { value: [1, 1, 1, 1] };
const ADD = { source: "one", destination: "one" };

function drawPlain(p, options = {}, tint = ONE) {
  return draw(programOf({ vertex, fragment }), { width: 4, height: 4, attributes: { p, tint }, ...options });
}

describe("rasterization", () => {
  test("a fan around any point covers each pixel exactly once", () => {
    const program = programOf({ vertex, fragment });
    // Sixteenths put many edges exactly through pixel centres.
    const coordinate = fc.integer({ min: -15, max: 15 }).map((value) => value / 16);
    const scale = fc.constantFrom(1, 3, 1e6);
    fc.assert(
      fc.property(coordinate, coordinate, scale, (x, y, size) => {
        const ring = [
          [-1, -1],
          [0.25, -1],
          [1, -1],
          [1, 1],
          [-1, 1],
          [-1, 0.125],
          [-1, -1],
        ];
        const p = [[x, y], ...ring.map((corner) => corner.map((value) => value * size))];
        const { pixels } = draw(program, {
          width: 8,
          height: 8,
          mode: "triangle-fan",
          attributes: { p, tint: ONE },
          blend: ADD,
        });
        expect(new Set(pixels)).toEqual(new Set([1]));
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  test("points, lines and a line loop", () => {
    const corners = [
      [-0.75, -0.75],
      [0.75, -0.75],
      [0.75, 0.75],
    ];
    expect(sketch(drawPlain(corners, { mode: "points" }))).toEqual(["...1", "....", "....", "1..1"]);
    expect(sketch(drawPlain(corners, { mode: "line-loop", blend: ADD }))).toEqual(["...1", "..11", ".1.1", "1111"]);
  });

  test("a large point has gl_PointCoord, from the upper left", () => {
    const program = programOf({
      vertex: "void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 2.0; }",
      fragment: "out vec4 c; void main() { c = vec4(1, gl_PointCoord, 0); }",
    });
    const result = draw(program, { width: 4, height: 4, mode: "points", count: 1 });
    expect(sketch(result)).toEqual(["....", ".11.", ".11.", "...."]);
    expect(pixelAt(result, 1, 1)).toEqual([1, 0.25, 0.75, 0]);
  });

  test("smooth, noperspective and flat interpolation", () => {
    const program = programOf({
      vertex: `in vec4 p; out float s; noperspective out float n; flat out float f;
        void main() { gl_Position = p; s = n = f = float(gl_VertexID); }`,
      fragment:
        "in float s; noperspective in float n; flat in float f; out vec4 c; void main() { c = vec4(s, n, f, gl_FragCoord.w); }",
    });
    const p = [
      [-1, 0, 0, 1],
      [4, 0, 0, 4],
    ];
    const [smooth, linear, flat, inverseW] = draw(program, {
      width: 1,
      height: 1,
      mode: "lines",
      attributes: { p },
    }).pixels;
    expect([smooth, linear, flat, inverseW]).toEqual([Math.fround(0.2), 0.5, 1, 0.625]);
  });

  test("near plane and clip distances cut a triangle", () => {
    const tilted = QUAD.map(([x, y]) => [x, y, x - 1]);
    expect(sketch(drawPlain(tilted, { mode: "triangle-strip" }))).toEqual(Array(4).fill("..11"));
    const program = programOf({
      vertex: "in vec4 p; void main() { gl_Position = p; gl_ClipDistance[0] = p.y; gl_ClipDistance[1] = 0.5 - p.x; }",
      fragment: "out vec4 c; void main() { c = vec4(1); }",
    });
    const result = draw(program, { width: 4, height: 4, mode: "triangle-strip", attributes: { p: QUAD } });
    expect(sketch(result)).toEqual(["111.", "111.", "....", "...."]);
  });

  test("the uncovered pixels of a quad are helpers, even if nothing else varies", () => {
    const program = programOf({
      vertex: "void main() { gl_Position = vec4(-0.5, -0.5, 0, 1); }",
      fragment: "out vec4 c; void main() { c = vec4(1.0 + dFdx(float(gl_HelperInvocation))); }",
    });
    expect(sketch(draw(program, { width: 2, height: 2, mode: "points", count: 1 }))).toEqual(["..", "2."]);
  });

  test("a position that is not finite draws nothing", () => {
    expect(
      sketch(
        drawPlain([
          [NaN, 0],
          [1, -1],
          [Infinity, 1],
        ]),
      ),
    ).toEqual(Array(4).fill("...."));
  });

  test("culling, viewport and scissor", () => {
    const options = {
      mode: "triangle-strip",
      viewport: { x: 1, y: 1, width: 3, height: 2 },
      scissor: { x: 0, y: 0, width: 3, height: 4 },
    };
    expect(sketch(drawPlain(QUAD, { ...options, cull: "back" }))).toEqual(["....", ".11.", ".11.", "...."]);
    expect(sketch(drawPlain(QUAD, { ...options, cull: "back", frontFace: "cw" }))).toEqual(Array(4).fill("...."));
  });
});

describe("the framebuffer", () => {
  test("tests depth against an earlier result", () => {
    const options = { mode: "triangle-strip", depthTest: "less" };
    const first = drawPlain(QUAD, options);
    const second = drawPlain(
      QUAD.map(([x, y]) => [x, y, x]),
      { ...options, background: first },
      { value: [2] },
    );
    expect(sketch(second)).toEqual(Array(4).fill("2211"));
    expect([...second.depth.subarray(0, 4)]).toEqual([0.125, 0.375, 0.5, 0.5]);
    expect(sketch(first)).toEqual(Array(4).fill("1111"));
  });

  test("blends, and rounds to rgba8", () => {
    const blend = { source: "src-alpha", destination: "one-minus-src-alpha" };
    const options = { mode: "triangle-strip", clearColor: [0, 0, 1, 1], blend, format: "rgba8" };
    const bytes = pixelAt(drawPlain(QUAD, options, { value: [9, 0, 0, 0.25] }), 0, 0).map((value) =>
      Math.round(value * 255e3),
    );
    expect(bytes).toEqual([64e3, 0, 191e3, 207e3]);
  });

  test("has an array for each output, and a layer for each gl_Layer", () => {
    const program = programOf({
      vertex: `#extension GL_ARB_shader_viewport_layer_array : require
        in vec4 p; in int id; flat out int v; void main() { gl_Position = p; gl_Layer = gl_InstanceID; v = id; }`,
      fragment:
        "flat in int v; layout(location = 2) out ivec2 i; out float f; void main() { i = ivec2(v, gl_Layer); f = 0.5; }",
    });
    const attributes = { p: QUAD, id: { data: [0, -7, 2 ** 30 + 1], divisor: 1 } };
    const { outputs } = draw(program, {
      width: 1,
      height: 1,
      layers: 2,
      mode: "triangle-strip",
      attributes,
      instances: 2,
      baseInstance: 1,
    });
    expect(outputs).toEqual({
      f: Float32Array.of(0.5, 0, 0, 1, 0.5, 0, 0, 1),
      i: Int32Array.of(-7, 0, 0, 1, 2 ** 30 + 1, 1, 0, 1),
    });
  });
});

describe("vertices", () => {
  const ids = (options) => {
    const program = programOf(
      { vertex: "out int id; void main() { id = gl_VertexID; }" },
      { transformFeedbackVaryings: ["id"] },
    );
    return draw(program, options).captured.id.join("");
  };

  test.each([
    ["line-loop", 3, "011220"],
    ["triangle-strip", 5, "012213234"],
    ["triangle-fan", 5, "012023034"],
    ["line-strip-adjacency", 5, "1223"],
    ["triangle-strip-adjacency", 8, "024426"],
    ["triangles", 5, "012"],
  ])("%s of %i", (mode, count, expected) => expect(ids({ mode, count })).toBe(expected));

  test("indices restart at the highest value of their type", () => {
    expect(ids({ mode: "line-strip", indices: Uint8Array.of(0, 1, 2, 255, 5, 6), baseVertex: 1 })).toBe("122367");
  });

  test("interleaved arrays, matrices, doubles and legacy matrices", () => {
    const program = programOf({
      vertex: `#version 450 compatibility
        in vec2 a; in mat2 m; in double d; out Data { vec2 v; double d[2]; } o;
        void main() { o.v = m * a; o.d[1] = d; gl_Position = ftransform(); }`,
    });
    const { captured } = draw(program, {
      mode: "points",
      attributes: {
        a: { data: [9, 1, 0, 9, 0, 1], offset: 1, stride: 3 },
        m: { value: [1, 2, 3, 4] },
        d: [0.1, 0.2],
        gl_Vertex: [[1], [2]],
      },
      uniforms: { gl_ModelViewMatrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 6, 7, 1] },
      capture: ["Data.v", "Data.d[1]", "gl_Position"],
    });
    expect(captured).toEqual({
      "Data.v": [
        [1, 2],
        [3, 4],
      ],
      "Data.d[1]": [0.1, 0.2],
      gl_Position: [
        [6, 6, 7, 1],
        [7, 6, 7, 1],
      ],
    });
  });

  test("are captured as the shader's own qualifiers say, stream by stream", () => {
    const program = programOf({
      vertex: "void main() {}",
      geometry: `layout(points) in; layout(points, max_vertices = 3) out;
        layout(xfb_offset = 0) out Bare { float list[2]; };
        layout(stream = 1, xfb_buffer = 1, xfb_offset = 0) out int other;
        void main() { list = float[](1, 2); EmitStreamVertex(0); other = 3; EmitStreamVertex(1); other = 4; EmitStreamVertex(1); }`,
    });
    expect(Object.values(draw(program, { count: 1 }).captured)).toEqual([[[1, 2]], [3, 4]]);
    expect(draw(program, { count: 1, capture: ["list[1]"] }).captured).toEqual({ "list[1]": [2] });
  });

  test("pass through tessellation and geometry stages", () => {
    const program = programOf({
      vertex: "in float x; out float a; void main() { a = x; }",
      "tess-control": `layout(vertices = 2) out; in float a[]; out float b[]; patch out float shift;
        void main() { b[gl_InvocationID] = 2.0 * a[gl_InvocationID]; shift = 100.0; gl_TessLevelOuter = float[](1, 2, 0, 0); }`,
      "tess-evaluation": `layout(isolines) in; in float b[]; patch in float shift; out float c;
        void main() { c = shift + mix(b[0], b[1], gl_TessCoord.x); }`,
      geometry: `layout(lines, invocations = 2) in; layout(points, max_vertices = 1) out; in float c[]; out float d;
        void main() { d = c[gl_InvocationID]; EmitVertex(); EmitVertex(); }`,
    });
    expect(draw(program, { attributes: { x: [1, 3] }, patchSize: 2, capture: ["d"] }).captured.d).toEqual([
      102, 104, 104, 106,
    ]);
  });

  test.each([
    [{ attributes: { q: [] } }, "there is no attribute `q`; there are `p` and `tint`"],
    [{ attributes: { p: [0, 0, 1, 0, 0, 1] } }, "`attributes.p` has 6 numbers, which is not 4 to each vertex"],
    [{ attributes: { p: QUAD }, indices: [0, 1, 4] }, "`attributes.p` has 4 values, but the draw reads 5"],
    [{}, "`count` is needed"],
    [{ count: 3, mode: "patches" }, "only a program that tessellates draws patches"],
    [{ count: 3, mode: "TRIANGLES" }, '`mode` must be "points"'],
    [{ count: 3, capture: ["w"] }, "the vertex stage has no output `w`"],
  ])("refuse %j", (options, message) => {
    expect(() => draw(programOf({ vertex, fragment }), options)).toThrow(message);
  });
});
