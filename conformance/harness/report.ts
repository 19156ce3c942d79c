/** Runs suites, prints what happened and decides whether the run as a whole fails. */
import { join } from "node:path";
import { compareWithKnown, type KnownFailures, readKnownFailures, updateKnownFailures } from "./known-failures.ts";
import { defaultSeed, type Plan, type Result, runPlan, type Selection } from "./run.ts";
import { countOf, formatTable, type Row, rowsOf } from "./table.ts";

export interface ReportOptions extends Selection {
  readonly verbose: boolean;
  readonly update: boolean;
  readonly forbidSkips: boolean;
  readonly knownFailuresFolder: string;
  readonly print: (text: string) => void;
  readonly progress: (text: string) => void;
}

const mostListed = 10;
/** A suite that takes this long says so, for whoever must fit CI into its time. */
const slowSeconds = 10;

/** Returns whether there was neither a regression nor a forbidden skip. */
export async function runAndReport(plans: readonly Plan[], options: ReportOptions): Promise<boolean> {
  const rows: Row[] = [];
  const notes: string[] = [];
  let regressions = 0;
  let skips = 0;
  for (const plan of plans) {
    const { name } = plan.suite;
    const file = join(options.knownFailuresFolder, `${name}.tsv`);
    const known = readKnownFailures(file);
    const startedAt = performance.now();
    const results = await runPlan(plan, (done) => options.progress(`${name} ${done}/${plan.tests.length}`));
    options.progress("");
    const seconds = Math.round((performance.now() - startedAt) / 1000);
    if (seconds >= slowSeconds) options.print(`${name} took ${seconds} s`);

    const comparison = compareWithKnown(results, known, options.seed === defaultSeed ? plan.allIds : undefined);
    const failures = results.filter((result) => result.outcome.status === "fail");
    for (const result of options.verbose ? failures : comparison.regressions.slice(0, mostListed)) {
      options.print(describeFailure(name, result, known, options.verbose));
    }
    if (options.update) {
      updateKnownFailures(file, known, comparison);
      notes.push(`${name}: ${comparison.regressions.length} known failures added, ${comparison.stale.length} removed`);
    } else {
      regressions += comparison.regressions.length;
      if (comparison.regressions.length > 0) notes.push(`${name}: ${comparison.regressions.length} new failures`);
      for (const id of comparison.stale) notes.push(`${name}: stale known failure (--update removes it): ${id}`);
    }
    skips += plan.allIds === undefined ? 1 : countOf(results, "skip");
    rows.push(...rowsOf(plan, results));
    notes.push(...describeUnjudged(plan, results));
  }

  options.print(`\n${formatTable(rows)}\n`);
  for (const note of notes) options.print(note);
  if (regressions > 0) options.print(`FAILED: ${regressions} failures are not known ones (--verbose lists them all)`);
  const hasForbiddenSkips = skips > 0 && options.forbidSkips;
  if (hasForbiddenSkips) options.print("FAILED: TEPUI_NO_SKIPS=1 forbids skips");
  return regressions === 0 && !hasForbiddenSkips;
}

function describeFailure(suite: string, { test, outcome }: Result, known: KnownFailures, verbose: boolean): string {
  if (outcome.status !== "fail") return "";
  const lines = [outcome.message];
  if (verbose) lines.push(test.place === undefined ? "" : `at ${test.place}`, ...outcome.detail.split("\n"));
  const body = lines.filter((line) => line.trim() !== "").map((line) => `    ${line}`);
  return [`${known.has(test.id) ? "KNOWN" : "FAIL"} ${suite} ${test.id}`, ...body].join("\n");
}

function describeUnjudged(plan: Plan, results: readonly Result[]): string[] {
  if (plan.allIds === undefined) return [`${plan.suite.name}: all skipped: ${plan.missing}`];
  const counts = new Map<string, number>();
  for (const { outcome } of results) {
    if (outcome.status !== "skip" && outcome.status !== "outside") continue;
    const text = `${outcome.status === "skip" ? "skipped" : "not in the total"}: ${outcome.message}`;
    counts.set(text, (counts.get(text) ?? 0) + 1);
  }
  return [...counts].map(([text, count]) => `${plan.suite.name}: ${count} ${text}`);
}
