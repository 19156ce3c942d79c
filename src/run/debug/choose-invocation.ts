import type { LinkedProgram } from "../../link/program.ts";
import { ArgumentError, isList, wholeNumber, wrongValue } from "../arguments.ts";
import { MAX_SIDE } from "../bindings/texture-values.ts";
import type { DebuggedStage } from "./identity.ts";
import type { Invocation, TraceOptions } from "./types.ts";

/** Reads from the options of a trace which invocation it wants. */

export const INVOCATION_KEYS = ["pixel", "vertex", "primitive", "instance", "invocation"];

function coordinates(value: unknown, path: string, limits: readonly number[], least: number): number[] {
  const list = typeof value === "number" && least === 1 ? [value] : value;
  if (!isList(list) || list.length < least || list.length > limits.length) {
    throw wrongValue(path, least === 1 ? "one to three numbers" : "`[x, y]`", value);
  }
  return limits.map((limit, axis) => wholeNumber(list[axis] ?? 0, `${path}[${axis}]`, 0, limit - 1));
}

export function chooseInvocation(linked: LinkedProgram | null, options: TraceOptions): [DebuggedStage, Invocation] {
  const { pixel, vertex, primitive, instance = 0, invocation = 0 } = options;
  const allow = (stage: DebuggedStage, keys: readonly string[], wanted: Invocation): [DebuggedStage, Invocation] => {
    const given = Object.entries(options).filter(
      ([key, value]) => INVOCATION_KEYS.includes(key) && value !== undefined,
    );
    const [surplus] = given.find(([key]) => !keys.includes(key)) ?? [];
    if (surplus !== undefined) throw new ArgumentError(`\`${surplus}\` does not go with \`${keys[0]}\``);
    return [stage, wanted];
  };
  if (pixel !== undefined) {
    const size = [wholeNumber(options.width, "width", 1, MAX_SIDE), wholeNumber(options.height, "height", 1, MAX_SIDE)];
    const choice = primitive === undefined ? {} : { primitive: wholeNumber(primitive, "primitive") };
    return allow("fragment", ["pixel", "primitive"], { pixel: coordinates(pixel, "pixel", size, 2), ...choice });
  }
  wholeNumber(instance, "instance");
  if (vertex !== undefined) {
    return allow("vertex", ["vertex", "instance"], { vertex: wholeNumber(vertex, "vertex"), instance });
  }
  if (primitive !== undefined) {
    const wanted = { primitive: wholeNumber(primitive, "primitive"), instance };
    const keys = ["primitive", "instance", "invocation"];
    return allow("geometry", keys, { ...wanted, invocation: wholeNumber(invocation, "invocation") });
  }
  if (linked !== null && linked.stages[0].module.stage !== "compute") {
    throw new ArgumentError("say what to trace: a `pixel`, a `vertex` or the `primitive` of a geometry stage");
  }
  const id = coordinates(invocation, "invocation", Array(3).fill(2 ** 31), 1);
  return allow("compute", ["invocation"], { invocation: id });
}
