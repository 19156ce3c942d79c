import { compileStage } from "../../back/js/compile-stage.ts";
import { type CodeOptions, type CompiledStage, cannotRun } from "../../back/js/contract.ts";
import { Trait } from "../../lang/types.ts";
import type { LinkedProgram } from "../../link/program.ts";
import type { Module } from "../../tree/nodes.ts";
import { ArgumentError } from "../arguments.ts";
import type { Bindings } from "../bindings/bindings.ts";
import { dispatchCall } from "../calls/dispatch.ts";
import { drawCall } from "../calls/draw.ts";
import { DRAW_KEYS, rectangleOf } from "../calls/draw-options.ts";
import { type RenderOptions, renderCall } from "../calls/render.ts";
import { compileCached, RUN_KEYS, type Runnable, type RunResult } from "../calls/session.ts";
import { intersection, type Rectangle } from "../pipeline/state.ts";
import type { DebuggedStage } from "./identity.ts";
import { UNWRITTEN } from "./probe-nodes.ts";
import type { SceneOptions } from "./types.ts";

/** Runs a program as `tepui/run` would, with one of its stages replaced. */

const RENDER_KEYS = ["width", "height", "region", "varyings", ...RUN_KEYS];
export const SCENE_KEYS: readonly string[] = [...new Set([...RENDER_KEYS, ...DRAW_KEYS, "groups", "groupSize"])];

export function moduleOf(linked: LinkedProgram, stage: DebuggedStage): Module {
  const module = linked.stages.find((each) => each.module.stage === stage)?.module;
  if (module === undefined) throw new ArgumentError(`the program has no ${stage} stage`);
  return module;
}

/** The options among `options` that describe the run. */
export function sceneOf(options: SceneOptions): SceneOptions {
  return Object.fromEntries(
    Object.entries(options).filter(([key, value]) => SCENE_KEYS.includes(key) && value !== undefined),
  );
}

export function callFor(linked: LinkedProgram, scene: SceneOptions): "render" | "draw" | "dispatch" {
  const stages = linked.stages.map(({ module }) => module.stage);
  if (stages.includes("compute")) return "dispatch";
  const needsDraw = !stages.includes("fragment") || stages.some((stage) => !/vertex|fragment/.test(stage));
  return needsDraw || Object.keys(scene).some((key) => !RENDER_KEYS.includes(key)) ? "draw" : "render";
}

/** Probes make expressions several times as deep. */
export function compileProbed(module: Module, options: CodeOptions): CompiledStage {
  try {
    return compileStage(module, options);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw cannotRun({ sources: module.sources, ...UNWRITTEN }, "its expressions nest too deeply to debug");
  }
}

export interface Replacement {
  readonly stage: DebuggedStage;
  compile(options: CodeOptions): CompiledStage;
  onBind?(bindings: Bindings): void;
  /** The only pixel that matters. */
  readonly pixel?: readonly number[];
}

export interface SceneResult extends RunResult {
  /** That of `Replacement.pixel`. */
  readonly color: number[] | null;
}

export function runScene(program: Runnable, scene: SceneOptions, replacement: Replacement): SceneResult {
  const linked = program.linked as LinkedProgram;
  const { stage, pixel, onBind } = replacement;
  const compile: Runnable["compile"] = (_linked, options) =>
    linked.stages.map(({ module }) =>
      module.stage === stage ? replacement.compile(options) : compileCached(module, options),
    );
  const runnable = { ...program, compile, onBind };
  const call = callFor(linked, scene);
  if (call === "dispatch") return { ...dispatchCall(runnable, scene), color: null };

  // What a pixel reads from a buffer or an image may hang on the pixels before it.
  const sharesMemory = linked.stages.some(({ module }) => module.globals.some(isSharedMemory));
  const needsOnePixel = !sharesMemory && (pixel !== undefined || stage !== "fragment");
  const [x, y] = pixel ?? [0, 0];
  const area: Rectangle | null = needsOnePixel ? { x, y, width: 1, height: 1 } : null;
  let result: RunResult & { pixels: Float32Array; width: number };
  let origin: Pick<Rectangle, "x" | "y"> = { x: 0, y: 0 };
  if (call === "render") {
    const region = area ?? scene.region;
    result = renderCall(runnable, { ...scene, region } as RenderOptions);
    origin = region ?? origin;
  } else {
    const scissor = area && scene.scissor ? intersection(area, rectangleOf(scene.scissor, "scissor")) : area;
    result = drawCall(runnable, { ...scene, scissor: scissor ?? scene.scissor });
  }
  const at = pixel === undefined ? -1 : 4 * ((pixel[1] - origin.y) * result.width + pixel[0] - origin.x);
  return { ...result, color: result.ok && at >= 0 ? [...result.pixels.subarray(at, at + 4)] : null };
}

function isSharedMemory({ storage, type }: Module["globals"][number]): boolean {
  return storage === "buffer" || (type.traits & (Trait.Image | Trait.Atomic)) !== 0;
}
