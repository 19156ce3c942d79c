import { quantizerOf } from "./formats.ts";
import type { Texels, Texture, TextureLevel } from "./texture.ts";

/** The two texels around the centre of a smaller texel, and the weight of the second. */
interface Pair {
  readonly first: number;
  readonly second: number;
  readonly weight: number;
}

function pairsAlong(size: number, smaller: number, blends: boolean): Pair[] {
  return Array.from({ length: smaller }, (_, index) => {
    const centre = ((index + 0.5) * size) / smaller - 0.5;
    const first = Math.floor(centre);
    return { first, second: Math.min(first + 1, size - 1), weight: blends ? centre - first : 0 };
  });
}

function blend(a: number, b: number, weight: number): number {
  return weight === 0 ? a : a * (1 - weight) + b * weight;
}

/** One channel of a slice, between four texels. */
function blendInSlice({ width, height, texels }: TextureLevel, x: Pair, y: Pair, z: number, channel: number): number {
  const lower = 4 * (z * height + y.first) * width + channel;
  const upper = 4 * (z * height + y.second) * width + channel;
  const below = blend(texels[lower + 4 * x.first], texels[lower + 4 * x.second], x.weight);
  const above = blend(texels[upper + 4 * x.first], texels[upper + 4 * x.second], x.weight);
  return blend(below, above, y.weight);
}

function halve(texture: Texture, level: TextureLevel): TextureLevel {
  const width = Math.max(level.width >> 1, 1);
  const height = Math.max(level.height >> 1, 1);
  const depth = texture.dimension === "3D" ? Math.max(level.depth >> 1, 1) : level.depth;
  const texels = new (level.texels.constructor as new (length: number) => Texels)(4 * width * height * depth);
  const blends = texels instanceof Float32Array;
  const quantize = quantizerOf(texture.format);
  const columns = pairsAlong(level.width, width, blends);
  const rows = pairsAlong(level.height, height, blends);
  let at = 0;
  for (const z of pairsAlong(level.depth, depth, blends)) {
    for (const y of rows) {
      for (const x of columns) {
        for (let channel = 0; channel < 4; channel++) {
          const near = blendInSlice(level, x, y, z.first, channel);
          const far = z.weight === 0 ? near : blendInSlice(level, x, y, z.second, channel);
          texels[at + channel] = blend(near, far, z.weight);
        }
        quantize(texels, at);
        at += 4;
      }
    }
  }
  return { width, height, depth, texels };
}

/** The texture with a whole chain made from its first level, as by `generateMipmap`. Integers are not blended. */
export function withMipmaps(texture: Texture): Texture {
  if (texture.samples > 1 || texture.dimension === "2DRect" || texture.dimension === "Buffer") return texture;
  let level = texture.levels[0];
  const levels = [level];
  while (level.width > 1 || level.height > 1 || (texture.dimension === "3D" && level.depth > 1)) {
    level = halve(texture, level);
    levels.push(level);
  }
  return { ...texture, levels };
}
