/** A worker that starts on first use, does one job at a time, and is replaced if a job takes too long. */
import type { Project } from "../model.ts";
import type { Jobs, Reply, Request } from "../worker/main.ts";

const MOST_SECONDS = 30;
const GRACE_MILLISECONDS = 1000;

type Arguments<Job extends keyof Jobs> = Parameters<Jobs[Job]> extends [unknown, ...infer Rest] ? Rest : never;
export type Result<Job extends keyof Jobs> = Awaited<ReturnType<Jobs[Job]>>;

function startWorker(): Promise<Worker> {
  return new Promise((resolve, reject) => {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = () => resolve(worker);
    worker.onerror = () => reject(new Error("the worker did not load; reload the page"));
  });
}

export class Remote {
  private worker: Worker | null = null;
  /** The project that the worker has. */
  private project: Project | null = null;
  private queue: Promise<unknown> = Promise.resolve();
  /** Ends the job that is running. */
  private stop: ((reason: string) => void) | null = null;

  call<Job extends keyof Jobs>(project: Project, job: Job, ...args: Arguments<Job>): Promise<Result<Job>> {
    const result = this.queue.then(() => this.run(project, { job, args }));
    this.queue = result.catch(() => undefined);
    return result as Promise<Result<Job>>;
  }

  /** Nobody waits for the running job any more, so it fails unless it ends soon. */
  abandon(): void {
    const { stop } = this;
    if (stop === null) return;
    window.setTimeout(() => this.stop === stop && stop("it was stopped for newer work"), GRACE_MILLISECONDS);
  }

  private async run(project: Project, request: Request): Promise<unknown> {
    const worker = this.worker ?? (await startWorker());
    this.worker = worker;
    worker.postMessage(project === this.project ? request : { ...request, project });
    this.project = project;
    const watchdog = window.setTimeout(() => this.stop?.(`it took over ${MOST_SECONDS} seconds`), 1000 * MOST_SECONDS);
    try {
      return await this.replyOf(worker);
    } finally {
      window.clearTimeout(watchdog);
      this.stop = null;
    }
  }

  private replyOf(worker: Worker): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.stop = (reason) => {
        worker.terminate();
        this.worker = null;
        this.project = null;
        reject(new Error(reason));
      };
      worker.onerror = ({ message }) => this.stop?.(message);
      worker.onmessage = ({ data }: MessageEvent<Exclude<Reply, "ready">>) => {
        if ("error" in data) reject(new Error(data.error));
        else resolve(data.result);
      };
    });
  }
}
