import { join } from "node:path";
import { testData } from "../../conformance/environment.ts";
import { readTransitions, sceneOf, type Transition, valuesAt } from "../../conformance/readers/transitions.ts";
import { uniformsOf } from "../../conformance/suites/pictures.ts";
import type { Program } from "../../src/api/index.ts";
import { type Benchmark, markdownTable } from "../tools/benchmark.ts";
import { importDist } from "../tools/subjects.ts";
import { cpuTime, leastOfRounds } from "../tools/timing.ts";

/** A slow shader gets a smaller picture, or a round would take minutes. */
const SIZES = [64, 128, 256, 512];
const ENOUGH_MILLISECONDS = 40;
const SAMPLE_EVERY = 3;
const ROWS = ["The colour, at the end of `main`", "The same, with code generation on both sides", "A branch or a loop"];

/** The time of a watch over that of a render, for each row; none for a shader that has no branch or loop. */
async function ratiosOf(transition: Transition, rounds: number): Promise<(number | undefined)[]> {
  const { compile, link } = await importDist<typeof import("../../src/api/index.ts")>("index");
  const { renderFragment } = await importDist<typeof import("../../src/api/run.ts")>("run");
  const { trace, watch } = await importDist<typeof import("../../src/api/debug.ts")>("debug");
  const { vertex, fragment } = transition;
  const build = (): Program => link([compile(vertex, { stage: "vertex" }), compile(fragment, { stage: "fragment" })]);
  const uniforms = uniformsOf(sceneOf(transition, 1), valuesAt(transition, 0.47));
  const sized = build();
  let scene = { width: 0, height: 0, uniforms };
  for (const size of SIZES) {
    scene = { width: size, height: size, uniforms };
    const [time] = await leastOfRounds(2, [() => cpuTime(() => renderFragment(sized, scene))]);
    if (time > ENOUGH_MILLISECONDS) break;
  }
  const { steps } = trace(sized, { ...scene, pixel: [scene.width / 2, scene.height / 2] });
  const { line, column } = steps[steps.length - 1];
  const control = steps.find(({ kind }) => kind === "loop") ?? steps.find(({ kind }) => kind === "branch");

  const timed = (run: (program: Program) => { ok: boolean }, isFresh: boolean): (() => Promise<number>) => {
    const kept = build();
    return () => {
      const program = isFresh ? build() : kept;
      return cpuTime(() => {
        if (!run(program).ok) throw new Error(`${transition.id} did not run`);
      });
    };
  };
  const render = (program: Program): { ok: boolean } => renderFragment(program, scene);
  const watchColor = (program: Program): { ok: boolean } =>
    watch(program, { ...scene, line, column, expression: "gl_FragColor" });
  const [plain, color, firstPlain, firstColor, flow] = await leastOfRounds(rounds, [
    ...[false, true].flatMap((isFresh) => [timed(render, isFresh), timed(watchColor, isFresh)]),
    ...(control === undefined ? [] : [timed((program) => watch(program, { ...scene, line: control.line }), false)]),
  ]);
  return [color / plain, firstColor / firstPlain, control && flow / plain];
}

export const watchCost: Benchmark = {
  name: "watch",
  description: "the time of a watch over that of a plain render, on every third gl-transition",
  needs: ({ dataFolder }) => [testData("corpus", dataFolder)],
  async run({ dataFolder, rounds }) {
    const transitions = readTransitions(join(dataFolder, "corpus")).filter((_, index) => index % SAMPLE_EVERY === 0);
    const measured: (number | undefined)[][] = [];
    for (const transition of transitions) measured.push(await ratiosOf(transition, rounds));
    const rows = ROWS.map((name, row) => {
      const ratios = measured.flatMap((each) => each[row] ?? []);
      const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
      return [
        name,
        String(ratios.length),
        ...[mean, Math.min(...ratios), Math.max(...ratios)].map((ratio) => ratio.toFixed(2)),
      ];
    });
    return markdownTable(["Watched", "Shaders", "Geometric mean", "Least", "Most"], rows);
  },
};
