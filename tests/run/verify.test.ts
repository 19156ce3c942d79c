import { describe, expect, test } from "vitest";
import { compile, link } from "../../src/api/index.ts";
import { verify } from "../../src/api/verify.ts";

function check(stages, outputStages, options, extra = {}, linkOptions = {}) {
  const shaders = Object.entries(stages).map(([stage, source]) => compile(source, { stage, name: stage }));
  const program = link(shaders, linkOptions);
  expect(program.diagnostics).toEqual([]);
  return verify(program, { stages: { ...stages, ...outputStages }, ...extra }, options);
}

const fragment = (body, before = "") => ({
  fragment: `#version 300 es
    precision highp float;
    uniform float a, b; uniform int n; in vec2 uv; out vec4 o; ${before}
    void main() { ${body} }`,
});

function between(source, output, options, before) {
  return check(fragment(source, before), fragment(output, before), options);
}

test("a difference is put into words, with the uniforms that gave it", () => {
  const { ok, diagnostics } = between("o = vec4(a, 2, 0, 0);", "o = vec4(a, 3, 0, 0);");
  expect(ok).toBe(false);
  expect(diagnostics).toMatchObject([{ severity: "error", code: "verify-difference", file: "fragment", line: 4 }]);
  expect(diagnostics[0].message).toBe("at fragment 0, component 1 of `o` is 2 in the source and 3 in the output");
  expect(diagnostics[0].notes[0].message).toMatch(/^in round 1 of seed 1, with a = -?\d/);
});

describe("finds", () => {
  test.each([
    ["a lost discard", "if (uv.x > 0.5) discard;", "", /discards/],
    ["< for <=", "o = vec4(a < b);", "o = vec4(a <= b);", /`o`/],
    ["a rare branch", "if (n == 3) o = vec4(1);", "", /`o`/],
    ["a small error", "o = vec4(uv * 1.0002, 0, 0);", "o = vec4(uv, 0, 0);", /`o`/],
    ["a NaN", "o = vec4(a);", "o = vec4(a + sqrt(-1.0 - b * b));", /NaN in the output/],
    ["another depth", "gl_FragDepth = 0.5;", "gl_FragDepth = 0.25;", /depth/],
    ["a wrong face", "o = vec4(gl_FrontFacing);", "o = vec4(1);", /`o`/],
    ["a loop that does not end", "o = vec4(1);", "o = vec4(1); while (n >= 0) o.x++;", /the source ends/],
    ["output that does not build", "o = vec4(1);", "o = vec3(1);", /does not build/],
  ])("%s", (_name, source, output, message) => {
    expect(between(source, output, { rounds: 20 })).toMatchObject({
      ok: false,
      message: expect.stringMatching(message),
    });
  });

  test("another level of a texture", () => {
    const sample = (level) => `o = textureLod(map, uv, ${level});`;
    expect(between(sample("1.0"), sample("0.0"), {}, "uniform sampler2D map;").ok).toBe(false);
  });
});

describe("rounding", () => {
  const [sum, reordered] = ["o = vec4((a * uv.x + 0.1) + 0.7);", "o = vec4(a * uv.x + 0.8);"];

  test("may differ, but not under exact or in an invariant output", () => {
    expect(between(sum, reordered)).toMatchObject({ ok: true, unstable: 0 });
    expect(between(sum, reordered, { exact: true }).ok).toBe(false);
    const vertex = (value) => ({
      vertex: `invariant gl_Position; attribute vec4 p; void main() { gl_Position = ${value}; }`,
    });
    expect(check(vertex("p + 0.1 + 0.7"), vertex("p + 0.8")).ok).toBe(false);
  });

  test("excuses a hash that magnifies it, and nothing beside it", () => {
    const hash = (angle, other) => `o = vec4(fract(sin(${angle}) * 43758.5), ${other}, 0, 0);`;
    const source = hash("gl_FragCoord.x * 12.9898 * 7.3", "a");
    const result = between(source, hash("gl_FragCoord.x * (12.9898 * 7.3)", "a"));
    expect(result.ok).toBe(true);
    expect(result.unstable).toBeGreaterThan(0);
    expect(between(source, hash("gl_FragCoord.x * (12.9898 * 7.3)", "b")).message).toMatch(/component 1/);
  });

  test("excuses what GLSL leaves undefined", () => {
    expect(between("o = vec4(sqrt(a) * 0.0);", "o = vec4(0);", { exact: true }).ok).toBe(true);
    const list = "uniform vec4 list[2];";
    const result = between("o = list[n];", "o = n < 2 ? list[n] : vec4(9);", {}, list);
    expect(result).toMatchObject({ ok: true, diagnostics: [{ severity: "warning", code: "verify-skipped" }] });
  });

  test("in 16 bits shows a lower precision and allows a higher one", () => {
    const at = (precision) => `${precision} float t = a * 1.3; o = vec4(t);`;
    expect(between(at("highp"), at("mediump")).ok).toBe(true);
    expect(between(at("highp"), at("mediump"), { mediump: 16 }).ok).toBe(false);
    expect(between(at("mediump"), at("highp"), { mediump: 16 }).ok).toBe(true);
  });
});

describe("stages", () => {
  const pair = (name, value) => ({
    vertex: `attribute vec4 p; varying vec4 ${name}; void main() { gl_Position = p + 99.0; ${name} = ${value}; }`,
    fragment: `precision highp float; varying vec4 ${name}; void main() { gl_FragColor = ${name}; }`,
  });

  test("a varying may be renamed, and is shaded even off the screen", () => {
    expect(check(pair("color", "p"), pair("c", "p")).ok).toBe(true);
    expect(check(pair("color", "p"), pair("c", "p.yxzw")).message).toMatch(/gl_FragColor/);
  });

  test("the outputs of a last stage, and captured ones, are compared themselves", () => {
    const [source, output] = [pair("v", "p"), pair("v", "-p")];
    expect(check({ vertex: source.vertex }, { vertex: output.vertex }).message).toMatch(/at vertex 0.*`v`/);
    expect(check(source, output, {}, {}, { transformFeedbackVaryings: ["v"] }).message).toMatch(/`v`/);
  });

  const geometry = (count) => ({
    geometry: `#version 450
      layout(triangles) in; layout(points, max_vertices = 3) out; in vec4 v[];
      void main() { for (int i = 0; i < ${count}; i++) { gl_Position = v[i] + gl_in[i].gl_Position; EmitVertex(); } }`,
  });
  const evaluation = (corner) => ({
    "tess-evaluation": `#version 450
      layout(quads) in; void main() { gl_Position = gl_in[${corner}].gl_Position * gl_TessCoord.x; }`,
  });
  const compute = (statement) => ({
    compute: `#version 450
      layout(local_size_x = 2) in; buffer Data { float items[]; } data;
      layout(binding = 0) uniform atomic_uint counter; layout(rgba32f) uniform image2D picture;
      void main() { ${statement}; }`,
  });

  test.each([
    ["geometry", geometry(3), geometry(2), /number of primitives/],
    ["tessellation", evaluation(3), evaluation(2), /gl_Position/],
    ["a buffer", compute("data.items[gl_GlobalInvocationID.x] *= 2.0"), compute(""), /Data.items/],
    ["a counter", compute("atomicCounterIncrement(counter)"), compute(""), /counter/],
    ["an image", compute("imageStore(picture, ivec2(1), vec4(2))"), compute(""), /picture/],
  ])("%s", (_name, source, wrong, message) => {
    expect(check(source, source)).toMatchObject({ ok: true, diagnostics: [] });
    expect(check(source, wrong).message).toMatch(message);
  });
});

test("fixed uniforms and renamed ones get their values", () => {
  expect(between("o = vec4(a);", "o = vec4(0.5);").ok).toBe(false);
  expect(between("o = vec4(a);", "o = vec4(0.5);", { fixedUniforms: { a: 0.5 } }).ok).toBe(true);
  const named = (block, member) => fragment(`o = i.${member};`, `uniform ${block} { vec4 ${member}; } i;`);
  expect(check(named("Light", "color"), named("L", "c")).ok).toBe(false);
  expect(check(named("Light", "color"), named("L", "c"), {}, { renamed: { Light: "L", color: "c" } }).ok).toBe(true);
});

test("a source that does not end is a warning, and nothing counts as compared", () => {
  const endless = "while (n >= 0) o.x++;";
  const result = between(endless, endless, { rounds: 2 });
  expect(result).toMatchObject({ compared: 0, diagnostics: [{ code: "verify-skipped" }] });
  expect(result.message).toMatch(/^nothing was verified/);
});

test("a wrong argument is named", () => {
  expect(() => verify({}, { stages: {} })).toThrow("verify: program must be a result of link()");
  expect(() => check(fragment(""), { fragment: 1 })).toThrow(
    "output.stages must have GLSL text for the fragment stage",
  );
  expect(() => between("", "", { rounds: 0 })).toThrow("verify: options.rounds must be a whole number from 1");
});
