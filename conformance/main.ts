import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Command, InvalidArgumentError, Option } from "commander";
import { closeChromium } from "./checkers/chromium.ts";
import { defaultDataFolder, skipsAreForbidden } from "./environment.ts";
import { runAndReport } from "./harness/report.ts";
import { defaultSeed, type Plan, planSuite } from "./harness/run.ts";
import type { Suite } from "./harness/suite.ts";
import { halves, suites } from "./suites/index.ts";

interface Flags {
  readonly suite?: string[];
  readonly half?: "1" | "2";
  readonly filter?: string;
  readonly seed: number;
  readonly verbose: boolean;
  readonly sample: boolean;
  readonly update: boolean;
  readonly show: boolean;
}

const nameWidth = Math.max(...suites.map((suite) => suite.name.length));
const suiteList = suites.map((suite) => `  ${suite.name.padEnd(nameWidth)}  ${suite.description}`).join("\n");

const command = new Command("npm run conformance --")
  .description("Runs the conformance suites, and fails on any failure that is not a known one.")
  .argument("[folder]", "the test data (default: ../shared)")
  .option("--suite <name>", "run this suite, or all that start with NAME-; repeatable", collect)
  .addOption(
    new Option("--half <number>", "run one half of the suites; the two can run at once")
      .choices(["1", "2"])
      .conflicts("suite"),
  )
  .option("--filter <text>", "run the tests whose id contains the text")
  .option("--verbose", "print every failure with its place and details", false)
  .option("--show", "print the sources of the selected tests instead of running them", false)
  .option("--sample", "run a fixed part of each slow suite", false)
  .option("--seed <number>", "for the generated suites", parseSeed, defaultSeed)
  .option("--update", "rewrite the known failures of the tests that ran", false)
  .addHelpText("after", `\nSuites:\n${suiteList}`)
  .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2));

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function parseSeed(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("Give a whole number below one billion.");
  return Number(text);
}

function selectSuites(names: readonly string[] | undefined): readonly Suite[] {
  if (names === undefined) return suites;
  const selected = names.flatMap((name) => {
    const exact = suites.filter((suite) => suite.name === name);
    const found = exact.length > 0 ? exact : suites.filter((suite) => suite.name.startsWith(`${name}-`));
    if (found.length === 0) throw new Error(`there is no suite "${name}". The suites are:\n${suiteList}`);
    return found;
  });
  return [...new Set(selected)];
}

function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
}

async function showSources(plans: readonly Plan[]): Promise<void> {
  for (const { suite, tests } of plans) {
    for (const test of tests) console.log(`==== ${suite.name} ${test.id}\n${await test.show()}`);
  }
}

async function main(folder: string | undefined, flags: Flags): Promise<boolean> {
  if (flags.update && flags.seed !== defaultSeed) throw new Error("known failures are kept for the default seed only");
  // npm runs scripts in the package's folder, but the user's path is relative to where they typed it.
  const dataFolder = folder === undefined ? defaultDataFolder : resolve(process.env.INIT_CWD ?? ".", folder);
  const selection = { ...flags, dataFolder };
  const selected = flags.half === undefined ? selectSuites(flags.suite) : halves[Number(flags.half) - 1];
  const plans = selected
    .map((suite) => planSuite(suite, selection))
    .filter((plan) => plan.tests.length > 0 || plan.allIds === undefined);
  if (plans.length === 0) throw new Error(`no test's id contains "${flags.filter}"`);
  if (flags.show) {
    await showSources(plans);
    return true;
  }
  return runAndReport(plans, {
    ...selection,
    forbidSkips: skipsAreForbidden(),
    knownFailuresFolder: fileURLToPath(new URL("known-failures", import.meta.url)),
    print: console.log,
    progress: showProgress,
  });
}

command.parse();
try {
  process.exitCode = (await main(command.args[0], command.opts<Flags>())) ? 0 : 1;
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 2;
} finally {
  await closeChromium();
}
