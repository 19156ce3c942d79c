/** Small, smooth textures: a last bit in a coordinate must not change what is read. */
import type { Random } from "../harness/random.ts";
import { real } from "./values.ts";

/** The first row is at coordinate 0. Layers are slices, array layers or the faces +X, -X, +Y, -Y, +Z, -Z. */
export interface SceneLevel {
  readonly width: number;
  readonly height: number;
  readonly layers: number;
  /** Four numbers from 0 to 255 for each texel; in `depth16unorm`, one from 0 to 65,535. */
  readonly pixels: readonly number[];
}

/** Coordinates repeat. Integer textures are read with nearest filters, all others with linear ones. */
export interface SceneTexture {
  /** Of the sampler, or of one element of an array of them: `maps[2]`. */
  readonly name: string;
  readonly target: "2D" | "3D" | "2D_ARRAY" | "CUBE_MAP";
  /** Depth is for shadow samplers, which compare by less-equal. */
  readonly format: "rgba8unorm" | "rgba8uint" | "rgba8sint" | "depth16unorm";
  /** The whole chain of mipmaps, or only the first. */
  readonly levels: readonly SceneLevel[];
}

/** A channel from 0 to 1, at a texel's centre in the unit cube. */
type Pattern = (point: readonly [x: number, y: number, z: number], channel: number) => number;

const side = 16;

function waves(random: Random): Pattern {
  const channels = [0, 1, 2, 3].map(() => ({
    across: random.pick([-1, 1, 2]),
    down: random.pick([-1, 1, 2]),
    phase: real(random, 0, 1),
  }));
  return ([x, y, z], channel) => {
    const { across, down, phase } = channels[channel];
    const wave = Math.sin(2 * Math.PI * (across * x + down * y + 0.5 * z + phase));
    return channel === 3 ? 0.75 + 0.25 * wave : 0.5 + 0.4 * wave;
  };
}

/** Some textures hold data, with which a wave would throw every vertex off the picture. */
function patternFor(name: string, random: Random): Pattern {
  const wave = waves(random);
  if (/^(bone|batching)Texture$/.test(name)) {
    return (point, channel) => {
      const isDiagonal = Math.floor(point[0] * side) % 4 === channel;
      return isDiagonal ? 1 : channel === 3 ? 0 : 0.05 * wave(point, channel);
    };
  }
  if (name === "morphTargetsTexture") return (point, channel) => 0.1 * wave(point, channel);
  if (name === "batchingIdTexture") return (point, channel) => 0.02 * wave(point, channel);
  if (/normal(Map|Sampler)$|NormSampler$/i.test(name)) {
    return (point, channel) => (channel < 2 ? 0.3 + 0.4 * wave(point, channel) : 0.95);
  }
  return wave;
}

function targetOf(type: string): SceneTexture["target"] {
  if (type.includes("Cube")) return "CUBE_MAP";
  if (type.includes("3D")) return "3D";
  return type.includes("Array") ? "2D_ARRAY" : "2D";
}

function formatOf(type: string): SceneTexture["format"] {
  if (type.endsWith("Shadow")) return "depth16unorm";
  return type.startsWith("u") ? "rgba8uint" : type.startsWith("i") ? "rgba8sint" : "rgba8unorm";
}

function levelOf({ target, format }: Omit<SceneTexture, "levels">, pattern: Pattern, level: number): SceneLevel {
  const width = side >> level;
  const layers = { "2D": 1, "3D": Math.max(4 >> level, 1), "2D_ARRAY": 4, CUBE_MAP: 6 }[target];
  const channels = format === "depth16unorm" ? 1 : 4;
  const most = { rgba8unorm: 255, rgba8uint: 255, rgba8sint: 127, depth16unorm: 65535 }[format];
  const pixels = Array.from({ length: width * width * layers * channels }, (_, at) => {
    const texel = Math.floor(at / channels);
    const [x, y, z] = [texel % width, Math.floor(texel / width) % width, Math.floor(texel / (width * width))];
    const value = pattern([(x + 0.5) / width, (y + 0.5) / width, (z + 0.5) / layers], at % channels);
    // Each level is darker, so that reading the wrong one shows.
    return Math.round(most * value * (1 - 0.08 * level));
  });
  return { width, height: width, layers, pixels };
}

export function texturesOf(uniform: { name: string; type: string; size: number }, random: Random): SceneTexture[] {
  return Array.from({ length: uniform.size }, (_, index) => {
    const name = uniform.name.replace(/\[0\]$/, `[${index}]`);
    const texture = { name, target: targetOf(uniform.type), format: formatOf(uniform.type) };
    const pattern = patternFor(name, random);
    const length = texture.format === "rgba8unorm" ? Math.log2(side) + 1 : 1;
    return { ...texture, levels: Array.from({ length }, (_, level) => levelOf(texture, pattern, level)) };
  });
}
