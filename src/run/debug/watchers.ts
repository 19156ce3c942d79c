import type { CompiledStage, StageInstance, StageResources } from "../../back/js/contract.ts";
import { type Tracer, withTracer } from "../../back/js/probes.ts";
import type { Constant } from "../../lang/constants.ts";
import { Trait, type Type } from "../../lang/types.ts";
import { nestValue } from "../bindings/values.ts";
import { Outputs } from "../pipeline/ports.ts";
import type { Rectangle } from "../pipeline/state.ts";
import type { Identifier } from "./identity.ts";
import { readShown, slotsFor } from "./probe-nodes.ts";
import type { Invocation, WatchedValue, WatchPicture, WatchRow } from "./types.ts";
import { valueText } from "./value-trees.ts";

/** What the probes of a watch mean. In a fragment stage each shows `gl_FragCoord.xy` before its value. */
export const WatchSite = {
  /** An invocation starts. */
  Begin: 0,
  /** A hit, with the value. */
  Set: 1,
  /** A hit, with a number to add to the value. */
  Add: 2,
  /** One more for the value, and no hit. */
  Round: 3,
} as const;

export const MOST_ROWS = 100_000;

function createPicture({ width, height }: Rectangle, type: Type): WatchPicture {
  const count = width * height;
  const values = new (type.scalar === "float" ? Float32Array : Float64Array)(count * type.size);
  return { width, height, components: type.size, values, hits: new Uint32Array(count) };
}

export class PictureWatcher implements Tracer {
  readonly shown: Float64Array;
  readonly tracedLane = -1;
  /** Of the latest fragment at each pixel. */
  private readonly latest: WatchPicture;
  /** In a draw, of the latest that passed every test. */
  private written: WatchPicture | null = null;
  private readonly isWritten: Uint8Array;
  private readonly area: Rectangle;
  private readonly identifier: Identifier;
  private readonly type: Type;
  private readonly hit: number;

  /** A `hit` of 0 is the last. */
  constructor(area: Rectangle, identifier: Identifier, type: Type, hit: number, isDraw: boolean) {
    this.area = area;
    this.identifier = identifier;
    this.type = type;
    this.hit = hit;
    this.shown = new Float64Array(2 + slotsFor([type]));
    this.latest = createPicture(area, type);
    if (isDraw) this.written = createPicture(area, type);
    this.isWritten = new Uint8Array(isDraw ? area.width * area.height : 0);
  }

  reach(site: number): void {
    const { shown, area } = this;
    const { values, hits, components } = this.latest;
    const pixel = (this.identifier.rowOf(shown[1]) - area.y) * area.width + (shown[0] | 0) - area.x;
    const at = pixel * components;
    if (site === WatchSite.Set) {
      if (++hits[pixel] !== this.hit && this.hit !== 0) return;
      if (this.type.traits & Trait.Wide) values.set(readShown([this.type], shown.subarray(2))[0].map(Number), at);
      else for (let index = 0; index < components; index++) values[at + index] = shown[2 + index];
    } else if (site === WatchSite.Round) {
      values[at]++;
    } else if (site === WatchSite.Add) {
      hits[pixel]++;
      values[at] += shown[2];
    } else {
      hits[pixel] = 0;
      values.fill(0, at, at + components);
    }
  }

  private static copyPixel(to: WatchPicture, from: WatchPicture, pixel: number): void {
    const end = (pixel + 1) * from.components;
    for (let at = pixel * from.components; at < end; at++) to.values[at] = from.values[at];
    to.hits[pixel] = from.hits[pixel];
  }

  attach(stage: CompiledStage): CompiledStage {
    const { written, latest, isWritten } = this;
    if (written === null) return withTracer(stage, this);
    const onWrite = (x: number, y: number): void => {
      PictureWatcher.copyPixel(written, latest, y * latest.width + x);
      isWritten[y * latest.width + x] = 1;
    };
    return { ...withTracer(stage, this), onWrite };
  }

  /** A pixel at which no fragment was written shows the last that ran. */
  finish(): WatchPicture {
    const { written, latest, isWritten } = this;
    for (let pixel = 0; written !== null && pixel < isWritten.length; pixel++) {
      if (isWritten[pixel] === 1) PictureWatcher.copyPixel(latest, written, pixel);
    }
    for (let pixel = 0; this.hit > 1 && pixel < latest.hits.length; pixel++) {
      if (latest.hits[pixel] < this.hit) latest.hits[pixel] = 0;
    }
    return latest;
  }
}

type Strip = NonNullable<WatchRow["strips"]>[number][number][];

interface OpenRow {
  readonly invocation: Invocation;
  hits: number;
  scalars: Constant | null;
  readonly strips: Strip[];
  /** By stream. */
  readonly openStrips: Map<number, Strip>;
}

export class TableWatcher implements Tracer {
  readonly shown: Float64Array;
  readonly tracedLane = -1;
  isCut = false;
  private readonly rows = new Map<string, OpenRow>();
  private readonly byLane: (OpenRow | undefined)[] = [];
  private readonly identifier: Identifier;
  private readonly type: Type;
  private readonly hit: number;
  private emits = false;

  constructor(identifier: Identifier, type: Type, hit: number) {
    this.identifier = identifier;
    this.type = type;
    this.hit = hit;
    this.shown = new Float64Array(8 + slotsFor([type]));
  }

  private begin(): OpenRow | undefined {
    const invocation = this.identifier.read(this.shown);
    // A vertex may be shaded again.
    const key = JSON.stringify(invocation);
    this.isCut ||= this.rows.size === MOST_ROWS;
    if (this.isCut || this.rows.has(key)) return undefined;
    const row = { invocation, hits: 0, scalars: null, strips: [], openStrips: new Map() };
    this.rows.set(key, row);
    return row;
  }

  reach(site: number, lane: number): void {
    if (site === WatchSite.Begin) this.byLane[lane] = this.begin();
    const row = this.byLane[lane];
    if (row === undefined || site === WatchSite.Begin) return;
    if (site !== WatchSite.Round) row.hits++;
    if (site !== WatchSite.Set) {
      const added = site === WatchSite.Add ? this.shown[0] : 1;
      row.scalars = [Number(row.scalars?.[0] ?? 0) + added];
    } else if (this.hit === 0 || row.hits === this.hit) {
      [row.scalars] = readShown([this.type], this.shown);
    }
  }

  private valueOf({ scalars }: OpenRow): WatchedValue {
    if (scalars === null) return { value: null, text: "" };
    return { value: nestValue(this.type, scalars), text: valueText(this.type, scalars) };
  }

  private noteVertex(stream: number, position: number[], mostVertices: number): void {
    const [row] = this.byLane;
    if (row === undefined || row.strips.reduce((sum, { length }) => sum + length, 0) >= mostVertices) return;
    const strip = row.openStrips.get(stream) ?? [];
    if (strip.length === 0) row.strips.push(strip);
    row.openStrips.set(stream, strip);
    strip.push({ ...this.valueOf(row), position });
  }

  attach(stage: CompiledStage): CompiledStage {
    const traced = withTracer(stage, this);
    this.emits = stage.stage === "geometry";
    if (!this.emits) return traced;
    const slot = new Outputs(stage).find("gl_Position")?.slot;
    const instantiate = (resources: StageResources): StageInstance => {
      const emitVertex = (stream: number): void => {
        const position = slot === undefined ? [] : [...instance.outputs.subarray(slot, slot + 4)];
        this.noteVertex(stream, position, stage.outputLayout.max_vertices ?? 0);
        resources.emitVertex(stream);
      };
      const endPrimitive = (stream: number): void => {
        this.byLane[0]?.openStrips.delete(stream);
        resources.endPrimitive(stream);
      };
      const instance = traced.instantiate({ ...resources, emitVertex, endPrimitive });
      return instance;
    };
    return { ...traced, instantiate };
  }

  finish(): WatchRow[] {
    return [...this.rows.values()].map((row) => {
      const { invocation, hits, strips } = row;
      return { invocation, hits, ...this.valueOf(row), ...(this.emits ? { strips } : {}) };
    });
  }
}
