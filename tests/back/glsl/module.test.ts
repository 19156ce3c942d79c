import { describe, expect, test } from "vitest";
import { printModule } from "../../../src/back/glsl/module.ts";
import { LONG_IF, LONG_SUM, moduleOf } from "../../support/modules.ts";

const oneLine = (text) => text.replace(/\s+/g, " ").trim();

/** Also holds that the output compiles and is a fixed point. */
function printed(source, stage, options) {
  const text = printModule(moduleOf(source, stage, options));
  expect(printModule(moduleOf(text, stage, options)) === text, text.slice(0, 2000)).toBe(true);
  return text;
}

describe("text that is already as we would write it stays", () => {
  test.each([
    ["vertex", "100", "invariant gl_Position; attribute highp vec4 a; invariant varying vec2 b, c[2];"],
    ["fragment", "100", "precision mediump float; lowp float f(const float a, out vec2 b[2], inout highp int c);"],
    ["fragment", "300 es", "precision highp float; uniform struct { float x; } a, b[2];"],
    ["fragment", "300 es", "precision highp float; float[2] f(float[2]); flat centroid in int i;"],
    ["vertex", "110", "struct A { struct { int y; } c, d; };"],
    ["fragment", "150", "layout(origin_upper_left) in vec4 gl_FragCoord; in Data { flat int i; } data[2];"],
    ["vertex", "450", "out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[2]; }; invariant gl_Position;"],
    ["vertex", "450", "out vec4 a, b; invariant b; const mat2 m = { { 1, 0 }, vec2(0, 1) };"],
    ["geometry", "450", "layout(lines, invocations = 2) in; layout(points, max_vertices = 1) out; in vec3 a[2];"],
    ["tess-control", "450", "layout(vertices = 3) out; in vec3 a[][2]; patch out vec3 b[4];"],
    ["compute", "450", "layout(local_size_x = 8) in; shared uint s[8]; layout(r32f) readonly uniform image2D i;"],
    [
      "compute",
      "450",
      "layout(std430, binding = 1) coherent buffer B { layout(row_major) mat3 m; readonly int a[]; };",
    ],
    [
      "vertex",
      "450",
      "subroutine int T(int x); subroutine uniform T u[2]; layout(index = 3) subroutine(T) int f(int x) { return x; } void main() { u[1](2); }",
    ],
    ["vertex", "450", "void main() { for (;;) { break; } while (bool b = true) { continue; } do { } while (false); }"],
    ["vertex", "450", "void main() { for (int i = 0, j = 1; i < j; i++, j--) { { int i; } } }"],
  ])("%s %s: %s", (stage, version, body) => {
    expect(
      oneLine(printed(`#version ${version}\n${body}`, stage, { env: version === "100" ? "gles" : undefined })),
    ).toBe(`#version ${version} ${body}`);
  });
});

describe("what the tree holds in another way comes out with the same meaning", () => {
  test.each([
    [
      "a dangling else",
      "450\nbool p; void main() { if (p) if (p) return; else p = false; }",
      "bool p; void main() { if (p) { if (p) { return; } else { p = false; } } }",
    ],
    ["a struct inside another", "110\nstruct A { struct B { int x; } b; };", "struct A { struct B { int x; } b; };"],
    [
      "two structs in a loop's header",
      "110\nvoid main() { for (struct A { struct B { int x; } b; } a;;) break; }",
      "void main() { for (struct A { struct B { int x; } b; } a;;) { break; } }",
    ],
    [
      "a length that is the device's",
      "120\n#extension GL_EXT_shader_framebuffer_fetch : enable\nvec4 gl_LastFragData[gl_MaxDrawBuffers];",
      "#extension GL_EXT_shader_framebuffer_fetch : enable vec4 gl_LastFragData[gl_MaxDrawBuffers];",
    ],
    [
      "an extension that is switched off again",
      "450\n#extension GL_ARB_gpu_shader_int64 : enable\n#extension all : disable\nint int64_t;",
      "int int64_t;",
    ],
    [
      "default layouts",
      "450\nlayout(std140, row_major) uniform; uniform U { mat2 a; layout(column_major) mat2 b; };",
      "layout(std140, row_major) uniform U { mat2 a; layout(column_major) mat2 b; };",
    ],
    [
      "atomic counters in one declaration",
      "450\nlayout(binding = 1) uniform atomic_uint a, b;",
      "layout(binding = 1, offset = 0) uniform atomic_uint a; layout(binding = 1, offset = 4) uniform atomic_uint b;",
    ],
    ["an array that is sized later", "120\nfloat a[]; float a[3];", "float a[3];"],
    ["an array type", "450\nfloat[2] a[3], b;", "float a[3][2], b[2];"],
    [
      "a prototype that comes before the default precision",
      "300 es\nmediump float f(mediump float); precision mediump float; float f(float x) { return x; }",
      "mediump float f(mediump float x); precision mediump float; mediump float f(float x) { return x; }",
    ],
    [
      "a layout with invariant",
      "300 es\nlayout(location = 0) out lowp vec4 c; invariant c;",
      "layout(location = 0) out lowp vec4 c; invariant c;",
    ],
    [
      "EXT_gpu_shader4's spellings",
      "120\n#extension GL_EXT_gpu_shader4 : enable\nvarying out unsigned int u;",
      "#extension GL_EXT_gpu_shader4 : enable varying out unsigned int u;",
    ],
    [
      "a colour that is read back",
      "330\n#extension GL_EXT_shader_framebuffer_fetch : require\ninout vec4 c;",
      "#extension GL_EXT_shader_framebuffer_fetch : require inout vec4 c;",
    ],
    [
      "directives",
      "450 core\n#extension GL_GOOGLE_include_directive : enable\n#pragma optimize(off)\n#define N 2\nint a = N;",
      "#pragma optimize(off) int a = 2;",
    ],
  ])("%s", (_, source, expected) => {
    expect(oneLine(printed(`#version ${source}`, "fragment").replace(/^#version.*/, ""))).toBe(expected);
  });
});

test("a switch whose last case a pass has emptied does not end in a label", () => {
  const module = moduleOf("#version 300 es\nvoid main() { switch (1) { case 0: default: return; } }");
  module.functions[0].body[0].cases[1].body.pop();
  expect(oneLine(printModule(module))).toContain("case 0: default: break; }");
});

test("a specialized length stays an expression", () => {
  const body = "layout(constant_id = 1) const int N = 2; shared float a[N + 1];";
  expect(oneLine(printed(`#version 450\n${body}`, "compute", { env: "vulkan" }))).toBe(`#version 450 ${body}`);
});

test("a buffer's stride does not change the buffer of other outputs", () => {
  const source = `#version 450
    layout(xfb_offset = 0) out vec4 a;
    layout(xfb_buffer = 1, xfb_stride = 32) out;
    layout(xfb_offset = 0) out vec4 b;`;
  const again = moduleOf(printed(source, "vertex"), "vertex");
  expect(again.globals.map(({ layout }) => layout.xfb_buffer ?? 0)).toEqual([0, 1]);
  expect([...again.feedbackStrides]).toEqual([[1, 32]]);
});

test("long chains print flat", () => {
  expect(printed(LONG_SUM, "fragment").split(" + ")).toHaveLength(20_000);
  expect(printed(LONG_IF, "fragment").split("\n  } else if")).toHaveLength(2000);
});
