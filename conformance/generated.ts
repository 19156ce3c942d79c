import { Command, InvalidArgumentError } from "commander";
import { closeChromium } from "./checkers/chromium.ts";
import { type GeneratedProgram, sourcesOf } from "./generators/programs/program.ts";
import { showShaders } from "./harness/suite.ts";
import { explain, inChromium, onCpu, onExecutorAlone, variantsFor } from "./suites/optimize/generated.ts";

interface Flags {
  readonly count: number;
  readonly seed: number;
  readonly first: number;
  readonly shrink: number;
  readonly chromium: boolean;
  readonly executor: boolean;
  readonly show: boolean;
}

function parseNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("Give a whole number below one billion.");
  return Number(text);
}

const command = new Command("npx tsx conformance/generated.ts")
  .description("Compares generated programs unoptimized, optimized and minified, and shrinks those that differ.")
  .option("--count <number>", "how many programs", parseNumber, 1000)
  .option("--seed <number>", "which series of programs", parseNumber, 1)
  .option("--first <number>", "the program to start with", parseNumber, 0)
  .option("--shrink <number>", "how many failing programs to shrink and print", parseNumber, 3)
  .option("--chromium", "draw in Chromium instead of running on the CPU", false)
  .option("--executor", "run every program on the executor, and none on the interpreter", false)
  .option("--show", "print the programs instead of running them", false)
  .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2))
  .parse();

function groupsOf({ options }: GeneratedProgram): string[] {
  return [`version ${options.version}`, options.stages, ...(options.mixedPrecision ? ["mixed precision"] : [])];
}

async function run({ count, seed, first, shrink, chromium, executor, show }: Flags): Promise<number> {
  const trial = chromium ? inChromium : executor ? onExecutorAlone : onCpu;
  const groups = new Map<string, number>();
  let [faults, compared, unstable] = [0, 0, 0];
  for (let index = first; index < first + count; index++) {
    const program = trial.generate(seed, index);
    if (show) {
      console.log(`==== program ${index}\n${showShaders(sourcesOf(program))}`);
      continue;
    }
    for (const group of groupsOf(program)) groups.set(group, (groups.get(group) ?? 0) + 1);
    const verdict = await trial.judge(program, variantsFor(index));
    compared += verdict.compared;
    unstable += verdict.unstable;
    if (verdict.fault === null) continue;
    const said = ++faults <= shrink ? await explain(trial, program, verdict.fault) : verdict.fault.message;
    console.log(`FAIL --seed ${seed} --first ${index} --count 1: ${said}`);
  }
  if (show) return 0;
  const { user, system } = process.cpuUsage();
  console.log(`${count} programs, ${faults} with a fault, in ${((user + system) / 1e6).toFixed(0)} s of CPU`);
  console.log(
    [...groups]
      .sort()
      .map(([group, number]) => `${group}: ${number}`)
      .join(", "),
  );
  if (!chromium) console.log(`${compared} values agree; ${unstable} hang on rounding or overflow and were not judged`);
  return faults;
}

try {
  process.exitCode = (await run(command.opts<Flags>())) === 0 ? 0 : 1;
} finally {
  await closeChromium();
}
