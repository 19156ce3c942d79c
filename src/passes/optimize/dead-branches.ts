import { moveRange, remove } from "../../ssa/edit.ts";
import type { Control, Instruction, Region, Switch } from "../../ssa/nodes.ts";
import { constantNumber } from "../../ssa/queries.ts";
import { canGatherExits, type Exits, gatherExits } from "./exits.ts";
import type { Rewriter } from "./rewriter.ts";

/** Puts the one region that runs, whose only exit is its last instruction, in the place of its control. */
function keepOnly(rewriter: Rewriter, control: Control, region: Region): void {
  const end = region.last as Instruction;
  moveRange(region.first, control.region as Region, control);
  if (end.ref === control) {
    rewriter.builder.before(end);
    // The region has not been walked, so its values are not final yet. These copies are walked after it.
    for (const [index, result] of control.results.entries()) {
      rewriter.replace(result, rewriter.builder.convert(result.type, end.operands[index], result.precision));
    }
    remove(end);
  } else {
    while (control.next !== null) remove(control.next);
  }
  rewriter.remove(control);
}

/** The first of the cases that a constant runs through, with the later ones joined to it. */
function chosenCase(rewriter: Rewriter, control: Switch, selector: number): Region | null {
  const { regions, ref: labels, operands } = control;
  const matching = labels.findIndex(({ values }) => values.includes(selector));
  const first = matching >= 0 ? matching : labels.findIndex(({ isDefault }) => isDefault);
  let last = first;
  while (regions[last].last?.kind === "fallthrough") last++;
  const exits: Exits = { kind: "break", target: control, models: control.results };
  const run = regions.slice(first, last + 1);
  if (!run.every((region) => canGatherExits(region, exits))) return null;

  const [joined] = run;
  const firstEntry = 1 + regions.slice(0, first).reduce((sum, { parameters }) => sum + parameters.length, 0);
  let values = operands.slice(firstEntry);
  rewriter.builder.before(control);
  for (const region of run) {
    for (const [index, parameter] of region.parameters.entries()) {
      rewriter.replace(parameter, rewriter.builder.convert(parameter.type, values[index], parameter.precision));
    }
    const end = region.last as Instruction;
    if (region !== joined) moveRange(region.first, joined, null);
    if (end.kind !== "fallthrough") break;
    values = end.operands;
    remove(end);
    rewriter.builder.atEnd(joined);
  }
  gatherExits(rewriter.builder, joined, exits);
  return joined;
}

/** Says whether the control is gone. */
export function removeDeadBranches(rewriter: Rewriter, control: Control): boolean {
  const selector = control.kind === "loop" ? null : constantNumber(control.operands[0]);
  if (selector === null) return false;
  const region = control.kind === "switch" ? chosenCase(rewriter, control, selector) : control.regions[1 - selector];
  if (region !== null) keepOnly(rewriter, control, region);
  return region !== null;
}

/** For a control that nothing leaves by its end. */
export function removeWhatFollows(rewriter: Rewriter, control: Control): void {
  if (control.next?.kind === "unreachable" && control.results.length === 0) return;
  while (control.next !== null) rewriter.remove(control.next);
  control.results = [];
  rewriter.builder.after(control).stop("unreachable");
}
