import { floatToBits, floatToHalfBits, halfBitsToFloat } from "../../lang/arithmetic.ts";
import { mixBits } from "./seeded.ts";

export const NOISY_RUNS = 16;
/** Of a value, or of 1 if that is more: what an inexact rewrite may always change. */
const TOLERANCE = 2 ** -16;
/** A value may be off by this many times the furthest that noise moved it. */
const SPREADS = 8;

export function distance(a: number, b: number): number {
  if (a === b || (Number.isNaN(a) && Number.isNaN(b))) return 0;
  const apart = Math.abs(a - b);
  return Number.isNaN(apart) ? Infinity : apart;
}

export function isWithinSlack(wanted: number, found: number, isExact: boolean): boolean {
  const apart = distance(wanted, found);
  return apart === 0 || (!isExact && apart < Infinity && apart <= TOLERANCE * Math.max(Math.abs(wanted), 1));
}

/** `moves` has the distance from `wanted` in each noisy run. */
export function isWithinNoise(wanted: number, found: number, moves: readonly number[]): boolean {
  return distance(wanted, found) <= SPREADS * Math.max(...moves);
}

/**
 * Rounding that errs on purpose, as another right compiler might. An operation that needs no rounding stays exact, and
 * equal results stay equal. A result that moves far under it says nothing about a rewrite.
 */
export class Noise {
  /** Chooses the errors. At 0, `mediump` is as precise as `highp`, which is allowed too. */
  salt = 0;
  /** Whether some operation gave an infinity or a NaN. GLSL leaves those open, so they become ordinary numbers. */
  sawUndefined = false;
  /** Whether floats of 32 bits get errors. */
  disturbsFloats = false;
  private halvesRounded = 0;

  /** From -1 to 1. */
  private error(x: number): number {
    return mixBits(floatToBits(x), this.salt) / 2 ** 31 - 1;
  }

  private anyNumber(): number {
    this.sawUndefined = true;
    return (this.salt % 2 === 0 ? 1 : -1) * 8 ** ((this.salt >> 1) - 3) * Number(this.salt > 0);
  }

  fround(x: number): number {
    const rounded = Math.fround(x);
    if (!Number.isFinite(rounded)) return this.anyNumber();
    return rounded === x || !this.disturbsFloats ? rounded : Math.fround(x * (1 + this.error(x) * 2 ** -21));
  }

  roundToHalf(x: number): number {
    const rounded = halfBitsToFloat(floatToHalfBits(x));
    if (rounded === x || this.salt === 0) return x;
    // Any one operation may be more precise than it has to be.
    if (this.salt % 3 === 2 && mixBits(this.halvesRounded++, this.salt) % 2 === 0) return x;
    if (!Number.isFinite(rounded)) return this.anyNumber();
    // Near zero the steps of a half stop getting smaller.
    return halfBitsToFloat(floatToHalfBits(x + this.error(x) * Math.max(Math.abs(x) * 2 ** -9, 2 ** -23)));
  }
}
