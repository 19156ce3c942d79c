/** Compile and link verdicts on dEQP's shader library. */
import { isKnownExtension } from "../../src/lang/extensions.ts";
import { type Built, build, type Expected, judge } from "../harness/compiler.ts";
import { fail, type Outcome, type Suite, showShaders, type Test } from "../harness/suite.ts";
import type { Expectation } from "../readers/deqp/parse.ts";
import { maxPatchVertices } from "../readers/deqp/placeholders.ts";
import { type DeqpRun, readDeqpRuns } from "../readers/deqp/runs.ts";

export const deqpGles2And3: Suite = {
  name: "deqp-gles2-gles3",
  description: "compile and link verdicts on dEQP's ES 1.00 and 3.00 runs",
  target: { percent: 99.5 },
  groups: [{ name: "gles2" }, { name: "gles3" }],
  data: "suites/deqp",
  tests: ({ folder }) => deqpTests(folder, ["gles2/", "gles3/"]),
};

export const deqpGles31: Suite = {
  name: "deqp-gles31",
  description: "the same on dEQP's ES 3.10, ES 3.20 and GLSL 4.50 runs",
  target: { percent: 99 },
  groups: [{ name: "es31" }, { name: "es32" }, { name: "gl45" }],
  data: "suites/deqp",
  tests: ({ folder }) => deqpTests(folder, ["gles31/"]),
};

/** Whether separable programs fit together is found out at draw time, so `validation_fail` only has to build. */
const expectedOf: Readonly<Record<Expectation, Expected>> = {
  pass: "success",
  build_successful: "success",
  validation_fail: "success",
  compile_fail: "compile error",
  link_fail: "link error",
  compile_or_link_fail: "compile or link error",
};

function deqpTests(folder: string, prefixes: readonly string[]): Test[] {
  return readDeqpRuns(folder, prefixes, isKnownExtension).map((run) => ({
    id: run.id,
    place: `${run.file}:${run.line}`,
    groups: run.id.split("/").slice(0, -1),
    run: () => checkVerdict(run),
    show: () => `expect ${run.expect}\n${showShaders(run.programs.flat())}`,
  }));
}

/** One result for each program of the run. */
export function buildDeqpRun(run: DeqpRun): Built[] {
  const hasOneDrawBuffer = run.requirements.capabilities.includes("exactly_one_draw_buffer");
  const limits = hasOneDrawBuffer ? { maxPatchVertices, maxDrawBuffers: 1 } : { maxPatchVertices };
  const env = run.version.es ? "gles" : "gl";
  const linkOptions = run.separable ? { separable: true, limits } : { complete: true, limits };
  return run.programs.map((shaders) => build(shaders, { env, limits }, linkOptions));
}

function checkVerdict(run: DeqpRun): Outcome {
  const lacking = run.requirements.extensions.find(({ alternatives }) => !alternatives.some(isKnownExtension));
  if (lacking !== undefined) return fail(`needs ${lacking.alternatives.join(" or ")}, which we do not offer`);
  const results = buildDeqpRun(run);
  const decisive = results.find((result) => !result.ok) ?? results[0];
  return decisive === undefined ? fail("the run has no program") : judge(decisive, expectedOf[run.expect]);
}
