/** A traced pixel must end in the very colour that a plain render gives. */
import { type SceneOptions, type Trace, trace, watch } from "../../../src/api/debug.ts";
import type { Program } from "../../../src/api/index.ts";
import { renderFragment } from "../../../src/api/run.ts";
import { build, failedBuild } from "../../harness/compiler.ts";
import { failOnAny, type Outcome, type Suite, showShaders } from "../../harness/suite.ts";
import { readCases, type SelfCheckingCase } from "../../readers/cases.ts";
import { readTransitions, sceneOf, type Transition, valuesAt } from "../../readers/transitions.ts";
import { uniformsOf } from "../pictures.ts";
import { envOf, shadersOf } from "../webgl.ts";

const size = 16;
/** One in each corner of a quad. */
const pixels = [
  [0, 0],
  [5, 12],
  [8, 7],
  [15, 3],
];

export const tracedCases: Suite = {
  name: "traced-cases",
  description: "a traced pixel of a self-checking shader ends in the colour of a plain render",
  target: { percent: 100 },
  data: "cases",
  sampleEvery: 2,
  tests: ({ folder }) =>
    readCases(folder).map((testCase) => ({
      id: testCase.id,
      place: testCase.file,
      run: () => checkCase(testCase),
      show: () => showShaders(shadersOf(testCase)),
    })),
};

export const tracedTransitions: Suite = {
  name: "traced-transitions",
  description: "a traced pixel of a gl-transition ends in the colour of a plain render",
  target: { percent: 100 },
  data: "corpus",
  sampleEvery: 4,
  tests: ({ folder }) =>
    readTransitions(folder).map((transition) => ({
      id: transition.id,
      place: `${transition.file}.frag`,
      run: () => checkTransition(transition),
      show: () => showShaders(shadersOf(transition)),
    })),
};

function checkCase(testCase: SelfCheckingCase): Outcome {
  const built = build(shadersOf(testCase), { env: envOf(testCase) }, { complete: true });
  if (!built.ok) return failedBuild(built);
  const hasOne = built.reflection.uniforms.some(({ name }) => name === "one");
  return failOnAny(differences(built.program, hasOne ? { one: 1 } : {}));
}

function checkTransition(transition: Transition): Outcome {
  const built = build(shadersOf(transition), { env: envOf(transition) }, { complete: true });
  if (!built.ok) return failedBuild(built);
  const frames = [0.23, 0.81].map((progress) => uniformsOf(sceneOf(transition, size), valuesAt(transition, progress)));
  return failOnAny(frames.flatMap((uniforms) => differences(built.program, uniforms)));
}

/** The output as the last step has it, which comes from the recorded writes and not from the picture. */
export function recordedOutput(traced: Trace): { name: string; color: number[] } {
  const outputs = traced.variables(traced.steps.length - 1).filter(({ scope }) => scope === "out");
  const { name, type, value } = outputs.find((output) => output.type.startsWith("vec4")) ?? outputs[0];
  return { name: type === "vec4" ? name : `${name}[0]`, color: [value].flat(2).slice(0, 4) as number[] };
}

function differences(program: Program, uniforms: SceneOptions["uniforms"]): string[] {
  const scene = { width: size, height: size, uniforms };
  const plain = renderFragment(program, scene).pixels;
  return pixels.flatMap(([x, y]) => {
    const traced = trace(program, { ...scene, pixel: [x, y] });
    if (traced.outcome !== "ended") return [`pixel ${x}, ${y} is ${traced.outcome}`];
    const at = 4 * (y * size + x);
    const expected = [...plain.subarray(at, at + 4)];
    const { name, color } = recordedOutput(traced);
    const { line, column } = traced.steps[traced.steps.length - 1];
    const watched = watch(program, { ...scene, line, column, expression: name }).picture;
    const seen = {
      picture: traced.color ?? [],
      "last step": color,
      watch: [...(watched?.values.subarray(at, at + 4) ?? [])],
    };
    // A watch at the last brace misses a pixel that returned early.
    return Object.entries(seen)
      .filter(([what]) => what !== "watch" || watched?.hits[at / 4] !== 0)
      .filter(([, channels]) => !expected.every((channel, index) => Object.is(channel, channels[index])))
      .map(([what, channels]) => `pixel ${x}, ${y}: the ${what} has (${channels}), not (${expected})`);
  });
}
