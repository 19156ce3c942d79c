/** A vertex in window coordinates, before the division: the pixel is (x / w, y / w), and the depth z / w. */
export interface WindowVertex {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly w: number;
}

/**
 * How much of the second and third vertex of a primitive there is at a point of the window. Each vertex has a plane
 * whose value is its weight divided by w. That holds also where a vertex is behind the eye, so nothing is clipped.
 */
export class Weights {
  /** Set by `moveTo`: with perspective, without it, and the point's 1 / w and depth. */
  second = 0;
  third = 0;
  linearSecond = 0;
  linearThird = 0;
  inverseW = 0;
  depth = 0;
  /** For each vertex: the factors of x and y, and the constant. */
  private readonly planes = new Float64Array(9);
  private secondW = 0;
  private thirdW = 0;
  private baseDepth = 0;
  /** Each vertex's z, less the part that `baseDepth` explains, so that a level primitive has exactly one depth. */
  private firstRise = 0;
  private secondRise = 0;
  private thirdRise = 0;

  private setVertices(a: WindowVertex, b: WindowVertex, c: WindowVertex): void {
    const level = [a, b, c].find((vertex) => vertex.w > 0) ?? a;
    this.secondW = b.w;
    this.thirdW = c.w;
    this.baseDepth = level.z / level.w;
    this.firstRise = a.z - this.baseDepth * a.w;
    this.secondRise = b.z - this.baseDepth * b.w;
    this.thirdRise = c.z - this.baseDepth * c.w;
  }

  setPoint(vertex: WindowVertex): void {
    this.planes.fill(0);
    this.planes[2] = 1 / vertex.w;
    this.setVertices(vertex, vertex, vertex);
  }

  /** Values are constant across the line, whose direction in the window is (dx, dy). */
  setLine(a: WindowVertex, b: WindowVertex, dx: number, dy: number): void {
    // A third vertex at infinity, at a right angle to the line, makes it a triangle.
    this.setTriangle(a, b, { x: -dy, y: dx, z: 0, w: 0 });
    this.planes.fill(0, 6);
  }

  /** Returns a number that is positive if the triangle is counter-clockwise, and 0 if it has no area. */
  setTriangle(a: WindowVertex, b: WindowVertex, c: WindowVertex): number {
    const determinant = a.x * (b.y * c.w - b.w * c.y) + a.y * (b.w * c.x - b.x * c.w) + a.w * (b.x * c.y - b.y * c.x);
    this.setPlane(0, b, c, determinant);
    this.setPlane(3, c, a, determinant);
    this.setPlane(6, a, b, determinant);
    this.setVertices(a, b, c);
    return determinant;
  }

  private setPlane(at: number, p: WindowVertex, q: WindowVertex, determinant: number): void {
    this.planes[at] = (p.y * q.w - p.w * q.y) / determinant;
    this.planes[at + 1] = (p.w * q.x - p.x * q.w) / determinant;
    this.planes[at + 2] = (p.x * q.y - p.y * q.x) / determinant;
  }

  moveTo(x: number, y: number): void {
    const { planes } = this;
    const first = planes[0] * x + planes[1] * y + planes[2];
    const second = planes[3] * x + planes[4] * y + planes[5];
    const third = planes[6] * x + planes[7] * y + planes[8];
    this.inverseW = first + second + third;
    const w = 1 / this.inverseW;
    this.second = second * w;
    this.third = third * w;
    this.linearSecond = second * this.secondW;
    this.linearThird = third * this.thirdW;
    this.depth = this.baseDepth + first * this.firstRise + second * this.secondRise + third * this.thirdRise;
  }
}
