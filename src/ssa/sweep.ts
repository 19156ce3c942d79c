import { factsOf, invalidate } from "./analyses/cache.ts";
import { OBSERVABLE, ownEffects } from "./analyses/effects.ts";
import { INCOMING } from "./analyses/uses.ts";
import { remove } from "./edit.ts";
import type { Instruction, Region, SsaFunction, Value } from "./nodes.ts";
import { forEachInstruction, isControl, isTerminator, joinsFedBy } from "./queries.ts";

function mustStay(instruction: Instruction): boolean {
  if (isControl(instruction) || isTerminator(instruction) || instruction.kind === "call") return true;
  return (ownEffects(instruction) & OBSERVABLE) !== 0;
}

function findNeeded(subject: SsaFunction): Uint8Array {
  const incoming = factsOf(subject, INCOMING);
  const needed = new Uint8Array(subject.nextId);
  const pending: Value[] = [];
  const need = (value: Value): void => {
    if (needed[value.id] === 0) pending.push(value);
    needed[value.id] = 1;
  };
  forEachInstruction(subject.body, (instruction) => {
    if (mustStay(instruction)) need(instruction);
  });
  for (let value = pending.pop(); value !== undefined; value = pending.pop()) {
    if (value.kind === "parameter" || value.kind === "result") {
      for (const source of incoming[value.id]) need(source);
      if (value.kind === "result") need(value.ref);
    } else if (value.kind !== "constant") {
      // What is only handed to a join is needed only if the join is.
      const ownCount = value.operands.length - joinsFedBy(value).length;
      for (let index = 0; index < ownCount; index++) need(value.operands[index]);
    }
  }
  return needed;
}

function sweepRegion(region: Region, needed: Uint8Array): boolean {
  const isNeeded = (value: Value): boolean => needed[value.id] === 1;
  let changed = false;
  for (let instruction = region.first, next = null; instruction !== null; instruction = next) {
    next = instruction.next;
    if (!isNeeded(instruction)) {
      remove(instruction);
      changed = true;
      continue;
    }
    const joins = joinsFedBy(instruction);
    if (!joins.every(isNeeded)) {
      const first = instruction.operands.length - joins.length;
      instruction.operands = instruction.operands.filter((_, index) => index < first || isNeeded(joins[index - first]));
      changed = true;
    }
    if (!isControl(instruction)) continue;
    for (const inner of instruction.regions) changed = sweepRegion(inner, needed) || changed;
    // The joins go last, since the jumps inside find their operands by them.
    for (const inner of instruction.regions) inner.parameters = inner.parameters.filter(isNeeded);
    if (!instruction.results.every(isNeeded)) instruction.results = instruction.results.filter(isNeeded);
  }
  return changed;
}

/** Removes the values and joins that nothing needs. Calls and control flow stay. Says whether anything went. */
export function sweep(subject: SsaFunction): boolean {
  const changed = sweepRegion(subject.body, findNeeded(subject));
  invalidate(subject);
  return changed;
}
