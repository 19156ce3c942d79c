import type { Page } from "playwright-core";
import { bundleForPage, callInPage, chromium, openPage } from "../checkers/chromium.ts";
import { failedBuild } from "../harness/compiler.ts";
import { fail, type Outcome, pass, type Suite } from "../harness/suite.ts";
import type { CorpusProgram } from "../readers/corpus.ts";
import { buildToJson } from "./browser-page.ts";
import { buildCorpusProgram, corpusOptions, corpusTests, showOriginal } from "./corpus.ts";
import { shadersOf } from "./webgl.ts";

export const browser: Suite = {
  name: "browser",
  description: "compile and link, bundled and minified, give the same results in a page as in Node",
  target: { percent: 100 },
  data: "corpus",
  checkers: [chromium],
  tests({ folder }) {
    let page: Promise<Page> | undefined;
    const run = async (program: CorpusProgram): Promise<Outcome> => {
      page ??= bundleForPage(new URL("browser-page.ts", import.meta.url)).then(openPage);
      return compareWithNode(program, await page);
    };
    return corpusTests(folder, run, showOriginal);
  },
};

async function compareWithNode(program: CorpusProgram, page: Page): Promise<Outcome> {
  const built = buildCorpusProgram(program);
  if (!built.ok) return failedBuild(built);
  const args = [shadersOf(program), ...corpusOptions(program)] as const;
  const inNode = buildToJson(...args);
  const inPage = String(await callInPage(page, "buildToJson", args));
  if (inPage === inNode) return pass;
  const nodeLines = inNode.split("\n");
  const different = inPage.split("\n").find((line, index) => line !== nodeLines[index]);
  return fail(`the page's result differs from Node's, at ${different}`);
}
