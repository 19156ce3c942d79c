/** Random programs with nested control flow, aggregates and `inout`, drawn on WebGL and on Dawn. */
import { toWgsl } from "../../../src/api/wgsl.ts";
import { chromium } from "../../checkers/chromium.ts";
import { dawn, swiftShader } from "../../checkers/dawn.ts";
import { drawOnDawn } from "../../checkers/dawn-run.ts";
import { type GeneratedProgram, sourcesOf } from "../../generators/programs/program.ts";
import { build, failedBuild } from "../../harness/compiler.ts";
import { fail, firstLine, type Outcome, pass, type Suite, showShaders } from "../../harness/suite.ts";
import { drawScenesInChromium } from "../../scenes/chromium.ts";
import { leastShare, wantedShare } from "../../scenes/corpus.ts";
import { createScene } from "../../scenes/scene.ts";
import { inChromium } from "../optimize/generated.ts";
import { webGlProgramOf } from "../webgl.ts";
import { ALL_MODES, inModes, type Mode } from "./common.ts";

const PROGRAM_COUNT = 60;

export async function checkGenerated(program: GeneratedProgram, optimize: Mode): Promise<Outcome> {
  const built = build(sourcesOf(program), {}, {});
  if (!built.ok) return failedBuild(built);
  const output = toWgsl(built.program, { optimize, exact: true });
  if (!output.ok) return failedBuild({ ok: false, phase: "print", diagnostics: output.diagnostics });
  const scenes = [1, 2].map((seed) => createScene(built.reflection, seed));
  const device = { webgl: program.options.version === "100" ? 1 : 2, extensions: [] } as const;
  const original = await drawScenesInChromium(device, webGlProgramOf(sourcesOf(program)), scenes);
  const ours = await drawOnDawn(output, scenes);
  if (original.log !== "" || ours.log !== "") return fail(firstLine(original.log + ours.log), original.log + ours.log);
  const share = leastShare(original, ours);
  return share >= wantedShare ? pass : fail(`only ${(100 * share).toFixed(1)}% of pixels match`);
}

export const generated: Suite = {
  name: "wgsl-generated",
  description: "generated programs draw on Dawn what they draw on WebGL",
  checkers: [dawn, swiftShader, chromium],
  sampleEvery: 61,
  ...inModes(ALL_MODES, { percent: 100 }, ({ seed }, mode) =>
    Array.from({ length: PROGRAM_COUNT }, (_, index) => ({
      id: `program-${String(index).padStart(3, "0")}`,
      run: () => checkGenerated(inChromium.generate(seed, index), mode),
      show: () => showShaders(sourcesOf(inChromium.generate(seed, index))),
    })),
  ),
};
