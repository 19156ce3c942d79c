import { expect, test } from "vitest";
import { runOnMesa, shaderRunner } from "../../../conformance/checkers/mesa.ts";
import { crossToGlsl, spirvAs, spirvCross } from "../../../conformance/checkers/spirv-tools.ts";
import { disassemble } from "../../../src/api/spirv.ts";
import { describeWith } from "../../support/needs.ts";
import { complaints, ES3, GL4, linked, written } from "./support.ts";

const PASSED = { status: "pass", log: expect.any(String) };
const GREEN = "draw rect -1 -1 2 2\nprobe all rgba 0 1 0 1";
const VERTEX = "layout(location = 0) in vec4 piglit_vertex; void main() { gl_Position = piglit_vertex; }";
const verdictOn = (condition) => `color = (${condition}) ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);`;

/** Gives Mesa the SPIR-V itself. */
function runDirectly({ stages }, commands, specializations = "") {
  const sections = Object.entries(stages).map(([stage, words]) => `[${stage} shader spirv]\n${disassemble(words)}`);
  const specialized = specializations && `[fragment shader specializations]\n${specializations}\n`;
  return runOnMesa(
    `[require]\nGL >= 4.5\nGLSL >= 4.50\nSIZE 4 4\nSPIRV ONLY\n${specialized}${sections.join("")}[test]\n${commands}\n`,
  );
}

async function runCrossed({ stages }, commands, edit = (glsl) => glsl) {
  let sections = "";
  for (const [stage, words] of Object.entries(stages))
    sections += `[${stage} shader]\n${edit((await crossToGlsl(words)).glsl)}`;
  return runOnMesa(`[require]\nGL >= 4.5\nGLSL >= 4.50\nSIZE 4 4\n${sections}[test]\n${commands}\n`);
}

describeWith([shaderRunner, spirvAs, spirvCross], "on Mesa", () => {
  test.each(["none", "speed"])("specialization reaches lengths and constant expressions (%s)", async (optimize) => {
    const fragment = `${GL4} layout(constant_id = 3) const int N = 2; layout(constant_id = 4) const bool B = false;
      const int M = N * 2 + 1; const ivec2 V = ivec2(M, uint(N) >> 1); const int PICKED = B ? V.y : V[0]; float a[M];
      layout(location = 0) out vec4 color;
      void main() {
        const int L = a.length() - 1; float b[N]; float sum = 0;
        for (int i = 0; i < a.length(); i++) a[i] = i;
        for (int i = 0; i < b.length(); i++) sum += a[i];
        ${verdictOn("a.length() == 11 && L == 10 && a[L] == 10 && sum == 10 && PICKED == 2 && V == ivec2(11, 2)")}
      }`;
    const program = linked({ vertex: GL4 + VERTEX, fragment }, { env: "vulkan" });
    const output = written(program, { env: "gl", optimize });
    expect(await complaints(program, { optimize })).toEqual([]);
    expect(await runDirectly(output, GREEN, "uint 3 5\nuint 4 1")).toEqual(PASSED);
    expect((await runDirectly(output, GREEN)).status).toBe("fail");
  });

  test("a loop whose step has a loop in it keeps its order", async () => {
    const fragment = `${ES3} uniform int n; out vec4 color; int trace = 0;
      int next(int i) { for (int j = 0; j < n; j++) { if (j == i) return i + 2; trace += 100; } return i + 1; }
      void main() {
        int i = 0; int sum = 0;
        for (; i < 6; i = next(i)) { if (i == 2) continue; sum += i; }
        ${verdictOn("i == 6 && sum == 9 && trace == 800")}
      }`;
    const output = written(linked({ vertex: ES3 + VERTEX, fragment }), { env: "gl", optimize: "speed" });
    expect(await runDirectly(output, `uniform int 0 3\n${GREEN}`)).toEqual(PASSED);
  });

  test("loose uniforms lie where the reflection says", async () => {
    const fragment = `${ES3} struct S { bool on; mat2 m; float k[2]; }; uniform float unused; uniform vec3 v; uniform S s[2]; uniform bvec2 b;
      out vec4 color; void main() { S last = s[1]; ${verdictOn("v.z == 1.0 && last.on && !s[0].on && last.m[1][0] == 2.0 && last.k[1] == 3.0 && b == bvec2(0, 1)")} }`;
    const output = written(linked({ vertex: ES3 + VERTEX, fragment }));
    const [block] = output.reflection.uniformBlocks;
    const at = (name) => output.reflection.uniforms.find((each) => each.name === name);
    const values = [
      `float ${at("v").offset + 8} 1`,
      `int ${at("s[1].on").offset} 7`,
      `int ${at("s[0].on").offset} 0`,
      `float ${at("s[1].m").offset + at("s[1].m").matrixStride} 2`,
      `float ${at("s[1].k[0]").offset + at("s[1].k[0]").arrayStride} 3`,
      `int ${at("b").offset} 0`,
      `int ${at("b").offset + 4} 1`,
    ];
    const commands = [`ssbo 0 ${block.dataSize}`, ...values.map((value) => `ssbo 0 subdata ${value}`), GREEN];
    const asBuffer = (glsl) => glsl.replace("uniform tepui_Uniforms", "buffer tepui_Uniforms");
    expect(await runCrossed(output, commands.join("\n"), asBuffer)).toEqual(PASSED);
  });

  test("for Vulkan, counters count in a buffer", async () => {
    const compute = `${GL4} layout(local_size_x = 1) in; layout(binding = 2, offset = 4) uniform atomic_uint counts[2];
      void main() { if (atomicCounterIncrement(counts[0]) == 5u && atomicCounterDecrement(counts[1]) == 8u) atomicCounterIncrement(counts[0]); }`;
    const commands =
      "ssbo 0 12\nssbo 0 subdata int 4 5\nssbo 0 subdata int 8 9\ncompute 1 1 1\nprobe ssbo uint 0 4 == 7\nprobe ssbo uint 0 8 == 8";
    expect(await runCrossed(written(linked({ compute })), commands)).toEqual(PASSED);
  });

  test("for Vulkan, a rectangle texture is still read in texels", async () => {
    const fragment = `${GL4} uniform sampler2DRect t; out vec4 color; void main() {
      ${verdictOn("texture(t, vec2(6, 1)) == vec4(0, 1, 0, 1) && textureProj(t, vec3(2, 12, 2)) == vec4(0, 0, 1, 1) && textureSize(t).x == 8 && texelFetch(t, ivec2(1)).r == 1")} }`;
    expect(
      await runCrossed(written(linked({ vertex: GL4 + VERTEX, fragment })), `texture rgbw 0 (8, 8)\n${GREEN}`),
    ).toEqual(PASSED);
  });

  test.each([
    ["texture", 0.25],
    ["native", -0.5],
  ])("with %s coordinates, a clip depth of -0.5 is %d", async (coordinates, depth) => {
    const vertex = `${ES3} in vec4 piglit_vertex; void main() { gl_Position = vec4(piglit_vertex.xy, -0.5, 1); }`;
    // GL takes the depth that Vulkan would use from -1 to 1.
    const fragment = `${ES3} out vec4 color; void main() { ${verdictOn(`abs(gl_FragCoord.z * 2.0 - 1.0 - (${depth})) < 0.01`)} }`;
    expect(await runCrossed(written(linked({ vertex, fragment }), { coordinates }), GREEN)).toEqual(PASSED);
  });
});
