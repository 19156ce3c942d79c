import type { TextureRequest } from "../../back/js/texture-request.ts";
import { bounded, wrapIndex } from "./footprint.ts";
import type { SamplerState, Texels, TextureLevel, Wrap } from "./texture.ts";

/** One level of a 2D texture, with the two commonest filters written out for speed: no border, offset or comparison. */
export class Plane {
  private readonly width: number;
  private readonly height: number;
  private readonly texels: Texels;
  private readonly wrapS: Wrap;
  private readonly wrapT: Wrap;

  constructor({ width, height, texels }: TextureLevel, { wrap }: SamplerState) {
    this.width = width;
    this.height = height;
    this.texels = texels;
    this.wrapS = wrap[0];
    this.wrapT = wrap[1];
  }

  nearest({ s, t, texel }: TextureRequest, layer: number): void {
    const { width, height, texels } = this;
    const x = s >= 0 && s < 1 ? (s * width) | 0 : wrapIndex(Math.floor(bounded(s * width)) | 0, width, this.wrapS);
    const y = t >= 0 && t < 1 ? (t * height) | 0 : wrapIndex(Math.floor(bounded(t * height)) | 0, height, this.wrapT);
    const start = ((layer * height + y) * width + x) << 2;
    texel[0] = texels[start];
    texel[1] = texels[start + 1];
    texel[2] = texels[start + 2];
    texel[3] = texels[start + 3];
  }

  linear({ s, t, texel }: TextureRequest, layer: number): void {
    const { width, height, texels } = this;
    const u = bounded(s * width - 0.5);
    const v = bounded(t * height - 0.5);
    const x = Math.floor(u) | 0;
    const y = Math.floor(v) | 0;
    const isInside = x >= 0 && x + 1 < width && y >= 0 && y + 1 < height;
    const left = isInside ? x : wrapIndex(x, width, this.wrapS);
    const right = isInside ? x + 1 : wrapIndex(x + 1, width, this.wrapS);
    const lower = width * (layer * height + (isInside ? y : wrapIndex(y, height, this.wrapT)));
    const upper = width * (layer * height + (isInside ? y + 1 : wrapIndex(y + 1, height, this.wrapT)));
    const a = (lower + left) << 2;
    const b = (lower + right) << 2;
    const c = (upper + left) << 2;
    const d = (upper + right) << 2;
    const alongX = u - x;
    const alongY = v - y;
    const ofA = (1 - alongX) * (1 - alongY);
    const ofB = alongX * (1 - alongY);
    const ofC = (1 - alongX) * alongY;
    const ofD = alongX * alongY;
    texel[0] = Math.fround(texels[a] * ofA + texels[b] * ofB + texels[c] * ofC + texels[d] * ofD);
    texel[1] = Math.fround(texels[a + 1] * ofA + texels[b + 1] * ofB + texels[c + 1] * ofC + texels[d + 1] * ofD);
    texel[2] = Math.fround(texels[a + 2] * ofA + texels[b + 2] * ofB + texels[c + 2] * ofC + texels[d + 2] * ofD);
    texel[3] = Math.fround(texels[a + 3] * ofA + texels[b + 3] * ofB + texels[c + 3] * ofC + texels[d + 3] * ofD);
  }
}
