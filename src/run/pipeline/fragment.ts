import type { CompiledStage, StageInstance } from "../../back/js/contract.ts";
import type { Bindings } from "../bindings/bindings.ts";
import type { Comparison, Texels } from "../textures/texture.ts";
import { ColorWriter, colorOutputsOf } from "./color-outputs.ts";
import { type Framebuffer, repeatTexel } from "./framebuffer.ts";
import { findPort, portsOf } from "./ports.ts";
import type { RowSink } from "./scan.ts";
import type { DrawState } from "./state.ts";
import { type Surface, Varyings } from "./varyings.ts";
import { type Plane, planeAt, type Weights } from "./weights.ts";

const Order = { Less: 1, Equal: 2, Greater: 4 } as const;

/** The outcomes, of comparing a new depth with the old, that pass. */
const PASSING_ORDERS: Readonly<Record<Comparison, number>> = {
  never: 0,
  less: Order.Less,
  equal: Order.Equal,
  "less-equal": Order.Less | Order.Equal,
  greater: Order.Greater,
  "not-equal": Order.Less | Order.Greater,
  "greater-equal": Order.Greater | Order.Equal,
  always: Order.Less | Order.Equal | Order.Greater,
};

/** Channels of the framebuffer that a shader reads, and the slots of a lane that they go to. */
interface Fetch {
  readonly texels: Texels;
  readonly component: number;
  readonly count: number;
  readonly slots: Float64Array;
  readonly laneSize: number;
  readonly slot: number;
}

/** Runs the fragment stage on covered pixels, tests their depth and writes them. */
export class FragmentShading implements RowSink {
  private readonly instance: StageInstance;
  private readonly lanes: number;
  private readonly outputSize: number;
  private readonly varyings: Varyings;
  private readonly framebuffer: Framebuffer;
  private readonly writers: ColorWriter[] = [];
  private readonly fetches: Fetch[] = [];
  private readonly blends: boolean;
  private readonly onWrite: CompiledStage["onWrite"];
  /** Where all that a pixel needs is to have one colour stored as it is. */
  private readonly directWriter: ColorWriter | null;

  /** `null` with no depth test. */
  private readonly depthBuffer: Float32Array | null;
  private readonly passingOrders: number;
  private readonly writesDepth: boolean;
  /** The slot of `gl_FragDepth`, or -1. */
  private readonly depthSlot: number;
  /** Whether depth is tested before shading, as the shader demands or because nobody can tell. */
  private readonly testsEarly: boolean;
  private readonly writesEarly: boolean;
  /** Of the current primitive. */
  private depth: Plane = { dx: 0, dy: 0, base: 0 };

  /** Whether the same inputs always give the same pixel. */
  private readonly isPure: boolean;
  /** For a primitive whose pixels are all alike, which is shaded once, when it first covers a pixel. */
  private uniformResult: "pending" | "kept" | "discarded" | null = null;
  /** Pixel (x, y) of the current layer is at `origin + y * width + x`. */
  private origin = 0;
  private readonly width: number;
  /** The pixel of lane 0. */
  private x = 0;
  private y = 0;

  constructor(
    previous: CompiledStage,
    stage: CompiledStage,
    bindings: Bindings,
    state: DrawState,
    target: Framebuffer,
  ) {
    const interpolateAt = this.interpolateAt.bind(this);
    this.instance = stage.instantiate({ ...bindings.resourcesFor(stage), interpolateAt });
    this.lanes = this.instance.lanes;
    this.outputSize = stage.outputs.size;
    this.varyings = new Varyings(previous, stage, this.instance.inputs, state, target.height);
    this.framebuffer = target;
    this.width = target.area.width;
    this.blends = state.blend !== null;
    this.onWrite = stage.onWrite;
    this.connectColors(stage, state);

    this.writesEarly = stage.inputLayout.early_fragment_tests === true;
    const depthPort = findPort(portsOf(stage, "out"), "gl_FragDepth", "gl_FragDepthEXT");
    this.depthSlot = depthPort === undefined || this.writesEarly ? -1 : depthPort.slot;
    this.depthBuffer = state.depthTest === null ? null : target.depth;
    this.passingOrders = PASSING_ORDERS[state.depthTest ?? "always"];
    this.writesDepth = state.depthWrite;
    this.testsEarly = this.writesEarly || (this.depthSlot < 0 && !stage.hasSideEffects);
    const [writer, ...otherWriters] = this.writers;
    const isStoredAsItIs = writer !== undefined && writer.plainSlot >= 0 && writer.texels instanceof Float32Array;
    const needsMore = otherWriters.length > 0 || this.depthBuffer !== null || this.fetches.length > 0;
    this.directWriter = isStoredAsItIs && !needsMore && this.onWrite === undefined ? writer : null;
    // In a quad, which lanes are helpers can show in the result.
    this.isPure = !stage.hasSideEffects && this.lanes === 1 && this.fetches.length === 0 && !this.writesEarly;
  }

  private connectColors(stage: CompiledStage, state: DrawState): void {
    const { inputs, outputs } = this.instance;
    const colors = colorOutputsOf(stage);
    const lastData = findPort(portsOf(stage, "in"), "gl_LastFragData");
    for (const [location, attachment] of this.framebuffer.colors.entries()) {
      if (attachment === undefined) continue;
      const { texels } = attachment;
      const here = colors.filter((color) => color.location === location || color.name === "gl_FragColor");
      if (here.length > 0) this.writers.push(new ColorWriter(attachment, here, state.blend));
      for (const { component, type, slot } of here.filter((color) => color.fetches)) {
        this.fetches.push({ texels, component, count: type.size, slots: outputs, laneSize: this.outputSize, slot });
      }
      if (lastData !== undefined && 4 * location < lastData.type.size) {
        const slot = lastData.slot + 4 * location;
        this.fetches.push({ texels, component: 0, count: 4, slots: inputs, laneSize: stage.inputs.size, slot });
      }
    }
  }

  private interpolateAt(slot: number, lane: number, offsetX: number, offsetY: number): number {
    return this.varyings.valueAt(slot, this.x + (lane & 1) + offsetX, this.y + (lane >> 1) + offsetY);
  }

  begin(surface: Surface, weights: Weights): void {
    const { area } = this.framebuffer;
    this.origin = (surface.layer * area.height - area.y) * area.width - area.x;
    this.depth = weights.depth;
    this.varyings.begin(surface, weights);
    this.uniformResult = this.isPure && !this.varyings.vary ? "pending" : null;
  }

  shadeRows(y: number, lowerLeft: number, lowerRight: number, upperLeft: number, upperRight: number): void {
    if (this.uniformResult !== null) {
      this.fillRow(y, lowerLeft, lowerRight);
      this.fillRow(y + 1, upperLeft, upperRight);
    } else if (this.lanes === 1) {
      this.shadeRow(y, lowerLeft, lowerRight);
      this.shadeRow(y + 1, upperLeft, upperRight);
    } else {
      this.shadeQuads(y, lowerLeft, lowerRight, upperLeft, upperRight);
    }
  }

  private fillRow(y: number, left: number, right: number): void {
    if (left >= right) return;
    if (this.uniformResult === "pending") {
      this.uniformResult = this.instance.run(1) !== 0 ? "kept" : "discarded";
    }
    if (this.uniformResult === "discarded") return;
    const row = this.origin + y * this.width;
    if (this.depthBuffer === null && !this.blends) {
      this.write(0, left, y);
      for (const { texels } of this.writers) repeatTexel(texels, 4 * (row + left), 4 * (row + right));
      return;
    }
    for (let x = left; x < right; x++) this.write(0, x, y);
  }

  private shadeRow(y: number, left: number, right: number): void {
    const { varyings, instance, directWriter } = this;
    if (directWriter !== null && instance.runRow !== undefined && !varyings.hasPerspective) {
      const at = 4 * (this.origin + y * this.width + left);
      instance.runRow(varyings.planes, y, left, right, directWriter.plainSlot, directWriter.texels as Float32Array, at);
      return;
    }
    this.y = y;
    for (let x = left; x < right; x++) {
      if (!this.admit(0, x, y)) continue;
      this.x = x;
      varyings.load(0, x, y);
      if (instance.run(1) !== 0) this.write(0, x, y);
    }
  }

  private shadeQuads(y: number, lowerLeft: number, lowerRight: number, upperLeft: number, upperRight: number): void {
    const hasLower = lowerLeft < lowerRight;
    const hasUpper = upperLeft < upperRight;
    const left = Math.min(hasLower ? lowerLeft : upperLeft, hasUpper ? upperLeft : lowerLeft);
    const right = Math.max(hasLower ? lowerRight : left, hasUpper ? upperRight : left);
    this.y = y;
    for (let x = left & ~1; x < right; x += 2) {
      let live = 0;
      if (x >= lowerLeft && x < lowerRight && this.admit(0, x, y)) live |= 1;
      if (x + 1 >= lowerLeft && x + 1 < lowerRight && this.admit(1, x + 1, y)) live |= 2;
      if (x >= upperLeft && x < upperRight && this.admit(2, x, y + 1)) live |= 4;
      if (x + 1 >= upperLeft && x + 1 < upperRight && this.admit(3, x + 1, y + 1)) live |= 8;
      if (live === 0) continue;
      this.x = x;
      for (let lane = 0; lane < 4; lane++) this.varyings.load(lane, x + (lane & 1), y + (lane >> 1));
      live &= this.instance.run(live);
      for (let lane = 0; lane < 4; lane++) {
        if (live & (1 << lane)) this.write(lane, x + (lane & 1), y + (lane >> 1));
      }
    }
  }

  /** Whether a covered pixel is to be shaded. If so, its lane has what it reads of the framebuffer. */
  private admit(lane: number, x: number, y: number): boolean {
    const { depthBuffer } = this;
    if (depthBuffer !== null && this.testsEarly && !this.testDepth(depthBuffer, lane, x, y, this.writesEarly))
      return false;
    if (this.fetches.length > 0) this.fetch(lane, this.origin + y * this.width + x);
    return true;
  }

  private fetch(lane: number, pixel: number): void {
    for (const { texels, component, count, slots, laneSize, slot } of this.fetches) {
      for (let index = 0; index < count; index++) {
        slots[lane * laneSize + slot + index] = texels[4 * pixel + component + index];
      }
    }
  }

  private testDepth(buffer: Float32Array, lane: number, x: number, y: number, mayWrite: boolean): boolean {
    const pixel = this.origin + y * this.width + x;
    const exact =
      this.depthSlot < 0 ? planeAt(this.depth, x, y) : this.instance.outputs[lane * this.outputSize + this.depthSlot];
    const depth = exact > 0 ? Math.fround(Math.min(exact, 1)) : 0;
    const order = depth < buffer[pixel] ? Order.Less : depth > buffer[pixel] ? Order.Greater : Order.Equal;
    if ((this.passingOrders & order) === 0) return false;
    if (mayWrite && this.writesDepth) buffer[pixel] = depth;
    return true;
  }

  private write(lane: number, x: number, y: number): void {
    const { writers, depthBuffer } = this;
    if (depthBuffer !== null && !this.writesEarly && !this.testDepth(depthBuffer, lane, x, y, true)) return;
    this.onWrite?.(x, y);
    const at = 4 * (this.origin + y * this.width + x);
    for (let index = 0; index < writers.length; index++) {
      writers[index].write(this.instance.outputs, lane * this.outputSize, at);
    }
  }
}
