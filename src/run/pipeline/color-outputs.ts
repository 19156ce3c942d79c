import type { CompiledStage } from "../../back/js/contract.ts";
import { Flag } from "../../lang/qualifiers.ts";
import { elementCount, innermost, type Type } from "../../lang/types.ts";
import { quantizerOf } from "../textures/formats.ts";
import type { Texels } from "../textures/texture.ts";
import { blendChannel } from "./blend.ts";
import type { Attachment } from "./framebuffer.ts";
import { type Port, portsOf } from "./ports.ts";
import type { Blend } from "./state.ts";

/** A fragment output that is a colour, or one element of an array of them. */
export interface ColorOutput {
  readonly name: string;
  readonly type: Type;
  readonly location: number;
  readonly component: number;
  readonly slot: number;
  /** Whether the shader reads the framebuffer through it. */
  readonly fetches: boolean;
}

function isColor(port: Port): boolean {
  if (port.name.startsWith("gl_")) return port.name === "gl_FragColor" || port.name === "gl_FragData";
  return (port.layout.index ?? 0) === 0;
}

/** An output with no location takes the first that is free. */
export function colorOutputsOf(stage: CompiledStage): ColorOutput[] {
  const ports = portsOf(stage, "out").filter((port) => isColor(port) && (port.active || port.flags & Flag.in));
  const outputs: ColorOutput[] = [];
  const placedFirst = [true, false].flatMap((placed) =>
    ports.filter((port) => (port.location !== undefined) === placed),
  );
  for (const port of placedFirst) {
    const count = elementCount(port.type);
    const isTaken = (start: number): boolean =>
      outputs.some(({ location }) => location >= start && location < start + count);
    let first = port.location ?? 0;
    while (port.location === undefined && isTaken(first)) first++;
    const type = innermost(port.type);
    for (let index = 0; index < count; index++) {
      outputs.push({
        name: port.type.kind === "array" ? `${port.name}[${index}]` : port.name,
        type,
        location: first + index,
        component: port.layout.component ?? 0,
        slot: port.slot + index * type.size,
        fetches: (port.flags & Flag.in) !== 0,
      });
    }
  }
  return outputs.sort((a, b) => a.location - b.location);
}

/** Carries the outputs of one location into its attachment. A channel that no output has is 0, or 1 for alpha. */
export class ColorWriter {
  readonly texels: Texels;
  /** The slot of each channel, or -1. */
  private readonly slots = new Int32Array(4).fill(-1);
  private readonly quantize: (texels: Texels, at: number) => void;
  private readonly blend: Blend | null;
  /** In the usual case, one vector stored as it is: its slot. Else -1. */
  readonly plainSlot: number;
  private readonly source = new Float32Array(4);
  private readonly old = new Float32Array(4);
  /** The least that a source channel may be as it is blended, which clamps it to 1 as well; `null` for no limits. */
  private readonly lowest: number | null;

  constructor(attachment: Attachment, outputs: readonly ColorOutput[], blend: Blend | null) {
    this.texels = attachment.texels;
    this.quantize = quantizerOf(attachment.format);
    this.blend = attachment.texels instanceof Float32Array ? blend : null;
    this.lowest = attachment.format.endsWith("f") ? null : attachment.format.endsWith("snorm") ? -1 : 0;
    for (const { type, component, slot } of outputs) {
      for (let index = 0; index < type.size; index++) this.slots[component + index] = slot + index;
    }
    const isPlain = this.blend === null && attachment.format.startsWith("rgba32") && outputs[0].type.size === 4;
    this.plainSlot = isPlain ? outputs[0].slot : -1;
  }

  private copy(outputs: Float64Array, base: number, texels: Texels, at: number): void {
    const { slots } = this;
    texels[at] = slots[0] < 0 ? 0 : outputs[base + slots[0]];
    texels[at + 1] = slots[1] < 0 ? 0 : outputs[base + slots[1]];
    texels[at + 2] = slots[2] < 0 ? 0 : outputs[base + slots[2]];
    texels[at + 3] = slots[3] < 0 ? 1 : outputs[base + slots[3]];
  }

  /** `base` is where the lane's outputs start, and `at` where the pixel's texel does. */
  write(outputs: Float64Array, base: number, at: number): void {
    const { texels, plainSlot } = this;
    if (plainSlot < 0) {
      this.writeConverted(outputs, base, at);
      return;
    }
    const from = base + plainSlot;
    texels[at] = outputs[from];
    texels[at + 1] = outputs[from + 1];
    texels[at + 2] = outputs[from + 2];
    texels[at + 3] = outputs[from + 3];
  }

  private writeConverted(outputs: Float64Array, base: number, at: number): void {
    if (this.blend === null) this.copy(outputs, base, this.texels, at);
    else this.writeBlended(this.blend, outputs, base, at);
    this.quantize(this.texels, at);
  }

  private writeBlended(blend: Blend, outputs: Float64Array, base: number, at: number): void {
    const { source, old, texels, lowest } = this;
    this.copy(outputs, base, source, 0);
    for (let channel = 0; channel < 4; channel++) {
      old[channel] = texels[at + channel];
      if (lowest !== null) source[channel] = Math.min(Math.max(source[channel], lowest), 1);
    }
    for (let channel = 0; channel < 4; channel++) texels[at + channel] = blendChannel(blend, channel, source, old);
  }
}
