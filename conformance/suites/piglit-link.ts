import { judge } from "../harness/compiler.ts";
import { fail, type Outcome, type Suite, showShaders, type Test } from "../harness/suite.ts";
import { type PiglitEntry, type PiglitKind, readPiglitIndex } from "../readers/piglit.ts";
import { buildShaderTest, missIfUnoffered, readShaderTest, unofferedExtension } from "./piglit-device.ts";

export const piglitLink: Suite = {
  name: "piglit-link",
  description: "verdicts on piglit's link tests",
  target: { count: 355 },
  data: "suites/piglit",
  tests: ({ folder }) => testsOfKind(folder, "link", (entry) => missIfUnoffered(entry) ?? checkVerdict(entry)),
};

export const piglitExecuteLinks: Suite = {
  name: "piglit-execute-links",
  description: "every execute test whose extensions we offer links",
  target: { percent: 100 },
  data: "suites/piglit",
  tests: ({ folder }) => testsOfKind(folder, "execute", checkIfOffered),
};

function testsOfKind(folder: string, kind: PiglitKind, run: (entry: PiglitEntry) => Outcome): Test[] {
  return readPiglitIndex(folder)
    .filter((entry) => entry.kind === kind)
    .map((entry) => ({
      id: entry.path,
      place: entry.file,
      run: () => run(entry),
      show: () => showShaders(readShaderTest(entry).shaders),
    }));
}

function checkIfOffered(entry: PiglitEntry): Outcome {
  const name = unofferedExtension(entry);
  return name === undefined ? checkVerdict(entry) : { status: "outside", message: `need ${name}` };
}

/** Even where a link error is expected, every shader must compile. */
function checkVerdict(entry: PiglitEntry): Outcome {
  const results = buildShaderTest(entry, readShaderTest(entry));
  const decisive = results.find((result) => !result.ok) ?? results[0];
  if (decisive === undefined) return fail("the test has no shader");
  return judge(decisive, entry.expectsSuccess ? "success" : "link error");
}
