import type { Overload } from "../../../lang/overloads.ts";
import type { BuiltIn } from "../../../ssa/nodes.ts";
import type { Context } from "../context.ts";
import { range } from "../scalars.ts";

/** The code for each scalar of a value. */
export type Vector = readonly string[];

export interface FormulaCall {
  readonly overload: Overload;
  /** Evaluates an expression once. */
  share(expression: string): string;
  /** For a slow function of floats: its value, which is worked out only if `args` differ from the last time here. */
  remember(args: readonly string[], formula: () => string): string;
}

/**
 * A built-in that only computes. It gives the scalars of the result and then those of each `out` argument, in double
 * precision; the caller rounds them once, as `evaluateOverload` does.
 */
export type Formula = (args: readonly Vector[], call: FormulaCall) => Vector;

/** Any other built-in. It gives the scalars of the result, which the caller brings to their kind. */
export type Procedure = (context: Context, node: BuiltIn) => Vector;

/** Applies a formula of scalars to each component; a scalar argument serves every component. */
export function each(formula: (...scalars: string[]) => string): Formula {
  return (args, { overload }) =>
    range(overload.result.size).map((index) => formula(...args.map((argument) => argument[index % argument.length])));
}

/** Calls a function of the runtime on each component. */
export function calling(name: string): Formula {
  return each((...scalars) => `${name}(${scalars.join(", ")})`);
}

/** A procedure whose result is always the same code. */
export function giving(...scalars: string[]): Procedure {
  return () => scalars;
}
