import { ArgumentError, checkKeys, isRecord, numberList, wrongValue } from "../arguments.ts";
import type { Painting, PaintOptions, Watch, WatchPicture } from "./types.ts";

/** Turns the numbers of a watch into colours. */

type Color = readonly number[];

const NAN_COLOR: Color = [255, 0, 255];
const INFINITY_COLOR: Color = [0, 255, 255];
/** Never taken, and always. People who confuse red and green can tell these apart. */
const BRANCH_RAMP: readonly Color[] = [
  [38, 70, 140],
  [255, 176, 32],
];
/** From the fewest rounds to the most, ever brighter. */
const HEAT_RAMP: readonly Color[] = [
  [8, 6, 40],
  [100, 24, 112],
  [204, 62, 68],
  [250, 152, 24],
  [252, 250, 176],
];

function along(ramp: readonly Color[], fraction: number): Color {
  const position = Math.min(Math.max(fraction, 0), 1) * (ramp.length - 1);
  const index = Math.min(Math.floor(position), ramp.length - 2);
  return ramp[index].map((channel, at) => channel + (ramp[index + 1][at] - channel) * (position - index));
}

function usualRange({ values, hits, components }: WatchPicture, kind: Watch["kind"]): [number, number] {
  let low = Infinity;
  let high = -Infinity;
  for (let at = 0; at < values.length; at++) {
    if (at % components > 2 || hits[Math.floor(at / components)] === 0 || !Number.isFinite(values[at])) continue;
    low = Math.min(low, values[at]);
    high = Math.max(high, values[at]);
  }
  if (kind === "branch" || (low >= 0 && high <= 1)) return [0, 1];
  return kind === "loop" || low === high ? [Math.min(low, 0), Math.max(high, 0)] : [low, high];
}

function colorOf(picture: WatchPicture, kind: Watch["kind"], pixel: number, low: number, high: number): Color {
  const { values, hits, components } = picture;
  const own = values.subarray(pixel * components, (pixel + 1) * components);
  if (own.some(Number.isNaN)) return NAN_COLOR;
  if (!own.every(Number.isFinite)) return INFINITY_COLOR;
  if (kind === "branch") return along(BRANCH_RAMP, own[0] / hits[pixel]);
  const scaled = (index: number): number => (index < components ? (own[index] - low) / (high - low) : 0);
  if (kind === "loop") return along(HEAT_RAMP, scaled(0));
  return (components === 1 ? [0, 0, 0] : [0, 1, 2]).map((index) => 255 * scaled(index));
}

export function paintCall(watch: Watch, options: PaintOptions): Painting {
  if (!isRecord(watch) || watch.picture === undefined) throw wrongValue("watch", "a result of `watch`", watch);
  checkKeys(options, "options", ["range"]);
  const { picture, kind } = watch;
  if (picture === null) throw new ArgumentError("this watch has no picture");
  const [low, high] = options.range === undefined ? usualRange(picture, kind) : numberList(options.range, "range", 2);
  if (!Number.isFinite(high - low) || low === high) throw new ArgumentError("`range` must be two numbers that differ");
  const { width, height, hits } = picture;
  const bytes = new Uint8ClampedArray(4 * width * height);
  for (let pixel = 0; pixel < hits.length; pixel++) {
    if (hits[pixel] === 0) continue;
    const at = 4 * ((height - 1 - Math.floor(pixel / width)) * width + (pixel % width));
    bytes.set(colorOf(picture, kind, pixel, low, high), at);
    bytes[at + 3] = 255;
  }
  return { width, height, bytes, range: [low, high] };
}
