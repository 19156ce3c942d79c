import { type CallArguments, type CallOptions, type CallResult, functionCall } from "../run/calls/call-function.ts";
import type { Program } from "./program.ts";
import { runnableOf } from "./runnable.ts";

export type { CallArguments, CallOptions, CallResult };

/**
 * Calls one GLSL function with plain values, in a fresh invocation. The program may be a library with no `main`. Where
 * the arguments fit several overloads, put the types in the name: `"scale(int)"`.
 */
export function callFunction(
  program: Program,
  name: string,
  args: CallArguments = [],
  options: CallOptions = {},
): CallResult {
  return functionCall(runnableOf(program), name, args, options);
}
