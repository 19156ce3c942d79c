import { createDiagnostic } from "../../base/diagnostics.ts";
import type { Located } from "../../base/sources.ts";
import { type BoundTexture, cannotRun, ShaderFault, type StageResources } from "./contract.ts";
import { UNBOUND } from "./texture-request.ts";

/** See `segments.ts`. */
export const LaneState = { Active: 0, Ended: 1, FirstLabel: 2 as number } as const;

/** A lane leaves up to four values at `Values`, and `differentiate` puts their derivatives beside them. */
export const Exchange = { Values: 0, AlongX: 4, AlongY: 8, Size: 12 } as const;

/** What a round takes from the loop budget if its lanes wait for each other: they all make it, and each slowly. */
export function costOfWaitingRound(laneCount: number): number {
  return Math.max(laneCount, 32);
}

export interface MachineShape {
  readonly laneCount: number;
  /** Slots of the heap for one lane, of which the first are its `Exchange`. */
  readonly heapSize: number;
  readonly sites: readonly Located[];
  readonly entry: Located;
  readonly isFragment: boolean;
}

/** The state of a running stage, and the work that generated code leaves to ordinary code. */
export class Machine {
  readonly heap: Float64Array;
  readonly states: Int32Array;
  /** A bit for each lane of a fragment stage that is not a helper. */
  live = 1;
  /** Those of the resources, and then the ones that `combine` made. */
  readonly textures: (BoundTexture | null)[] = [];
  /** Whether derivatives can change any sample. */
  needsGradients = false;
  private readonly shape: MachineShape;
  private readonly heapSize: number;
  private resources: StageResources | null = null;
  private readonly combinations = new Map<number, number>();
  /** The first loop that went over the budget, or -1. */
  private overrunSite = -1;
  private ticks = 0;

  constructor(shape: MachineShape) {
    this.shape = shape;
    this.heapSize = shape.heapSize;
    this.heap = new Float64Array(shape.laneCount * shape.heapSize);
    this.states = new Int32Array(shape.laneCount);
  }

  bind(resources: StageResources): void {
    this.resources = resources;
    this.textures.splice(0, this.textures.length, ...resources.textures);
    this.needsGradients = resources.textures.some((texture) => texture?.needsGradients);
    this.combinations.clear();
    this.overrunSite = -1;
  }

  isLive(lane: number): boolean {
    return ((this.live >> lane) & 1) !== 0;
  }

  private isHelper(lane: number): boolean {
    return this.shape.isFragment && !this.isLive(lane);
  }

  wake(first: number, end: number, label: number): boolean {
    const { states } = this;
    let wokeAny = false;
    for (let lane = first; lane < end; lane++) {
      if (states[lane] !== label) continue;
      states[lane] = LaneState.Active;
      wokeAny = true;
    }
    return wokeAny;
  }

  /** `fine` takes each row and column of a quad by itself; otherwise one of each serves all four lanes. */
  differentiate(end: number, count: number, fine: boolean): void {
    for (let quad = 0; quad + 3 < end; quad += 4) {
      this.differentiateAlong(quad, 1, 2, count, fine, Exchange.AlongX);
      this.differentiateAlong(quad, 2, 1, count, fine, Exchange.AlongY);
    }
  }

  /** A pair of lanes that parted at a branch borrows the other pair's difference, or else has none. */
  private differentiateAlong(
    quad: number,
    step: number,
    across: number,
    count: number,
    fine: boolean,
    to: number,
  ): void {
    const { heap, states, heapSize } = this;
    const hasFirst = (states[quad] | states[quad + step]) === LaneState.Active;
    const hasSecond = (states[quad + across] | states[quad + across + step]) === LaneState.Active;
    const along = step * heapSize;
    for (let index = 0; index < count; index++) {
      const first = quad * heapSize + index;
      const second = first + across * heapSize;
      const ofSecond = hasSecond ? heap[second + along] - heap[second] : 0;
      const forFirst = hasFirst ? heap[first + along] - heap[first] : ofSecond;
      const forSecond = fine && hasSecond ? ofSecond : forFirst;
      heap[first + to] = forFirst;
      heap[first + along + to] = forFirst;
      heap[second + to] = forSecond;
      heap[second + along + to] = forSecond;
    }
  }

  /**
   * Called for each round past the budget; returns whether the lane must end. The loop to blame is the one that has
   * used half of the budget, so a short loop inside an endless one gets to finish first.
   */
  overrun(lane: number, site: number, leftAtEntry: number, left: number): boolean {
    if (this.isHelper(lane)) return true;
    const budget = this.resources?.loopBudget ?? 0;
    if (this.overrunSite < 0) this.overrunSite = site;
    if (leftAtEntry - left > budget / 2) this.overrunSite = site;
    else if (-left <= budget) return false;
    this.checkBudget();
    return true;
  }

  /** Throws if a loop went over the budget. */
  checkBudget(): void {
    if (this.overrunSite < 0) return;
    const site = this.shape.sites[this.overrunSite];
    this.overrunSite = -1;
    const budget = this.resources?.loopBudget ?? 0;
    const message = `one invocation went over its budget of ${budget} rounds here`;
    const notes = ["if this does end, raise the loop budget"];
    const { laneCount } = this.shape;
    if (laneCount > 1) notes.push(`a round with a derivative or a barrier counts as ${costOfWaitingRound(laneCount)}`);
    throw new ShaderFault(createDiagnostic("error", "loop-budget", site, message, notes));
  }

  /** What to throw for an error that came out of generated code. */
  explain(error: unknown): unknown {
    const isStackOverflow = error instanceof Error && /call stack|too much recursion/.test(error.message);
    return isStackOverflow ? cannotRun(this.shape.entry, "its calls or branches nest too deeply") : error;
  }

  outOfRange(lane: number, site: number, index: number, length: number): void {
    if (!this.isHelper(lane)) this.resources?.outOfRange(this.shape.sites[site], index, length, lane);
  }

  /** The handle of a texture with a separate sampler. */
  combine(texture: number, sampler: number): number {
    const { textures, combinations } = this;
    const key = texture * 0x8000 + sampler;
    let handle = combinations.get(key);
    if (handle === undefined) {
      const combined = (textures[texture] ?? UNBOUND).sampledAs(textures[sampler] ?? UNBOUND);
      this.needsGradients ||= combined.needsGradients;
      handle = textures.push(combined) - 1;
      combinations.set(key, handle);
    }
    return handle;
  }

  /** A clock that only counts its readings, so that runs can be repeated. */
  tick(): number {
    this.ticks = (this.ticks + 1) >>> 0;
    return this.ticks;
  }
}
