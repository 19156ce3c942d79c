/** Tests that pass as they are must pass with optimized GLSL in place of their shaders. */
import { runShaderTest } from "../../../src/api/run.ts";
import { isKnownExtension } from "../../../src/lang/extensions.ts";
import { chromium } from "../../checkers/chromium.ts";
import { shaderRunner } from "../../checkers/mesa.ts";
import { type Built, build, failedBuild, type Printed, print, showPrinted } from "../../harness/compiler.ts";
import { fail, type Outcome, pass, type Suite, showShaders, type Test } from "../../harness/suite.ts";
import { readCases } from "../../readers/cases.ts";
import { type DeqpRun, readDeqpRuns } from "../../readers/deqp/runs.ts";
import { type PiglitEntry, readPiglitIndex } from "../../readers/piglit.ts";
import { withShaders } from "../../readers/shader-test.ts";
import type { ShaderSource } from "../../readers/stages.ts";
import { checkDrawsGreen } from "../cases.ts";
import { buildDeqpRun } from "../deqp.ts";
import { checkValues } from "../deqp-values.ts";
import { readPiglitFile, readShaderTest } from "../piglit-device.ts";
import { mesaTests, printTest } from "../piglit-mesa.ts";
import { envOf, shadersOf } from "../webgl.ts";
import { inBothModes, type Mode } from "./modes.ts";

const failsAnyway: Outcome = { status: "outside", message: "they fail unoptimized too" };

function printerFor(optimize: Mode): (built: Built) => Printed {
  return (built) => print(built, { optimize });
}

export const cases: Suite[] = inBothModes("cases", (mode) => ({
  description: `self-checking shaders, optimized for ${mode}, draw green in Chromium`,
  data: "cases",
  checkers: [chromium],
  tests: ({ folder }) =>
    readCases(folder).map((testCase) => {
      const printed = (): Printed =>
        print(build(shadersOf(testCase), { env: envOf(testCase) }, { complete: true }), { optimize: mode });
      return {
        id: testCase.id,
        place: testCase.file,
        run: () => checkDrawsGreen(testCase, printed()),
        show: () => showPrinted(printed(), showShaders),
      };
    }),
}));

export const deqp: Suite[] = inBothModes("deqp", (mode) => ({
  description: `dEQP's runs that expect values, optimized for ${mode} and read again, give them on the CPU`,
  data: "suites/deqp",
  sampleEvery: 60,
  tests: ({ folder }) =>
    readDeqpRuns(folder, ["gles2/", "gles3/", "gles31/"], isKnownExtension)
      .filter((run) => run.expect === "pass")
      .map((run) => ({
        id: run.id,
        place: `${run.file}:${run.line}`,
        run: () => checkDeqpRun(run, mode),
        show: () =>
          buildDeqpRun(run)
            .map((built) => showPrinted(print(built, { optimize: mode }), showShaders))
            .join(""),
      })),
}));

export const piglitCpu: Suite[] = inBothModes("piglit", (mode) => ({
  description: `piglit's execute tests, optimized for ${mode} and read again, pass on the CPU`,
  data: "suites/piglit",
  sampleEvery: 100,
  tests: ({ folder }) =>
    readPiglitIndex(folder)
      .filter((entry) => entry.kind === "execute")
      .map((entry) => ({
        id: entry.path,
        place: entry.file,
        run: () => checkPiglitTest(entry, mode),
        show: () => showPrinted(printTest(entry, readShaderTest(entry), printerFor(mode)), showShaders),
      })),
}));

export const piglitMesa: Suite[] = inBothModes("mesa", (mode) => ({
  description: `piglit's execute tests that pass on Mesa still pass when optimized for ${mode}`,
  data: "suites/piglit",
  checkers: [shaderRunner],
  sampleEvery: 200,
  batchSize: 100,
  tests({ folder }) {
    const plain = mesaTests(folder, print);
    return mesaTests(folder, printerFor(mode)).map((test, at) => ({ ...test, run: () => runUnless(test, plain[at]) }));
  },
}));

/** A failure counts only if the plain test passes. */
async function runUnless(test: Test, plain: Test): Promise<Outcome> {
  const outcome = await test.run();
  return outcome.status !== "fail" || (await plain.run()).status === "pass" ? outcome : failsAnyway;
}

function checkDeqpRun(run: DeqpRun, mode: Mode): Outcome {
  const programs: ShaderSource[][] = [];
  for (const printed of buildDeqpRun(run).map(printerFor(mode))) {
    if (!printed.ok) return failedBuild(printed);
    programs.push(printed.shaders);
  }
  const outcome = checkValues({ ...run, programs });
  return outcome.status === "pass" || checkValues(run).status === "pass" ? outcome : failsAnyway;
}

function runOptimized(entry: PiglitEntry, mode: Mode): Outcome {
  const test = readShaderTest(entry);
  const printed = printTest(entry, test, printerFor(mode));
  if (!printed.ok) return failedBuild(printed);
  const { status, message } = runShaderTest(withShaders(test, printed.shaders));
  return status === "pass" ? pass : fail(message);
}

function checkPiglitTest(entry: PiglitEntry, mode: Mode): Outcome {
  const outcome = runOptimized(entry, mode);
  return outcome.status === "pass" || runShaderTest(readPiglitFile(entry)).status === "pass" ? outcome : failsAnyway;
}
