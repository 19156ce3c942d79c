import { createRegion } from "../../ssa/create.ts";
import { place, remove } from "../../ssa/edit.ts";
import type { CaseLabels, Region, SsaModule, Switch, Value } from "../../ssa/nodes.ts";
import { instructionsOf } from "../../ssa/queries.ts";
import { type Rewriter, rewrite } from "./rewrite.ts";

interface Case {
  readonly labels: CaseLabels;
  readonly region: Region;
  /** The values of its parameters when the switch jumps straight to it. */
  readonly entries: Value[];
}

function fallsThrough(region: Region): boolean {
  return region.last?.kind === "fallthrough";
}

/** Whether the switch enters a run of cases no later than at `last`. */
function entersBy(
  rewriter: Rewriter,
  selector: Value,
  run: readonly Case[],
  last: number,
  earlier: Value | null,
): Value {
  const { labels } = run[last];
  const [comparison, joint] = labels.isDefault ? (["!=", "&&"] as const) : (["==", "||"] as const);
  const values = labels.isDefault ? run.slice(last + 1).flatMap((later) => later.labels.values) : labels.values;
  let test = labels.isDefault ? null : earlier;
  for (const value of values) {
    const comparing = rewriter.binary(comparison, selector, rewriter.constant(selector.type, [value]));
    test = test === null ? comparing : rewriter.binary(joint, test, comparing);
  }
  return test ?? rewriter.bool(labels.isDefault);
}

/** One case for a run of them that fall into each other. All but the last stand under an `if`. */
function merge(rewriter: Rewriter, control: Switch, run: readonly Case[]): Region {
  const merged = createRegion(control);
  let values: readonly Value[] = run[0].entries;
  let isEntered: Value | null = null;
  for (const [position, { region }] of run.entries()) {
    for (const [index, parameter] of region.parameters.entries()) rewriter.substitute(parameter, values[index]);
    const next = run.at(position + 1);
    const instructions = instructionsOf(region);
    let target = merged;
    if (next !== undefined) {
      isEntered = entersBy(rewriter.atEnd(merged), control.operands[0], run, position, isEntered);
      const branch = rewriter.if(isEntered);
      target = branch.regions[0];
      rewriter.atEnd(target).jump("yield", branch, instructions.pop()?.operands);
      rewriter.atEnd(branch.regions[1]).jump("yield", branch, next.entries);
      values = next.region.parameters.map((parameter) => rewriter.result(branch, parameter));
    }
    const end = target === merged ? null : target.last;
    for (const instruction of instructions) {
      remove(instruction);
      place(instruction, target, end);
    }
  }
  return merged;
}

function mergeRuns(control: Switch, rewriter: Rewriter): void {
  const entries = control.operands.splice(1);
  const runs: Case[][] = [[]];
  for (const [position, region] of control.regions.entries()) {
    const labels = control.ref[position];
    runs[runs.length - 1].push({ labels, region, entries: entries.splice(0, region.parameters.length) });
    if (!fallsThrough(region)) runs.push([]);
  }
  runs.pop();
  control.ref = runs.map((run) => ({
    values: run.flatMap(({ labels }) => labels.values),
    isDefault: run.some(({ labels }) => labels.isDefault),
  }));
  control.regions = runs.map((run) => merge(rewriter.from(control), control, run));
}

/** Leaves no case that falls into the next, and so none that has parameters. No code is copied. */
export function removeFallthrough(module: SsaModule): void {
  rewrite(module, (node, rewriter) => {
    if (node.kind === "switch" && (node.operands.length > 1 || node.regions.some(fallsThrough)))
      mergeRuns(node, rewriter);
  });
}
