/** The SSA form: GLSL that is raised from it does what the original did, and its text form reads back. */
import { fileURLToPath } from "node:url";
import { partsOf } from "../../src/api/program.ts";
import { printModule as printGlsl } from "../../src/back/glsl/module.ts";
import { isKnownExtension } from "../../src/lang/extensions.ts";
import type { LinkedProgram, LinkedStage } from "../../src/link/program.ts";
import { lower } from "../../src/ssa/lower/module.ts";
import { lowerStage } from "../../src/ssa/program.ts";
import { raise } from "../../src/ssa/raise/module.ts";
import { parseModule } from "../../src/ssa/text/parse.ts";
import { printModule as printSsa } from "../../src/ssa/text/print.ts";
import { validate } from "../../src/ssa/validate.ts";
import { chromium, linkInChromium } from "../checkers/chromium.ts";
import { compileWithGlslang, glslang } from "../checkers/glslang.ts";
import { shaderRunner } from "../checkers/mesa.ts";
import {
  type Built,
  build,
  failedBuild,
  type Printed,
  type Program,
  type Reflection,
  showPrinted,
  withTimeLimit,
} from "../harness/compiler.ts";
import { fail, firstLine, type Outcome, pass, type Suite, showShaders, type Test } from "../harness/suite.ts";
import { readCases, type SelfCheckingCase } from "../readers/cases.ts";
import { type CorpusProgram, readCorpus } from "../readers/corpus.ts";
import { readDeqpRuns } from "../readers/deqp/runs.ts";
import { type PiglitEntry, parseCompileConfig, readPiglitIndex } from "../readers/piglit.ts";
import { type ShaderSource, stageOfFile } from "../readers/stages.ts";
import { readVulkanShaders, type VulkanShader } from "../readers/vulkan-shaders.ts";
import { checkDrawsGreen } from "./cases.ts";
import { buildCorpusProgram, corpusTests } from "./corpus.ts";
import { buildDeqpRun } from "./deqp.ts";
import { buildShaderTest, compileOptionsOf, readPiglitFile, readShaderTest } from "./piglit-device.ts";
import { mesaTests } from "./piglit-mesa.ts";
import { envOf, shadersOf, webGlProgramOf } from "./webgl.ts";

export const raisedCorpus: Suite = {
  name: "raised-corpus",
  description: "real WebGL programs, raised from SSA, link in Chromium",
  target: { percent: 100 },
  data: "corpus",
  checkers: [chromium],
  tests: ({ folder }) => corpusTests(folder, checkRaisedLinks, (program) => showRaised([buildCorpusProgram(program)])),
};

export const raisedCases: Suite = {
  name: "raised-cases",
  description: "self-checking shaders, raised from SSA, draw green in Chromium",
  target: { percent: 100 },
  data: "cases",
  checkers: [chromium],
  tests: ({ folder }) =>
    readCases(folder).map((testCase) => ({
      id: testCase.id,
      place: testCase.file,
      run: () => checkDrawsGreen(testCase, printRaised(buildCase(testCase))),
      show: () => showRaised([buildCase(testCase)]),
    })),
};

export const raisedMesa: Suite = {
  name: "raised-mesa",
  description: "execute tests that pass on Mesa still pass with GLSL raised from SSA",
  target: { percent: 99.5 },
  data: "suites/piglit",
  checkers: [shaderRunner],
  sampleEvery: 10,
  batchSize: 100,
  tests: ({ folder }) => mesaTests(folder, printRaised),
};

const ROUND_TRIP = "lower, validate, read back as text, raise and build again";

export const ssaCorpus: Suite = {
  name: "ssa-corpus",
  description: `real WebGL programs ${ROUND_TRIP}`,
  target: { percent: 100 },
  data: "corpus",
  tests: ({ folder }) =>
    readCorpus(folder).map((each) => roundTripTest(each.id, each.file, () => [buildCorpusProgram(each)])),
};

export const ssaDeqp: Suite = {
  name: "ssa-deqp",
  description: "so do dEQP's programs that link",
  target: { percent: 100 },
  data: "suites/deqp",
  sampleEvery: 5,
  tests: ({ folder }) =>
    readDeqpRuns(folder, ["gles2/", "gles3/", "gles31/"], isKnownExtension).map((run) =>
      roundTripTest(run.id, `${run.file}:${run.line}`, () => buildDeqpRun(run)),
    ),
};

export const ssaPiglit: Suite = {
  name: "ssa-piglit",
  description: "so do piglit's shaders and programs that link",
  target: { percent: 100 },
  data: "suites/piglit",
  sampleEvery: 5,
  tests: ({ folder }) =>
    readPiglitIndex(folder).map((entry) => roundTripTest(entry.path, entry.file, () => buildPiglitEntry(entry))),
};

export const ssaVulkan: Suite = {
  name: "ssa-vulkan",
  description: "so do our own Vulkan shaders, and glslang takes what is raised",
  target: { percent: 100 },
  checkers: [glslang],
  tests: () =>
    readVulkanShaders(fileURLToPath(new URL("../vulkan", import.meta.url)))
      .filter((shader) => shader.isValid)
      .map(vulkanTest),
};

function vulkanTest(shader: VulkanShader): Test {
  const buildShader = (): Built => build([shader], { env: "vulkan" }, {});
  const roundTrip = roundTripTest(shader.id, shader.place, () => [buildShader()]);
  const run = async (): Promise<Outcome> => {
    const outcome = await roundTrip.run();
    const printed = printRaised(buildShader());
    if (outcome.status !== "pass" || !printed.ok) return outcome;
    const verdict = await compileWithGlslang(printed.shaders[0] as ShaderSource);
    return verdict.ok ? pass : fail(`glslang refuses our output: ${firstLine(verdict.log)}`, verdict.log);
  };
  return { ...roundTrip, run };
}

function buildPiglitEntry(entry: PiglitEntry): Built[] {
  if (entry.kind !== "compile") return buildShaderTest(entry, readShaderTest(entry));
  // Many of these have no `main`.
  const source = readPiglitFile(entry);
  const options = { ...compileOptionsOf(entry, parseCompileConfig(source).namedStrings), library: true };
  return [build([{ stage: stageOfFile(entry.path), source }], options, {})];
}

function buildCase(testCase: SelfCheckingCase): Built {
  return build(shadersOf(testCase), { env: envOf(testCase) }, { complete: true });
}

function linkedOf(program: Program): LinkedProgram {
  const linked = partsOf(program)?.linked;
  if (!linked) throw new Error("the program did not link");
  return linked;
}

function printRaised(built: Built): Printed {
  if (!built.ok) return built;
  const linked = linkedOf(built.program);
  const modules = withTimeLimit(() => linked.stages.map((stage) => raise(lowerStage(linked, stage))));
  return { ok: true, shaders: modules.map((module) => ({ stage: module.stage, source: printGlsl(module) })) };
}

function showRaised(programs: readonly Built[]): string {
  return programs.map((built) => showPrinted(printRaised(built), showShaders)).join("");
}

async function checkRaisedLinks(program: CorpusProgram): Promise<Outcome> {
  const printed = printRaised(buildCorpusProgram(program));
  if (!printed.ok) return failedBuild(printed);
  const { webgl, extensions, transformFeedbackVaryings } = program;
  const sources = { ...webGlProgramOf(printed.shaders), transformFeedbackVaryings };
  const verdict = await linkInChromium({ webgl, extensions }, sources);
  return verdict.ok ? pass : fail(`Chromium refuses our output: ${firstLine(verdict.log)}`, verdict.log);
}

function roundTripTest(id: string, place: string, buildAll: () => Built[]): Test {
  const run = (): Outcome => {
    const programs = buildAll().flatMap((built) => (built.ok ? [built.program] : []));
    if (programs.length === 0) return { status: "outside", message: "do not link" };
    const outcomes = programs.map((program) => withTimeLimit(() => checkRoundTrip(program)));
    return outcomes.find((outcome) => outcome.status !== "pass") ?? pass;
  };
  return { id, place, run, show: () => showRaised(buildAll()) };
}

/** What the host sees of a program, but for what is active: raising drops values that nothing uses. */
function interfaceOf({ attributes, outputs, uniforms, uniformBlocks, storageBlocks }: Reflection): string {
  const entries = [...attributes, ...outputs, ...uniforms, ...uniformBlocks, ...storageBlocks];
  const kept = ["name", "type", "size", "precision", "offset", "arrayStride", "matrixStride", "rowMajor", "dataSize"];
  return entries
    .filter(({ name }) => !name.startsWith("gl_"))
    .map((entry) => JSON.stringify(entry, kept))
    .sort()
    .join("\n");
}

function firstDifference(a: string, b: string): string {
  const [before, after] = [a.split("\n"), b.split("\n")];
  const line = before.findIndex((text, index) => text !== after[index]);
  return `first:  ${before[line]}\nsecond: ${after.at(line)}`;
}

function checkRoundTrip(program: Program): Outcome {
  const linked = linkedOf(program);
  const shaders = [];
  for (const stage of linked.stages) {
    const module = lower(stage.module, { everyFunction: true });
    validate(module);
    const text = printSsa(module);
    const parsed = parseModule(text);
    validate(parsed);
    if (printSsa(parsed) !== text) return fail("the text form changes", firstDifference(text, printSsa(parsed)));
    const raised = raise(parsed);
    validate(lower(raised, { everyFunction: true }));
    shaders.push({ stage: module.stage, source: printGlsl(raised) });
  }
  const { library, module } = linked.stages[0] as LinkedStage;
  const { env, device } = module.dialect;
  const options = { env, limits: device.statedLimits, extensions: device.extensions, library };
  const again = build(shaders, options, { separable: linked.settings.separable });
  if (!again.ok) return failedBuild(again, "expected the raised GLSL to build");
  const [before, after] = [interfaceOf(program.reflection), interfaceOf(again.reflection)];
  return before === after ? pass : fail("the raised GLSL has another interface", firstDifference(before, after));
}
