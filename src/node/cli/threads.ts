import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { UsageError } from "./errors.ts";

/** Works through a list. The main thread starts alone, and calls in workers if the rest looks long. */

export type Work<Item, Result> = (item: Item) => Result | Promise<Result>;

/** Each exports `createWork(flags)`. A worker finds its task here by name. */
const TASKS = {
  check: () => import("./check/work.ts"),
  build: () => import("./build/work.ts"),
};

export interface Task<Item, Result> {
  readonly name: keyof typeof TASKS;
  /** Plain data, of which a worker makes its own `work`. */
  readonly flags: { readonly jobs?: number };
  readonly work: Work<Item, Result>;
}

interface SharedList {
  readonly name: keyof typeof TASKS;
  readonly flags: object;
  readonly items: readonly unknown[];
  /** One number: the index of the next item that nobody has taken. */
  readonly next: Int32Array;
}

type Outcome<Result> = { readonly index: number } & (
  | { readonly result: Result }
  | { readonly complaint: readonly [message: string, hint: string | undefined] }
);

/** A worker cannot load TypeScript, as when this runs from source under tsx. */
export const MAX_THREADS = import.meta.url.endsWith(".ts") ? 1 : 256;

/**
 * In milliseconds. The pace is not judged until the compiler is warm; and since each worker must warm up again, there
 * is one only for each such stretch of work that is left.
 */
const TRIAL_TIME = 500;
const WORK_TO_A_THREAD = 1000;

/** `undefined` once all are taken. */
async function takeNext<Item, Result>(
  list: SharedList,
  work: Work<Item, Result>,
): Promise<Outcome<Result> | undefined> {
  const index = Atomics.add(list.next, 0, 1);
  if (index >= list.items.length) return undefined;
  try {
    return { index, result: await work(list.items[index] as Item) };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { index, complaint: [error.message, error.hint] };
  }
}

function threadsWanted(jobs: number | undefined, spent: number, finished: number, left: number): number {
  const worthwhile = spent < TRIAL_TIME ? 1 : Math.floor(((spent / finished) * left) / WORK_TO_A_THREAD);
  // Each thread keeps a second core busy with V8's compiler and collector.
  const room = Math.max(1, Math.floor(availableParallelism() / 2));
  return Math.min(jobs ?? Math.min(worthwhile, room), left, MAX_THREADS);
}

/** The results, and so the first complaint too, are in the order of the items, whoever worked on them. */
export async function mapInThreads<Item, Result>(
  items: readonly Item[],
  { name, flags, work }: Task<Item, Result>,
  onProgress: (finished: number) => void,
): Promise<Result[]> {
  const list: SharedList = { name, flags, items, next: new Int32Array(new SharedArrayBuffer(4)) };
  const outcomes: Outcome<Result>[] = [];
  const workers: Worker[] = [];
  let crash: unknown;
  let wake = (): void => {};
  const record = (outcome: Outcome<Result>): void => {
    onProgress(outcomes.push(outcome));
    wake();
  };
  const fail = (error: unknown): void => {
    crash = error;
    wake();
  };

  const start = performance.now();
  try {
    while (outcomes.length < items.length && crash === undefined) {
      const wanted = threadsWanted(
        flags.jobs,
        performance.now() - start,
        outcomes.length,
        items.length - outcomes.length,
      );
      while (workers.length < wanted - 1) {
        const worker = new Worker(new URL(import.meta.url), { workerData: { tepuiList: list } });
        workers.push(worker.on("message", record).on("error", fail));
      }
      const outcome = await takeNext(list, work);
      if (outcome === undefined) {
        await new Promise<void>((resolve) => (wake = resolve));
        continue;
      }
      record(outcome);
      if (workers.length > 0) await setImmediate();
    }
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
  if (crash !== undefined) throw crash;
  return outcomes
    .sort((a, b) => a.index - b.index)
    .map((outcome) => {
      if ("complaint" in outcome) throw new UsageError(...outcome.complaint);
      return outcome.result;
    });
}

async function serve(list: SharedList): Promise<void> {
  const { createWork } = await TASKS[list.name]();
  const work = createWork(list.flags as never) as Work<unknown, unknown>;
  for (let outcome = await takeNext(list, work); outcome !== undefined; outcome = await takeNext(list, work)) {
    parentPort?.postMessage(outcome);
  }
}

// A worker loads this very file, wherever a bundler has put it. A rejection reaches the main thread as an error.
if (!isMainThread && workerData?.tepuiList !== undefined) void serve(workerData.tepuiList);
