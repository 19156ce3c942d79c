import type { BoundImage, TextureRequest } from "../../back/js/texture-request.ts";
import { type Quantizer, quantizerOf } from "./formats.ts";
import { type ImageView, type TextureLevel, texelStart } from "./texture.ts";

/** Outside the image, a load gives zeros and a store does nothing. */
export class Image implements BoundImage {
  readonly sampleCount: number;
  private readonly level: TextureLevel;
  private readonly layer: number | null;
  private readonly quantize: Quantizer;

  /** The view names a level that its texture has. */
  constructor({ texture, level, layer, format }: ImageView) {
    this.sampleCount = texture.samples;
    this.level = texture.levels[level];
    this.layer = layer;
    this.quantize = quantizerOf(format);
  }

  load({ texel }: TextureRequest, x: number, y: number, z: number, sample: number): void {
    const start = texelStart(this.level, this.sampleCount, x, y, this.layer ?? z, sample);
    for (let channel = 0; channel < 4; channel++) texel[channel] = start < 0 ? 0 : this.level.texels[start + channel];
  }

  store({ texel }: TextureRequest, x: number, y: number, z: number, sample: number): void {
    const start = texelStart(this.level, this.sampleCount, x, y, this.layer ?? z, sample);
    if (start < 0) return;
    const { texels } = this.level;
    for (let channel = 0; channel < 4; channel++) texels[start + channel] = texel[channel];
    this.quantize(texels, start);
  }

  size({ texel }: TextureRequest): void {
    texel[0] = this.level.width;
    texel[1] = this.level.height;
    texel[2] = this.layer === null ? this.level.depth : 1;
  }
}
