import type { Page } from "playwright-core";
import { toGlsl } from "../../../src/api/glsl.ts";
import { compile, formatDiagnostics, link } from "../../../src/api/index.ts";
import { minifySource } from "../../../src/api/minify.ts";
import { bundleForPage, callInPage, chromium, openPage } from "../../checkers/chromium.ts";
import { VerdictCache } from "../../checkers/verdict-cache.ts";
import type { Drawn, Sources, Substitutes } from "../../engines/three-page.ts";
import { SCENE_NAMES, type SceneName } from "../../engines/three-scene-names.ts";
import { fail, failOnAny, type Outcome, type Suite, type Test } from "../../harness/suite.ts";
import { colorCount, pictureDifferences } from "./pixels.ts";

const MODES = ["size", "speed", "chunks"] as const;
type Mode = (typeof MODES)[number];

const LEAST_COLORS = 200;

let session: Promise<{ page: Page; cache: VerdictCache<Drawn> }> | undefined;

async function openSession(): NonNullable<typeof session> {
  const script = await bundleForPage(new URL("../../engines/three-page.ts", import.meta.url));
  const page = await openPage(script);
  return { page, cache: new VerdictCache("three-scenes", page.context().browser()?.version() + script) };
}

async function draw(scene: SceneName, substitutes: Substitutes): Promise<Drawn> {
  session ??= openSession();
  const { page, cache } = await session;
  const args = [scene, substitutes];
  return cache.through(JSON.stringify(args), () => callInPage(page, "drawScene", args) as Promise<Drawn>);
}

function optimized([vertex, fragment]: Sources, optimize: "speed" | "size", extensions: string[]): Sources {
  const program = link([
    compile(vertex, { stage: "vertex", env: "webgl2", extensions }),
    compile(fragment, { stage: "fragment", env: "webgl2", extensions }),
  ]);
  const { ok, diagnostics, stages } = toGlsl(program, { optimize });
  if (!ok) throw new Error(formatDiagnostics(diagnostics));
  return [stages.vertex ?? "", stages.fragment ?? ""];
}

function substitutesFor({ programs, texts, extensions }: Drawn, mode: Mode): Substitutes {
  if (mode === "chunks") return { texts: texts.map((text) => [text, minifySource(text).text]) };
  return { programs: programs.map((sources) => optimized(sources, mode, extensions)) };
}

async function run(scene: SceneName, mode: Mode): Promise<Outcome> {
  const original = await draw(scene, {});
  if (original.errors.length > 0) return fail(`untouched: ${original.errors[0]}`);
  if (colorCount(original.pixels) < LEAST_COLORS) return fail("the untouched picture is next to empty");
  const changed = await draw(scene, substitutesFor(original, mode));
  const isUntouched = mode === "chunks" && changed.programs.some(([, text], at) => text === original.programs[at][1]);
  if (isUntouched) return fail("a program was assembled from the original texts");
  return failOnAny([...changed.errors, ...pictureDifferences(original.pixels, changed.pixels)]);
}

function testOf(scene: SceneName, mode: Mode): Test {
  return {
    id: `${scene}/${mode}`,
    run: () => run(scene, mode),
    async show(): Promise<string> {
      const { programs = [], texts = [] } = substitutesFor(await draw(scene, {}), mode);
      return [...programs.flat(), ...texts.map(([, text]) => text)].join("\n----\n");
    },
  };
}

export const scenesSuite: Suite = {
  name: "engines-scenes",
  description: "three.js scenes draw the same with every program optimized, and with the chunks minified",
  target: { percent: 100 },
  checkers: [chromium],
  sampleEvery: 18,
  tests: () => SCENE_NAMES.flatMap((scene) => MODES.map((mode) => testOf(scene, mode))),
};
