import { calleesFirst, calleesOf } from "../../ssa/calls.ts";
import type { SsaFunction } from "../../ssa/nodes.ts";
import { sweep } from "../../ssa/sweep.ts";
import type { Optimizer } from "./context.ts";

/** Values, calls, branches and loops that neither have an effect nor lead to one. */
export function removeDeadCode(subject: SsaFunction): boolean {
  return sweep(subject, "effects");
}

export function removeDeadFunctions({ module }: Optimizer): boolean {
  if (module.main === null || module.functions.length === 1) return false;
  const reached = new Set(calleesFirst([module.main], calleesOf));
  if (reached.size === module.functions.length) return false;
  module.functions = module.functions.filter((each) => reached.has(each));
  if (module.startup !== null && !reached.has(module.startup)) module.startup = null;
  return true;
}
