/** Shaders that run on our own CPU pipeline. */
import { renderFragment, runShaderTest } from "../../src/api/run.ts";
import { build, failedBuild } from "../harness/compiler.ts";
import { fail, type Outcome, pass, type Suite, showShaders } from "../harness/suite.ts";
import { readCases, type SelfCheckingCase } from "../readers/cases.ts";
import { type PiglitEntry, readPiglitIndex } from "../readers/piglit.ts";
import { readPiglitFile } from "./piglit-device.ts";
import { envOf, shadersOf } from "./webgl.ts";

export const casesCpu: Suite = {
  name: "cases-cpu",
  description: "self-checking shaders draw green on our CPU pipeline",
  target: { percent: 100 },
  data: "cases",
  tests: ({ folder }) =>
    readCases(folder).map((testCase) => ({
      id: testCase.id,
      place: testCase.file,
      run: () => checkIsGreen(testCase),
      show: () => showShaders(shadersOf(testCase)),
    })),
};

function checkIsGreen(testCase: SelfCheckingCase): Outcome {
  const built = build(shadersOf(testCase), { env: envOf(testCase) }, { complete: true });
  if (!built.ok) return failedBuild(built);
  const uniforms: Record<string, number> = built.reflection.uniforms.some(({ name }) => name === "one")
    ? { one: 1 }
    : {};
  const { ok, diagnostics, pixels } = renderFragment(built.program, { width: 4, height: 4, uniforms });
  if (!ok) return fail(diagnostics.map(({ message }) => message).join("; "));
  const wrong = pixels.findIndex((value, index) => value !== index % 2);
  if (wrong < 0) return pass;
  const pixel = Math.floor(wrong / 4);
  return fail(`pixel ${pixel} is (${pixels.subarray(4 * pixel, 4 * pixel + 4).join(", ")}), not green`);
}

export const piglitCpu: Suite = {
  name: "piglit-cpu",
  description: "piglit's execute tests pass on our CPU pipeline",
  target: { count: 4300 },
  groups: ["vert", "tesc", "tese", "geom", "frag", "comp"].map((name) => ({ name, target: { percent: 80 } })),
  data: "suites/piglit",
  sampleEvery: 10,
  tests: ({ folder }) =>
    readPiglitIndex(folder)
      .filter((entry) => entry.kind === "execute")
      .map((entry) => ({
        id: entry.path,
        place: entry.file,
        groups: entry.stages,
        run: () => checkPasses(entry),
        show: () => readPiglitFile(entry),
      })),
};

/** What the runner skips is a miss. */
function checkPasses(entry: PiglitEntry): Outcome {
  const { status, message } = runShaderTest(readPiglitFile(entry));
  if (status === "pass") return pass;
  return fail(status === "skip" ? `skipped: ${message}` : message);
}
