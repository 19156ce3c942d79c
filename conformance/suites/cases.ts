import { chromium, drawInChromium, findOtherColour } from "../checkers/chromium.ts";
import { build, failedBuild, type Printed, print, showPrinted } from "../harness/compiler.ts";
import { fail, firstLine, type Outcome, pass, type Suite, showShaders } from "../harness/suite.ts";
import { casePositionAttribute, readCases, type SelfCheckingCase } from "../readers/cases.ts";
import { envOf, shadersOf, webGlProgramOf } from "./webgl.ts";

const green = [0, 255, 0, 255];

export const casesPrinted: Suite = {
  name: "cases-printed",
  description: "self-checking shaders, printed by us, draw green in Chromium",
  target: { percent: 100 },
  data: "cases",
  checkers: [chromium],
  tests: ({ folder }) =>
    readCases(folder).map((testCase) => ({
      id: testCase.id,
      place: testCase.file,
      run: () => checkDrawsGreen(testCase, printCase(testCase)),
      show: () => showPrinted(printCase(testCase), showShaders),
    })),
};

function printCase(testCase: SelfCheckingCase): Printed {
  return print(build(shadersOf(testCase), { env: envOf(testCase) }, { complete: true }));
}

export async function checkDrawsGreen(testCase: SelfCheckingCase, printed: Printed): Promise<Outcome> {
  if (!printed.ok) return failedBuild(printed);
  const device = { webgl: testCase.webgl, extensions: [] };
  const draw = { attributes: [], uniforms: [{ name: "one", type: "float", components: [1] }] };
  const drawn = await drawInChromium(device, webGlProgramOf(printed.shaders), casePositionAttribute, [draw]);
  const [picture] = drawn.pictures;
  if (picture === undefined) return fail(`Chromium refuses our output: ${firstLine(drawn.log)}`, drawn.log);
  const wrongPixel = findOtherColour(picture, green);
  return wrongPixel === undefined ? pass : fail(wrongPixel);
}
