import { convertScalar } from "../../lang/arithmetic.ts";
import type { Scalar } from "../../lang/constants.ts";
import type { NumericType, TextureType } from "../../lang/types.ts";
import type { TextureValue } from "../bindings/texture-values.ts";

/** Values that hang only on a seed, a round and a name, so two programs get the same whatever else they declare. */

interface Style {
  readonly low: number;
  readonly high: number;
  /** Floats are multiples of this. A coarse step makes comparisons tie, and keeps most arithmetic exact. */
  readonly step: number;
  /** Integers run from 0 to this, since many are counts and indices. */
  readonly mostInteger: number;
  /** Whether matrices are near the identity. */
  readonly tame: boolean;
}

const FINE = 2 ** -20;
const STYLES: readonly Style[] = [
  { low: -2, high: 2, step: 1 / 4, mostInteger: 4, tame: false },
  { low: 0.05, high: 0.95, step: FINE, mostInteger: 2, tame: true },
  { low: 0, high: 1, step: 1 / 2, mostInteger: 1, tame: true },
  { low: -3, high: 3, step: FINE, mostInteger: 3, tame: false },
];
const TEXTURE_SIDE = 4;

/** New identifiers by old ones. */
export type Renamed = ReadonlyMap<string, string>;

export const NOT_RENAMED: Renamed = new Map();

export function renamePath(path: string, renamed: Renamed): string {
  return renamed.size === 0 ? path : path.replace(/\w+/g, (name) => renamed.get(name) ?? name);
}

export function mixBits(first: number, second: number): number {
  const bits = Math.imul(first ^ (first >>> 15), 0x2c1b3c6d) + Math.imul(second, 0x9e3779b1);
  const mixed = Math.imul(bits ^ (bits >>> 16), 0x297a2d39);
  return (mixed ^ (mixed >>> 15)) >>> 0;
}

export class Seeded {
  /**
   * All vertices are alike, and only then do textures have mipmaps: a level that comes from derivatives is undefined
   * in a branch, so two right programs may disagree on it.
   */
  readonly isFlat: boolean;
  private readonly style: Style;
  private readonly salt: number;
  private readonly renamed: Renamed;

  /** `renamed` is for the source of a program whose interface has other names. */
  constructor(seed: number, round: number, renamed: Renamed = NOT_RENAMED) {
    this.renamed = renamed;
    this.style = STYLES[round % STYLES.length];
    this.salt = mixBits(seed, round);
    this.isFlat = round % 5 === 2;
  }

  /** The name by which both programs know a variable. */
  publicName(path: string): string {
    return renamePath(path, this.renamed);
  }

  /** Numbers from 0 up to 1. */
  fractions(path: string, count: number): number[] {
    const name = this.publicName(path);
    let hash = this.salt;
    for (let at = 0; at < name.length; at++) hash = mixBits(hash, name.charCodeAt(at));
    const fractions: number[] = [];
    for (let index = 0; index < count; index++) fractions.push(mixBits(hash, index) / 2 ** 32);
    return fractions;
  }

  /** The scalars of `count` values of a type. */
  numbers(name: string, type: NumericType, count = 1): Scalar[] {
    const { scalar, rows, size } = type;
    return this.fractions(name, size * count).map((fraction, index) => {
      if (scalar === "bool") return Number(fraction < 0.5);
      if (scalar !== "float" && scalar !== "double") {
        return convertScalar(Math.floor(fraction * (this.style.mostInteger + 1)), scalar);
      }
      const value = this.float(fraction);
      if (type.kind !== "matrix" || !this.style.tame) return value;
      const isDiagonal = index % rows === Math.floor((index % size) / rows);
      return Math.fround(Number(isDiagonal) + (value - 0.5) / 4);
    });
  }

  private float(fraction: number): number {
    const { low, high, step } = this.style;
    return Math.round((low + fraction * (high - low)) / step) * step + 0;
  }

  texture(name: string, { kind, scalar, shape }: TextureType): TextureValue {
    const { dimension } = shape;
    const height = dimension === "1D" || dimension === "Buffer" ? 1 : TEXTURE_SIDE;
    const layers = dimension === "Cube" ? 6 : shape.arrayed || dimension === "3D" ? 3 : 1;
    const fractions = this.fractions(name, 4 * TEXTURE_SIDE * height * layers);
    const pixels = fractions.map((fraction) => Math.floor(fraction * 16) / (scalar === "float" ? 16 : 1));
    const hasLevels = kind !== "image" && !shape.multisampled && dimension !== "Buffer" && dimension !== "2DRect";
    const wrap = dimension === "2DRect" ? "clamp-to-edge" : "repeat";
    return { width: TEXTURE_SIDE, height, layers, pixels, wrap, mipmaps: hasLevels && this.isFlat };
  }
}
