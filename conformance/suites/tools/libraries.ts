/** What the plugin does to other people's code: lygia's includes, and the templates in three's scripts. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { formatDiagnostics, preprocess } from "../../../src/api/index.ts";
import { findEmbedded } from "../../../src/node/embedded/find.ts";
import { inlineImports } from "../../../src/node/embedded/inline.ts";
import { mayEmbed } from "../../../src/node/embedded/marks.ts";
import { Job } from "../../../src/node/plugin/job.ts";
import { transformScript } from "../../../src/node/plugin/script.ts";
import { slashed } from "../../../src/node/project/files.ts";
import { Project } from "../../../src/node/project/project.ts";
import { repositoryRoot } from "../../environment.ts";
import { fail, firstLine, type Outcome, pass, type Suite, type Test } from "../../harness/suite.ts";

function testsOf(packageFolder: string, suffix: string, check: (path: string, text: string) => Outcome): Test[] {
  const folder = join(repositoryRoot, "node_modules", packageFolder);
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(suffix));
  return names.sort().map((name) => {
    const show = (): string => readFileSync(join(folder, name), "utf8");
    return { id: slashed(name), run: () => check(join(folder, name), show()), show };
  });
}

/** Macros that lygia tests, so that an app which sets them late takes other branches. */
const LATE_MACROS = { PLATFORM_RPI: true, TARGET_MOBILE: true, LIGHT_DIRECTION: "light", FNC_MOD289: true };

function checkInlined(name: string, source: string): Outcome {
  const include = new Project({ config: false }).resolver(name);
  const inlined = inlineImports(source, name, include).mapped.text;
  for (const defines of [{}, LATE_MACROS]) {
    const expected = preprocess(source, { name, include, defines });
    const actual = preprocess(inlined, { defines });
    if (expected.ok !== actual.ok)
      return fail("only one is accepted", formatDiagnostics([...expected.diagnostics, ...actual.diagnostics]));
    if (expected.text !== actual.text) return fail(`the tokens differ with ${JSON.stringify(defines)}`);
  }
  return pass;
}

export const inlinedLygia: Suite = {
  name: "inlined-lygia",
  description: "a lygia file with its includes inlined preprocesses to the same tokens as the file itself",
  target: { percent: 100 },
  sampleEvery: 8,
  tests: () => testsOf("lygia", ".glsl", checkInlined),
};

function checkScript(path: string, code: string): Outcome {
  if (findEmbedded(code, path).length === 0) return fail("no template was found");
  // This one shader leaves two macros to the material that uses it.
  const defines = path.endsWith("BokehShader2.js") ? { SAMPLES: 4, RINGS: 3 } : {};
  const job = new Job(
    path,
    { preset: "three", config: false, defines },
    { folder: repositoryRoot, isProduction: false },
  );
  const errors = transformScript(job, code).diagnostics.filter(({ severity }) => severity === "error");
  const text = formatDiagnostics(errors);
  return errors.length === 0 ? pass : fail(firstLine(text), text);
}

export const embeddedThree: Suite = {
  name: "embedded-three",
  description: "the plugin finds no error in the templates of three's add-ons",
  target: { percent: 100 },
  sampleEvery: 4,
  tests: () => testsOf("three/examples/jsm", ".js", checkScript).filter((test) => mayEmbed(test.show() as string)),
};
