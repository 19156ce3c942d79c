/** Real engines' programs on WebGPU: they make a pipeline, and draw what WebGL draws. */
import { chromium } from "../../checkers/chromium.ts";
import { dawn, swiftShader } from "../../checkers/dawn.ts";
import { drawOnDawn } from "../../checkers/dawn-run.ts";
import { failedBuild } from "../../harness/compiler.ts";
import { fail, firstLine, type Outcome, pass, type Suite, type Test } from "../../harness/suite.ts";
import { type CorpusProgram, readCorpus } from "../../readers/corpus.ts";
import { corpusScenes, drawOriginal, hangsOnSineHash, leastShare, wantedShare } from "../../scenes/corpus.ts";
import { buildCorpusProgram } from "../corpus.ts";
import { ALL_MODES, checkValid, inModes, type Mode, showWgsl, translate } from "./common.ts";

/** No adapter has 32 samplers, so an array of that many textures shares one. */
function translateProgram(program: CorpusProgram, optimize: Mode): ReturnType<typeof translate> {
  const crowded = program.uniforms.filter(({ type, size }) => type.includes("SAMPLER") && size > 16);
  const resources = Object.fromEntries(crowded.map(({ name }) => [name.replace("[0]", ""), { sampler: "common" }]));
  return translate(buildCorpusProgram(program), { optimize, resources });
}

function corpusTests(
  folder: string,
  mode: Mode,
  check: (program: CorpusProgram, mode: Mode) => Promise<Outcome>,
): Test[] {
  return readCorpus(folder).map((program) => ({
    id: program.id,
    place: program.file,
    run: () => check(program, mode),
    show: () => showWgsl(translateProgram(program, mode)),
  }));
}

async function checkPipeline(program: CorpusProgram, mode: Mode): Promise<Outcome> {
  const output = translateProgram(program, mode);
  if (!output.ok) return failedBuild(output);
  return checkValid(output);
}

async function checkPicture(program: CorpusProgram, mode: Mode): Promise<Outcome> {
  const [built, output] = [buildCorpusProgram(program), translateProgram(program, mode)];
  if (!built.ok) return failedBuild(built);
  if (!output.ok) return failedBuild(output);
  const scenes = corpusScenes(program, built.reflection);
  const [original, ours] = [await drawOriginal(program, scenes), await drawOnDawn(output, scenes)];
  if (original.log !== "" || ours.log !== "") return fail(firstLine(original.log + ours.log), original.log + ours.log);
  const share = leastShare(original, ours);
  if (share >= wantedShare) return pass;
  const setsSize = output.diagnostics.some(({ message }) => message.includes("`gl_PointSize`"));
  if (setsSize && scenes[0].mode === "points")
    return { status: "outside", message: "draw points of other sizes than one pixel" };
  if (await hangsOnSineHash(program, scenes))
    return { status: "outside", message: "hang on the last bits of a sine hash" };
  return fail(`only ${(100 * share).toFixed(1)}% of pixels match`);
}

export const corpusPipelines: Suite = {
  name: "wgsl-corpus",
  description: "real WebGL programs make a pipeline on Dawn from their layout alone, with no message",
  data: "corpus",
  checkers: [dawn, swiftShader],
  sampleEvery: 17,
  ...inModes(ALL_MODES, { percent: 100 }, ({ folder }, mode) => corpusTests(folder, mode, checkPipeline)),
};

export const corpusPictures: Suite = {
  name: "wgsl-pictures",
  description: "with the same seeded scenes, they draw on Dawn what they draw on WebGL",
  data: "corpus",
  checkers: [dawn, swiftShader, chromium],
  sampleEvery: 140,
  ...inModes(ALL_MODES, { percent: 97 }, ({ folder }, mode) => corpusTests(folder, mode, checkPicture)),
};
