/** A finished picture, with the numbers behind it. */
import type { Band } from "../../worker/bands.ts";

export interface Frame extends Band {
  readonly image: ImageData;
  /** The values that are darkest and brightest. */
  readonly range: readonly [low: number, high: number];
  /** Pixels whose colour is NaN. */
  readonly nanCount: number;
}

/** As in a watch. */
const NAN_COLOR = [255, 0, 255];

function concatenate<Numbers extends Band["values"] | Uint32Array>(parts: readonly Numbers[]): Numbers {
  const Kind = parts[0].constructor as new (length: number) => Numbers;
  const whole = new Kind(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

export function joinBands(bands: readonly Band[]): Band {
  const values = concatenate(bands.map((band) => band.values));
  return { ...bands[0], values, hits: concatenate(bands.map((band) => band.hits)) };
}

/** Opaque, as on Shadertoy. */
export function colorImage(rgba: Band["values"], width: number, height: number): Pick<Frame, "image" | "nanCount"> {
  const image = new ImageData(width, height);
  const { data } = image;
  let nanCount = 0;
  for (let y = 0; y < height; y++) {
    let to = 4 * width * (height - 1 - y);
    for (let from = 4 * width * y; from < 4 * width * (y + 1); from += 4, to += 4) {
      data[to] = 255 * rgba[from];
      data[to + 1] = 255 * rgba[from + 1];
      data[to + 2] = 255 * rgba[from + 2];
      data[to + 3] = 255;
      if (Number.isNaN(rgba[from]) || Number.isNaN(rgba[from + 1]) || Number.isNaN(rgba[from + 2])) {
        data.set(NAN_COLOR, to);
        nanCount++;
      }
    }
  }
  return { image, nanCount };
}

/** `x` and `y` are fractions of the picture. `null` if the pixel never came to the watched line. */
export function valuesAt({ image, components, values, hits }: Frame, x: number, y: number): number[] | null {
  const pixel = Math.floor(y * image.height) * image.width + Math.floor(x * image.width);
  return hits[pixel] === 0 ? null : [...values.subarray(pixel * components, (pixel + 1) * components)];
}

/** The middle one of the pixels that have a NaN, as fractions of the picture. */
export function findNaN({ image: { width, height }, values, nanCount }: Frame): [x: number, y: number] {
  let toSkip = Math.floor(nanCount / 2);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const hasNaN = [0, 1, 2].some((channel) => Number.isNaN(values[4 * pixel + channel]));
    if (hasNaN && toSkip-- === 0) return [((pixel % width) + 0.5) / width, (Math.floor(pixel / width) + 0.5) / height];
  }
  return [0, 0];
}
