import type { Benchmark } from "../tools/benchmark.ts";
import { compileSpeed } from "./compile.ts";
import { executor } from "./executor.ts";
import { pipeline } from "./pipeline.ts";
import { size } from "./size.ts";
import { startUp } from "./start-up.ts";

/** In the order in which they run. */
export const benchmarks: readonly Benchmark[] = [compileSpeed, pipeline, startUp, size, executor];
