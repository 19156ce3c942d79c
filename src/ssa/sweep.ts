import { invalidate, nodeTable } from "./analyses/cache.ts";
import { Effect, OBSERVABLE, ownEffects } from "./analyses/effects.ts";
import { remove } from "./edit.ts";
import type { Control, Instruction, Join, Region, SsaFunction, Value } from "./nodes.ts";
import { addressOf, isControl, isJump, joinsFedBy } from "./queries.ts";

/** What stays though nothing needs its values: all calls and control flow, or only what has an effect. */
export type Kept = "structure" | "effects";

/** Reading one of these makes a fragment shader run for each sample, whether or not the value matters. */
function asksForSamples(node: Instruction): boolean {
  const name = node.kind === "load" ? addressOf(node).ref.name : "";
  return name === "gl_SampleID" || name === "gl_SamplePosition";
}

function mustStay(node: Instruction, kept: Kept): boolean {
  if (node.kind === "return" || node.next?.kind === "unreachable" || asksForSamples(node)) return true;
  return kept === "structure" && (isControl(node) || node.kind === "call");
}

class Marker {
  readonly needed: Uint8Array;
  private readonly kept: Kept;
  private readonly pending: Value[] = [];
  /** What each join is handed, and the jumps to each control. */
  private readonly sources: (Value[] | null)[];

  constructor(subject: SsaFunction, kept: Kept) {
    this.kept = kept;
    this.needed = new Uint8Array(subject.nextId);
    this.sources = nodeTable(subject, null);
    this.survey(subject.body, null);
    for (let value = this.pending.pop(); value !== undefined; value = this.pending.pop()) this.follow(value);
  }

  private need(value: Value): void {
    if (this.needed[value.id] === 1) return;
    this.needed[value.id] = 1;
    if (value.kind !== "constant") this.pending.push(value);
  }

  private addSource(target: Join | Control, source: Value): void {
    const known = this.sources[target.id];
    if (known === null) this.sources[target.id] = [source];
    else known.push(source);
  }

  private survey(region: Region, loop: Control | null): void {
    for (let node = region.first; node !== null; node = node.next) {
      const effects = ownEffects(node);
      if (isJump(node)) this.addSource(node.ref, node);
      else if ((effects & OBSERVABLE) !== 0 || mustStay(node, this.kept)) this.need(node);
      // A loop may be waiting for another invocation, here or in a callee.
      const waiting = node.kind === "call" ? node : loop;
      if ((effects & Effect.ReadsShared) !== 0 && waiting !== null) this.need(waiting);
      const joins = joinsFedBy(node);
      const first = node.operands.length - joins.length;
      for (let index = 0; index < joins.length; index++) this.addSource(joins[index], node.operands[first + index]);
      for (const inner of node.regions) this.survey(inner, node.kind === "loop" ? node : loop);
    }
  }

  private follow(value: Value): void {
    const sources = this.sources[value.id];
    if (sources !== null) {
      for (const source of sources) this.need(source);
    }
    const owner = value.kind === "result" ? value.ref : value.region?.owner;
    if (owner) this.need(owner);
    if (value.kind === "parameter" || value.kind === "result" || value.kind === "constant") return;
    // What is only handed to a join is needed only if the join is.
    const ownCount = value.operands.length - joinsFedBy(value).length;
    for (let index = 0; index < ownCount; index++) this.need(value.operands[index]);
  }
}

function sweepRegion(region: Region, needed: Uint8Array): boolean {
  const isNeeded = (value: Value): boolean => needed[value.id] === 1;
  let changed = false;
  for (let instruction = region.first, next = null; instruction !== null; instruction = next) {
    next = instruction.next;
    if (needed[instruction.id] === 0 && next !== null) {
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
    if (instruction.results.every(isNeeded)) continue;
    instruction.results = instruction.results.filter(isNeeded);
    changed = true;
  }
  return changed;
}

/** Removes the values and joins that nothing needs. Says whether anything went. */
export function sweep(subject: SsaFunction, kept: Kept = "structure"): boolean {
  const changed = sweepRegion(subject.body, new Marker(subject, kept).needed);
  invalidate(subject);
  return changed;
}
