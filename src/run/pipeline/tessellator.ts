import type { Layout } from "../../lang/qualifiers.ts";

/** The fixed-function primitive generator: from levels to points of the abstract patch, and primitives of them. */

export interface Mesh {
  /** Distinct values of `gl_TessCoord`. */
  readonly points: (readonly [number, number, number])[];
  /** Indices of points. Triangles run counter-clockwise in (u, v). */
  readonly primitives: number[][];
}

type Spacing = NonNullable<Layout["spacing"]>;

const MAX_LEVEL = 64;
/** Coordinates are multiples of 2^-23, so that `1 - x` is exact and neighbouring patches leave no crack. */
const GRID = 2 ** 23;

function onGrid(value: number): number {
  return Math.round(value * GRID) / GRID;
}

/** Where an edge is cut, from 0 to 1 and symmetric about the middle. */
function subdivide(level: number, spacing: Spacing): number[] {
  const lowest = spacing === "fractional_even_spacing" ? 2 : 1;
  const highest = spacing === "fractional_odd_spacing" ? MAX_LEVEL - 1 : MAX_LEVEL;
  const clamped = level > lowest ? Math.min(level, highest) : lowest;
  let segments = Math.ceil(clamped);
  if (spacing !== "equal_spacing" && segments % 2 !== lowest % 2) segments++;
  const fullLength = spacing === "equal_spacing" ? 1 / segments : 1 / clamped;

  const cuts = Array<number>(segments + 1).fill(0.5);
  for (let index = 0; 2 * index < segments; index++) {
    // With fractional spacing the two short segments are next to the middle, or to the middle segment.
    const bordersMiddleSegment = index > 0 && 2 * index + 1 === segments;
    cuts[index] = onGrid(bordersMiddleSegment ? (1 - fullLength) / 2 : index * fullLength);
    cuts[segments - index] = 1 - cuts[index];
  }
  return cuts;
}

/** Where any edge is cut, an inner level of 1 counts as just over 1. */
function subdivideInner(level: number, spacing: Spacing): number[] {
  const justOverOne = 1 + 2 ** -16;
  return subdivide(Math.max(level || 0, justOverOne), spacing);
}

/** A point on one side of a ring, and how far along the patch's edge it lies. */
interface Stop {
  readonly point: number;
  readonly along: number;
}

class MeshBuilder implements Mesh {
  readonly points: [number, number, number][] = [];
  readonly primitives: number[][] = [];
  private readonly indices = new Map<number, number>();
  private readonly barycentric: boolean;

  constructor(barycentric: boolean) {
    this.barycentric = barycentric;
  }

  point(exactU: number, exactV: number): number {
    const u = onGrid(exactU);
    const v = onGrid(exactV);
    const key = (u * GRID * 2 + v) * GRID;
    let index = this.indices.get(key);
    if (index === undefined) {
      index = this.points.push([u, v, this.barycentric ? 1 - u - v : 0]) - 1;
      this.indices.set(key, index);
    }
    return index;
  }

  /** Fills the band between two parallel rows of points; `inner` is on the left of `outer`. */
  stitch(outer: readonly Stop[], inner: readonly Stop[]): void {
    let o = 0;
    let i = 0;
    while (o + 1 < outer.length || i + 1 < inner.length) {
      const advancesOuter =
        i + 1 === inner.length ||
        (o + 1 < outer.length && outer[o].along + outer[o + 1].along <= inner[i].along + inner[i + 1].along);
      const corners = [outer[o].point, advancesOuter ? outer[o + 1].point : inner[i + 1].point, inner[i].point];
      this.primitives.push(corners);
      if (advancesOuter) o++;
      else i++;
    }
  }
}

function triangles(outer: readonly number[], inner: readonly number[], spacing: Spacing): Mesh {
  const mesh = new MeshBuilder(true);
  const edges = [outer[2], outer[0], outer[1]].map((level) => subdivide(level, spacing));
  if ([...edges, subdivide(inner[0], spacing)].every((cuts) => cuts.length === 2)) {
    mesh.primitives.push([mesh.point(1, 0), mesh.point(0, 1), mesh.point(0, 0)]);
    return mesh;
  }

  // Side n runs from the corner where coordinate n is 1 to the next. `inset` is the value of the third coordinate.
  const sidePoint = (side: number, along: number, inset: number): number => {
    const coordinates = [1 - along - inset / 2, along - inset / 2, inset];
    return mesh.point(coordinates[(3 - side) % 3], coordinates[(4 - side) % 3]);
  };
  const cuts = subdivideInner(inner[0], spacing);
  let ring = edges.map((edge, side) => edge.map((along) => ({ point: sidePoint(side, along, 0), along })));
  for (let depth = 1; 2 * depth < cuts.length; depth++) {
    const inset = (2 * cuts[depth]) / 3;
    const stops = cuts.slice(depth, cuts.length - depth);
    const corners = [0, 1, 2].map((side) => sidePoint(stops.length === 1 ? 0 : side, stops[0], inset));
    const next = corners.map((_, side) =>
      stops.map((along, index) => {
        const isLast = index === stops.length - 1;
        return {
          point: isLast ? corners[(side + 1) % 3] : index ? sidePoint(side, along, inset) : corners[side],
          along,
        };
      }),
    );
    for (let side = 0; side < 3; side++) mesh.stitch(ring[side], next[side]);
    if (stops.length === 2) mesh.primitives.push(corners);
    ring = next;
  }
  return mesh;
}

function quads(outer: readonly number[], inner: readonly number[], spacing: Spacing): Mesh {
  const mesh = new MeshBuilder(false);
  const [left, bottom, right, top] = outer.map((level) => subdivide(level, spacing));
  const row = (us: readonly number[], v: number): Stop[] => us.map((u) => ({ point: mesh.point(u, v), along: u }));
  const column = (u: number, vs: readonly number[]): Stop[] => vs.map((v) => ({ point: mesh.point(u, v), along: v }));
  const backward = (stops: Stop[]): Stop[] => stops.map(({ point, along }) => ({ point, along: -along })).reverse();

  const innerCuts = inner.map((level) => subdivide(level, spacing));
  if ([left, bottom, right, top, ...innerCuts].every((cuts) => cuts.length === 2)) {
    mesh.stitch(row(bottom, 0), row(top, 1));
    return mesh;
  }
  const [us, vs] = inner.map((level) => subdivideInner(level, spacing).slice(1, -1));
  for (let index = 1; index < vs.length; index++) mesh.stitch(row(us, vs[index - 1]), row(us, vs[index]));
  mesh.stitch(row(bottom, 0), row(us, vs[0]));
  mesh.stitch(column(1, right), column(us[us.length - 1], vs));
  mesh.stitch(backward(row(top, 1)), backward(row(us, vs[vs.length - 1])));
  mesh.stitch(backward(column(0, left)), backward(column(us[0], vs)));
  return mesh;
}

function isolines(outer: readonly number[], spacing: Spacing): Mesh {
  const mesh = new MeshBuilder(false);
  const us = subdivide(outer[1], spacing);
  for (const v of subdivide(outer[0], "equal_spacing").slice(0, -1)) {
    for (let index = 1; index < us.length; index++) {
      mesh.primitives.push([mesh.point(us[index - 1], v), mesh.point(us[index], v)]);
    }
  }
  return mesh;
}

/** `layout` is the evaluation stage's. A patch with an outer level that is not positive gives nothing. */
export function tessellate(layout: Readonly<Layout>, outer: readonly number[], inner: readonly number[]): Mesh {
  const spacing = layout.spacing ?? "equal_spacing";
  const outerCount = layout.primitive === "isolines" ? 2 : layout.primitive === "quads" ? 4 : 3;
  if (!outer.slice(0, outerCount).every((level) => level > 0)) return { points: [], primitives: [] };

  let mesh: Mesh;
  if (layout.primitive === "isolines") mesh = isolines(outer, spacing);
  else mesh = layout.primitive === "quads" ? quads(outer, inner, spacing) : triangles(outer, inner, spacing);

  if (layout.point_mode) return { points: mesh.points, primitives: mesh.points.map((_, index) => [index]) };
  if (layout.winding === "cw" && layout.primitive !== "isolines") {
    for (const corners of mesh.primitives) corners.reverse();
  }
  return mesh;
}
