import fc from "fast-check";
import { expect, test } from "vitest";
import { toGlsl } from "../../src/api/glsl.ts";
import { compile, formatDiagnostics, link } from "../../src/api/index.ts";
import { messages, summary } from "./support.ts";

const SEEDS = [
  [
    { stage: "fragment" },
    `#version 100
    #extension GL_OES_standard_derivatives : enable
    #define SCALE(x, k) ((x) * k)
    #if defined(GL_ES) && __VERSION__ < 300
    precision mediump float;
    #else
    #error old
    #endif
    struct Light { vec3 at; float power[2]; }; uniform Light lights[2]; uniform sampler2D t; varying vec2 uv;
    const int N = 2 * 1; float shade(in Light l, out float d);
    void main() { float d, sum = 0.0;
      for (int i = 0; i < N; i++) { sum += shade(lights[i], d); if (d > 1.0) break; else continue; }
      gl_FragColor = sum > 0.5 ? texture2D(t, SCALE(uv, 2.0)).bgra : vec4(fwidth(uv), mat2(1.0)[0]); }
    float shade(in Light l, out float d) { d = length(l.at); return l.power[1] / d; }`,
  ],
  [
    { stage: "geometry" },
    `#version 450
    #define JOIN(a, b) a ## b
    layout(triangles, invocations = 2) in; layout(points, max_vertices = 3) out;
    in Vertex { flat ivec2 id; } vertices[]; layout(location = 1, xfb_offset = 0) out JOIN(vec, 4) color;
    out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[]; }; invariant gl_Position;
    subroutine double Pick(uint n); subroutine(Pick) double first(uint n) { return 1.0lf; } subroutine uniform Pick pick[2];
    const float grid[2][2] = { { 1, 2 }, float[](3, 4) };
    void main() { precise int n = vertices.length();
      do { switch (n & 0x3) { case 1: gl_ClipDistance[2] = float(pick[1](2u)); default: n >>= 1; } } while (--n > 0);
      color = grid[1][n].xxxx; gl_Position = gl_in[0].gl_Position; EmitStreamVertex(0); }`,
  ],
  [
    { stage: "compute", env: "vulkan" },
    `#version 310 es
    layout(local_size_x = 4) in; layout(constant_id = 0) const int K = 2; shared float cache[K + 1];
    layout(std430, set = 1, binding = 0) coherent buffer Data { uint count; layout(row_major) mat2x3 items[]; } data;
    layout(push_constant) uniform Push { ivec2 at; }; layout(binding = 1, rgba8) writeonly uniform highp image2D image;
    layout(binding = 2) uniform highp texture2D t; layout(binding = 3) uniform highp sampler s;
    void main() { cache[gl_LocalInvocationIndex] = data.items[atomicAdd(data.count, 1u)][1].z; barrier();
      while (bool more = cache[0] < 1.0) { imageStore(image, at, textureLodOffset(sampler2D(t, s), vec2(0), 0.0, ivec2(1))); return; } }`,
  ],
];

/** A NUL marks a macro's name, which `join` then keeps next to its parenthesis. */
const tokenize = (source) =>
  source.match(/#\w+|[\w.]*\d[\w.]*|\w+|[-+*<>=&|#]+|\n|\S/g).map((token) => token.replace(/^(SCALE|JOIN)$/, "$1\0"));
const join = (tokens) => tokens.join(" ").replace(/\0 ?/g, "");
const VOCABULARY = [...new Set(SEEDS.flatMap(([, source]) => tokenize(source)))];

const index = fc.noBias(fc.nat(9999));
const EDIT = fc.record({ kind: fc.constantFrom("drop", "insert", "replace", "like", "swap"), at: index, other: index });

/** A word for a word and a sign for a sign, so that the mutant often gets past the parser. */
function alike(tokens, token, pick) {
  const peers = tokens.filter((each) => /\w/.test(each) === /\w/.test(token));
  return peers[pick % peers.length];
}

function mutate(source, edits) {
  const tokens = tokenize(source);
  for (const { kind, other, ...edit } of edits) {
    const at = edit.at % (tokens.length - 1);
    if (kind === "drop") tokens.splice(at, 1);
    else if (kind === "swap") tokens.splice(at, 2, tokens[at + 1], tokens[at]);
    else if (kind === "like") tokens[at] = alike(tokens, tokens[at], other);
    else tokens.splice(at, kind === "replace" ? 1 : 0, VOCABULARY[other % VOCABULARY.length]);
  }
  return join(tokens);
}

function expectSoundResult(source, options) {
  const shader = compile(source, options);
  expect(shader.ok, source).toBe(!shader.diagnostics.some(({ severity }) => severity === "error"));
  expect(formatDiagnostics(shader.diagnostics), source).not.toMatch(/undefined`|NaN|\[object|<error>/);
  const output = toGlsl(link([shader]));
  if (!output.ok) return;
  const again = compile(output.stages[options.stage], options);
  expect(again.ok, `${source}\n\nprints as a shader that is refused: ${messages(again)}`).toBe(true);
}

test.each(SEEDS)("mutants of a %j shader never throw, and print as valid shaders if accepted", (options, source) => {
  expect(summary(link([compile(mutate(source, []), options)]))).toBe("");
  const property = fc.property(fc.array(EDIT, { minLength: 1, maxLength: 3 }), (edits) => {
    expectSoundResult(mutate(source, edits), options);
  });
  fc.assert(property, { seed: 2, numRuns: 120 });
});

test.each(SEEDS)("a %j shader that is cut short never throws", (options, source) => {
  const tokens = tokenize(source);
  for (let length = 0; length < tokens.length; length += 7) expectSoundResult(join(tokens.slice(0, length)), options);
});

test("random bytes are refused", () => {
  const property = fc.property(fc.uint8Array({ maxLength: 200 }), (bytes) => !compile(bytes, { stage: "vertex" }).ok);
  fc.assert(property, { seed: 2, numRuns: 200 });
});
