import { describe, expect, test } from "vitest";
import { namedType } from "../../src/lang/named-types.ts";
import { glTypeOf } from "../../src/link/leaves.ts";
import { codesOf, linked, MAIN, reflect, rows } from "./support.ts";

test.each([
  ["float", "FLOAT"],
  ["uvec2", "UNSIGNED_INT_VEC2"],
  ["bvec4", "BOOL_VEC4"],
  ["mat2x3", "FLOAT_MAT2x3"],
  ["dmat4", "DOUBLE_MAT4"],
  ["uint64_t", "UNSIGNED_INT64_ARB"],
  ["i64vec3", "INT64_VEC3_ARB"],
  ["sampler2DArrayShadow", "SAMPLER_2D_ARRAY_SHADOW"],
  ["isamplerCubeArray", "INT_SAMPLER_CUBE_MAP_ARRAY"],
  ["usampler2DMSArray", "UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE_ARRAY"],
  ["samplerExternalOES", "SAMPLER_EXTERNAL_OES"],
  ["image2DRect", "IMAGE_2D_RECT"],
  ["iimageBuffer", "INT_IMAGE_BUFFER"],
  ["atomic_uint", "UNSIGNED_INT_ATOMIC_COUNTER"],
])("GL calls %s %s", (name, glType) => {
  expect(glTypeOf(namedType(name))).toBe(glType);
});

describe("uniforms", () => {
  test("are flattened to GL's names, with consecutive locations", () => {
    const frag = `struct L { vec3 c; float w[2]; }; uniform L l[2]; layout(location = 8) uniform int g[2][3]; ${MAIN}`;
    const { uniforms, uniformLocations } = reflect({ frag });
    expect(rows(uniforms, "name", "size", "location")).toEqual([
      ["l[0].c", 1, 0],
      ["l[0].w[0]", 2, 1],
      ["l[1].c", 1, 3],
      ["l[1].w[0]", 2, 4],
      ["g[0][0]", 3, 8],
      ["g[1][0]", 3, 11],
    ]);
    expect(uniformLocations).toEqual([0, 1, 1, 2, 3, 3, -1, -1, 4, 4, 4, 5, 5, 5]);
  });

  test("are active where main reaches them", () => {
    const declarations = "uniform highp float both, dead; uniform lowp float late;";
    const vert = `${declarations} float f() { return both; } float g() { return dead; } void main() { f(); }`;
    const frag = `${declarations} void main() { both + late; }`;
    expect(rows(reflect({ vert, frag }, { version: "100" }).uniforms, "name", "precision", "active", "stages")).toEqual(
      [
        ["both", "highp", true, ["vertex", "fragment"]],
        ["dead", "highp", false, []],
        ["late", "lowp", true, ["fragment"]],
      ],
    );
  });

  test("get bindings that do not collide", () => {
    const frag = `uniform sampler2D a[2]; layout(binding = 1) uniform sampler2D b; uniform sampler2D c; writeonly uniform image2D i; ${MAIN}`;
    expect(rows(reflect({ frag }).uniforms, "binding").flat()).toEqual([2, 1, 0, 0]);
  });

  test("that are atomic counters lie in buffers", () => {
    const frag = `layout(binding = 3) uniform atomic_uint a, b[2]; layout(binding = 1, offset = 8) uniform atomic_uint c;
      void main() { atomicCounter(b[0]); }`;
    const { uniforms, atomicBuffers } = reflect({ frag });
    expect(rows(uniforms, "offset", "arrayStride", "atomicBufferIndex", "location")).toEqual([
      [0, 0, 1, -1],
      [4, 4, 1, -1],
      [8, 0, 0, -1],
    ]);
    expect(rows(atomicBuffers, "binding", "dataSize", "active")).toEqual([
      [1, 12, false],
      [3, 12, true],
    ]);
  });
});

describe("blocks", () => {
  const members =
    "float a; vec3 b; float c[2]; layout(row_major) mat2x3 d; dvec3 e; layout(offset = 256) int f; layout(align = 64) int g;";
  const layoutOf = (entries) => rows(entries, "offset", "arrayStride", "matrixStride", "rowMajor");

  test("are laid out as std140", () => {
    expect(layoutOf(reflect({ frag: `layout(std140) uniform B { ${members} }; ${MAIN}` }).uniforms)).toEqual([
      [0, 0, 0, false],
      [16, 0, 0, false],
      [32, 16, 0, false],
      [64, 0, 16, true],
      [128, 0, 0, false],
      [256, 0, 0, false],
      [320, 0, 0, false],
    ]);
  });

  test("are laid out as std430", () => {
    expect(layoutOf(reflect({ frag: `layout(std430) buffer B { ${members} }; ${MAIN}` }).bufferVariables)).toEqual([
      [0, 0, 0, false],
      [16, 0, 0, false],
      [28, 4, 0, false],
      [40, 0, 8, true],
      [64, 0, 0, false],
      [256, 0, 0, false],
      [320, 0, 0, false],
    ]);
  });

  test("in an array have an entry each, and share their members", () => {
    const { uniformBlocks, uniforms } = reflect({
      frag: `uniform A { int x; }; layout(binding = 2) uniform B { int y; } b[2]; ${MAIN}`,
    });
    expect(rows(uniformBlocks, "name", "binding", "dataSize")).toEqual([
      ["A", 0, 16],
      ["B[0]", 2, 16],
      ["B[1]", 3, 16],
    ]);
    expect(rows(uniforms, "name", "blockIndex")).toEqual([
      ["x", 0],
      ["B.y", 1],
    ]);
  });

  test("list only the first element of a buffer's own array", () => {
    const frag = `struct P { vec2 at; float w[2]; }; layout(std430) buffer B { P some[1000000]; float rest[]; }; ${MAIN}`;
    expect(
      rows(reflect({ frag }).bufferVariables, "name", "size", "offset", "topLevelArraySize", "topLevelArrayStride"),
    ).toEqual([
      ["some[0].at", 1, 0, 1000000, 16],
      ["some[0].w[0]", 2, 8, 1000000, 16],
      ["rest[0]", 0, 16000000, 0, 4],
    ]);
  });
});

test("Vulkan has sets, push constants and specialization constants", () => {
  const comp = `layout(local_size_y = 4) in; layout(constant_id = 7) const bool fast = true;
    layout(push_constant) uniform P { float a[2]; }; layout(set = 1, binding = 2) uniform U { float b[2]; }; ${MAIN}`;
  const reflection = reflect({ comp }, { env: "vulkan" });
  expect(rows(reflection.uniformBlocks, "name", "set", "binding", "packing", "pushConstant", "dataSize")).toEqual([
    ["P", 0, -1, "std430", true, 8],
    ["U", 1, 2, "std140", false, 32],
  ]);
  expect(reflection.specializationConstants).toEqual([{ name: "fast", type: "bool", id: 7, value: true }]);
  expect(reflection.workgroupSize).toEqual([1, 4, 1]);
});

describe("subroutines", () => {
  const types = "subroutine void A(); subroutine void B();";

  test("get indices and locations", () => {
    const vert = `${types} subroutine(A) void f() {} layout(index = 0) subroutine(A, B) void g() {}
      subroutine uniform A a[2]; layout(location = 1) subroutine uniform B b; void main() { b(); }`;
    const [{ functions, uniforms }] = reflect({ vert }).subroutines;
    expect(rows(functions, "name", "index", "types")).toEqual([
      ["g", 0, ["A", "B"]],
      ["f", 1, ["A"]],
    ]);
    expect(rows(uniforms, "name", "location", "active", "compatible")).toEqual([
      ["b", 1, true, [0]],
      ["a[0]", 2, false, [0, 1]],
    ]);
  });

  test.each([
    ["recursion", `subroutine uniform A a; subroutine(A) void f() { a(); } ${MAIN}`],
    ["missing-body", "subroutine uniform A a; void main() { a(); }"],
    [
      "location-overlap",
      `layout(location = 0) subroutine uniform A a[2]; layout(location = 1) subroutine uniform B b; ${MAIN}`,
    ],
  ])("can give %s", (code, rest) => {
    expect(codesOf({ vert: `${types} ${rest}` })).toEqual([code]);
  });
});

describe("transform feedback", () => {
  const vert = `out vec2 a[3]; out B { float x; mat2 m; } b; out double d; ${MAIN}`;
  const captured = (feedback) => rows(feedback.varyings, "name", "size", "buffer", "offset");

  test("interleaves what the caller names", () => {
    const transformFeedbackVaryings = [
      "a[1]",
      "gl_SkipComponents2",
      "B.m",
      "gl_NextBuffer",
      "gl_Position",
      "gl_SkipComponents1",
    ];
    const { reflection, captures } = linked({ vert }, { transformFeedbackVaryings });
    expect(captured(reflection.transformFeedback)).toEqual([
      ["a[1]", 1, 0, 0],
      ["B.m", 1, 0, 16],
      ["gl_Position", 1, 1, 0],
    ]);
    expect(rows(reflection.transformFeedback.buffers, "index", "stride")).toEqual([
      [0, 32],
      [1, 20],
    ]);
    expect(captures.map(({ variable, firstScalar }) => [variable.name, firstScalar])).toEqual([
      ["a", 2],
      ["b", 1],
      ["gl_Position", 0],
    ]);
  });

  test("gives each name a buffer in separate mode", () => {
    const options = { transformFeedbackVaryings: ["B.x", "d"], transformFeedbackMode: "separate" };
    expect(captured(reflect({ vert }, options).transformFeedback)).toEqual([
      ["B.x", 1, 0, 0],
      ["d", 1, 1, 0],
    ]);
  });

  test.each([[["absent"]], [["B"]], [["a[3]"]], [["d[0]"]], [["a", "a[2]"]], [["B.x", "d"]]])("refuses %j", (names) => {
    expect(codesOf({ vert }, { transformFeedbackVaryings: names })).toEqual(["transform-feedback"]);
  });

  test("takes no arrays in WebGL", () => {
    const sources = { vert: `out float a[2]; ${MAIN}` };
    const options = { version: "300 es", transformFeedbackVaryings: ["a"] };
    expect(codesOf(sources, options)).toEqual(["transform-feedback"]);
    expect(codesOf(sources, { ...options, env: "gles" })).toEqual([]);
  });

  test("follows the shader's qualifiers rather than the names", () => {
    const qualified = `layout(xfb_buffer = 1, xfb_offset = 8) out B { float x; double y; } b[2];
      out C { float idle; layout(xfb_offset = 8) vec2 z[2]; }; layout(xfb_stride = 64) out; ${MAIN}`;
    const { transformFeedback } = reflect({ vert: qualified }, { transformFeedbackVaryings: ["absent"] });
    expect(captured(transformFeedback)).toEqual([
      ["B[0].x", 1, 1, 8],
      ["B[0].y", 1, 1, 16],
      ["B[1].x", 1, 2, 8],
      ["B[1].y", 1, 2, 16],
      ["z", 2, 0, 8],
    ]);
    expect(rows(transformFeedback.buffers, "stride").flat()).toEqual([64, 24, 24]);
  });
});
