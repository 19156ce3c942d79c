import { describe, expect, test } from "vitest";
import { paintWatch, watch } from "../../../src/api/debug.ts";
import { build, HEADER } from "./support.ts";

const program = build({
  fragment: `${HEADER}float half_(float x) { return x / 2.0; }
void main() {
  int n = int(gl_FragCoord.x); float sum = 0.0;
  for (int i = 0; i < n; i++) {
    if (i == 0) sum += 10.0;
    else if (i == 1) sum += 1.0;
  }
  if (n == 1) discard;
  color = vec4(half_(sum));
}`,
});
const watched = (options) => watch(program, { width: 4, height: 1, ...options });
const numbers = ({ picture }) => [[...picture.values], [...picture.hits]];

describe("a picture", () => {
  test.each([
    ["after a line", { line: 5, expression: "n" }, [0, 1, 2, 3], [1, 1, 1, 1]],
    ["at a column", { line: 7, column: 18, expression: "sum" }, [0, 10, 10, 10], [0, 1, 1, 1]],
    ["at the last round", { line: 6, expression: "i" }, [0, 0, 1, 2], [0, 1, 2, 3]],
    ["at a chosen round", { line: 6, expression: "sum", hit: 2 }, [0, 0, 10, 10], [0, 0, 2, 3]],
    ["before a discard", { line: 10, expression: "half_(sum)" }, [0, 5, 5.5, 5.5], [1, 1, 1, 1]],
    ["after a discard", { line: 12, expression: "color.r > 1" }, [0, 0, 1, 1], [1, 0, 1, 1]],
    ["in a function", { line: 3, expression: "x" }, [0, 0, 11, 11], [1, 0, 1, 1]],
    ["of a branch", { line: 8 }, [0, 0, 1, 1], [0, 0, 1, 2]],
    ["of a loop", { line: 6 }, [0, 1, 2, 3], [1, 1, 1, 1]],
    ["of a region", { line: 6, region: { x: 2, y: 0, width: 2, height: 1 } }, [2, 3], [1, 1]],
    ["of a derivative", { line: 5, expression: "dFdx(float(n * n))" }, [1, 1, 5, 5], [1, 1, 1, 1]],
  ])("%s", (_name, options, values, hits) => expect(numbers(watched(options))).toEqual([values, hits]));

  test("is painted, with the top row first", () => {
    const painting = paintWatch(watched({ height: 2, line: 11, expression: "gl_FragCoord.y / float(n)" }));
    const pixel = (index) => [...painting.bytes.subarray(4 * index, 4 * index + 4)];
    expect(painting.range).toEqual([0, 1]);
    expect([0, 1, 2, 6].map(pixel)).toEqual([
      [0, 255, 255, 255],
      [0, 0, 0, 0],
      [191, 191, 191, 255],
      [64, 64, 64, 255],
    ]);
    expect(paintWatch(watched({ line: 6 })).range).toEqual([0, 3]);
  });

  test("keeps what it has when a loop does not end", () => {
    const result = watched({ line: 6, loopBudget: 1 });
    expect([result.ok, result.diagnostics[0].code, result.picture.values[1]]).toEqual([false, "loop-budget", 1]);
  });

  test("says what is wrong", () => {
    expect(watched({ line: 5, expression: "i" }).diagnostics[0].code).toBe("undeclared");
    expect(watched({ line: 3, expression: "half_(x)" }).diagnostics[0].message).toContain("from itself");
    expect(() => watched({ line: 5 })).toThrow("line 5 of fragment has no `if`");
    expect(() => watched({ line: 1, expression: "n" })).toThrow("has no statement");
    expect(() => watched({ line: 5, file: "frogment" })).toThrow("did you mean `fragment`");
  });
});

test("under an engine's preamble, a line is one of the file with main", () => {
  const include = (name) => ({ name, source: "void main() { float x = f(); }" });
  const fragment = `${HEADER}float f() { return 3.0; }\n#include "own.frag"`;
  const result = watch(build({ fragment }, { name: "<preset>", include }), {
    width: 1,
    height: 1,
    line: 1,
    expression: "x",
  });
  expect([result.location.file, result.picture.values[0]]).toEqual(["own.frag", 3]);
});

describe("a draw", () => {
  const vertex = `#version 450
    in vec3 position; out float shade;
    void main() {
      shade = position.z; gl_Position = vec4(position, 1);
    }`;
  const position = [0.5, -0.5, 0].flatMap((z) => [-1, -1, z, 3, -1, z, -1, 3, z]);

  test("shows the fragment that was written, whatever ran after it", () => {
    const fragment = `#version 450\nin float shade; out vec4 color;
      void main() { gl_FragDepth = shade + 0.5; color = vec4(shade); }`;
    const scene = { width: 1, height: 1, attributes: { position }, depthTest: "less" };
    expect(numbers(watch(build({ vertex, fragment }), { ...scene, line: 3, expression: "shade" }))).toEqual([
      [-0.5],
      [1],
    ]);
  });

  test("has a table of vertices and a tree of geometry", () => {
    const geometry = `#version 450
      layout(triangles) in; layout(line_strip, max_vertices = 3) out;
      void main() {
        for (int i = 0; i < 4; i++) { gl_Position = gl_in[i % 3].gl_Position; EmitVertex(); if (i == 1) EndPrimitive(); }
      }`;
    const both = build({ vertex, geometry });
    const table = watch(both, { attributes: { position }, file: "vertex", line: 4, expression: "shade" });
    expect(table.rows.length).toBe(9);
    expect(table.rows[3]).toEqual({ invocation: { vertex: 3, instance: 0 }, hits: 1, value: -0.5, text: "-0.5" });
    const { rows } = watch(both, { attributes: { position }, line: 4, expression: "i" });
    expect(rows[2].invocation).toEqual({ primitive: 2, instance: 0, invocation: 0 });
    expect(rows[2].strips.map((strip) => strip.map(({ value }) => value))).toEqual([[0, 1], [2]]);
    expect(rows[2].strips[0][1].position).toEqual([3, -1, 0, 1]);
  });
});

test("a dispatch has a row to each invocation, also across a barrier", () => {
  const compute = `#version 450\nlayout(local_size_x = 2) in; struct S { uint id; };
    void main() { S s = S(gl_GlobalInvocationID.x); barrier(); }`;
  const { rows } = watch(build({ compute }), { groups: 2, line: 3, expression: "s" });
  expect(rows.map(({ invocation, value }) => [invocation.invocation[0], value.id]).join(" ")).toBe("0,0 1,1 2,2 3,3");
});
