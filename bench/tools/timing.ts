import { spawnSync } from "node:child_process";

/** Times are milliseconds of CPU, user and system, which other work on the machine disturbs less than the clock. */

/** Counts every thread of this process, so the garbage collector's too. */
export async function cpuTime(work: () => unknown): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** Node cannot ask for a child's CPU time, but a shell can. Throws if the program fails. */
export function cpuTimeOfProgram(program: string, args: readonly string[]): number {
  const script = 'TIMEFORMAT="%3U %3S"; time "$@" >/dev/null 2>&1';
  const options = { encoding: "utf8", env: { ...process.env, LC_ALL: "C" } } as const;
  const { status, stderr } = spawnSync("bash", ["-c", script, "bash", program, ...args], options);
  if (status !== 0) throw new Error(`${program} ended with status ${status}`);
  const [user, system] = stderr.trim().split(" ").map(Number);
  return (user + system) * 1000;
}

export type Measure = () => number | Promise<number>;

/** Takes the measures in turn, round after round, and gives the least of each. */
export async function leastOfRounds(rounds: number, measures: readonly Measure[]): Promise<number[]> {
  const least = measures.map(() => Infinity);
  for (let round = 0; round < rounds; round++) {
    for (const [index, measure] of measures.entries()) least[index] = Math.min(least[index], await measure());
  }
  return least;
}

const WARM_UP_PASSES = 12;

export async function warmUp(work: () => unknown): Promise<void> {
  for (let pass = 0; pass < WARM_UP_PASSES; pass++) await work();
}
