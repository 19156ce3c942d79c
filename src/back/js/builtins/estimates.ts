import { range } from "../scalars.ts";
import type { FormulaCall } from "./formula.ts";

/**
 * The standard functions work out 53 bits, of which a float keeps 24. These estimates take about half the time. One is
 * used only where it would round to the same float with a larger error than it can have, either way; otherwise the
 * standard function is called. So the float is always the one that folding gives.
 */

const MARGIN = 2 ** -32;

function checked(estimate: string, exact: string, call: FormulaCall): string {
  const value = call.share(estimate);
  return `fround(${value} * ${1 - MARGIN}) === fround(${value} * ${1 + MARGIN}) ? ${value} : ${exact}`;
}

export function power(x: string, y: string, call: FormulaCall): string {
  const logarithm = x === "2" ? Math.LN2 : `Math.log(${x})`;
  return checked(`${x} > 0 ? Math.exp(${logarithm} * ${y}) : NaN`, `${x} ** ${y}`, call);
}

/** π in two parts. The first has 31 bits, so its product with a count of half turns is exact. */
const PI_HIGH = Math.floor(Math.PI * 2 ** 29) / 2 ** 29;
const PI_LOW = Math.PI - PI_HIGH + 1.2246467991473532e-16;
const LARGEST_ANGLE = 2 ** 20;
/** Adding and subtracting this rounds to a whole number. */
const ROUNDER = 1.5 * 2 ** 52;

/** Of sin(r) / r in powers of r², which is within 2^-37 up to a quarter turn. */
const SINE_SERIES = range(8).map((term) => {
  const factorial = range(2 * term + 1).reduce((product, factor) => product * (factor + 1), 1);
  return `(${(-1) ** term / factorial})`;
});

/** In pairs, which a processor can work on side by side. */
function polynomial(coefficients: readonly string[], x: string, call: FormulaCall): string {
  const pairs = range(coefficients.length / 2).map(
    (pair) => `(${coefficients[2 * pair]} + ${x} * ${coefficients[2 * pair + 1]})`,
  );
  return pairs.length === 1 ? pairs[0] : polynomial(pairs, call.share(`${x} * ${x}`), call);
}

export function sinusoid(name: "sin" | "cos", x: string, call: FormulaCall): string {
  // A cosine is the sine of an angle that is half of π further on.
  const phase = name === "cos" ? 0.5 : 0;
  const halfTurns = call.share(`${x} * ${1 / Math.PI} + ${phase} + ${ROUNDER} - ${ROUNDER}`);
  const multiple = call.share(`${halfTurns} - ${phase}`);
  const rest = call.share(`${x} - ${multiple} * ${PI_HIGH} - ${multiple} * ${PI_LOW}`);
  const series = polynomial(SINE_SERIES, call.share(`${rest} * ${rest}`), call);
  const estimate = `abs(${x}) < ${LARGEST_ANGLE} ? (1 - 2 * (${halfTurns} & 1)) * ${rest} * ${series} : NaN`;
  return checked(estimate, `Math.${name}(${x})`, call);
}
