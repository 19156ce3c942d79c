import type { Context } from "../context.ts";
import { Exchange } from "../machine.ts";
import { readScalar, stepInto, writeScalar } from "../places.ts";
import type { Procedure, Vector } from "./formula.ts";

export interface Gradients {
  readonly alongX: Vector;
  readonly alongY: Vector;
}

/**
 * Waits for the other lanes of the quad, which ends the segment: code that was made before it for operands is no
 * longer good. The work is skipped at run time unless `condition` holds.
 */
export function differentiate(context: Context, values: Vector, fine: boolean, condition: string = "true"): Gradients {
  const { writer, exchange, segments } = context;
  if (!context.hasQuads) return { alongX: values.map(() => "0"), alongY: values.map(() => "0") };
  for (const [index, value] of values.entries()) {
    writer.line(writeScalar(stepInto(exchange, Exchange.Values + index), value));
  }
  segments.wait(`if (${condition}) machine.differentiate(end, ${values.length}, ${fine});`);
  const from = (start: number): Vector => values.map((_, index) => readScalar(stepInto(exchange, start + index)));
  return { alongX: from(Exchange.AlongX), alongY: from(Exchange.AlongY) };
}

/** `dFdx`, `dFdy` and `fwidth`, which are fine unless their name says coarse. */
export const writeDerivative: Procedure = (context, { ref: { operation }, operands }) => {
  const { alongX, alongY } = differentiate(context, context.values.scalars(operands[0]), !operation.endsWith("Coarse"));
  if (operation.startsWith("dFd")) return operation.startsWith("dFdx") ? alongX : alongY;
  return alongX.map((x, index) => `abs(fround(${x})) + abs(fround(${alongY[index]}))`);
};
