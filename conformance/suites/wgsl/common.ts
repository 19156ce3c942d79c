/** What the WGSL suites share. */
import { toWgsl, type WgslOptions, type WgslOutput } from "../../../src/api/wgsl.ts";
import { type Translated, validateOnDawn } from "../../checkers/dawn.ts";
import type { DawnScene } from "../../checkers/dawn-run.ts";
import { type Built, type Failure, failedBuild, withTimeLimit } from "../../harness/compiler.ts";
import { fail, firstLine, type Outcome, pass, type Suite, type Target, type Test } from "../../harness/suite.ts";
import type { ScenePictures } from "../../scenes/chromium.ts";
import type { SceneVariable } from "../../scenes/scene.ts";
import { shapeOf } from "../../scenes/values.ts";

export type Mode = NonNullable<WgslOptions["optimize"]>;

export const ALL_MODES: readonly Mode[] = ["none", "speed", "size"];

export function translate(built: Built, options: WgslOptions): (WgslOutput & { ok: true }) | Failure {
  if (!built.ok) return built;
  const output = withTimeLimit(() => toWgsl(built.program, options));
  return output.ok ? { ...output, ok: true } : { ok: false, phase: "print", diagnostics: output.diagnostics };
}

export function showWgsl(output: ReturnType<typeof translate>): string {
  if (output.ok)
    return Object.entries(output.stages)
      .map(([stage, code]) => `---- ${stage}\n${code}\n`)
      .join("");
  return output.diagnostics.map(({ file, line, message }) => `${file}:${line}: ${message}\n`).join("");
}

/** The same tests in each mode, which is a group with the suite's own target. */
export function inModes(
  modes: readonly Mode[],
  target: Target,
  testsOf: (context: Parameters<Suite["tests"]>[0], mode: Mode) => Test[],
): Pick<Suite, "target" | "groups" | "tests"> {
  return {
    target,
    groups: modes.map((mode) => ({ name: `optimize: ${mode}`, target })),
    tests: (context) =>
      modes.flatMap((mode) =>
        testsOf(context, mode).map((test) => ({ ...test, id: `${mode}/${test.id}`, groups: [`optimize: ${mode}`] })),
      ),
  };
}

export async function checkValid(translated: Translated): Promise<Outcome> {
  const messages = await validateOnDawn(translated);
  return messages.length === 0 ? pass : fail(`Dawn says ${firstLine(messages[0])}`, messages.join("\n"));
}

/** For a program that may use what WebGPU lacks: then we must say so, at a line of its source. */
export function refusal(failure: Failure): Outcome {
  if (failure.phase !== "print") return { status: "outside", message: "do not link" };
  const errors = failure.diagnostics.filter(({ severity }) => severity === "error");
  const isClear = errors.every(({ code, sourceLine }) => code === "not-in-target" && sourceLine !== "");
  return isClear ? { status: "outside", message: "use what WebGPU lacks, and get that error" } : failedBuild(failure);
}

const QUAD = [0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1];

/** Two triangles, by default over the whole target. */
export function quad(name: string, [x, y, width, height]: readonly number[] = [-1, -1, 2, 2]): SceneVariable {
  const corner = (at: number): number[] => [x + QUAD[2 * at] * width, y + QUAD[2 * at + 1] * height, 0, 1];
  return { name, type: "vec4", ...shapeOf("vec4"), values: [0, 1, 2, 3, 4, 5].flatMap(corner) };
}

export function constantAttribute(name: string, type: string, components: readonly number[]): SceneVariable {
  return { name, type, ...shapeOf(type), values: Array.from({ length: 6 }, () => components).flat() };
}

export function quadScene(parts: Partial<DawnScene>): DawnScene {
  const empty = { attributes: [], uniforms: [], blocks: [], textures: [] };
  return { width: 4, height: 4, mode: "triangles", vertexCount: 6, ...empty, ...parts };
}

export function checkAllPixels({ log, pictures }: ScenePictures, color: readonly number[]): Outcome {
  if (log !== "") return fail(`Dawn says ${firstLine(log)}`, log);
  for (const [index, picture] of pictures.entries()) {
    const wrong = picture.findIndex((channel, at) => channel !== color[at % 4]) >> 2;
    if (wrong >= 0)
      return fail(`draw ${index}: pixel ${wrong} is ${picture.subarray(4 * wrong, 4 * wrong + 4).join()}`);
  }
  return pass;
}
