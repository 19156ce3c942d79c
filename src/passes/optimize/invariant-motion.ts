import { ownEffects } from "../../ssa/analyses/effects.ts";
import { place, remove } from "../../ssa/edit.ts";
import type { Instruction, Loop, Region, SsaFunction } from "../../ssa/nodes.ts";
import { isControl, isInside, isTerminator } from "../../ssa/queries.ts";
import { isConstant } from "./values.ts";

/** Whether it does no harm to run it before a loop that may have no round. */
function canRunAhead(node: Instruction): boolean {
  if (isControl(node) || isTerminator(node) || ownEffects(node) !== 0) return false;
  if (node.kind === "address") return node.operands.every(isConstant);
  if (node.kind === "builtin") return node.ref.evaluate !== null;
  return node.kind !== "call" && node.kind !== "undefined";
}

function hoistFrom(loop: Loop): boolean {
  let changed = false;
  for (let node = loop.regions[0].first, next = null; node !== null; node = next) {
    next = node.next;
    if (!canRunAhead(node) || node.operands.some((operand) => isInside(operand, loop))) continue;
    remove(node);
    place(node, loop.region as Region, loop);
    changed = true;
  }
  return changed;
}

function hoistWithin(region: Region): boolean {
  let changed = false;
  for (let node = region.first; node !== null; node = node.next) {
    for (const inner of node.regions) changed = hoistWithin(inner) || changed;
    if (node.kind === "loop") changed = hoistFrom(node) || changed;
  }
  return changed;
}

/** What every round of a loop computes alike is computed once, before it. */
export function hoistInvariants(subject: SsaFunction): boolean {
  return hoistWithin(subject.body);
}
