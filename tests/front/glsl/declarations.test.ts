import { describe } from "vitest";
import { bodyVerdicts, verdicts } from "../support.ts";

describe("inputs and outputs", () => {
  verdicts("100", {}, [
    ["attribute int a;", "unavailable"],
    ["attribute vec4 a[2];", "unavailable"],
    ["varying bool a;", "bad-type"],
    ["uniform float a = 1.0;", "unavailable"],
    ["void f() { uniform float a; }", "bad-qualifier"],
    ["invariant gl_Position; invariant varying vec4 a;"],
  ]);
  verdicts("300 es", { stage: "fragment" }, [
    ["flat in int a; centroid in lowp vec2 b; layout(location = 1) out ivec4 c;"],
    ["in int a;", "bad-qualifier"],
    ["flat smooth in lowp float a;", "bad-qualifier"],
    ["flat out int a;", "bad-qualifier"],
    ["out lowp mat2 a;", "bad-type"],
    ["out bool a;", "bad-type"],
    ["in lowp float a = 1.0;", "bad-initializer"],
    ["layout(location = 0) out int a[2]; layout(location = 1) out int b;", "bad-layout"],
    ["layout(location = 8) out int a;", "bad-layout"],
  ]);
  verdicts("450", { stage: "geometry" }, [
    ["layout(triangles) in; in vec4 a[]; float b[a.length() == 3 && gl_in.length() == 3 ? 1 : -1];"],
    ["in vec4 a;", "bad-type"],
    ["layout(triangles) in; in vec4 a[2];", "array-size"],
    ["layout(triangles) in; layout(lines) in;", "bad-layout"],
  ]);
  verdicts("450", { stage: "tess-control" }, [
    ["layout(vertices = 3) out; out vec4 a[]; void main() { a[gl_InvocationID] = vec4(0); barrier(); }"],
    ["layout(vertices = 3) out; out vec4 a[]; void main() { a[0] = vec4(0); }", "not-assignable"],
    ["void main() { if (gl_InvocationID == 0) barrier(); }", "misplaced-call"],
    ["layout(vertices = 0) out;", "bad-layout"],
  ]);
});

describe("blocks, images and counters", () => {
  verdicts("450", { stage: "compute" }, [
    ["layout(local_size_x = 8) in; shared float a[gl_WorkGroupSize.x];"],
    ["shared float a[gl_WorkGroupSize.x];", "missing-layout"],
    ["in float a;", "bad-qualifier"],
    ["layout(std430) buffer B { int n; int a[]; }; void main() { atomicAdd(n, a[n] + a.length()); }"],
    ["int n; void main() { atomicAdd(n, 1); }", "bad-argument"],
    ["readonly buffer B { int n; }; void main() { n = 1; }", "not-assignable"],
    ["writeonly buffer B { int n; }; void main() { int a = n; }", "not-readable"],
    ["buffer float a;", "bad-qualifier"],
    ["uniform B { sampler2D t; };", "bad-type"],
    ["uniform B { int a; }; int a;", "redefinition"],
    ["layout(std140) uniform B { layout(offset = 4) vec4 a; };", "bad-layout"],
    ["layout(rgba8) uniform iimage2D i;", "bad-layout"],
    ["layout(rgba8) readonly uniform image2D i; void main() { imageStore(i, ivec2(0), vec4(0)); }", "bad-argument"],
    ["layout(binding = 0, offset = 2) uniform atomic_uint a;", "bad-layout"],
    ["layout(bindings = 0) uniform sampler2D t;", "bad-layout"],
  ]);
});

describe("arrays with no size, redeclarations and subroutines", () => {
  verdicts("450", {}, [
    ["float a[]; void f() { a[3] = 1.0; } float a[4];"],
    ["float a[]; void f() { a[3] = 1.0; } float a[3];", "array-size"],
    ["float a[]; void f(int i) { a[i] = 1.0; }", "array-size"],
    ["out gl_PerVertex { vec4 gl_Position; }; void main() { gl_Position = vec4(0); }"],
    ["out gl_PerVertex { vec3 gl_Position; };", "bad-redeclaration"],
    ["out float gl_ClipDistance[9];", "array-size"],
    [
      "subroutine int T(int a); subroutine(T) int f(int a) { return a; } subroutine uniform T u[2]; void main() { u[1](2); }",
    ],
    ["subroutine int T(int a); subroutine(T) int f() { return 1; }", "bad-subroutine"],
  ]);
});

const VULKAN = { env: "vulkan", stage: "fragment" };
const SIZE = "layout(constant_id = 0) const int size = 2;";

describe("Vulkan's declarations", () => {
  verdicts("450", VULKAN, [
    ["layout(set = 1, binding = 2) uniform B { vec4 a; };"],
    ["layout(push_constant) uniform P { vec4 a; } p;"],
    ["layout(push_constant, binding = 0) buffer P { vec4 a; };", "bad-layout"],
    ["layout(push_constant, binding = 0) uniform P { vec4 a; };", "bad-layout"],
    ["uniform float a;", "bad-qualifier"],
    ["uniform sampler2D t;", "missing-layout"],
    ["in vec4 a;", "missing-layout"],
    ["layout(binding = 0) uniform subpassInput s;", "missing-layout"],
    ["layout(binding = 0, shared) uniform B { vec4 a; };", "unavailable"],
    ["layout(binding = 0) uniform atomic_uint a;", "unavailable"],
    ["subroutine void T();", "unavailable"],
    [`${SIZE} const int twice = size * 2; float a[twice];`],
    [`${SIZE} layout(constant_id = 0) const int other = 2;`, "bad-layout"],
    ["layout(constant_id = 0) const vec2 a = vec2(1);", "bad-layout"],
    [`${SIZE} void f(int i) { switch (i) { case size: break; } }`, "not-constant"],
  ]);
  verdicts("450", { ...VULKAN, stage: "compute" }, [["layout(local_size_x_id = 0, local_size_y = 4) in;"]]);
});

describe("Vulkan's textures, samplers and subgroups", () => {
  const globals = `#extension GL_KHR_shader_subgroup_vote : require
    layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s;
    layout(binding = 2, input_attachment_index = 0) uniform subpassInput previous;`;
  bodyVerdicts("450", { ...VULKAN, globals }, [
    ["vec4 c = texture(sampler2D(t, s), vec2(0)) + subpassLoad(previous);"],
    ["texture(t, vec2(0));", "no-overload"],
    ["texture(samplerCube(t, s), vec3(0));", "bad-constructor"],
    ["texelFetch(t, ivec2(0), 0);", "unavailable"],
    ["subgroupAll(subgroupElect()); gl_SubgroupSize;"],
    ["subgroupAdd(1);", "unavailable"],
    ["gl_FragColor = vec4(0);", "unavailable"],
  ]);
});

describe("what only one of Vulkan and OpenGL has", () => {
  bodyVerdicts("450", { env: "vulkan" }, [["gl_VertexIndex + gl_InstanceIndex;"], ["gl_VertexID;", "unavailable"]]);
  verdicts("450", {}, [
    ["void main() { gl_VertexIndex; }", "unavailable"],
    ["layout(set = 0, binding = 0) uniform B { vec4 a; };", "unavailable"],
    ["layout(push_constant) uniform P { vec4 a; };", "unavailable"],
    [SIZE, "unavailable"],
    ["int sampler, texture3D;"],
  ]);
});
