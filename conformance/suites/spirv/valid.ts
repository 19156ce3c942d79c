/** `spirv-val` accepts our output: for Vulkan and for OpenGL, unoptimized and optimized. */
import { fileURLToPath } from "node:url";
import type { SpirvOptions } from "../../../src/api/spirv.ts";
import { isKnownExtension } from "../../../src/lang/extensions.ts";
import { spirvVal, validateSpirv } from "../../checkers/spirv-tools.ts";
import { type Built, build, type Program } from "../../harness/compiler.ts";
import { fail, firstLine, type Outcome, pass, type Suite, type Test } from "../../harness/suite.ts";
import { readCorpus } from "../../readers/corpus.ts";
import { readDeqpRuns } from "../../readers/deqp/runs.ts";
import { type PiglitEntry, parseCompileConfig, readPiglitIndex } from "../../readers/piglit.ts";
import { stageOfFile } from "../../readers/stages.ts";
import { readVulkanShaders } from "../../readers/vulkan-shaders.ts";
import { buildCorpusProgram } from "../corpus.ts";
import { buildDeqpRun } from "../deqp.ts";
import { buildShaderTest, compileOptionsOf, readPiglitFile, readShaderTest } from "../piglit-device.ts";
import { modulesOf, OPTIMIZATIONS, outcomeOfRefusal, showOutput, write } from "./output.ts";

const VARIANTS: readonly SpirvOptions[] = OPTIMIZATIONS.flatMap((optimize) => [
  { env: "vulkan", optimize },
  { env: "gl", optimize },
]);

/** The first Vulkan that takes each minor version of SPIR-V. */
const VULKANS = ["vulkan1.0", "vulkan1.1", "vulkan1.1", "vulkan1.1", "vulkan1.1spv1.4", "vulkan1.2", "vulkan1.3"];

export const spirvValidCorpus: Suite = {
  name: "spirv-valid-corpus",
  description: "spirv-val accepts real WebGL programs, for Vulkan and OpenGL, unoptimized and optimized",
  target: { percent: 100 },
  data: "corpus",
  checkers: [spirvVal],
  sampleEvery: 12,
  batchSize: 20,
  tests: ({ folder }) =>
    readCorpus(folder).map((each) => validityTest(each.id, each.file, () => [buildCorpusProgram(each)])),
};

export const spirvValidDeqp: Suite = {
  name: "spirv-valid-deqp",
  description: "the same for dEQP's programs that link",
  target: { percent: 99.5 },
  data: "suites/deqp",
  checkers: [spirvVal],
  sampleEvery: 79,
  batchSize: 200,
  tests: ({ folder }) =>
    readDeqpRuns(folder, ["gles2/", "gles3/", "gles31/"], isKnownExtension).map((run) =>
      validityTest(run.id, `${run.file}:${run.line}`, () => buildDeqpRun(run)),
    ),
};

export const spirvValidPiglit: Suite = {
  name: "spirv-valid-piglit",
  description: "the same for piglit's shaders and programs that link",
  target: { percent: 99.5 },
  data: "suites/piglit",
  checkers: [spirvVal],
  sampleEvery: 59,
  batchSize: 200,
  tests: ({ folder }) =>
    readPiglitIndex(folder).map((entry) => validityTest(entry.path, entry.file, () => buildPiglitEntry(entry))),
};

export const spirvValidVulkan: Suite = {
  name: "spirv-valid-vulkan",
  description: "the same for our own Vulkan shaders, also as SPIR-V 1.3 to 1.6 with line information",
  target: { percent: 100 },
  checkers: [spirvVal],
  sampleEvery: 3,
  batchSize: 200,
  tests() {
    const later = (["1.3", "1.4", "1.5", "1.6"] as const).map((spirvVersion) => ({ spirvVersion, lines: true }));
    return readVulkanShaders(fileURLToPath(new URL("../../vulkan", import.meta.url)))
      .filter((shader) => shader.isValid)
      .map((shader) =>
        validityTest(shader.id, shader.place, () => [build([shader], { env: "vulkan" }, {})], [...VARIANTS, ...later]),
      );
  },
};

/** A shader of a compile test is linked alone, which takes a `main`. */
function buildPiglitEntry(entry: PiglitEntry): Built[] {
  if (entry.kind !== "compile") return buildShaderTest(entry, readShaderTest(entry));
  const source = readPiglitFile(entry);
  const options = compileOptionsOf(entry, parseCompileConfig(source).namedStrings);
  return [build([{ stage: stageOfFile(entry.path), source }], options, {})];
}

async function checkVariant(program: Program, options: SpirvOptions): Promise<Outcome> {
  const output = write(program, options);
  if (!output.ok) return outcomeOfRefusal(output);
  const outcomes = modulesOf(output).map(async ({ stage, words }) => {
    const minorVersion = ((words[1] ?? 0) >> 8) & 0xff;
    const log = await validateSpirv(words, options.env === "gl" ? "opengl4.5" : (VULKANS[minorVersion] ?? ""));
    return log === "" ? pass : fail(`${stage}, ${Object.values(options).join(" ")}: ${firstLine(log)}`, log);
  });
  return (await Promise.all(outcomes)).find(({ status }) => status === "fail") ?? pass;
}

/** It passes if every variant that SPIR-V can express does. */
function validityTest(id: string, place: string, buildAll: () => Built[], variants = VARIANTS): Test {
  const programs = (): Program[] => buildAll().flatMap((built) => (built.ok ? [built.program] : []));
  const run = async (): Promise<Outcome> => {
    const outcomes = await Promise.all(
      programs().flatMap((program) => variants.map((each) => checkVariant(program, each))),
    );
    const decisive =
      outcomes.find(({ status }) => status === "fail") ?? outcomes.find(({ status }) => status === "pass");
    return decisive ?? outcomes[0] ?? { status: "outside", message: "do not link" };
  };
  return {
    id,
    place,
    run,
    show: () =>
      programs()
        .map((program) => showOutput(write(program, {})))
        .join(""),
  };
}
