/** Groups a run of vertices into primitives. */

/** The output slots of one invocation. */
export type Vertex = Float64Array;

export interface Primitive {
  /** One, two or three; or with their neighbours, four or six; or a patch. */
  readonly vertices: readonly Vertex[];
  /** Where flat values come from. */
  readonly provoking: Vertex;
  readonly id: number;
  readonly stream: number;
}

export type PrimitiveSink = (primitive: Primitive) => void;

export const PRIMITIVE_MODES = [
  "points",
  "lines",
  "line-strip",
  "line-loop",
  "triangles",
  "triangle-strip",
  "triangle-fan",
  "lines-adjacency",
  "line-strip-adjacency",
  "triangles-adjacency",
  "triangle-strip-adjacency",
  "patches",
  "quads",
  "quad-strip",
  "polygon",
] as const;
export type PrimitiveMode = (typeof PRIMITIVE_MODES)[number];

/** One primitive, by positions in the run. A quad has two pieces, which share its `gl_PrimitiveID`. */
export interface Group {
  readonly pieces: readonly (readonly number[])[];
  /** The provoking vertex under each convention. */
  readonly first: number;
  readonly last: number;
}

function group(corners: readonly number[], first: number = corners[0], last: number = Math.max(...corners)): Group {
  return { pieces: [corners], first, last };
}

/** Corners and neighbours alternate. The neighbours at both ends of the strip are special. */
function adjacentStripTriangle(start: number, count: number): Group {
  const before = start === 0 ? 1 : start - 2;
  const after = start + 8 <= count ? start + 6 : start + 5;
  const corners =
    start % 4 === 0
      ? [start, before, start + 2, after, start + 4, start + 3]
      : [start + 2, before, start, start + 3, start + 4, after];
  return group(corners, start, start + 4);
}

function quad([a, b, c, d]: readonly number[], last: number): Group {
  const pieces = [
    [a, b, d],
    [b, c, d],
  ];
  return { pieces, first: a, last };
}

/** Vertices in each window of the run, and how far the next window starts from it. */
const WINDOWS: Readonly<Record<Exclude<PrimitiveMode, "patches">, readonly [size: number, step: number]>> = {
  points: [1, 1],
  lines: [2, 2],
  "line-strip": [2, 1],
  "line-loop": [2, 1],
  triangles: [3, 3],
  "triangle-strip": [3, 1],
  "triangle-fan": [3, 1],
  "lines-adjacency": [4, 4],
  "line-strip-adjacency": [4, 1],
  "triangles-adjacency": [6, 6],
  "triangle-strip-adjacency": [6, 2],
  quads: [4, 4],
  "quad-strip": [4, 2],
  polygon: [3, 1],
};

function groupOf(mode: PrimitiveMode, window: readonly number[], count: number): Group {
  const [a, b, c, d] = window;
  switch (mode) {
    case "triangle-strip":
      return group(a % 2 === 0 ? window : [b, a, c], a);
    case "triangle-fan":
      return group([0, b, c], b);
    case "polygon":
      return group([0, b, c], 0, 0);
    case "lines-adjacency":
    case "line-strip-adjacency":
      return group(window, b, c);
    case "triangles-adjacency":
      return group(window, a, a + 4);
    case "triangle-strip-adjacency":
      return adjacentStripTriangle(a, count);
    case "quads":
      return quad(window, d);
    case "quad-strip":
      return quad([a, b, d, c], d);
    default:
      return group(window);
  }
}

export function* assemble(mode: PrimitiveMode, count: number, patchSize: number = 0): Generator<Group> {
  const [size, step] = mode === "patches" ? [patchSize, patchSize] : WINDOWS[mode];
  for (let start = 0; start + size <= count; start += step) {
    const window: number[] = [];
    for (let position = start; position < start + size; position++) window.push(position);
    yield groupOf(mode, window, count);
  }
  if (mode === "line-loop" && count >= 2) yield group([count - 1, 0], count - 1, 0);
}

/** Vertices in each primitive that a mode gives, neighbours included. */
export function primitiveSize(mode: Exclude<PrimitiveMode, "patches">): number {
  return mode === "quads" || mode === "quad-strip" ? 3 : WINDOWS[mode][0];
}

/** Only a geometry stage sees a primitive's neighbours. */
export function withoutNeighbours(primitive: Primitive): Primitive {
  const { vertices } = primitive;
  if (vertices.length === 4) return { ...primitive, vertices: [vertices[1], vertices[2]] };
  if (vertices.length === 6) return { ...primitive, vertices: [vertices[0], vertices[2], vertices[4]] };
  return primitive;
}
