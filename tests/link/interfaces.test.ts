import { describe, expect, test } from "vitest";
import { codesOf, linkAll, linked, MAIN, reflect, rows } from "./support.ts";

const pair = (outputs, inputs, use = "v") => ({
  vert: `${outputs} ${MAIN}`,
  frag: `${inputs} void main() { ${use}; }`,
});

describe("varyings", () => {
  test.each([
    ["330", "flat out float v;", "in float v;", ["varying-mismatch"]],
    ["440", "flat out float v;", "in float v;", []],
    ["330", "centroid out float v;", "in float v;", ["varying-mismatch"]],
    ["430", "centroid out float v;", "in float v;", []],
    ["410", "invariant out float v;", "in float v;", ["varying-mismatch"]],
    ["420", "invariant out float v;", "in float v;", []],
    ["450", "layout(location = 1) out float w;", "layout(location = 1) in float v;", []],
    ["450", "layout(location = 1) out float v;", "layout(location = 2) in float v;", ["missing-output"]],
    ["450", "layout(location = 1) out vec2 w;", "layout(location = 1) in float v;", ["varying-mismatch"]],
    ["450", "out B { float v; } b;", "in B { float v; };", []],
    ["450", "out B { float v, w; };", "in B { float w, v; };", ["varying-mismatch"]],
    ["450", "layout(location = 1) out A { float a; };", "layout(location = 1) in B { float v; };", []],
    ["450", "out A { float v; };", "in B { float v; };", ["missing-output"]],
  ])("in %s, `%s` to `%s`", (version, outputs, inputs, codes) => {
    expect(codesOf(pair(outputs, inputs), { version })).toEqual(codes);
  });

  test("an error says what differs and points at both declarations", () => {
    const [error] = linkAll(pair("out B {\n  vec2 v;\n};", "\n\nin B { vec3 v; };")).diagnostics;
    expect(error.message).toBe("`B.v` has type `vec3` here, but type `vec2` in the vertex shader");
    expect(rows([error, ...error.notes], "file", "line")).toEqual([
      ["0.frag", 4],
      ["0.vert", 3],
    ]);
  });

  test("a misspelt name gets a hint", () => {
    const [error] = linkAll(pair("out float shade;", "in float shaed;", "shaed")).diagnostics;
    expect(error.notes[0].message).toBe("did you mean `shade`?");
  });

  test("Vulkan matches by location, whatever the names", () => {
    const sources = pair(
      "layout(location = 0) out vec4 w; layout(location = 1) out A { float a; };",
      "layout(location = 0) in vec2 v; layout(location = 1) in B { float b; };",
      "v + b",
    );
    expect(linked(sources, { env: "vulkan" }).varyings).toHaveLength(2);
  });

  test("both ends get one location, around those that the author chose", () => {
    const sources = pair(
      "out float idle; out mat2 m; layout(location = 1) out float fixed1; out float v;",
      "in float v; layout(location = 1) in float fixed1; in mat2 m;",
      "m * v * fixed1",
    );
    const { varyings, locations, reflection } = linked(sources);
    for (const { output, input } of varyings) expect(locations.get(output)).toBe(locations.get(input));
    expect(rows(reflection.varyings, "name", "location", "to", "active")).toEqual([
      ["m", 2, "fragment", true],
      ["fixed1", 1, "fragment", true],
      ["v", 0, "fragment", true],
      ["idle", 4, null, false],
    ]);
  });

  test("the per-vertex dimension is not part of the match", () => {
    const geometry = (input) =>
      `layout(lines) in; layout(points, max_vertices = 1) out; ${input} void main() { v[0]; }`;
    const vert = `out float v[2]; ${MAIN}`;
    expect(rows(reflect({ vert, geom: geometry("in float v[][2];") }).varyings, "name", "size")).toEqual([["v[0]", 2]]);
    expect(codesOf({ vert, geom: geometry("in float v[2];") })).toEqual(["varying-mismatch"]);
  });

  test("a stage that is missing between two leaves both open", () => {
    const tesc = `layout(vertices = 1) out; ${MAIN}`;
    expect(rows(reflect({ tesc, frag: "in float v; void main() { v; }" }).varyings, "from", "to")).toEqual([
      [null, "fragment"],
    ]);
  });

  test.each([
    ["vec2 a", "layout(location = 0, component = 2) out vec2 b", []],
    ["vec3 a", "layout(location = 0, component = 2) out vec2 b", ["location-overlap"]],
    ["vec2 a", "layout(location = 0, component = 2) out ivec2 b", ["location-overlap"]],
    ["vec2 a", "layout(location = 0, component = 2) flat out vec2 b", ["location-overlap"]],
    ["dvec3 a", "layout(location = 1, component = 2) out double b", []],
    ["dvec3 a", "layout(location = 1) out double b", ["location-overlap"]],
    ["mat2 a[2]", "layout(location = 3) out float b", ["location-overlap"]],
    ["float a", "layout(location = 31) out mat2 b", ["resource-limit"]],
  ])("`%s` at location 0 beside `%s`", (first, second, codes) => {
    expect(codesOf({ vert: `layout(location = 0) out ${first}; ${second}; ${MAIN}` })).toEqual(codes);
  });
});

describe("attributes and outputs", () => {
  const vert =
    "in vec4 idle; in mat2 m; layout(location = 1) in vec4 p; in vec2 q; void main() { p; m; q; gl_VertexID; }";

  test("get the lowest free locations, active ones first", () => {
    expect(rows(reflect({ vert }).attributes, "name", "location")).toEqual([
      ["idle", 4],
      ["m", 2],
      ["p", 1],
      ["q", 0],
      ["gl_VertexID", -1],
    ]);
  });

  test("take the caller's locations where the shader has none", () => {
    const { attributes } = reflect({ vert }, { attributeLocations: { p: 7, q: 5, absent: 0 } });
    expect(rows(attributes, "location").flat()).toEqual([0, 2, 1, 5, -1]);
  });

  test("may alias on the desktop but not in WebGL", () => {
    const aliased = { vert: "attribute vec4 a, b; void main() { gl_Position = a + b; }" };
    const attributeLocations = { a: 0, b: 0 };
    expect(codesOf(aliased, { version: "110", attributeLocations })).toEqual([]);
    expect(codesOf(aliased, { version: "100", attributeLocations })).toEqual(["location-overlap"]);
  });

  test("share a location by index", () => {
    const frag = `layout(location = 0, index = 1) out vec4 b; out vec4 a; ${MAIN}`;
    expect(rows(reflect({ frag }).outputs, "name", "location", "index")).toEqual([
      ["a", 0, 0],
      ["b", 0, 1],
    ]);
  });
});

describe("uniforms across stages", () => {
  test.each([
    ["layout(location = 3) uniform float v;", "uniform float v;", []],
    ["layout(location = 3) uniform float v;", "layout(location = 4) uniform float v;", ["uniform-mismatch"]],
    ["layout(location = 3) uniform float u[2];", "layout(location = 4) uniform float v;", ["location-overlap"]],
    ["uniform float v = 1.0;", "uniform float v = 2.0;", ["uniform-mismatch"]],
    ["buffer B { float v[]; };", "buffer B { float v[1]; };", ["uniform-mismatch"]],
    ["layout(binding = 1) uniform A { float u; };", "layout(binding = 1) uniform B { float v; };", ["binding-overlap"]],
    [
      "layout(binding = 0) uniform atomic_uint u[2];",
      "layout(binding = 0, offset = 4) uniform atomic_uint w; float v;",
      ["offset-overlap"],
    ],
  ])("`%s` and `%s`", (first, second, codes) => {
    expect(codesOf(pair(first, second))).toEqual(codes);
  });
});

describe("limits", () => {
  const using = (declarations) => `${declarations} void main() { ${declarations.match(/\w(?=[[;])/g).join("; ")}; }`;

  test.each([
    ["uniform vec4 a[4];", true],
    ["uniform vec4 a[4]; uniform float b;", false],
    ["uniform vec3 a[4]; uniform float b[4];", true],
    ["uniform float a[5];", false],
    ["uniform vec2 a[3]; uniform vec2 b[3]; uniform vec2 c[2];", false],
    ["uniform vec2 a[3]; uniform vec2 b[3]; uniform vec2 c; uniform float d; uniform float e;", true],
    ["uniform mat2 a; uniform mat2 b; uniform float c;", false],
  ])("`%s` packs into four vectors: %s", (declarations, fits) => {
    const options = { version: "100", limits: { maxVertexUniformVectors: 4 } };
    expect(codesOf({ vert: using(declarations) }, options)).toEqual(fits ? [] : ["resource-limit"]);
  });

  test("WebGL counts gl_FragCoord as a varying", () => {
    const options = { version: "100", limits: { maxVaryingVectors: 2 } };
    const varying = "varying highp vec4 v[2];";
    expect(codesOf(pair(varying, varying, "v[0]"), options)).toEqual([]);
    expect(codesOf(pair(varying, varying, "v[0] + gl_FragCoord"), options)).toEqual(["resource-limit"]);
  });

  test.each([
    ["maxVertexAttribs", 3, { vert: using("in mat3 a;") }],
    ["maxVaryingVectors", 3, pair("out vec3 v[3];", "in vec3 v[3];")],
    ["maxFragmentInputComponents", 9, pair("out vec3 v[3]; out vec4 idle;", "in vec3 v[3];")],
    ["maxTextureImageUnits", 3, pair("", "uniform sampler2D v[3], idle;", "texture(v[0], vec2(0))")],
    [
      "maxCombinedUniformBlocks",
      2,
      { vert: "uniform B { int v; }; void main() { v; }", frag: "uniform B { int v; }; void main() { v; }" },
    ],
    ["maxUniformBlockSize", 32, pair("", "uniform B { int v[2]; };")],
    ["maxDrawBuffers", 3, { frag: using("out vec4 a[3];") }],
    ["maxComputeSharedMemorySize", 40, { comp: `layout(local_size_x = 1) in; ${using("shared float a[10];")}` }],
    ["maxComputeWorkGroupInvocations", 6, { comp: `layout(local_size_x = 2, local_size_y = 3) in; ${MAIN}` }],
  ])("%s must be at least %d", (limit, needed, sources) => {
    expect(codesOf(sources, { limits: { [limit]: needed } })).toEqual([]);
    const { diagnostics } = linkAll(sources, { limits: { [limit]: needed - 1 } });
    expect(rows(diagnostics, "code", "message")).toEqual([["resource-limit", expect.stringContaining(limit)]]);
  });

  test.each([
    "struct S { float x; }; uniform S s[100000000];",
    "uniform B { float x; } b[100000000];",
    "struct S { float x; }; out S s[100000000];",
    "uniform float a[100000000]; float x = a[0];",
    `struct S0 { float a, b; }; ${Array.from({ length: 25 }, (_, n) => `struct S${n + 1} { S${n} a, b; };`).join(" ")} uniform B { S25 s; };`,
  ])("something huge gets a diagnostic (%#)", (declarations) => {
    const { ok, diagnostics } = linkAll({
      vert: [`${declarations} ${MAIN}`, declarations.replace(/float x = .*/, "")],
    });
    expect(ok).toBe(false);
    expect(diagnostics[0].code).toMatch(/too-many-resources|resource-limit/);
  });
});
