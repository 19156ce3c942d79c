import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import type { Diagnostic, Program } from "../../../api/index.ts";
import { type RenderOptions, renderFragment } from "../../../api/run.ts";
import type { Stage } from "../../../lang/stages.ts";
import type { ShaderFlags } from "../options.ts";
import { Toolchain } from "../programs.ts";
import { MAX_THREADS } from "../threads.ts";

/** Renders a picture in bands of rows. The main thread starts alone, and calls in workers if the rest looks long. */

/** All that a thread needs to build the program and render any band. */
export interface Job {
  readonly sources: readonly { readonly path: string; readonly stage: Stage; readonly bytes: Uint8Array }[];
  readonly flags: ShaderFlags;
  readonly options: RenderOptions;
}

interface SharedJob extends Job {
  readonly bandHeight: number;
  /** One number: the next band that nobody has taken. */
  readonly nextBand: Int32Array;
  /** RGBA, the top row first. */
  readonly bytes: Uint8ClampedArray;
}

/** A band's own diagnostics, without the program's. */
interface Outcome {
  readonly ok: boolean;
  readonly diagnostics: Diagnostic[];
}

export interface Rendered extends Outcome {
  readonly bytes: Uint8ClampedArray;
  readonly threads: number;
}

const PIXELS_IN_BAND = 8192;
/** In milliseconds: how long to watch the pace, and how much work must be left to repay starting the workers. */
const TRIAL_TIME = 100;
const WORTH_SHARING = 500;

export function linkJob({ sources, flags }: Pick<Job, "sources" | "flags">): Program {
  const inputs = sources.map(({ path, stage, bytes }) => ({ path, stage, isNamed: true, read: () => bytes }));
  return new Toolchain(flags).link(inputs);
}

/** `undefined` once all are taken. */
function renderNextBand(program: Program, { options, bandHeight, nextBand, bytes }: SharedJob): Outcome | undefined {
  const { width, height } = options;
  const y = Atomics.add(nextBand, 0, 1) * bandHeight;
  if (y >= height) return undefined;
  const region = { x: 0, y, width, height: Math.min(bandHeight, height - y) };
  const { ok, diagnostics, pixels } = renderFragment(program, { ...options, region });
  const rowLength = 4 * width;
  for (let row = 0; ok && row < region.height; row++) {
    const to = (height - 1 - y - row) * rowLength;
    for (let index = 0; index < rowLength; index++) bytes[to + index] = 255 * pixels[row * rowLength + index];
  }
  return { ok, diagnostics: diagnostics.slice(program.diagnostics.length) };
}

/** What one band writes to memory another could read, so such a program is one band. */
function writesMemory({ reflection }: Program): boolean {
  const hasImage = reflection.uniforms.some(({ type }) => type.includes("image"));
  return hasImage || reflection.storageBlocks.length + reflection.atomicBuffers.length > 0;
}

/** With a number of `threads`, they all start at once. */
export async function renderInBands(
  program: Program,
  job: Job,
  threads: number | undefined,
  onProgress: (fraction: number) => void,
): Promise<Rendered> {
  const { width, height } = job.options;
  const bandHeight = writesMemory(program) ? height : 2 * Math.ceil(PIXELS_IN_BAND / width / 2);
  const bandCount = Math.ceil(height / bandHeight);
  const bytes = new Uint8ClampedArray(new SharedArrayBuffer(4 * width * height));
  const shared: SharedJob = { ...job, bandHeight, bytes, nextBand: new Int32Array(new SharedArrayBuffer(4)) };

  const diagnostics = new Map<string, Diagnostic>();
  let finished = 0;
  let ok = true;
  let crash: unknown;
  let wake = (): void => {};
  const record = (outcome: Outcome): void => {
    for (const each of outcome.diagnostics) {
      const key = `${each.code} ${each.file}:${each.line}:${each.column}`;
      if (!diagnostics.has(key)) diagnostics.set(key, each);
    }
    ok &&= outcome.ok;
    onProgress(++finished / bandCount);
    wake();
  };
  const startWorker = (): Worker =>
    new Worker(new URL(import.meta.url), { workerData: { tepuiJob: shared } })
      .on("message", record)
      .on("error", (error) => {
        crash = error;
        wake();
      });

  const workers: Worker[] = [];
  const start = performance.now();
  try {
    while (ok && crash === undefined && finished < bandCount) {
      const outcome = renderNextBand(program, shared);
      if (outcome !== undefined) record(outcome);
      const spent = performance.now() - start;
      const left = bandCount - finished;
      const isLong = spent > TRIAL_TIME && (spent / finished) * left > WORTH_SHARING;
      if (ok && workers.length === 0 && (threads !== undefined || isLong)) {
        workers.push(
          ...Array.from({ length: Math.min(threads ?? availableParallelism(), left, MAX_THREADS) - 1 }, startWorker),
        );
      }
      if (outcome !== undefined) await setImmediate();
      else await new Promise<void>((resolve) => (wake = resolve));
    }
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
  if (crash !== undefined) throw crash;
  return { ok, diagnostics: [...diagnostics.values()], bytes, threads: 1 + workers.length };
}

// A worker loads this very file, wherever a bundler has put it.
if (!isMainThread && workerData?.tepuiJob !== undefined) {
  const job: SharedJob = workerData.tepuiJob;
  const program = linkJob(job);
  for (let outcome = renderNextBand(program, job); outcome !== undefined; outcome = renderNextBand(program, job)) {
    parentPort?.postMessage(outcome);
  }
}
