import type { Comparison } from "../textures/texture.ts";

/** The fixed-function state of one draw, as plain data. */

export interface Rectangle {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export const BLEND_FACTORS = [
  "zero",
  "one",
  "src",
  "one-minus-src",
  "src-alpha",
  "one-minus-src-alpha",
  "dst",
  "one-minus-dst",
  "dst-alpha",
  "one-minus-dst-alpha",
  "src-alpha-saturated",
  "constant",
  "one-minus-constant",
] as const;
export type BlendFactor = (typeof BLEND_FACTORS)[number];

export const BLEND_OPERATIONS = ["add", "subtract", "reverse-subtract", "min", "max"] as const;
export type BlendOperation = (typeof BLEND_OPERATIONS)[number];

export interface BlendEquation {
  readonly source: BlendFactor;
  readonly destination: BlendFactor;
  readonly operation: BlendOperation;
}

export interface Blend {
  readonly color: BlendEquation;
  readonly alpha: BlendEquation;
  readonly constant: readonly number[];
}

export interface DrawState {
  /** By `gl_ViewportIndex`. */
  viewports: Rectangle[];
  scissor: Rectangle | null;
  frontFace: "ccw" | "cw";
  cull: "none" | "front" | "back";
  /** `rectangle` fills a triangle's bounding box. */
  polygonMode: "fill" | "line" | "point" | "rectangle";
  provokingVertex: "first" | "last";
  /** `null` neither tests nor writes. */
  depthTest: Comparison | null;
  depthWrite: boolean;
  /** The depth at the near plane of clip space, as a multiple of w: -1 in OpenGL and 0 in Vulkan. */
  nearClip: -1 | 0;
  blend: Blend | null;
  /** Whether `gl_PointSize` counts. */
  programPointSize: boolean;
  /** A bit for each clip distance, or clip plane, that is on. */
  clipMask: number;
  /** For a shader that writes `gl_ClipVertex`, or no clip distance. */
  clipPlanes: (readonly number[])[];
  /** Whether a back face takes `gl_BackColor`. */
  twoSidedColor: boolean;
  /** Whether `gl_Color` is flat where the shader does not say. */
  flatColor: boolean;
  patchSize: number;
  /** For a program with no control stage. */
  outerLevels: readonly number[];
  innerLevels: readonly number[];
}

export function defaultDrawState(width: number, height: number): DrawState {
  return {
    viewports: [{ x: 0, y: 0, width, height }],
    scissor: null,
    frontFace: "ccw",
    cull: "none",
    polygonMode: "fill",
    provokingVertex: "last",
    depthTest: null,
    depthWrite: true,
    nearClip: -1,
    blend: null,
    programPointSize: true,
    clipMask: 0xff,
    clipPlanes: [],
    twoSidedColor: false,
    flatColor: false,
    patchSize: 3,
    outerLevels: [1, 1, 1, 1],
    innerLevels: [1, 1],
  };
}

export function intersection(a: Rectangle, b: Rectangle): Rectangle {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return { x, y, width: Math.max(width, 0), height: Math.max(height, 0) };
}
