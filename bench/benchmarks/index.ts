import type { Benchmark } from "../tools/benchmark.ts";
import { compileSpeed } from "./compile.ts";
import { editor } from "./editor.ts";
import { executor } from "./executor.ts";
import { optimize } from "./optimize.ts";
import { pipeline } from "./pipeline.ts";
import { size } from "./size.ts";
import { startUp } from "./start-up.ts";
import { threads } from "./threads.ts";

/** In the order in which they run. */
export const benchmarks: readonly Benchmark[] = [
  compileSpeed,
  pipeline,
  optimize,
  startUp,
  size,
  editor,
  threads,
  executor,
];
