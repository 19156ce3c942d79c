import { nodeTable } from "../analyses/cache.ts";
import type { Instruction, Region, SsaFunction, Value } from "../nodes.ts";
import { regionOf } from "../queries.ts";
import type { Plan } from "./plan.ts";

/** A stretch of time, with both its ends, in which a variable must keep a value. */
export interface Range {
  readonly from: number;
  to: number;
  readonly value: Value;
}

interface Read {
  readonly time: number;
  readonly region: Region;
}

/**
 * When each value that needs a variable is live. Time runs through the statements of a plan in the order written: a
 * statement reads at one tick, and writes at a later one. An inlined operation reads when its statement does.
 */
export class Liveness {
  /** The values that need a variable, in the order of their definitions. */
  readonly values: Value[] = [];
  readonly statements: Instruction[] = [];
  private readonly plan: Plan;
  private readonly readTimes: number[];
  private readonly writeTimes: number[];
  private readonly reads: (Read[] | null)[];
  private readonly spans = new Map<Region, { start: number; end: number }>();
  private now = 0;

  constructor(subject: SsaFunction, plan: Plan) {
    this.plan = plan;
    this.readTimes = nodeTable(subject, 0);
    this.writeTimes = nodeTable(subject, 0);
    this.reads = nodeTable(subject, null);
    this.region(subject.body);
  }

  readTime(statement: Instruction): number {
    return this.readTimes[statement.id];
  }

  /** Whether `later` is defined in the region of `earlier`, or in one within. */
  isInScopeOf(earlier: Value, later: Value): boolean {
    return this.span(regionOf(earlier) as Region).end >= this.writeTimes[later.id];
  }

  private span(region: Region): { start: number; end: number } {
    return this.spans.get(region) ?? { start: 0, end: 0 };
  }

  private define(values: readonly Value[]): void {
    this.now++;
    for (const value of values) {
      this.writeTimes[value.id] = this.now;
      this.values.push(value);
    }
  }

  private read(parts: readonly Value[], read: Read): void {
    for (const part of parts) {
      if (this.plan.isEmbedded(part)) {
        this.read(this.plan.partsOf(part), read);
      } else {
        const reads = this.reads[part.id] ?? [];
        reads.push(read);
        this.reads[part.id] = reads;
      }
    }
  }

  private region(region: Region): void {
    this.define(region.parameters);
    const start = this.now;
    for (let node = region.first; node !== null; node = node.next) {
      if (this.plan.isEmbedded(node)) continue;
      this.statements.push(node);
      this.readTimes[node.id] = ++this.now;
      this.read(this.plan.partsOf(node), { time: this.now, region });
      for (const inner of this.plan.isCompound(node) ? node.regions : []) this.region(inner);
      this.define(node.type.kind !== "void" ? [node, ...node.results] : node.results);
    }
    this.spans.set(region, { start, end: this.now });
  }

  /** The start of the first case from which control can fall into `region`; for other regions, their own start. */
  private earliestEntry(region: Region, siblings: readonly Region[]): number {
    let position = region.owner?.kind === "switch" ? siblings.indexOf(region) : 0;
    let first = region;
    for (; position > 0 && siblings[position - 1].last?.kind === "fallthrough"; position--)
      first = siblings[position - 1];
    return this.span(first).start;
  }

  /** Sorted, and with no two that touch. */
  rangesOf(value: Value): Range[] {
    const home = regionOf(value);
    const written = this.writeTimes[value.id];
    const own: Range = { from: written, to: written, value };
    const ranges = [own];
    // Later reads go first: on the way out of a region, they cover all that an earlier one there would.
    const visited = new Set<Region>();
    for (const read of [...(this.reads[value.id] ?? [])].reverse()) {
      let { region, time } = read;
      while (region !== home && region.owner !== null && !visited.has(region)) {
        const { owner } = region;
        visited.add(region);
        if (owner.regions[0] === home) {
          // A parameter of a loop's body, read in `continuing`, which comes right after.
          region = home;
          break;
        }
        if (owner.kind === "loop")
          ranges.push({ from: this.readTime(owner), to: this.span(owner.regions[1]).end, value });
        else ranges.push({ from: this.earliestEntry(region, owner.regions), to: time, value });
        time = this.readTime(owner);
        region = owner.region as Region;
      }
      if (region === home) own.to = Math.max(own.to, time);
    }
    return united(ranges);
  }
}

function united(ranges: Range[]): Range[] {
  const result: Range[] = [];
  for (const range of ranges.sort((a, b) => a.from - b.from)) {
    const last = result.at(-1);
    if (last !== undefined && range.from <= last.to + 1) last.to = Math.max(last.to, range.to);
    else result.push(range);
  }
  return result;
}
