/** Real engines' programs, optimized and minified as whole programs. */
import { gzipSync } from "node:zlib";
import { verify } from "../../../src/api/verify.ts";
import { chromium } from "../../checkers/chromium.ts";
import { failedBuild, type Printed, print, showPrinted } from "../../harness/compiler.ts";
import { fail, firstLine, type Outcome, pass, type Suite, showShaders } from "../../harness/suite.ts";
import { type CorpusProgram, readCorpus } from "../../readers/corpus.ts";
import { drawScenesInChromium, isVaried } from "../../scenes/chromium.ts";
import { corpusScenes, drawOriginal, hangsOnSineHash, leastShare, wantedShare } from "../../scenes/corpus.ts";
import type { Scene } from "../../scenes/scene.ts";
import { buildCorpusProgram, corpusTests, showOriginal } from "../corpus.ts";
import { webGlProgramOf } from "../webgl.ts";
import { inBothModes, type Mode } from "./modes.ts";

const mostGzippedBytes = 170_000;
const drawnEvery = 29;

export const corpusScenesSuite: Suite = {
  name: "optimize-scenes",
  description: "with its seeded scenes, an untouched corpus program draws more than one flat colour",
  target: { percent: 90 },
  data: "corpus",
  checkers: [chromium],
  sampleEvery: drawnEvery,
  tests: ({ folder }) => corpusTests(folder, checkIsVaried, showOriginal),
};

export const corpusPictures: Suite[] = inBothModes("pictures", (mode) => ({
  description: `corpus programs, optimized for ${mode}, link in Chromium and draw what the originals draw`,
  data: "corpus",
  checkers: [chromium],
  sampleEvery: drawnEvery,
  tests: ({ folder }) =>
    corpusTests(
      folder,
      (program) => checkPictures(program, mode),
      (program) => showOutput(program, mode),
    ),
}));

export const corpusVerified: Suite[] = inBothModes("verify", (mode) => ({
  description: `\`verify\` finds no difference in corpus programs that are optimized for ${mode}`,
  data: "corpus",
  sampleEvery: drawnEvery,
  tests: ({ folder }) =>
    corpusTests(
      folder,
      (program) => checkVerifies(program, mode),
      (program) => showOutput(program, mode),
    ),
}));

export const corpusBytes: Suite = {
  name: "optimize-bytes",
  description: "the minified corpus, each file gzipped, has at most 170,000 bytes",
  target: { percent: 100 },
  data: "corpus",
  tests: ({ folder }) => [
    { id: "total", run: () => checkBytes(readCorpus(folder)), show: () => listBytes(readCorpus(folder)) },
  ],
};

function optimized(program: CorpusProgram, optimize: Mode, exact: boolean = false): Printed {
  return print(buildCorpusProgram(program), { optimize, exact });
}

function showOutput(program: CorpusProgram, mode: Mode): string {
  return showPrinted(optimized(program, mode), showShaders);
}

async function checkIsVaried(program: CorpusProgram): Promise<Outcome> {
  const built = buildCorpusProgram(program);
  if (!built.ok) return failedBuild(built);
  const { log, pictures } = await drawOriginal(program, corpusScenes(program, built.reflection));
  return pictures.some(isVaried) ? pass : fail(log || "each scene gives one flat colour");
}

async function comparePictures(program: CorpusProgram, scenes: readonly Scene[], printed: Printed): Promise<Outcome> {
  if (!printed.ok) return failedBuild(printed);
  const original = await drawOriginal(program, scenes);
  if (original.log !== "") return fail(`Chromium cannot draw the original: ${firstLine(original.log)}`);
  const ours = await drawScenesInChromium(program, { ...program, ...webGlProgramOf(printed.shaders) }, scenes);
  if (ours.log !== "") return fail(`Chromium refuses our output: ${firstLine(ours.log)}`, ours.log);
  const share = leastShare(original, ours);
  return share >= wantedShare ? pass : fail(`only ${(100 * share).toFixed(1)}% of pixels match`);
}

async function checkPictures(program: CorpusProgram, mode: Mode): Promise<Outcome> {
  const built = buildCorpusProgram(program);
  if (!built.ok) return failedBuild(built);
  const scenes = corpusScenes(program, built.reflection);
  const outcome = await comparePictures(program, scenes, optimized(program, mode));
  if (outcome.status !== "fail" || !outcome.message.endsWith("pixels match")) return outcome;
  const withExact = await comparePictures(program, scenes, optimized(program, mode, true));
  const remedy = withExact.status === "pass" ? "it matches with `exact`" : "`exact` does not mend it";
  if (!(await hangsOnSineHash(program, scenes))) return fail(`${outcome.message}; ${remedy}`);
  return { status: "outside", message: `${program.id} hangs on sine-hash noise; ${remedy}` };
}

function checkVerifies(program: CorpusProgram, mode: Mode): Outcome {
  const built = buildCorpusProgram(program);
  if (!built.ok) return failedBuild(built);
  for (const exact of [true, false]) {
    const printed = print(built, { optimize: mode, exact });
    if (!printed.ok) return failedBuild(printed);
    const { ok, compared, message, diagnostics } = verify(
      built.program,
      { stages: webGlProgramOf(printed.shaders) },
      { exact, rounds: 8 },
    );
    if (!ok || compared === 0) return fail(`${exact ? "with `exact`, " : ""}${message}`, diagnostics[0]?.message);
  }
  return pass;
}

function gzippedBytes(program: CorpusProgram): number[] {
  const printed = optimized(program, "size");
  if (!printed.ok) throw new Error(`${program.id} does not minify: ${printed.diagnostics.at(-1)?.message}`);
  return printed.shaders.map(({ source }) => gzipSync(source, { level: 9 }).length);
}

function checkBytes(programs: readonly CorpusProgram[]): Outcome {
  const total = programs.flatMap(gzippedBytes).reduce((sum, bytes) => sum + bytes);
  const figure = `${total} gzipped bytes in ${programs.length} programs; the most allowed is ${mostGzippedBytes}`;
  console.log(`optimize-bytes: ${figure}`);
  return total <= mostGzippedBytes ? pass : fail(figure);
}

function listBytes(programs: readonly CorpusProgram[]): string {
  const rows = programs.map((program) => [...gzippedBytes(program), program.id].join("\t"));
  return ["vert\tfrag\tprogram", ...rows].join("\n");
}
