import { cpus, loadavg } from "node:os";
import { resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { defaultDataFolder, describeMissing, skipsAreForbidden } from "../conformance/environment.ts";
import { build } from "../scripts/ready.js";
import { benchmarks } from "./benchmarks/index.ts";
import type { Settings } from "./tools/benchmark.ts";

function parseRounds(text: string): number {
  if (!/^[1-9]\d{0,2}$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1 to 999.");
  return Number(text);
}

const list = benchmarks.map(({ name, description }) => `  ${name.padEnd(12)}${description}`).join("\n");
const command = new Command("npm run bench --")
  .description("Measures dist/ beside its peers. Only ratios within one run mean anything.")
  .argument("[names...]", "the benchmarks to run (default: all)")
  .option("--data <folder>", "the test data", defaultDataFolder)
  .option("--rounds <count>", "rounds, of which the quickest counts", parseRounds, 5)
  .addHelpText("after", `\nBenchmarks:\n${list}`)
  .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2))
  .parse();

const unknown = command.args.find((name) => !benchmarks.some((benchmark) => benchmark.name === name));
if (unknown !== undefined) command.error(`error: there is no benchmark "${unknown}". They are:\n${list}`);

const { data, rounds } = command.opts<{ data: string; rounds: number }>();
const settings: Settings = { dataFolder: resolve(process.env.INIT_CWD ?? ".", data), rounds };
build();
console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}, load ${loadavg()[0].toFixed(1)}`);
for (const benchmark of benchmarks) {
  if (command.args.length > 0 && !command.args.includes(benchmark.name)) continue;
  console.log(`\n## ${benchmark.name}: ${benchmark.description}\n`);
  const missing = describeMissing(benchmark.needs?.(settings) ?? []);
  console.log(missing === undefined ? await benchmark.run(settings) : `skipped: ${missing}`);
  if (missing !== undefined && skipsAreForbidden()) process.exitCode = 1;
}
