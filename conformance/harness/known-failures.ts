/** The checked-in failures of a suite: a line for each, with the test's id, a tab and the reason. */
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Result } from "./run.ts";

export type KnownFailures = ReadonlyMap<string, string>;

export interface Comparison {
  /** Failures that are not listed. */
  readonly regressions: readonly Result[];
  /** Listed ids that pass, or that name no test. */
  readonly stale: readonly string[];
}

export function readKnownFailures(file: string): KnownFailures {
  const known = new Map<string, string>();
  if (!existsSync(file)) return known;
  for (const [index, line] of readFileSync(file, "utf8").split(/\r?\n/).entries()) {
    if (line.trim() === "") continue;
    const [id = "", ...rest] = line.split("\t");
    const reason = rest.join(" ").trim();
    if (reason === "") throw new Error(`${file}:${index + 1}: this entry needs a tab and the reason why it fails`);
    known.set(id, reason);
  }
  return known;
}

/** `allIds` is undefined when the suite's usual tests could not be listed. */
export function compareWithKnown(
  results: readonly Result[],
  known: KnownFailures,
  allIds: ReadonlySet<string> | undefined,
): Comparison {
  const regressions = results.filter(({ test, outcome }) => outcome.status === "fail" && !known.has(test.id));
  const passed = new Set(results.filter(({ outcome }) => outcome.status === "pass").map(({ test }) => test.id));
  const stale = [...known.keys()].filter((id) => passed.has(id) || allIds?.has(id) === false);
  return { regressions, stale };
}

/** Keeps the reasons that are there. A new entry gets the failure's message as its reason. */
export function updateKnownFailures(file: string, known: KnownFailures, comparison: Comparison): void {
  const entries = new Map(known);
  for (const id of comparison.stale) entries.delete(id);
  for (const { test, outcome } of comparison.regressions) {
    if (outcome.status === "fail") entries.set(test.id, outcome.message);
  }
  if (entries.size === 0) {
    rmSync(file, { force: true });
    return;
  }
  const lines = [...entries].map(([id, reason]) => `${id}\t${reason}\n`);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, lines.sort().join(""));
}
