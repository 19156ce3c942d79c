/** The worker's entry. Every worker can do every job; the page decides which does what. */
import type { Project } from "../model.ts";
import { paint, renderBand, watchRows } from "./bands.ts";
import { Build } from "./build.ts";
import { explain, inspect, move, startTrace, watchPointAt } from "./debugging.ts";
import { completions, format, hover, openCapture, summarize } from "./language.ts";
import { emitOutput, listOutputs } from "./outputs.ts";

const JOBS = {
  summarize,
  hover,
  completions,
  format,
  openCapture,
  listOutputs,
  emitOutput,
  renderBand,
  watchRows,
  paint,
  startTrace,
  move,
  inspect,
  explain,
  watchPointAt,
};

/** Each takes the build of the current project, and then the arguments of the request. */
export type Jobs = typeof JOBS;

export interface Request {
  readonly job: keyof Jobs;
  /** Left out if it is that of the request before. */
  readonly project?: Project;
  readonly args: readonly unknown[];
}

export type Reply = "ready" | { readonly result: unknown } | { readonly error: string };

let build: Build;

function reply(message: Reply): void {
  self.postMessage(message);
}

self.onmessage = async ({ data: { job, project, args } }: MessageEvent<Request>): Promise<void> => {
  try {
    if (project !== undefined) build = new Build(project);
    reply({ result: await Reflect.apply(JOBS[job], undefined, [build, ...args]) });
  } catch (error) {
    reply({ error: (error as Error).message });
  }
};

reply("ready");
