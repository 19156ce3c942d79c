import { createOverload, type Overload } from "../../lang/overloads.ts";
import { type Type, VOID } from "../../lang/types.ts";
import type { BuiltIn } from "../../ssa/nodes.ts";
import { type Context, unlessHelper } from "./context.ts";
import { type CompiledStage, slotCount } from "./contract.ts";
import { readScalar, slotsAt, stepInto } from "./places.ts";

/**
 * A probe is a built-in function that a debugger puts into a copy of the tree. Lowering knows nothing of it and so
 * keeps it where it stands, and its code shows its operands to a `Tracer`.
 */

export interface Tracer {
  /** When `reach` is called, the operands of the probe lie here one after another, as `contract.ts` lays them out. */
  readonly shown: Float64Array;
  /** The lane whose `traced` probes report, or -1. */
  readonly tracedLane: number;
  reach(site: number, lane: number): void;
}

export interface ProbeShape {
  /** What the tracer knows the probe by. */
  readonly site: number;
  /** The lanes in which it reports: `live` ones are all but helpers. */
  readonly lanes: "traced" | "live" | "none";
  /** Whether its value is that of its first operand. Otherwise it has none. */
  readonly passesOn: boolean;
  /** Whether `gl_FragCoord.xy` comes before the operands. An operand would not do: it may be rounded to 16 bits. */
  readonly showsPixel?: boolean;
}

export interface Probe extends Overload {
  writeProbe(context: Context, node: BuiltIn): void;
}

const tracerNames = new WeakMap<Context, readonly [tracer: string, shown: string]>();

function writeReport(context: Context, node: BuiltIn, { site, lanes, showsPixel }: ProbeShape): void {
  const { writer, values, memory } = context;
  const names = tracerNames.get(context) ?? [writer.keep("resources.tracer"), writer.keep("resources.tracer.shown")];
  tracerNames.set(context, names);
  const [tracer, shown] = names;
  const report = (): void => {
    let offset = 0;
    for (; showsPixel && offset < 2; offset++) {
      const coordinate = stepInto(memory.builtIn("inputs", "gl_FragCoord", "vec4"), offset);
      writer.line(`${shown}[${offset}] = ${readScalar(coordinate)};`);
    }
    for (const operand of node.operands) {
      values.store(slotsAt(shown, "", offset, operand.type), values.peek(operand));
      offset += slotCount(operand.type);
    }
    writer.line(`${tracer}.reach(${site}, lane);`);
  };
  if (lanes === "live") {
    unlessHelper(context, report);
  } else {
    writer.line(`if (${tracer}.tracedLane === lane) {`);
    report();
    writer.line("}");
  }
}

export function createProbe(parameters: readonly Type[], shape: ProbeShape): Probe {
  const result = shape.passesOn ? parameters[0] : VOID;
  const precision = shape.passesOn ? "first" : "highp";
  const writeProbe = (context: Context, node: BuiltIn): void => {
    if (shape.lanes !== "none") writeReport(context, node, shape);
    if (shape.passesOn) context.values.set(node, context.values.peek(node.operands[0]));
  };
  return { ...createOverload({ name: "probe", parameters, result, precision, requirement: "" }), writeProbe };
}

/** A stage whose probes report to `tracer`. */
export function withTracer(stage: CompiledStage, tracer: Tracer): CompiledStage {
  return { ...stage, instantiate: (resources) => stage.instantiate({ ...resources, tracer }) };
}
