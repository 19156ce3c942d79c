import { Builder } from "../../ssa/builder.ts";
import { remove } from "../../ssa/edit.ts";
import type { Instruction, Jump, Region, SsaFunction, Value } from "../../ssa/nodes.ts";
import { forEachInstruction, regionOf } from "../../ssa/queries.ts";
import type { Optimizer } from "./context.ts";
import { heldAt } from "./values.ts";

/** What the rewrites of one walk over a function share. `simplify.ts` walks. */
export class Rewriter {
  readonly builder: Builder;
  readonly context: Optimizer;
  /** The regions around the instruction at hand. */
  readonly openRegions = new Set<Region>();
  /** The jumps to each control that is being walked. */
  readonly jumps = new Map<Value, Jump[]>();
  changed = false;
  /** A value was replaced after some of its users had been passed. */
  hasLateReplacements = false;
  private readonly replacements: (Value | undefined)[];
  private readonly useCounts: number[];

  constructor(subject: SsaFunction, context: Optimizer) {
    this.builder = new Builder(context.module, subject);
    this.context = context;
    // With room for what the rewrites add, since a table with gaps is slow.
    const capacity = subject.nextId * 2 + 64;
    this.replacements = new Array(capacity).fill(undefined);
    this.useCounts = new Array(capacity).fill(0);
    this.countRegion(subject.body);
  }

  private countRegion(region: Region): void {
    for (let node = region.first; node !== null; node = node.next) {
      this.countOperands(node, 1);
      for (const inner of node.regions) this.countRegion(inner);
    }
  }

  countOperands(node: Instruction, change: number): void {
    for (const { id } of node.operands) this.useCounts[id] = (this.useCounts[id] ?? 0) + change;
  }

  /** Only a guide to what pays: users that have died in this walk may still count. */
  usesOf(value: Value): number {
    return this.useCounts[value.id] ?? 0;
  }

  resolveOperands({ operands }: Instruction): void {
    const { replacements } = this;
    for (let index = 0; index < operands.length; index++) {
      for (let next = replacements[operands[index].id]; next !== undefined; next = replacements[next.id]) {
        operands[index] = next;
      }
    }
  }

  resolveAll(): void {
    forEachInstruction(this.builder.function.body, (node) => this.resolveOperands(node));
  }

  /** Later users of `old` get `value`, rounded as `old` was. The builder must stand where both are visible. */
  replace(old: Value, value: Value): void {
    const held = heldAt(this.builder, value, old.precision);
    if (held.kind !== "constant" && held.kind !== "load") held.name ||= old.name;
    if (held.kind !== "constant") held.precise ||= old.precise;
    this.replacements[old.id] = held;
    this.useCounts[held.id] = this.usesOf(held) + this.usesOf(old);
    this.useCounts[old.id] = 0;
    this.changed = true;
  }

  /** For the length of a branch, in which a condition has a known value; `undefined` ends that. */
  assume(condition: Value, value: Value | undefined): void {
    this.replacements[condition.id] = value;
  }

  remove(node: Instruction): void {
    this.countOperands(node, -1);
    remove(node);
    this.changed = true;
  }

  /** Whether the instruction at hand can use a value that was defined before it. */
  isVisible(value: Value): boolean {
    const region = regionOf(value);
    return region === null ? value.kind === "constant" : this.openRegions.has(region);
  }
}
