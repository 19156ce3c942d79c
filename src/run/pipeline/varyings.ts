import type { CompiledStage } from "../../back/js/contract.ts";
import { Flag, INTERPOLATION_FLAGS } from "../../lang/qualifiers.ts";
import { Trait } from "../../lang/types.ts";
import type { Vertex } from "./assembly.ts";
import { findPort, Outputs, type Port, portsOf } from "./ports.ts";
import type { DrawState } from "./state.ts";
import type { Weights } from "./weights.ts";

/** A primitive as its fragments see it. */
export interface Surface {
  readonly vertices: readonly Vertex[];
  readonly provoking: Vertex;
  readonly id: number;
  readonly layer: number;
  readonly viewport: number;
  readonly frontFacing: boolean;
  /** For a point: its centre and size in pixels. */
  readonly sprite: { readonly x: number; readonly y: number; readonly size: number } | null;
}

/** One input slot, and the output slot that feeds it on a front face and on a back face. */
interface Feed {
  readonly to: number;
  readonly front: number;
  readonly back: number;
  readonly interpolation: "flat" | "smooth" | "noperspective";
}

/** A slot that differs between the vertices of the current primitive. */
interface Gradient {
  slot: number;
  linear: boolean;
  first: number;
  toSecond: number;
  toThird: number;
}

const COLOR_SOURCES: ReadonlyMap<string, readonly [front: string, back: string]> = new Map([
  ["gl_Color", ["gl_FrontColor", "gl_BackColor"]],
  ["gl_SecondaryColor", ["gl_FrontSecondaryColor", "gl_BackSecondaryColor"]],
]);

function feedsOf(input: Port, outputs: Outputs, state: DrawState): Feed[] {
  const colors = COLOR_SOURCES.get(input.name);
  const [frontName, backName] = colors ?? [input.name, input.name];
  const front = outputs.wiresTo(input, frontName);
  const back = colors && state.twoSidedColor ? outputs.wiresTo(input, backName) : front;

  let { flags } = input;
  // A legacy colour may be qualified on either side, or on neither and then by the state.
  if (colors && (flags & INTERPOLATION_FLAGS) === 0) flags |= outputs.find(frontName)?.flags ?? 0;
  if (colors && (flags & INTERPOLATION_FLAGS) === 0 && state.flatColor) flags |= Flag.flat;
  if (input.type.traits & (Trait.Integer | Trait.Bool | Trait.Wide | Trait.Opaque)) flags |= Flag.flat;
  const interpolation = flags & Flag.flat ? "flat" : flags & Flag.noperspective ? "noperspective" : "smooth";

  return (front.length > 0 ? front : back).map((wire, index) => ({
    to: wire.to,
    front: wire.from,
    back: (back[index] ?? wire).from,
    interpolation,
  }));
}

function interpolate(gradient: Gradient, weights: Weights): number {
  const second = gradient.linear ? weights.linearSecond : weights.second;
  const third = gradient.linear ? weights.linearThird : weights.third;
  return Math.fround(gradient.first + second * gradient.toSecond + third * gradient.toThird);
}

/** Fills the inputs of a fragment stage: once for a primitive what is constant over it, and the rest for each pixel. */
export class Varyings {
  private readonly inputs: Float64Array;
  private readonly laneSize: number;
  private readonly feeds: readonly Feed[];
  /** The first `gradientCount` hold for the current primitive. */
  private readonly gradients: readonly Gradient[];
  private gradientCount = 0;
  private readonly builtIns: [slot: number, valueOn: (surface: Surface) => number][] = [];
  /** Slots, or -1. */
  private readonly fragCoord: number;
  private readonly pointCoord: number;
  private sprite: Surface["sprite"] = null;
  /** `gl_FragCoord.xy` is `(x + xOffset, ySign * y + yOffset)`. */
  private readonly xOffset: number;
  private readonly ySign: number;
  private readonly yOffset: number;

  constructor(previous: CompiledStage, stage: CompiledStage, inputs: Float64Array, state: DrawState, height: number) {
    this.inputs = inputs;
    this.laneSize = stage.inputs.size;
    const outputs = new Outputs(previous);
    const ports = portsOf(stage, "in").filter((port) => port.active);
    this.feeds = ports.flatMap((port) => feedsOf(port, outputs, state));
    this.gradients = this.feeds.map(() => ({ slot: 0, linear: false, first: 0, toSecond: 0, toThird: 0 }));

    const addBuiltIn = (name: string, valueOn: (surface: Surface) => number, component = 0): void => {
      const port = findPort(ports, name);
      if (port && outputs.find(name) === undefined) this.builtIns.push([port.slot + component, valueOn]);
    };
    addBuiltIn("gl_FrontFacing", (surface) => Number(surface.frontFacing));
    addBuiltIn("gl_PrimitiveID", (surface) => surface.id);
    addBuiltIn("gl_ViewportIndex", (surface) => surface.viewport);
    addBuiltIn("gl_SampleMaskIn", () => 1);
    addBuiltIn("gl_SamplePosition", () => 0.5, 0);
    addBuiltIn("gl_SamplePosition", () => 0.5, 1);

    const fragCoord = findPort(ports, "gl_FragCoord");
    this.fragCoord = fragCoord?.slot ?? -1;
    this.pointCoord = findPort(ports, "gl_PointCoord")?.slot ?? -1;
    this.xOffset = fragCoord?.layout.pixel_center_integer ? 0 : 0.5;
    this.ySign = fragCoord?.layout.origin_upper_left ? -1 : 1;
    this.yOffset = this.ySign < 0 ? height - 1 + this.xOffset : this.xOffset;
  }

  /** Whether any input differs between the pixels of the current primitive. */
  get vary(): boolean {
    return this.gradientCount > 0 || this.fragCoord >= 0 || this.sprite !== null;
  }

  private setAllLanes(slot: number, value: number): void {
    for (let at = slot; at < this.inputs.length; at += this.laneSize) this.inputs[at] = value;
  }

  begin(surface: Surface): void {
    const [a, b = a, c = a] = surface.vertices;
    this.sprite = this.pointCoord >= 0 ? surface.sprite : null;
    this.gradientCount = 0;
    for (const feed of this.feeds) {
      const from = surface.frontFacing ? feed.front : feed.back;
      if (feed.interpolation === "flat") {
        this.setAllLanes(feed.to, surface.provoking[from]);
      } else if (a[from] === b[from] && a[from] === c[from]) {
        this.setAllLanes(feed.to, a[from]);
      } else {
        const gradient = this.gradients[this.gradientCount++];
        gradient.slot = feed.to;
        gradient.linear = feed.interpolation === "noperspective";
        gradient.first = a[from];
        gradient.toSecond = b[from] - a[from];
        gradient.toThird = c[from] - a[from];
      }
    }
    for (const [slot, valueOn] of this.builtIns) this.setAllLanes(slot, valueOn(surface));
  }

  /** `weights` are at the centre of the pixel. */
  load(lane: number, x: number, y: number, weights: Weights): void {
    const { inputs, gradients, sprite } = this;
    const base = lane * this.laneSize;
    for (let index = 0; index < this.gradientCount; index++) {
      const gradient = gradients[index];
      inputs[base + gradient.slot] = interpolate(gradient, weights);
    }
    if (this.fragCoord >= 0) {
      const at = base + this.fragCoord;
      inputs[at] = x + this.xOffset;
      inputs[at + 1] = this.ySign * y + this.yOffset;
      inputs[at + 2] = Math.fround(weights.depth);
      inputs[at + 3] = Math.fround(weights.inverseW);
    }
    if (sprite !== null) {
      inputs[base + this.pointCoord] = Math.fround(0.5 + (x + 0.5 - sprite.x) / sprite.size);
      inputs[base + this.pointCoord + 1] = Math.fround(0.5 - (y + 0.5 - sprite.y) / sprite.size);
    }
  }

  /** The value of one slot wherever `weights` are. */
  valueAt(slot: number, weights: Weights): number {
    for (let index = 0; index < this.gradientCount; index++) {
      if (this.gradients[index].slot === slot) return interpolate(this.gradients[index], weights);
    }
    return this.inputs[slot];
  }
}
