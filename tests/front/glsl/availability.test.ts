import { describe, expect, test } from "vitest";
import { check, messages, summary, tokensOf, verdicts } from "../support.ts";

const inMain = (body) => `void main() { ${body} }`;
const enabling = (extension, text, behavior = "enable") => `#extension GL_${extension} : ${behavior}\n${text}`;

describe("a feature names the version that brings it", () => {
  test.each([
    ["100", "300 es", "uint a;"],
    ["100", "300 es", "mat2x3 a;"],
    ["100", "300 es", "int a = 5 % 2;"],
    ["100", "300 es", "int a = 1 << 2;"],
    ["100", "300 es", "float a = 1.0f;"],
    ["100", "300 es", "in vec4 a;"],
    ["100", "300 es", "flat out int a;"],
    ["100", "300 es", "layout(location = 0) in vec4 a;"],
    ["100", "300 es", "uniform B { vec4 a; };"],
    ["100", "300 es", inMain("switch (1) { default: break; }")],
    ["100", "300 es", inMain("float a[2]; a.length();")],
    ["100", "300 es", inMain("inverse(mat2(1.0));")],
    ["100", "300 es", inMain("gl_VertexID;")],
    ["300 es", "310 es", "float a[2][2];"],
    ["300 es", "310 es", "buffer B { vec4 a; };"],
    ["300 es", "310 es", "layout(binding = 0) uniform sampler2D t;"],
    ["300 es", "310 es", "layout(location = 0) out vec4 a;"],
    ["300 es", "310 es", inMain("bitCount(1);")],
    ["310 es", "320 es", "out B { vec4 a; };"],
    ["310 es", "320 es", "precise float a;"],
    ["310 es", "320 es", "uniform highp samplerBuffer t;"],
    ["110", "120", "float a[2] = float[](1.0, 2.0);"],
    ["110", "120", "uniform float a = 1.0;"],
    ["120", "130", "uvec2 a;"],
    ["130", "140", "uniform B { vec4 a; };"],
    ["140", "150", "uniform sampler2DMS t;"],
    ["150", "330", inMain("floatBitsToInt(1.0);")],
    ["330", "400", "dvec2 a;"],
    ["330", "400", "subroutine void T();"],
    ["410", "420", "vec2 a = { 1.0, 2.0 };"],
    ["410", "420", inMain("float a; a.xx;")],
    ["420", "430", "layout(location = 1) uniform float a;"],
    ["430", "440", "layout(location = 0, component = 1) out float a;"],
    ["450", "460", inMain("gl_DrawID;")],
  ])("%s → %s: %s", (older, newer, text) => {
    const refused = check(older, text);
    const name = `GLSL ${newer.endsWith("es") ? "ES " : ""}${newer[0]}.${newer.slice(1, 3)}`;
    expect(summary(refused), messages(refused)).toMatch(/^(unavailable|no-overload)$/);
    expect(messages(refused)).toContain(name);
    expect(summary(check(newer, text))).toBe("");
  });
});

describe("a feature names the stage that has it", () => {
  test.each([
    ["vertex", "fragment", inMain("discard;")],
    ["vertex", "fragment", inMain("gl_FragCoord;")],
    ["vertex", "fragment", inMain("dFdx(1.0);")],
    ["vertex", "fragment", `uniform sampler2D t; ${inMain("texture(t, vec2(0), 1.0);")}`],
    ["vertex", "fragment", "layout(early_fragment_tests) in;"],
    ["fragment", "vertex", inMain("gl_Position = vec4(0);")],
    ["vertex", "geometry", inMain("EmitVertex();")],
    ["vertex", "geometry", "layout(max_vertices = 3) out;"],
    ["vertex", "tess-control", "patch out float a;"],
    ["vertex", "tess-evaluation", inMain("gl_TessCoord;")],
    ["fragment", "compute", "shared float a;"],
    ["fragment", "compute", inMain("barrier();")],
  ])("%s → %s: %s", (wrong, right, text) => {
    const refused = check("450", text, { stage: wrong });
    expect(summary(refused), messages(refused)).toMatch(/^(unavailable|no-overload)$/);
    expect(messages(refused)).toContain(`a ${right} shader`);
    expect(summary(check("450", text, { stage: right }))).toBe("");
  });
});

describe("a feature names the extension that offers it", () => {
  test.each([
    ["100", "fragment", "OES_standard_derivatives", inMain("fwidth(1.0);")],
    ["100", "fragment", "EXT_frag_depth", inMain("gl_FragDepthEXT = 0.5;")],
    [
      "100",
      "fragment",
      "EXT_shader_texture_lod",
      `uniform sampler2D t; ${inMain("texture2DLodEXT(t, vec2(0), 0.0);")}`,
    ],
    ["300 es", "vertex", "ANGLE_multi_draw", inMain("gl_DrawID;")],
    ["300 es", "vertex", "ANGLE_clip_cull_distance", inMain("gl_ClipDistance[0] = 1.0;")],
    ["300 es", "vertex", "OVR_multiview", "layout(num_views = 2) in;"],
    ["300 es", "vertex", "NV_shader_noperspective_interpolation", "noperspective out float a;"],
    ["310 es", "geometry", "OES_geometry_shader", "layout(points) in;"],
    ["120", "vertex", "EXT_gpu_shader4", "int a = 1 << 2;"],
    ["130", "vertex", "ARB_uniform_buffer_object", "uniform B { vec4 a; };"],
    ["330", "vertex", "ARB_gpu_shader_fp64", "double a;"],
    ["330", "vertex", "ARB_arrays_of_arrays", "float a[2][2];"],
    ["330", "vertex", "ARB_shading_language_420pack", "layout(binding = 1) uniform sampler2D t;"],
    ["330", "compute", "ARB_compute_shader", "layout(local_size_x = 1) in;"],
    ["450", "vertex", "ARB_gpu_shader_int64", "int64_t a;"],
  ])("%s %s: %s", (version, stage, extension, text) => {
    const refused = check(version, text, { stage });
    expect(refused.diagnostics).toHaveLength(1);
    expect(messages(refused)).toContain(`GL_${extension}`);
    const under = (behavior) => summary(check(version, enabling(extension, text, behavior), { stage }));
    expect([under("enable"), under("require"), under("disable")]).toEqual(["", "", summary(refused)]);
    expect(under("warn")).toMatch(/^warning:extension-used/);
  });
});

test("a second draw buffer names its extension", () => {
  const text = inMain("gl_FragData[1] = vec4(0);");
  expect(messages(check("100", text, { stage: "fragment" }))).toContain("GL_EXT_draw_buffers");
  expect(summary(check("100", enabling("EXT_draw_buffers", text), { stage: "fragment" }))).toBe("");
});

describe("#extension", () => {
  const FP64 = "ARB_gpu_shader_fp64";
  verdicts("330", {}, [
    [enabling("EXT_unheard_of", "", "require"), "unknown-extension"],
    [enabling("EXT_unheard_of", "", "enable"), "warning:unknown-extension"],
    [enabling("EXT_unheard_of", "", "warn"), "warning:unknown-extension"],
    [enabling("EXT_unheard_of", "", "disable"), "warning:unknown-extension"],
    [enabling("OES_texture_3D", "", "require"), "unknown-extension"],
    [enabling(FP64, "", "on"), "syntax"],
    [`#extension GL_${FP64}`, "syntax"],
    [enabling(FP64, enabling(FP64, "double a;", "disable")), "unavailable"],
    [enabling(FP64, "#extension all : disable\ndouble a;"), "unavailable"],
    [enabling(FP64, "float a;", "warn")],
    ["#extension all : warn\ndouble a;", "warning:extension-used"],
    ["#extension all : enable", "syntax"],
    ["#extension all : require", "syntax"],
    [`int a;\n${enabling(FP64, "")}`, "misplaced-extension"],
  ]);
  verdicts("400", {}, [[enabling(FP64, "double a;", "warn")], [enabling(FP64, "double a;", "disable")]]);
  verdicts("310 es", {}, [[enabling("EXT_geometry_shader", "out B { vec4 a; };")]]);

  test.each([
    [undefined, true],
    [[], false],
    [["GL_EXT_draw_buffers"], true],
    [["EXT_draw_buffers"], true],
    [["WEBGL_draw_buffers"], true],
    [["EXT_frag_depth", "OES_texture_float"], false],
    [{ GL_EXT_draw_buffers: false }, false],
    [{ GL_EXT_frag_depth: false }, true],
  ])("on a device with %j, GL_EXT_draw_buffers is there: %s", (extensions, isThere) => {
    expect(check("100", enabling("EXT_draw_buffers", "", "require"), { extensions }).ok).toBe(isThere);
    expect(tokensOf("GL_EXT_draw_buffers", { extensions })).toBe(isThere ? "1" : "GL_EXT_draw_buffers");
  });
});

describe("what later versions drop or reserve", () => {
  verdicts("300 es", {}, [
    ["attribute vec4 a;", "unavailable"],
    ["int sample;", "reserved-name"],
    ["int buffer, shared;"],
  ]);
  verdicts("100", {}, [["int uint, layout, smooth, sample, case;"]]);
  verdicts("450", {}, [[inMain("gl_Position = gl_Vertex;"), "unavailable"]]);
  verdicts("450 compatibility", {}, [["attribute vec4 a; void main() { gl_Position = ftransform() + gl_Vertex; }"]]);
  verdicts("120", {}, [[inMain("gl_TexCoord[0] = gl_ModelViewMatrix * gl_LightSource[0].position;")]]);
});

describe("what desktop drivers tolerate", () => {
  verdicts("110", {}, [
    ["float a = 1.0f;", "warning:nonstandard"],
    [inMain("abs(1);"), "warning:nonstandard"],
  ]);
  verdicts("110", { stage: "fragment" }, [[inMain("gl_PointCoord;"), "warning:nonstandard"]]);
  verdicts("120", {}, [[enabling("EXT_gpu_shader4", "in vec4 a;"), "warning:nonstandard"]]);
  verdicts("150", { stage: "geometry" }, [["varying vec4 a;", "warning:nonstandard"]]);
});
