import { describe, expect, test } from "vitest";
import { ShaderLib } from "../../node_modules/three/src/renderers/shaders/ShaderLib.js";
import { checkSource, linkChecked } from "../../src/api/check.ts";
import { installedChunks } from "../../src/node/project/chunks.ts";

const places = ({ diagnostics }) =>
  diagnostics.map(({ file, line, column, code }) => `${file}:${line}:${column} ${code}`);
const check = (source, options) => checkSource(source, { name: "a", ...options });

describe("three", () => {
  const chunks = installedChunks("three", "tests/any.frag");
  const three = (source, options) => check(source, { preset: "three", chunks, ...options });
  const RAW =
    "attribute vec3 position; uniform mat4 projectionMatrix; void main() { gl_Position = projectionMatrix[0]; }";

  test.each([
    "void main() { gl_Position = projectionMatrix * modelViewMatrix * instanceMatrix * vec4(position + color, 1); }",
    "varying vec2 v; uniform sampler2D m; void main() { gl_FragColor = texture2D(m, v);\n#include <colorspace_fragment>\n}",
    "out vec4 own; void main() { own = vec4(toneMapping(cameraPosition), luminance(cameraPosition)); }",
    "precision highp float; uniform mat4 viewMatrix; out vec4 own; void main() { own = viewMatrix[0]; }",
    "#include <common>\nfloat helper(float x) { return saturate(x * PI); }",
    RAW,
  ])("accepts %j", (source) => {
    expect(places(three(source))).toEqual([]);
  });

  test.each(["physical", "phong", "points", "shadow"])("accepts three's own %s material, with shadows", (name) => {
    const defines = { USE_SHADOWMAP: true, SHADOWMAP_TYPE_PCF: true };
    const stages = ["vertex", "fragment"].map((stage) => three(ShaderLib[name][`${stage}Shader`], { stage, defines }));
    expect(places(linkChecked(stages))).toEqual([]);
  });

  test("the strict presets tell the two materials apart", () => {
    expect(places(three(RAW, { preset: "three-shader" }))).toEqual(["a:1:16 redefinition", "a:1:39 redefinition"]);
    expect(three(RAW, { preset: "three-shader" }).diagnostics[0].notes).toEqual([
      { message: "the preset adds `in vec3 position;`" },
    ]);
    expect(places(three("void main() { gl_Position = position.xyzz; }", { preset: "three-raw" }))).toEqual([
      "a:1:29 undeclared",
    ]);
  });

  test("the stages of a program are completed alike", () => {
    const fragment = three("precision highp float; void main() { gl_FragColor = vec4(1); }");
    expect(places(linkChecked([three(RAW), fragment]))).toEqual([]);
    const colored = [
      three("#include <color_pars_vertex>\nvoid main() {\n#include <color_vertex>\ngl_Position = vec4(0); }"),
      three("#include <color_pars_fragment>\nvoid main() { gl_FragColor = vec4(vColor.rgb, 1); }"),
    ];
    expect(places(linkChecked(colored))).toEqual([]);
  });

  test("an unrolled loop has constant indices and no `i`, and is shown as written", () => {
    const loop = (body) =>
      `uniform sampler2D maps[2];\nvoid main() {\n#pragma unroll_loop_start\nfor (int i = 0; i < 2; i ++) {\n${body}\n}\n#pragma unroll_loop_end\n}`;
    expect(places(three(loop("gl_FragColor = texture2D(maps[ i ], vec2(UNROLLED_LOOP_INDEX));")))).toEqual([]);
    const body = "gl_FragColor = texture2D(maps[ i ], vec2(i));";
    expect(three(loop(body)).diagnostics).toMatchObject([{ line: 5, column: 42, sourceLine: body, notes: [] }]);
  });

  test("an error in a chunk is shown at the include", () => {
    const { diagnostics } = three("void main() {\n  #include <project_vertex>\n}");
    expect(diagnostics).toMatchObject([{ file: "a", line: 2, column: 3, notes: [{ file: "<project_vertex>" }] }]);
  });

  test("a quoted include is the user's, though a chunk has its name", () => {
    const include = () => ({ name: "common", source: "\nfloat own = 1;" });
    expect(places(three('#include "common"\nvoid main() {}', { include }))).toEqual(["common:2:13 type-mismatch"]);
  });

  test("three writes the version itself", () => {
    expect(places(three("#version 300 es\nvoid main() {}"))).toEqual(["a:1:1 misplaced-version"]);
  });
});

describe("pixi", () => {
  const FRAGMENT = "in vec2 v; out vec4 finalColor; uniform sampler2D t; void main() { finalColor = texture(t, v); }";
  const pixi = (source) => check(source, { preset: "pixi" });
  const vertex = pixi("in vec2 p; out vec2 v; void main() { v = p; gl_Position = p.xyxy; }");

  test.each(["", "#version 300 es\n"])("the fragment shader decides the version: %j", (version) => {
    expect(places(linkChecked([vertex, pixi(version + FRAGMENT)]))).toEqual([]);
  });

  test("without a version it is GLSL ES 1.00", () => {
    expect(pixi(FRAGMENT.replace("texture(t, v)", "vec4(3 % 2)")).ok).toBe(false);
  });
});

describe("babylon", () => {
  const store = new Map([["tint", "#if LEVEL > 1\nnot compiled\n#endif\ncolor.r += {X}.0;\n"]]);
  const babylon = (line) =>
    check(`void main() { vec4 own;\n${line}\ngl_FragColor = own; }`, {
      preset: "babylon",
      chunks: (name) => store.get(name),
    });

  test("an include takes replacements and a range", () => {
    expect(places(babylon("#include<tint>(color,own)[0..3]"))).toEqual([]);
    expect(babylon("#include<tint>[1]").diagnostics).toMatchObject([{ line: 2, sourceLine: "#include<tint>[1]" }]);
  });

  test("a macro that is defined as nothing is true", () => {
    expect(places(babylon("#define ON\n#if ON\nfloat x = 1;\n#endif"))).toEqual(["a:4:11 type-mismatch"]);
  });

  test("a missing one is named, and a huge range or a slow pattern ends", () => {
    expect(babylon("#include<tnit>[0..2]").diagnostics[0].message).toBe("cannot find `tnit` to include");
    expect(babylon("#include<tint>(color,own,(.*)*x$,y)[0..999999999]").ok).toBe(true);
  });
});

describe("shadertoy", () => {
  test("is chosen by mainImage, and a channel may be a cube map", () => {
    const checked = check("void mainImage(out vec4 c, in vec2 p) { c = texture(iChannel1, iResolution) * iTime; }");
    expect(checked).toMatchObject({ ok: true, library: false, stage: "fragment", asWritten: false });
  });

  test.each([
    ["\nvoid mainImage(out vec3 c, vec2 p) {}", "a:2:6 no-overload"],
    ["void mainImage(out vec4 c, vec2 p) {\n", "a:1:37 syntax"],
  ])("the added main takes no blame: %j", (source, place) => {
    expect(places(check(source, { preset: "shadertoy" }))).toEqual([place]);
  });
});

describe("libraries", () => {
  test.each([
    ["float f(vec2 p) { return fwidth(p.x); }", "fragment"],
    ["uint f(sampler3D s) { return uint(texture(s, vec3(0)).x); }", "fragment"],
    ["#version 300 es\n#extension GL_EXT_conservative_depth : enable\nfloat f() { return 1.0; }", "fragment"],
    ["#extension GL_EXT_frag_depth : enable\nvoid f(float z) { gl_FragDepthEXT = z; }", "fragment"],
    ["void f() { gl_Position = vec4(gl_VertexID); }", "vertex"],
    ["void f() { memoryBarrierShared(); uvec3 id = gl_GlobalInvocationID; }", "compute"],
  ])("%j checks by itself", (source, stage) => {
    expect(check(source)).toMatchObject({ diagnostics: [], library: true, stage });
  });

  test("desktop conversions are errors, unless the environment is gl", () => {
    expect(places(check("float f() { return 1; }"))).toEqual(["a:1:20 type-mismatch"]);
    expect(places(check("float f() { return 1; }", { env: "gl" }))).toEqual([]);
  });

  test("a moved directive keeps its place", () => {
    expect(places(check("// c\r\n #extension GL_none : require\r\nfloat x;"))).toEqual(["a:2:13 unknown-extension"]);
  });

  test("a whole shader gets no help", () => {
    expect(check("void main() { float x; }")).toMatchObject({ ok: false, asWritten: true });
  });
});

test("the user's prelude gives the version and the declarations, and has its own places", () => {
  const prelude = [{ name: "p", source: "#version 300 es\nprecision highp float; out vec4 color;" }];
  expect(places(check("void main() { color = vec4(1u); }", { prelude }))).toEqual([]);
  expect(
    places(check("float x; void main() {}", { prelude: [...prelude, { name: "q", source: "\nint x;" }] })),
  ).toEqual(["a:1:7 redefinition"]);
});

test("a wrong option is named", () => {
  expect(() => check("", { preset: "tree" })).toThrow(/options.preset must be/);
  expect(() => check("", { stages: "vertex" })).toThrow(/did you mean `stage`/);
});
