import type { Rectangle } from "./state.ts";

/** Finds the pixels that a shape covers, two rows at a time so that they can be shaded as quads. */

/** In pixels, on the grid of `snap`. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface RowSink {
  /** Row `y`, which is even, and the row above it. Each right end is exclusive; an empty row has `left >= right`. */
  shadeRows(y: number, lowerLeft: number, lowerRight: number, upperLeft: number, upperRight: number): void;
}

const SUBPIXELS = 256;
/** Up to this many pixels from the origin, the products of snapped coordinates are exact. */
export const GUARD_BAND = 2 ** 15;

export function snap(coordinate: number): number {
  return Math.round(coordinate * SUBPIXELS) / SUBPIXELS;
}

/** The first pixel whose centre is not before a coordinate. */
function firstPixel(coordinate: number): number {
  return Math.ceil(coordinate - 0.5) | 0;
}

/** The first pixel of a row that is not left of the line through two points; `low.y < high.y`. */
function pixelOnEdge(low: Point, high: Point, row: number): number {
  const height = high.y - low.y;
  // One division of exact numbers, so two triangles agree on the pixels of a shared edge.
  return Math.ceil(((low.x - 0.5) * height + (row + 0.5 - low.y) * (high.x - low.x)) / height) | 0;
}

/** A pixel whose centre is on a left or bottom edge is inside. */
export function scanTriangle(corners: readonly Point[], bounds: Rectangle, sink: RowSink): void {
  let [low, middle, high] = corners;
  if (middle.y < low.y) [low, middle] = [middle, low];
  if (high.y < middle.y) [middle, high] = [high, middle];
  if (middle.y < low.y) [low, middle] = [middle, low];
  const bend = (high.x - low.x) * (middle.y - low.y) - (high.y - low.y) * (middle.x - low.x);
  if (bend === 0) return;
  const bottom = Math.max(firstPixel(low.y), bounds.y);
  const top = Math.min(firstPixel(high.y), bounds.y + bounds.height);
  const end = (row: number, onLeft: boolean): number => {
    if (row < bottom || row >= top) return bounds.x;
    let x: number;
    if (onLeft !== bend > 0) x = pixelOnEdge(low, high, row);
    else x = row + 0.5 < middle.y ? pixelOnEdge(low, middle, row) : pixelOnEdge(middle, high, row);
    return Math.min(Math.max(x, bounds.x), bounds.x + bounds.width);
  };
  for (let y = bottom & ~1; y < top; y += 2) {
    sink.shadeRows(y, end(y, true), end(y, false), end(y + 1, true), end(y + 1, false));
  }
}

export function scanBox(low: Point, high: Point, bounds: Rectangle, sink: RowSink): void {
  const left = Math.max(firstPixel(low.x), bounds.x);
  const right = Math.min(firstPixel(high.x), bounds.x + bounds.width);
  const bottom = Math.max(firstPixel(low.y), bounds.y);
  const top = Math.min(firstPixel(high.y), bounds.y + bounds.height);
  if (left >= right || bottom >= top) return;
  for (let y = bottom & ~1; y < top; y += 2) {
    sink.shadeRows(y, left, y < bottom ? left : right, left, y + 1 < top ? right : left);
  }
}

/** One pixel for each column or row along the longer axis. The end is left out, so that a strip draws it once. */
export function scanLine(from: Point, to: Point, bounds: Rectangle, sink: RowSink): void {
  const [major, minor] =
    Math.abs(to.x - from.x) >= Math.abs(to.y - from.y) ? (["x", "y"] as const) : (["y", "x"] as const);
  const length = to[major] - from[major];
  const first = length > 0 ? firstPixel(from[major]) : Math.floor(to[major] + 0.5);
  const end = length > 0 ? firstPixel(to[major]) : Math.floor(from[major] + 0.5);
  const limit = bounds[major] + (major === "x" ? bounds.width : bounds.height);
  for (let step = Math.max(first, bounds[major]); step < Math.min(end, limit); step++) {
    const across = from[minor] + ((step + 0.5 - from[major]) * (to[minor] - from[minor])) / length;
    // A line that runs between two pixels takes the lower or left one.
    const other = Math.ceil(across) - 1;
    const pixel = major === "x" ? { x: step, y: other } : { x: other, y: step };
    scanBox(pixel, { x: pixel.x + 1, y: pixel.y + 1 }, bounds, sink);
  }
}
