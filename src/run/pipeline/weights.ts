/** A vertex in window coordinates, before the division: the pixel is (x / w, y / w), and the depth z / w. */
export interface WindowVertex {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly w: number;
}

/** A value that is `dx * x + dy * y + base` at the centre of pixel (x, y). */
export interface Plane {
  readonly dx: number;
  readonly dy: number;
  readonly base: number;
}

const ZERO: Plane = { dx: 0, dy: 0, base: 0 };

export function planeAt(plane: Plane, x: number, y: number): number {
  return plane.dx * x + plane.dy * y + plane.base;
}

/**
 * How much of each vertex of a primitive there is at each pixel. A vertex has a plane whose value is its weight
 * divided by w. That holds also where a vertex is behind the eye, so values are never clipped.
 */
export class Weights {
  /** Positive for a triangle that is counter-clockwise, and 0 for one with no area. */
  readonly turn: number;
  /** Whether w is the same everywhere, so that perspective changes nothing. */
  readonly isAffine: boolean;
  readonly inverseW: Plane;
  readonly depth: Plane;
  private readonly vertices: readonly WindowVertex[];
  private readonly planes: readonly Plane[];

  private constructor(vertices: readonly WindowVertex[], planes: readonly Plane[], turn: number) {
    const [a, b, c] = vertices;
    this.vertices = vertices;
    this.planes = planes;
    this.turn = turn;
    this.isAffine = a.w === b.w && a.w === c.w;
    this.inverseW = this.isAffine ? { dx: 0, dy: 0, base: 1 / a.w } : this.sum(0, 1, 1, 1);
    // Measured from one vertex's depth, so that a level primitive has exactly one.
    const inFront = a.w > 0 ? a : b.w > 0 ? b : c;
    const level = inFront.z / inFront.w;
    this.depth = this.sum(level, a.z - level * a.w, b.z - level * b.w, c.z - level * c.w);
  }

  static ofPoint(vertex: WindowVertex): Weights {
    return new Weights([vertex, vertex, vertex], [{ dx: 0, dy: 0, base: 1 / vertex.w }, ZERO, ZERO], 1);
  }

  /** Values are constant across the line, whose direction in the window is (dx, dy). */
  static ofLine(a: WindowVertex, b: WindowVertex, dx: number, dy: number): Weights {
    // A third vertex at infinity, at a right angle to the line, makes it a triangle.
    const { planes } = Weights.ofTriangle(a, b, { x: -dy, y: dx, z: 0, w: 0 });
    return new Weights([a, b, a], [planes[0], planes[1], ZERO], 1);
  }

  static ofTriangle(a: WindowVertex, b: WindowVertex, c: WindowVertex): Weights {
    // Working near the triangle keeps a small one, far from the origin, from cancelling its own digits.
    const near = a.w > 0 && Math.abs(a.x) + Math.abs(a.y) < 2 ** 16 * a.w;
    const originX = near ? Math.round(a.x / a.w) : 0;
    const originY = near ? Math.round(a.y / a.w) : 0;
    const [p, q, r] = [a, b, c].map(({ x, y, z, w }) => ({ x: x - originX * w, y: y - originY * w, z, w }));
    const turn = p.x * (q.y * r.w - q.w * r.y) + p.y * (q.w * r.x - q.x * r.w) + p.w * (q.x * r.y - q.y * r.x);
    const opposite = (from: WindowVertex, to: WindowVertex): Plane => {
      const dx = from.y * to.w - from.w * to.y;
      const dy = from.w * to.x - from.x * to.w;
      const base = from.x * to.y - from.y * to.x + dx * (0.5 - originX) + dy * (0.5 - originY);
      return { dx: dx / turn, dy: dy / turn, base: base / turn };
    };
    return new Weights([a, b, c], [opposite(q, r), opposite(r, p), opposite(p, q)], turn);
  }

  private sum(base: number, first: number, second: number, third: number): Plane {
    const [a, b, c] = this.planes;
    return {
      dx: first * a.dx + second * b.dx + third * c.dx,
      dy: first * a.dy + second * b.dy + third * c.dy,
      base: base + first * a.base + second * b.base + third * c.base,
    };
  }

  /** From its values at the vertices, a value with no perspective. */
  linear(first: number, second: number, third: number): Plane {
    return this.sum(first, 0, (second - first) * this.vertices[1].w, (third - first) * this.vertices[2].w);
  }

  /** The same with perspective, which is this plane divided by `inverseW`. */
  perspective(first: number, second: number, third: number): Plane {
    return this.sum(0, first, second, third);
  }
}
