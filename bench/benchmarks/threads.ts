import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { testData } from "../../conformance/environment.ts";
import { type Benchmark, markdownTable } from "../tools/benchmark.ts";
import { distPath } from "../tools/subjects.ts";
import { leastOfRounds } from "../tools/timing.ts";

const MOST_ROUNDS = 3;
const THREAD_FLAGS = [["-j1"], ["-j2"], []];

/** By the clock, which is what threads are for; so the machine must be idle. */
function timeOfCommand(args: readonly string[]): number {
  const start = performance.now();
  execFileSync(process.execPath, [distPath("cli/bin"), ...args], { stdio: "ignore" });
  return performance.now() - start;
}

export const threads: Benchmark = {
  name: "threads",
  description: "the command on one thread, on two, and left to choose",
  needs: ({ dataFolder }) => [testData("corpus", dataFolder)],
  async run({ dataFolder, rounds }) {
    const corpus = join(dataFolder, "corpus");
    const runs: readonly (readonly [title: string, args: string[]])[] = [
      ["check, the corpus's pixi folder", ["check", join(corpus, "pixi")]],
      ["check, the corpus", ["check", corpus]],
      ["build --minify, the corpus", ["build", corpus, "--minify"]],
    ];
    const rows: string[][] = [];
    for (const [title, args] of runs) {
      const measures = THREAD_FLAGS.map((flags) => (): number => timeOfCommand([...args, ...flags]));
      const [one, ...others] = await leastOfRounds(Math.min(rounds, MOST_ROUNDS), measures);
      rows.push([title, one.toFixed(0), ...others.map((time) => `${(one / time).toFixed(2)}x`)]);
    }
    return markdownTable(["Run", "-j1, ms", "Speed at -j2", "Speed by default"], rows);
  },
};
