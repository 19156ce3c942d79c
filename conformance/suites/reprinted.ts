/** Whatever we accept prints as GLSL that we accept again, with the same reflection, and that prints the same. */
import { fileURLToPath } from "node:url";
import { isKnownExtension } from "../../src/lang/extensions.ts";
import { compileWithGlslang, glslang } from "../checkers/glslang.ts";
import {
  build,
  type CompileOptions,
  failedBuild,
  type LinkOptions,
  print,
  type Reflection,
  showPrinted,
} from "../harness/compiler.ts";
import { fail, firstLine, type Outcome, pass, type Suite, showShaders, type Test } from "../harness/suite.ts";
import { readDeqpRuns } from "../readers/deqp/runs.ts";
import { type PiglitEntry, parseCompileConfig, readPiglitIndex } from "../readers/piglit.ts";
import { type ShaderSource, stageOfFile } from "../readers/stages.ts";
import { readVulkanShaders } from "../readers/vulkan-shaders.ts";
import { compileOptionsOf, readPiglitFile, readShaderTest } from "./piglit-device.ts";

export type Job = readonly [shaders: readonly ShaderSource[], options: CompileOptions, linkOptions: LinkOptions];

const refused: Outcome = { status: "outside", message: "do not link" };

export const reprintedPiglit: Suite = {
  name: "reprinted-piglit",
  description: "printing is a fixed point, and keeps the reflection, on each piglit test that links",
  target: { percent: 100 },
  data: "suites/piglit",
  sampleEvery: 4,
  tests: ({ folder }) => readPiglitIndex(folder).map((entry) => testOf(entry.path, entry.file, () => piglitJob(entry))),
};

export const reprintedDeqp: Suite = {
  name: "reprinted-deqp",
  description: "the same on dEQP",
  target: { percent: 100 },
  data: "suites/deqp",
  sampleEvery: 4,
  tests: ({ folder }) =>
    readDeqpRuns(folder, ["gles"], isKnownExtension).map((run) => {
      const options = { env: run.version.es ? "gles" : "gl" } as const;
      const job: Job = [run.programs[0] ?? [], options, { separable: run.separable }];
      return testOf(run.id, `${run.file}:${run.line}`, () => job);
    }),
};

export const reprintedVulkan: Suite = {
  name: "reprinted-vulkan",
  description: "the same on our valid Vulkan shaders, and glslang accepts what we print",
  target: { percent: 100 },
  checkers: [glslang],
  tests: () =>
    readVulkanShaders(fileURLToPath(new URL("../vulkan", import.meta.url)))
      .filter((shader) => shader.isValid)
      .map((shader) => {
        const job: Job = [[shader], { env: "vulkan" }, {}];
        return { ...testOf(shader.id, shader.place, () => job), run: () => checkWithGlslang(job) };
      }),
};

export function piglitJob(entry: PiglitEntry): Job {
  if (entry.kind === "compile") {
    const source = readPiglitFile(entry);
    const options = compileOptionsOf(entry, parseCompileConfig(source).namedStrings);
    return [[{ stage: stageOfFile(entry.path), source }], { ...options, library: true }, {}];
  }
  const { shaders, namedStrings, requirements } = readShaderTest(entry);
  return [shaders, compileOptionsOf(entry, namedStrings), { separable: requirements.linking !== "whole" }];
}

function testOf(id: string, place: string, jobOf: () => Job): Test {
  return {
    id,
    place,
    run: () => checkReprinted(jobOf()),
    show: () => showPrinted(print(build(...jobOf())), showShaders),
  };
}

function difference(what: string, first: string, second: string): Outcome | undefined {
  if (first === second) return undefined;
  const before = first.split("\n");
  const after = second.split("\n");
  const line = after.findIndex((text, index) => text !== before[index]);
  return fail(`the second ${what} differs from the first`, `first:  ${before.at(line)}\nsecond: ${after.at(line)}`);
}

/** An entry to a line. What is active may differ: `float b[a.length()]` is printed without naming `a`. */
function reflectionLines(reflection: Reflection): string {
  const withoutUse = (key: string, value: unknown): unknown => (key === "active" || key === "stages" ? 0 : value);
  return JSON.stringify(reflection, withoutUse).replaceAll("},{", "}\n{");
}

function checkReprinted([shaders, options, linkOptions]: Job): Outcome {
  if (shaders.length === 0) return refused;
  const built = build(shaders, options, linkOptions);
  if (!built.ok) return refused;
  const first = print(built);
  if (!first.ok) return failedBuild(first);
  const rebuilt = build(first.shaders, options, linkOptions);
  if (!rebuilt.ok) return failedBuild(rebuilt, "expected our own output to build");
  const second = print(rebuilt);
  if (!second.ok) return failedBuild(second);
  return (
    difference("printing", showShaders(first.shaders), showShaders(second.shaders)) ??
    difference("reflection", reflectionLines(built.reflection), reflectionLines(rebuilt.reflection)) ??
    pass
  );
}

async function checkWithGlslang(job: Job): Promise<Outcome> {
  const outcome = checkReprinted(job);
  const printed = print(build(...job));
  if (outcome.status !== "pass" || !printed.ok) return outcome;
  const verdict = await compileWithGlslang(printed.shaders[0]);
  return verdict.ok ? pass : fail(`glslang refuses our output: ${firstLine(verdict.log)}`, verdict.log);
}
