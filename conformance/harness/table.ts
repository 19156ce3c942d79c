import type { Plan, Result } from "./run.ts";
import type { Outcome, Target } from "./suite.ts";

export type Row = readonly string[];

const header: Row = ["suite", "total", "pass", "fail", "skip", "percent", "target", ""];

/** The suite's row, and one for each of its sub-totals. */
export function rowsOf(plan: Plan, results: readonly Result[]): Row[] {
  const { suite, tests, allIds } = plan;
  if (allIds === undefined) return [[suite.name, "?", "0", "0", "all", "-", describeTarget(suite.target), "no data"]];
  const isWhole = tests.length === allIds.size;
  const groups = (suite.groups ?? []).map(({ name, target }) => {
    const members = results.filter((result) => result.test.groups?.includes(name));
    return row(`  ${name}`, members, target, isWhole);
  });
  return [row(suite.name, results, suite.target, isWhole), ...groups];
}

export function formatTable(rows: readonly Row[]): string {
  const all = [header, ...rows];
  const widths = header.map((_, column) => Math.max(...all.map((cells) => cells[column]?.length ?? 0)));
  const lines = all.map((cells) => {
    const padded = cells.map((cell, column) => {
      const isText = column === 0 || column === header.length - 1;
      return isText ? cell.padEnd(widths[column] ?? 0) : cell.padStart(widths[column] ?? 0);
    });
    return padded.join("  ").trimEnd();
  });
  return lines.join("\n");
}

export function countOf(results: readonly Result[], status: Outcome["status"]): number {
  return results.filter((result) => result.outcome.status === status).length;
}

function row(name: string, results: readonly Result[], target: Target | undefined, isWhole: boolean): Row {
  const passed = countOf(results, "pass");
  const total = results.length - countOf(results, "outside");
  // Rounded down, so that one failure never reads as 100%.
  const percent = total === 0 ? "-" : (Math.floor((passed * 10000) / total) / 100).toFixed(2);
  const counts = [total, passed, countOf(results, "fail"), countOf(results, "skip")].map(String);
  if (target === undefined) return [name, ...counts, percent, "", ""];
  const isMet = "count" in target ? passed >= target.count : total > 0 && passed * 100 >= total * target.percent;
  const verdict = isMet ? "met" : "MISSED";
  return [name, ...counts, percent, describeTarget(target), isWhole ? verdict : "part only"];
}

function describeTarget(target: Target): string {
  return "count" in target ? String(target.count) : `${target.percent}%`;
}
