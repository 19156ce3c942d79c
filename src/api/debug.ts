import { paintCall } from "../run/debug/paint.ts";
import { traceCall } from "../run/debug/trace.ts";
import type { Painting, PaintOptions, Trace, TraceOptions, Watch, WatchOptions } from "../run/debug/types.ts";
import { watchCall } from "../run/debug/watch.ts";
import type { Program } from "./program.ts";
import { runnableOf } from "./runnable.ts";

export type * from "../run/debug/types.ts";
export { type Capture, type CapturedShader, type CaptureOptions, readCapture } from "./read-capture.ts";

/** Records one invocation: a pixel, a vertex, or one of a geometry or compute stage. */
export function trace(program: Program, options: TraceOptions): Trace {
  return traceCall(runnableOf(program), options);
}

/** An expression, a branch or a loop at one line, across all the invocations of a stage. */
export function watch(program: Program, options: WatchOptions): Watch {
  return watchCall(runnableOf(program), options);
}

/** The picture of a watch, in colours. */
export function paintWatch(watched: Watch, options: PaintOptions = {}): Painting {
  return paintCall(watched, options);
}
