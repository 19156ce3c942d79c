import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { compileWithGlslang, glslang } from "../../../conformance/checkers/glslang.ts";
import { readCases } from "../../../conformance/readers/cases.ts";
import { readCorpus } from "../../../conformance/readers/corpus.ts";
import { readBlockLayout } from "../../../conformance/readers/spirv-layout.ts";
import { readVulkanShaders } from "../../../conformance/readers/vulkan-shaders.ts";
import { pathOf, testData, testWith } from "../../support/needs.ts";

const corpus = testData("corpus");
const cases = testData("cases");

testWith([corpus], "the corpus has 173 programs with their reflection", () => {
  const programs = readCorpus(pathOf(corpus));
  expect(programs).toHaveLength(173);
  expect(programs.filter((program) => program.transformFeedbackVaryings !== undefined)).toHaveLength(1);
  expect(programs.find((program) => program.id === "three/background-2d")?.attributes).toContainEqual({
    name: "uv",
    type: "FLOAT_VEC2",
    size: 1,
  });
});

testWith([cases], "each case has a vertex shader of its own version", () => {
  const all = readCases(pathOf(cases));
  expect(new Set(all.map((testCase) => testCase.webgl))).toEqual(new Set([1, 2]));
  for (const { vertex, fragment } of all) expect(vertex.includes("300 es")).toBe(fragment.includes("#version 300 es"));
});

test("half of our Vulkan shaders are wrong, and all six stages appear", () => {
  const shaders = readVulkanShaders(fileURLToPath(new URL("../../../conformance/vulkan", import.meta.url)));
  expect(shaders.length).toBeGreaterThanOrEqual(120);
  expect(shaders.filter((shader) => !shader.isValid)).toHaveLength(shaders.length / 2);
  expect(new Set(shaders.map((shader) => shader.stage)).size).toBe(6);
});

testWith([glslang], "a block's layout is read out of SPIR-V", async () => {
  const source = `#version 450
    struct S { float a; mat2x3 m; };
    layout(std430, binding = 0) buffer B { vec3 v; layout(row_major) S s[2]; float rest[]; };
    void main() {}`;
  const { spirv } = await compileWithGlslang({ stage: "compute", source });
  const plain = { size: 1, arrayStride: 0, matrixStride: 0, rowMajor: false };
  const scalar = { ...plain, topLevelArrayStride: 32 };
  const matrix = { ...scalar, matrixStride: 8, rowMajor: true };
  expect(readBlockLayout(spirv, "B")).toEqual([
    { ...plain, name: "v", offset: 0 },
    { ...scalar, name: "s[0].a", offset: 16 },
    { ...matrix, name: "s[0].m", offset: 24 },
    { ...scalar, name: "s[1].a", offset: 48 },
    { ...matrix, name: "s[1].m", offset: 56 },
    { ...plain, name: "rest[0]", offset: 80, size: 0, arrayStride: 4 },
  ]);
});
