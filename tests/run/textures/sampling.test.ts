import { describe, expect, test } from "vitest";
import { callFunction, renderFragment } from "../../../src/api/run.ts";
import { Sampling, TextureRequest } from "../../../src/back/js/texture-request.ts";
import { bindTexture } from "../../../src/run/textures/bind.ts";
import { isFormat, quantizerOf } from "../../../src/run/textures/formats.ts";
import { withMipmaps } from "../../../src/run/textures/mipmaps.ts";
import { DEFAULT_SAMPLER } from "../../../src/run/textures/texture.ts";
import { call, library, programOf, render, succeeded } from "../../back/js/support.ts";

/** The value of an expression on the texture `t`. */
function look(type, texture, expression, result = "float") {
  return call(`uniform ${type} t; ${result} f() { return ${expression}; }`, [], { uniforms: { t: texture } });
}

const counting = (count) => Array.from({ length: count }, (_, index) => index);
const square = { width: 2, height: 2, pixels: [1, 2, 3, 4] };

/** Each level is filled with its number. */
function numberedLevels(size, layers = 1) {
  const [first, ...mipmaps] = counting(Math.log2(size) + 1).map((level) => {
    const width = size >> level;
    return { width, height: width, layers, pixels: Array(width * width * layers).fill(level) };
  });
  return { ...first, mipmaps };
}

describe("each dimension", () => {
  test.each([
    ["sampler1D", { width: 4, pixels: counting(4) }, "texture(t, 0.5).r", 1.5],
    ["sampler1DArray", { width: 2, layers: 3, pixels: counting(6) }, "texture(t, vec2(0.5, 1.4)).r", 2.5],
    ["sampler1DArray", { width: 2, layers: 3, pixels: counting(6) }, "texelFetch(t, ivec2(1, 2), 0).r", 5],
    ["sampler2D", square, "textureProj(t, vec4(1.0, 1.5, 9.0, 2.0)).r", 3.5],
    ["sampler2DRect", square, "texture(t, vec2(1.0, 1.5)).r", 3.5],
    ["sampler2DArray", { width: 1, layers: 3, pixels: counting(3) }, "texture(t, vec3(0, 0, 7)).r", 2],
    ["sampler3D", { width: 2, height: 2, layers: 2, pixels: counting(8) }, "texture(t, vec3(0.5)).r", 3.5],
    ["samplerCubeArray", { width: 1, layers: 12, pixels: counting(12) }, "texture(t, vec4(0, -1, 0, 1)).r", 9],
    ["samplerBuffer", { width: 4, pixels: counting(4) }, "texelFetch(t, 3).r", 3],
    ["sampler2DMS", square, "texelFetch(t, ivec2(0, 1), 0).r + float(textureSamples(t))", 4],
    ["usampler2D", { width: 1, pixels: [2 ** 32 - 1] }, "float(texture(t, vec2(0.5)).r % 10u)", 5],
  ])("%s %#", (type, texture, expression, expected) => {
    expect(look(type, texture, expression)).toBe(expected);
  });

  test("sizes", () => {
    expect(look("sampler1DArray", { width: 2, layers: 3 }, "textureSize(t, 0)", "ivec2")).toEqual([2, 3]);
    expect(look("samplerCubeArray", numberedLevels(4, 12), "textureSize(t, 1)", "ivec3")).toEqual([2, 2, 2]);
    expect(look("sampler2D", numberedLevels(8), "textureQueryLevels(t)", "int")).toBe(4);
  });
});

test.each([
  ["repeat", [3, 4, 1, 2]],
  ["mirrored-repeat", [2, 1, 4, 3]],
  ["clamp-to-edge", [1, 1, 4, 4]],
  ["mirror-clamp-to-edge", [2, 1, 4, 4]],
  ["clamp-to-border", [9, 9, 9, 9]],
])("%s, for the two texels past each end", (wrap, expected) => {
  const texture = { width: 4, pixels: [1, 2, 3, 4], wrap, borderColor: [9, 0, 0, 0] };
  const samples = [-1.5, -0.5, 4.5, 5.5].map((texel) => `texture(t, vec2(${texel / 4}, 0.5)).r`);
  for (const filter of ["nearest", "linear"]) {
    expect(look("sampler2D", { ...texture, filter }, `vec4(${samples})`, "vec4")).toEqual(expected);
  }
});

test.each([Number.NaN, Infinity, -1e30])("a coordinate of %f reads some texel", (s) => {
  const program = library(
    "uniform sampler2D a; uniform samplerCube b; float f(float s) { return texture(a, vec2(s)).r + texture(b, vec3(s)).r; }",
  );
  const uniforms = { a: { width: 3, pixels: [1, 1, 1], wrap: "repeat" }, b: { width: 1, pixels: Array(6).fill(1) } };
  expect(callFunction(program, "f", [s], { uniforms }).value).toBe(2);
});

describe("levels", () => {
  const levelAt = (type, texture, expression) =>
    render(`uniform ${type} t; void main() { color = vec4(${expression}); }`, 2, 2, { uniforms: { t: texture } })[0][0];

  test("follow the derivatives and the bias", () => {
    expect(levelAt("sampler2D", numberedLevels(16), "texture(t, gl_FragCoord.xy / 4.0, 0.25)")).toBe(2.25);
    expect(levelAt("sampler2D", numberedLevels(16), "textureQueryLod(t, gl_FragCoord.xy * 4.0).y")).toBe(6);
    expect(levelAt("sampler2D", numberedLevels(16), "textureQueryLod(t, gl_FragCoord.xy * 4.0).x")).toBe(4);
  });

  test("of a cube come from the derivatives on its face", () => {
    // s = (x / z + 1) / 2 moves by a quarter of the face, first with x and then with z.
    const gradient = (dx) => `textureGrad(t, vec3(1, 0, 2), ${dx}, vec3(0)).r`;
    const levels = `vec2(${gradient("vec3(1, 0, 0)")}, ${gradient("vec3(0, 0, 2)")})`;
    expect(look("samplerCube", numberedLevels(16, 6), levels, "vec2")).toEqual([2, 2]);
  });

  test("each take an offset in their own texels", () => {
    const texture = {
      width: 4,
      pixels: [0, 8, 0, 0],
      mipmaps: [{ width: 2, pixels: [0, 2] }],
      filter: { min: "nearest" },
    };
    expect(look("sampler1D", texture, "textureLodOffset(t, 0.125, 0.25, 1).r")).toBe(6.5);
  });

  test("the same program runs with and without them", () => {
    const program = programOf(
      "fragment",
      "precision highp float; uniform sampler2D t; void main() { gl_FragColor = texture2D(t, gl_FragCoord.xy / 4.0); }",
    );
    const redWith = (mipmaps) => {
      const t = { ...numberedLevels(16), ...(mipmaps ? {} : { mipmaps }) };
      return succeeded(renderFragment(program, { width: 3, height: 3, uniforms: { t } })).pixels[0];
    };
    expect([false, true, false].map(redWith)).toEqual([0, 2, 0]);
  });

  test("are made by averaging", () => {
    const texels = Float32Array.from({ length: 4 * 8 }, (_, index) => index >> 2);
    const level = { width: 4, height: 2, depth: 1, texels };
    const { levels } = withMipmaps({ dimension: "2D", arrayed: false, format: "rgba32f", samples: 1, levels: [level] });
    expect(levels.slice(1).map((smaller) => [...smaller.texels.filter((_, at) => at % 4 === 0)])).toEqual([
      [2.5, 4.5],
      [3.5],
    ]);
  });
});

test("a cube blends across its edges and corners", () => {
  const cube = { width: 1, pixels: [3, 0, 6, 0, 12, 0] };
  expect(look("samplerCube", cube, "texture(t, vec3(1, 0, 1)).r")).toBe(7.5);
  expect(look("samplerCube", cube, "texture(t, vec3(1, 1, 1)).r")).toBe(7);
});

test("gather gives four texels counter-clockwise from the upper left", () => {
  expect(look("sampler2D", square, "textureGather(t, vec2(0.5))", "vec4")).toEqual([3, 4, 2, 1]);
  expect(look("sampler2D", square, "textureGatherOffset(t, vec2(0.5), ivec2(1, 0))", "vec4")).toEqual([4, 4, 2, 2]);
  const offsets = "ivec2[](ivec2(1, 1), ivec2(0, 0), ivec2(0, 1), ivec2(1, 0))";
  expect(look("sampler2D", square, `textureGatherOffsets(t, vec2(0.5), ${offsets})`, "vec4")).toEqual([4, 1, 3, 2]);
});

test("a shadow compares before it blends", () => {
  const depths = { width: 2, height: 2, pixels: [0.1, 0.4, 0.6, 0.9], filter: "linear" };
  expect(look("sampler2DShadow", depths, "texture(t, vec3(0.5, 0.5, 0.7))")).toBe(0.25);
  expect(
    look("sampler2DShadow", { ...depths, compare: "greater" }, "textureGather(t, vec2(0.5), 0.5)", "vec4"),
  ).toEqual([0, 0, 1, 1]);
});

test("a swizzle, a base level and several samples", () => {
  const level = (first, count) => ({
    width: 1,
    height: 1,
    depth: 1,
    texels: Float32Array.from(counting(count), (at) => first + at),
  });
  const texture = {
    dimension: "2D",
    arrayed: false,
    format: "rgba32f",
    samples: 1,
    levels: [level(0, 4), level(10, 4)],
  };
  const request = Object.assign(new TextureRequest(), { s: 0.5, t: 0.5, lod: 0 });
  bindTexture(texture, { ...DEFAULT_SAMPLER, baseLevel: 1, swizzle: ["b", "0", "r", "1"] }).sample(
    request,
    Sampling.Offset,
  );
  expect([...request.texel]).toEqual([12, 0, 10, 1]);
  bindTexture({ ...texture, samples: 2, levels: [level(0, 8)] }, DEFAULT_SAMPLER).fetch(request, 0, 0, 0, 0, 1);
  expect([...request.texel]).toEqual([4, 5, 6, 7]);
});

test("Vulkan's separate sampler gives its state to a texture", () => {
  const source = `#version 460
    layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s;
    float f() { return texture(sampler2D(t, s), vec2(1.25, 0.25)).r; }`;
  const program = programOf("fragment", source, { library: true, env: "vulkan" });
  expect(
    ["repeat", "clamp-to-edge"].map(
      (wrap) => callFunction(program, "f", [], { uniforms: { t: square, s: { wrap } } }).value,
    ),
  ).toEqual([1, 2]);
});

test("an image rounds what it stores, and ignores what is outside it", () => {
  const source = `layout(rg8) uniform image2D a; layout(r32i) uniform iimage2D b;
    vec4 f() {
      imageStore(a, ivec2(1, 0), vec4(0.3, 7, 7, 7)); imageStore(a, ivec2(2, 0), vec4(1));
      imageAtomicAdd(b, ivec2(0), 5);
      return imageLoad(a, ivec2(1, 0)) + imageLoad(a, ivec2(-1, 0)) + vec4(0, 0, imageAtomicMax(b, ivec2(0), 0), 0);
    }`;
  const uniforms = { a: { width: 2 }, b: { width: 1, pixels: [-8] } };
  expect(call(source, [], { uniforms })).toEqual([Math.fround(77 / 255), 1, -3, 1]);
});

test.each([
  ["rgba8_snorm", Float32Array, [-2, 0.5, Number.NaN, 1], [-1, 64 / 127, 0, 1]],
  ["rgba16f", Float32Array, [1.0004, 70000, -0.1, 0], [1, Infinity, -0.0999755859375, 0]],
  ["r11f_g11f_b10f", Float32Array, [-1, 1.02, 1e9, 0], [0, 1 + 1 / 64, 64512, 1]],
  ["rgb10_a2", Float32Array, [0.5, 0, 2, 0.4], [512 / 1023, 0, 1, 1 / 3]],
  ["rg8i", Int32Array, [-200, 200, 5, 5], [-128, 127, 0, 1]],
  ["rgb10_a2ui", Uint32Array, [5000, 1, 2, 9], [1023, 1, 2, 3]],
])("the format %s", (format, Texels, given, expected) => {
  const texels = Texels.from(given);
  quantizerOf(format)(texels, 0);
  expect(texels).toEqual(Texels.from(expected));
});

test("an unknown format is refused", () => {
  expect(["rgba8f", "r32", "constructor"].filter(isFormat)).toEqual([]);
  expect(() => quantizerOf("rgba9")).toThrow("`rgba9` is not a format");
});
