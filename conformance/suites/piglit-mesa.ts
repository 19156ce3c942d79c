import { runOnMesa, shaderRunner } from "../checkers/mesa.ts";
import { type Built, failedBuild, type Printed, print, showPrinted } from "../harness/compiler.ts";
import { fail, firstLine, type Outcome, pass, type Suite, type Test } from "../harness/suite.ts";
import { type PiglitEntry, readPiglitIndex } from "../readers/piglit.ts";
import { type ShaderTest, withShaders } from "../readers/shader-test.ts";
import type { ShaderSource } from "../readers/stages.ts";
import { buildShaderTest, readPiglitFile, readShaderTest } from "./piglit-device.ts";

type Printer = (built: Built) => Printed;

export const piglitMesa: Suite = {
  name: "piglit-mesa",
  description: "execute tests that pass on Mesa still pass with our printed GLSL",
  target: { percent: 99.5 },
  data: "suites/piglit",
  checkers: [shaderRunner],
  sampleEvery: 10,
  batchSize: 100,
  tests: ({ folder }) => mesaTests(folder, print),
};

/** piglit's execute tests, with whatever GLSL `printer` writes in place of their shaders. */
export function mesaTests(folder: string, printer: Printer): Test[] {
  return readPiglitIndex(folder)
    .filter((entry) => entry.kind === "execute")
    .map((entry) => ({
      id: entry.path,
      place: entry.file,
      run: () => checkStillPasses(entry, printer),
      show() {
        const test = readShaderTest(entry);
        return showPrinted(printTest(entry, test, printer), (shaders) => withShaders(test, shaders));
      },
    }));
}

export function printTest(entry: PiglitEntry, test: ShaderTest, printer: Printer): Printed {
  const shaders: ShaderSource[] = [];
  for (const built of buildShaderTest(entry, test)) {
    const printed = printer(built);
    if (!printed.ok) return printed;
    shaders.push(...printed.shaders);
  }
  return { ok: true, shaders };
}

async function checkStillPasses(entry: PiglitEntry, printer: Printer): Promise<Outcome> {
  const original = await runOnMesa(readPiglitFile(entry));
  if (original.status !== "pass") return { status: "outside", message: `the original gives "${original.status}"` };
  const test = readShaderTest(entry);
  const printed = printTest(entry, test, printer);
  if (!printed.ok) return failedBuild(printed);
  const ours = await runOnMesa(withShaders(test, printed.shaders));
  return ours.status === "pass" ? pass : fail(`"${ours.status}" on Mesa: ${firstLine(ours.log)}`, ours.log);
}
