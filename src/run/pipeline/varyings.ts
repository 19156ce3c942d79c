import type { CompiledStage } from "../../back/js/contract.ts";
import { Flag, INTERPOLATION_FLAGS } from "../../lang/qualifiers.ts";
import { Trait } from "../../lang/types.ts";
import type { Vertex } from "./assembly.ts";
import { findPort, Outputs, type Port, portsOf } from "./ports.ts";
import type { DrawState } from "./state.ts";
import { type Plane, planeAt, type Weights } from "./weights.ts";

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

/** A slot that differs between the pixels of the current primitive. */
interface Gradient extends Plane {
  readonly slot: number;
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

/** Fills the inputs of a fragment stage: once for a primitive what is constant over it, and the rest for each pixel. */
export class Varyings {
  /** The slots that vary with no perspective, for `StageInstance.runRow`. */
  readonly planes: Float64Array;
  private readonly inputs: Float64Array;
  private readonly laneSize: number;
  private readonly feeds: readonly Feed[];
  /** For the current primitive; those with perspective are still to be divided by `inverseW`. */
  private linear: Gradient[] = [];
  private perspective: Gradient[] = [];
  private inverseW: Plane = { dx: 0, dy: 0, base: 1 };
  private readonly builtIns: [slot: number, valueOn: (surface: Surface) => number][] = [];
  /** Slots, or -1. */
  private readonly fragCoord: number;
  private readonly pointCoord: number;
  /** For `gl_FragCoord.xy`. */
  private readonly window: readonly [x: Plane, y: Plane];

  constructor(previous: CompiledStage, stage: CompiledStage, inputs: Float64Array, state: DrawState, height: number) {
    this.inputs = inputs;
    this.laneSize = stage.inputs.size;
    this.planes = new Float64Array(3 * this.laneSize);
    const outputs = new Outputs(previous);
    const ports = portsOf(stage, "in").filter((port) => port.active);
    this.feeds = ports.flatMap((port) => feedsOf(port, outputs, state));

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
    const centre = fragCoord?.layout.pixel_center_integer ? 0 : 0.5;
    this.window = [
      { dx: 1, dy: 0, base: centre },
      fragCoord?.layout.origin_upper_left
        ? { dx: 0, dy: -1, base: height - 1 + centre }
        : { dx: 0, dy: 1, base: centre },
    ];
  }

  /** Whether any input differs between the pixels of the current primitive. */
  get vary(): boolean {
    return this.linear.length + this.perspective.length > 0;
  }

  get hasPerspective(): boolean {
    return this.perspective.length > 0;
  }

  private setAllLanes(slot: number, value: number): void {
    for (let at = slot; at < this.inputs.length; at += this.laneSize) this.inputs[at] = value;
  }

  private addLinear(slot: number, { dx, dy, base }: Plane): void {
    this.planes[3 * slot] = dx;
    this.planes[3 * slot + 1] = dy;
    this.planes[3 * slot + 2] = base;
    if (dx === 0 && dy === 0) this.setAllLanes(slot, Math.fround(base));
    else this.linear.push({ dx, dy, base, slot });
  }

  begin(surface: Surface, weights: Weights): void {
    const { vertices, sprite } = surface;
    const [a, b = a, c = a] = vertices;
    this.planes.fill(0);
    this.linear = [];
    this.perspective = [];
    this.inverseW = weights.inverseW;
    for (const { to, front, back, interpolation } of this.feeds) {
      const from = surface.frontFacing ? front : back;
      if (interpolation === "flat") {
        this.setAllLanes(to, surface.provoking[from]);
      } else if (a[from] === b[from] && a[from] === c[from]) {
        this.setAllLanes(to, a[from]);
      } else if (interpolation === "noperspective" || weights.isAffine) {
        this.addLinear(to, weights.linear(a[from], b[from], c[from]));
      } else {
        const { dx, dy, base } = weights.perspective(a[from], b[from], c[from]);
        this.perspective.push({ dx, dy, base, slot: to });
      }
    }
    for (const [slot, valueOn] of this.builtIns) this.setAllLanes(slot, valueOn(surface));
    if (this.fragCoord >= 0) {
      const planes = [...this.window, weights.depth, weights.inverseW];
      for (const [index, plane] of planes.entries()) this.addLinear(this.fragCoord + index, plane);
    }
    if (this.pointCoord >= 0 && sprite !== null) {
      const step = 1 / sprite.size;
      this.addLinear(this.pointCoord, { dx: step, dy: 0, base: 0.5 + (0.5 - sprite.x) * step });
      this.addLinear(this.pointCoord + 1, { dx: 0, dy: -step, base: 0.5 - (0.5 - sprite.y) * step });
    }
  }

  load(lane: number, x: number, y: number): void {
    const { inputs, linear, perspective } = this;
    const start = lane * this.laneSize;
    for (let index = 0; index < linear.length; index++) {
      const { dx, dy, base, slot } = linear[index];
      inputs[start + slot] = Math.fround(dx * x + dy * y + base);
    }
    if (perspective.length === 0) return;
    const w = 1 / planeAt(this.inverseW, x, y);
    for (let index = 0; index < perspective.length; index++) {
      const { dx, dy, base, slot } = perspective[index];
      inputs[start + slot] = Math.fround((dx * x + dy * y + base) * w);
    }
  }

  /** The value of one slot anywhere, also between the centres of pixels. */
  valueAt(slot: number, x: number, y: number): number {
    const linear = this.linear.find((gradient) => gradient.slot === slot);
    if (linear !== undefined) return Math.fround(planeAt(linear, x, y));
    const perspective = this.perspective.find((gradient) => gradient.slot === slot);
    if (perspective === undefined) return this.inputs[slot];
    return Math.fround(planeAt(perspective, x, y) / planeAt(this.inverseW, x, y));
  }
}
