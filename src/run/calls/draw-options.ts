import {
  ArgumentError,
  checkKeys,
  isList,
  numberList,
  oneOf,
  trueOrFalse,
  wholeNumber,
  wrongValue,
} from "../arguments.ts";
import { COMPARISONS, MAX_SIDE } from "../bindings/texture-values.ts";
import { PRIMITIVE_MODES, type PrimitiveMode } from "../pipeline/assembly.ts";
import { type DrawCall, restartIndexOf } from "../pipeline/draw.ts";
import {
  BLEND_FACTORS,
  BLEND_OPERATIONS,
  type Blend,
  type BlendEquation,
  type BlendFactor,
  type BlendOperation,
  type DrawState,
  defaultDrawState,
  type Rectangle,
} from "../pipeline/state.ts";
import type { Comparison } from "../textures/texture.ts";
import type { AttributeValue, NamedAttribute } from "./attributes.ts";
import { RUN_KEYS, type RunOptions } from "./session.ts";

export interface BlendOptions {
  readonly source: BlendFactor;
  readonly destination: BlendFactor;
  readonly operation?: BlendOperation;
  /** Where alpha blends in another way. */
  readonly alpha?: Omit<BlendOptions, "alpha" | "constant">;
  readonly constant?: readonly number[];
}

export interface DrawOptions extends RunOptions {
  /** Of the picture. Without them nothing is rasterized, which leaves `capture`. */
  readonly width?: number;
  readonly height?: number;
  /** For `gl_Layer`; the layers follow each other in the result. */
  readonly layers?: number;

  /** `triangles` by default, or what a geometry or tessellation stage takes. */
  readonly mode?: PrimitiveMode;
  readonly attributes?: Readonly<Record<string, AttributeValue>>;
  /** In a typed array the highest value restarts the primitive. */
  readonly indices?: ArrayLike<number>;
  /** Of the vertices, or of the indices; by default all. */
  readonly first?: number;
  readonly count?: number;
  readonly instances?: number;
  readonly baseVertex?: number;
  readonly baseInstance?: number;
  readonly patchSize?: number;
  /** Outputs to record for each vertex; by default those that the program captures. */
  readonly capture?: readonly string[];

  /** How float outputs are stored; `rgba8` clamps and rounds as a canvas does. */
  readonly format?: "rgba32f" | "rgba16f" | "rgba8";
  readonly clearColor?: readonly number[];
  readonly clearDepth?: number;
  /** What the first output and the depth buffer start as, such as an earlier result. */
  readonly background?: { readonly pixels: ArrayLike<number>; readonly depth?: ArrayLike<number> | null };
  readonly viewport?: Rectangle;
  readonly scissor?: Rectangle;
  readonly cull?: "none" | "front" | "back";
  readonly frontFace?: "ccw" | "cw";
  /** Without it there is no depth buffer. */
  readonly depthTest?: Comparison;
  readonly depthWrite?: boolean;
  readonly blend?: BlendOptions;
}

export const DRAW_KEYS: readonly string[] = [
  ...["width", "height", "layers", "mode", "attributes", "indices", "first", "count", "instances", "baseVertex"],
  ...["baseInstance", "patchSize", "capture", "format", "clearColor", "clearDepth", "background", "viewport"],
  ...["scissor", "cull", "frontFace", "depthTest", "depthWrite", "blend", ...RUN_KEYS],
];

export function rectangleOf(value: Rectangle, path: string): Rectangle {
  checkKeys(value, path, ["x", "y", "width", "height"]);
  return {
    x: wholeNumber(value.x, `${path}.x`, -MAX_SIDE, MAX_SIDE),
    y: wholeNumber(value.y, `${path}.y`, -MAX_SIDE, MAX_SIDE),
    width: wholeNumber(value.width, `${path}.width`, 0, MAX_SIDE),
    height: wholeNumber(value.height, `${path}.height`, 0, MAX_SIDE),
  };
}

function equationOf(options: BlendOptions, path: string): BlendEquation {
  checkKeys(options, path, ["source", "destination", "operation", ...(path === "blend" ? ["alpha", "constant"] : [])]);
  return {
    source: oneOf(options.source, `${path}.source`, BLEND_FACTORS),
    destination: oneOf(options.destination, `${path}.destination`, BLEND_FACTORS),
    operation: oneOf(options.operation ?? "add", `${path}.operation`, BLEND_OPERATIONS),
  };
}

function blendOf(options: BlendOptions): Blend {
  const color = equationOf(options, "blend");
  const alpha = options.alpha === undefined ? color : equationOf(options.alpha, "blend.alpha");
  return { color, alpha, constant: numberList(options.constant ?? [0, 0, 0, 0], "blend.constant", 4) };
}

export function drawStateOf(options: DrawOptions, width: number, height: number): DrawState {
  const state = defaultDrawState(width, height);
  if (options.viewport !== undefined) state.viewports = [rectangleOf(options.viewport, "viewport")];
  if (options.scissor !== undefined) state.scissor = rectangleOf(options.scissor, "scissor");
  if (options.depthTest !== undefined) state.depthTest = oneOf(options.depthTest, "depthTest", COMPARISONS);
  if (options.blend !== undefined) state.blend = blendOf(options.blend);
  state.cull = oneOf(options.cull ?? state.cull, "cull", ["none", "front", "back"]);
  state.frontFace = oneOf(options.frontFace ?? state.frontFace, "frontFace", ["ccw", "cw"]);
  state.depthWrite = trueOrFalse(options.depthWrite ?? true, "depthWrite");
  state.patchSize = wholeNumber(options.patchSize ?? state.patchSize, "patchSize", 1, 32);
  return state;
}

/** The highest vertex that a call reads, or -1. */
function highestVertex({ indices, first, count, baseVertex }: DrawCall): number {
  if (indices === null) return count === 0 ? -1 : first + count - 1;
  const restart = restartIndexOf(indices);
  let highest = -1;
  for (let at = first; at < first + count; at++) {
    if (indices[at] === restart && restart >= 0) continue;
    const lowest = Math.max(-baseVertex, 0);
    if (!Number.isInteger(indices[at]) || indices[at] < lowest) wholeNumber(indices[at], `indices[${at}]`, lowest);
    highest = Math.max(highest, indices[at] + baseVertex);
  }
  return highest;
}

export function drawCallOf(
  options: DrawOptions,
  usualMode: PrimitiveMode,
  attributes: readonly NamedAttribute[],
): DrawCall {
  const { indices = null } = options;
  if (indices !== null && !isList(indices)) throw wrongValue("indices", "an array", indices);
  const lengths = attributes.filter(({ divisor }) => divisor === 0).map(({ length }) => length);
  const available = indices?.length ?? Math.min(...lengths);
  if (available === Infinity && options.count === undefined) {
    throw new ArgumentError("`count` is needed, since no attribute or `indices` says how many vertices there are");
  }
  const first = wholeNumber(options.first ?? 0, "first", 0, indices?.length);
  const call = {
    mode: oneOf(options.mode ?? usualMode, "mode", PRIMITIVE_MODES),
    attributes,
    indices,
    first,
    count: wholeNumber(
      options.count ?? Math.max(available - first, 0),
      "count",
      0,
      indices ? available - first : 2 ** 26,
    ),
    instances: wholeNumber(options.instances ?? 1, "instances"),
    baseVertex: wholeNumber(options.baseVertex ?? 0, "baseVertex", -(2 ** 31)),
    baseInstance: wholeNumber(options.baseInstance ?? 0, "baseInstance"),
  };
  const vertices = highestVertex(call) + 1;
  for (const { name, length, divisor } of attributes) {
    const needed = divisor === 0 ? vertices : call.baseInstance + Math.ceil(call.instances / divisor);
    if (needed > length)
      throw new ArgumentError(`\`attributes.${name}\` has ${length} values, but the draw reads ${needed}`);
  }
  return call;
}
