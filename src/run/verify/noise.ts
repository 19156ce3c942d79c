import { floatToBits, floatToHalfBits, halfBitsToFloat } from "../../lang/arithmetic.ts";
import { mixBits } from "./seeded.ts";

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
    if (!Number.isFinite(rounded)) return this.anyNumber();
    // Near zero the steps of a half stop getting smaller.
    return halfBitsToFloat(floatToHalfBits(x + this.error(x) * Math.max(Math.abs(x) * 2 ** -9, 2 ** -23)));
  }
}
