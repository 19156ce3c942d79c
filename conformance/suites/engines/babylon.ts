import type { Page } from "playwright-core";
import { minifySource } from "../../../src/api/minify.ts";
import { installedChunks } from "../../../src/node/project/chunks.ts";
import { bundleForPage, chromium, openPage } from "../../checkers/chromium.ts";
import type { BabylonPicture } from "../../engines/babylon-page.ts";
import { BABYLON_SHADERS, type BabylonShader, OWN_INCLUDES } from "../../engines/babylon-shaders.ts";
import { fail, failOnAny, type Outcome, type Suite } from "../../harness/suite.ts";
import { inEnginePackage } from "./packages.ts";
import { colorCount, pictureDifferences } from "./pixels.ts";
import { faultsUnderPreset, showPair } from "./planted.ts";

const LEAST_COLORS = 4;

let page: Promise<Page> | undefined;

async function openBabylon(): Promise<Page> {
  const opened = await openPage(await bundleForPage(new URL("../../engines/babylon-page.ts", import.meta.url)));
  await opened.addScriptTag({ path: inEnginePackage("babylonjs/babylon.js") });
  return opened;
}

async function draw(shader: BabylonShader, change: (text: string) => string): Promise<BabylonPicture> {
  page ??= openBabylon();
  const changed = { ...shader, vertex: change(shader.vertex), fragment: change(shader.fragment) };
  const includes = [...OWN_INCLUDES].map(([name, text]) => [name, change(text)]);
  return (await page).evaluate(`pageModule.drawWithBabylon(...${JSON.stringify([changed, includes])})`);
}

function ownInclude(name: string): { name: string; source: string } | undefined {
  const source = OWN_INCLUDES.get(name);
  return source === undefined ? undefined : { name, source };
}

async function run(shader: BabylonShader): Promise<Outcome> {
  const original = await draw(shader, (text) => text);
  if (original.error !== undefined) return fail(`Babylon refuses it: ${original.error}`);
  if (colorCount(original.pixels) < LEAST_COLORS) return fail("Babylon draws next to nothing");
  const minified = await draw(shader, (text) => minifySource(text).text);
  if (minified.error !== undefined) return fail(`Babylon refuses it minified: ${minified.error}`);

  const chunks = installedChunks("babylon", inEnginePackage("babylonjs"));
  return failOnAny([
    ...faultsUnderPreset(shader, { preset: "babylon", chunks, defines: shader.defines, include: ownInclude }),
    ...pictureDifferences(original.pixels, minified.pixels).map((difference) => `minified, ${difference}`),
  ]);
}

export const babylonSuite: Suite = {
  name: "engines-babylon",
  description: "shaders that Babylon draws check under the preset, and draw the same minified",
  target: { percent: 100 },
  checkers: [chromium],
  sampleEvery: 10,
  tests: () =>
    BABYLON_SHADERS.map((shader) => ({ id: shader.id, run: () => run(shader), show: () => showPair(shader) })),
};
