import type { CompiledStage } from "../../back/js/contract.ts";
import type { Vertex } from "./assembly.ts";
import { Outputs, type Port } from "./ports.ts";
import type { DrawState } from "./state.ts";

/**
 * Clipping decides only which pixels a primitive covers. Values are interpolated from the whole primitive (see
 * `weights.ts`), so a clipped corner needs no more than its position and its distances.
 */

/** x, y, z and w, and then the signed distance from each plane. */
export type Corner = readonly number[];

const FIRST_PLANE = 4;
/** Keeps the division by w finite. */
const SMALLEST_W = 1e-30;

function dot(plane: readonly number[], vertex: Vertex, slot: number): number {
  return plane.reduce((sum, factor, index) => sum + factor * vertex[slot + index], 0);
}

/** Always from the inside, so that two triangles cut their shared edge at the same point. */
function crossing(inside: Corner, outside: Corner, plane: number): Corner {
  const t = inside[plane] / (inside[plane] - outside[plane]);
  return inside.map((value, index) => (index === plane ? 0 : value + t * (outside[index] - value)));
}

export class Clipper {
  private readonly position: Port | undefined;
  private readonly cullDistances: Port | undefined;
  private readonly nearClip: number;
  private readonly userPlanes: ((vertex: Vertex) => number)[] = [];

  constructor(stage: CompiledStage, state: DrawState) {
    const outputs = new Outputs(stage);
    this.position = outputs.find("gl_Position");
    this.cullDistances = outputs.find("gl_CullDistance");
    this.nearClip = state.nearClip;

    const distances = outputs.find("gl_ClipDistance");
    const clipVertex = outputs.find("gl_ClipVertex") ?? this.position;
    for (let index = 0; state.clipMask >> index !== 0; index++) {
      if ((state.clipMask & (1 << index)) === 0) continue;
      const plane = state.clipPlanes[index];
      if (distances !== undefined) {
        if (index < distances.type.size) this.userPlanes.push((vertex) => vertex[distances.slot + index]);
      } else if (clipVertex !== undefined && plane !== undefined) {
        this.userPlanes.push((vertex) => dot(plane, vertex, clipVertex.slot));
      }
    }
  }

  /** Whether all of the vertices are outside one cull distance. */
  isCulled(vertices: readonly Vertex[]): boolean {
    if (this.cullDistances === undefined) return false;
    const { slot, type } = this.cullDistances;
    for (let at = slot; at < slot + type.size; at++) {
      if (vertices.every((vertex) => vertex[at] < 0)) return true;
    }
    return false;
  }

  /** The sides are `guard` times as far out as the viewport's. `null` for a position that is not finite. */
  cornerOf(vertex: Vertex, guard: number): Corner | null {
    if (this.position === undefined) return null;
    const { slot } = this.position;
    const [x, y, z, w] = [vertex[slot], vertex[slot + 1], vertex[slot + 2], vertex[slot + 3]];
    if (!Number.isFinite(x + y + z + w)) return null;
    const side = guard * w;
    const corner = [x, y, z, w, z - this.nearClip * w, w - z, side + x, side - x, side + y, side - y, w - SMALLEST_W];
    for (const distance of this.userPlanes) corner.push(distance(vertex));
    return corner;
  }
}

export function isInside(corner: Corner): boolean {
  for (let plane = FIRST_PLANE; plane < corner.length; plane++) {
    if (!(corner[plane] >= 0)) return false;
  }
  return true;
}

/** What is left of a convex polygon, or of a line; perhaps nothing. */
export function clip(whole: readonly Corner[]): readonly Corner[] {
  if (whole.every(isInside)) return whole;
  let corners = whole;
  for (let plane = FIRST_PLANE; plane < whole[0].length; plane++) {
    if (corners.every((corner) => corner[plane] >= 0)) continue;
    const kept: Corner[] = [];
    for (const [index, corner] of corners.entries()) {
      const next = corners[(index + 1) % corners.length];
      const isKept = corner[plane] >= 0;
      if (isKept) kept.push(corner);
      const closesLine = whole.length === 2 && index === 1;
      if (closesLine || isKept === next[plane] >= 0) continue;
      kept.push(isKept ? crossing(corner, next, plane) : crossing(next, corner, plane));
    }
    corners = kept;
  }
  return corners;
}
