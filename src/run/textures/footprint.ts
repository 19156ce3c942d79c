import { Sampling, type TextureRequest } from "../../back/js/texture-request.ts";
import { texelAcrossEdge } from "./cube.ts";
import type { SamplerState, Texture, TextureLevel, Wrap } from "./texture.ts";

/** Stand for the start of a texel that does not exist. Where three faces of a cube meet there is no fourth. */
export const BORDER = -1;
export const CORNER = -2;

const FARTHEST = 2 ** 30;

/** Keeps a position in texels, whatever it is, within what 32-bit integers can count. */
export function bounded(position: number): number {
  if (position > -FARTHEST && position < FARTHEST) return position;
  return position > 0 ? FARTHEST : -FARTHEST;
}

/** The texel that an index leads to along one axis, or `BORDER`. */
export function wrapIndex(index: number, size: number, wrap: Wrap): number {
  if (index >= 0 && index < size) return index;
  switch (wrap) {
    case "clamp-to-edge":
      return index < 0 ? 0 : size - 1;
    case "repeat":
      return index < 0 ? size - 1 - (~index % size) : index % size;
    case "mirrored-repeat": {
      const inPeriod = (index < 0 ? ~index : index) % (2 * size);
      return inPeriod < size ? inPeriod : 2 * size - 1 - inPeriod;
    }
    case "mirror-clamp-to-edge":
      return Math.min(index < 0 ? ~index : index, size - 1);
    case "clamp-to-border":
      return BORDER;
  }
}

/** The texels that one sample of one level blends. Bits 0, 1 and 2 of a tap's number step along x, y and z. */
export class Footprint {
  readonly starts = new Int32Array(8);
  readonly weights = new Float64Array(8);
  count = 0;
  readonly axes: number;
  private readonly isCube: boolean;
  private readonly isNormalized: boolean;
  private readonly wrap: SamplerState["wrap"];

  constructor({ dimension }: Texture, { wrap }: SamplerState) {
    this.axes = dimension === "3D" ? 3 : dimension === "1D" || dimension === "Buffer" ? 1 : 2;
    this.isCube = dimension === "Cube";
    this.isNormalized = dimension !== "2DRect";
    this.wrap = this.isCube ? ["clamp-to-edge", "clamp-to-edge", "clamp-to-edge"] : wrap;
  }

  locate(request: TextureRequest, mode: number, level: TextureLevel, layer: number, isLinear: boolean): void {
    const { axes, isNormalized } = this;
    const shift = isLinear ? 0.5 : 0;
    const u = bounded(request.s * (isNormalized ? level.width : 1) - shift);
    const v = axes > 1 ? bounded(request.t * (isNormalized ? level.height : 1) - shift) : 0;
    const w = axes > 2 ? bounded(request.r * level.depth - shift) : layer;
    const hasOffset = (mode & Sampling.Offset) !== 0;
    const x = (Math.floor(u) | 0) + (hasOffset ? request.offsetX : 0);
    const y = (Math.floor(v) | 0) + (hasOffset && axes > 1 ? request.offsetY : 0);
    const z = (Math.floor(w) | 0) + (hasOffset && axes > 2 ? request.offsetZ : 0);
    const alongX = isLinear ? u - Math.floor(u) : 0;
    const alongY = isLinear ? v - Math.floor(v) : 0;
    const alongZ = isLinear ? w - Math.floor(w) : 0;
    this.count = isLinear ? 1 << axes : 1;
    for (let tap = 0; tap < this.count; tap++) {
      this.starts[tap] = this.startOf(level, x + (tap & 1), y + ((tap >> 1) & 1), z + (tap >> 2), isLinear);
      const inPlane = (tap & 1 ? alongX : 1 - alongX) * (tap & 2 ? alongY : 1 - alongY);
      this.weights[tap] = inPlane * (tap & 4 ? alongZ : 1 - alongZ);
    }
  }

  private startOf(level: TextureLevel, x: number, y: number, z: number, isLinear: boolean): number {
    const { width, height, depth } = level;
    const column = wrapIndex(x, width, this.wrap[0]);
    const row = wrapIndex(y, height, this.wrap[1]);
    const slice = wrapIndex(z, depth, this.wrap[2]);
    if (this.isCube && isLinear && (column !== x || row !== y)) {
      return column !== x && row !== y ? CORNER : texelAcrossEdge(level, x, y, z);
    }
    return (column | row | slice) < 0 ? BORDER : 4 * ((slice * height + row) * width + column);
  }
}
