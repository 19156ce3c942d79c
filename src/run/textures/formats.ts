import { floatToHalfBits, halfBitsToFloat, roundEven } from "../../lang/arithmetic.ts";
import type { Texels } from "./texture.ts";

/** Rounds and clamps, in place, the four numbers from `at` to what a format can hold. */
export type Quantizer = (texels: Texels, at: number) => void;

type Encoding = "" | "_snorm" | "f" | "i" | "ui";

interface Format {
  readonly encoding: Encoding;
  /** Of each channel that the format has. */
  readonly bits: readonly number[];
}

const REGULAR = /^(r|rg|rgb|rgba)(8|16|32)(|_snorm|f|i|ui)$/;
const PACKED: ReadonlyMap<string, Format> = new Map([
  ["r11f_g11f_b10f", { encoding: "f", bits: [11, 11, 10] }],
  ["rgb10_a2", { encoding: "", bits: [10, 10, 10, 2] }],
  ["rgb10_a2ui", { encoding: "ui", bits: [10, 10, 10, 2] }],
  ["depth", { encoding: "", bits: [32] }],
]);

function parseFormat(name: string): Format | undefined {
  const match = REGULAR.exec(name);
  if (match === null) return PACKED.get(name);
  const [, channels, bits, encoding] = match;
  const isNormalized = encoding === "" || encoding === "_snorm";
  if (bits === "32" ? isNormalized : bits === "8" && encoding === "f") return undefined;
  return { encoding: encoding as Encoding, bits: Array<number>(channels.length).fill(Number(bits)) };
}

export function isFormat(name: string): boolean {
  return parseFormat(name) !== undefined;
}

/** NaN becomes 0. */
function clamped(value: number, low: number, high: number): number {
  return value < low ? low : value > high ? high : value || 0;
}

/** A float with no sign and five bits of exponent. */
function smallFloat(value: number, bits: number): number {
  if (value < 0) return 0;
  if (value === 0 || !Number.isFinite(value)) return value;
  const fractionBits = bits - 5;
  const unit = 2 ** (Math.max(Math.floor(Math.log2(value)), -14) - fractionBits);
  return Math.min(roundEven(value / unit) * unit, 2 ** 16 - 2 ** (15 - fractionBits));
}

function quantizeFloat(value: number, bits: number): number {
  if (bits === 32) return value;
  return bits === 16 ? halfBitsToFloat(floatToHalfBits(value)) : smallFloat(value, bits);
}

function createQuantizer({ encoding, bits }: Format): Quantizer {
  const isSigned = encoding === "i" || encoding === "_snorm";
  const highest = Float64Array.from(bits, (count) => 2 ** (count - Number(isSigned)) - 1);
  const isInteger = encoding === "i" || encoding === "ui";
  return (texels, at) => {
    for (let channel = 0; channel < bits.length; channel++) {
      const value = texels[at + channel];
      const high = highest[channel];
      if (encoding === "f") texels[at + channel] = quantizeFloat(value, bits[channel]);
      else if (isInteger) texels[at + channel] = clamped(value, isSigned ? -high - 1 : 0, high);
      else texels[at + channel] = Math.floor(clamped(value, isSigned ? -1 : 0, 1) * high + 0.5) / high;
    }
    for (let channel = bits.length; channel < 4; channel++) texels[at + channel] = channel === 3 ? 1 : 0;
  };
}

function keep(): void {}

/** `format` is spelled as in a `layout` qualifier, or is `depth`. */
export function quantizerOf(format: string): Quantizer {
  const parsed = parseFormat(format);
  if (parsed === undefined) throw new TypeError(`\`${format}\` is not a format such as rgba8, r32f or rg16ui`);
  return format.startsWith("rgba32") ? keep : createQuantizer(parsed);
}
