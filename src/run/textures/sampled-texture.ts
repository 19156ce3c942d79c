import { type BoundTexture, Sampling, type TextureRequest } from "../../back/js/texture-request.ts";
import { projectOntoFace } from "./cube.ts";
import { BORDER, CORNER, Footprint } from "./footprint.ts";
import { Plane } from "./plane.ts";
import { type Comparison, type SamplerState, type Texture, type TextureLevel, texelStart } from "./texture.ts";

const SWIZZLE_SOURCES = "rgba01";
const ZERO = SWIZZLE_SOURCES.indexOf("0");

/** The taps that `textureGather` returns, in its order. */
const GATHERED_TAPS = [2, 3, 1, 0];

function passes(reference: number, comparison: Comparison, depth: number): boolean {
  switch (comparison) {
    case "less-equal":
      return reference <= depth;
    case "less":
      return reference < depth;
    case "greater-equal":
      return reference >= depth;
    case "greater":
      return reference > depth;
    case "equal":
      return reference === depth;
    case "not-equal":
      return reference !== depth;
    default:
      return comparison === "always";
  }
}

/** Sampling as OpenGL ES 3.2 defines it, with no anisotropy. Cube maps are seamless. */
export class SampledTexture implements BoundTexture {
  readonly needsGradients: boolean;
  readonly levelCount: number;
  readonly sampleCount: number;
  private readonly texture: Texture;
  private readonly state: SamplerState;
  /** From the base level on. */
  private readonly levels: readonly TextureLevel[];
  /** The last that sampling may use. */
  private readonly lastLevel: number;
  /** Integers are never blended. */
  private readonly holdsFloats: boolean;
  private readonly magnifiesLinearly: boolean;
  private readonly minifiesLinearly: boolean;
  private readonly blendsLevels: boolean;
  private readonly isCube: boolean;
  /** For each level; empty where only the general filter will do. */
  private readonly planes: readonly Plane[];
  /** For each channel, an index into `SWIZZLE_SOURCES`; `null` for the identity. */
  private readonly swizzle: readonly number[] | null;
  private readonly footprint: Footprint;
  /** Where a plain sample needs nothing else. */
  private readonly onlyPlane: Plane | null;
  private readonly saved = new Float64Array([0, 0, 0, 0, 0, 1]);

  /** The texture has at least one level. */
  constructor(texture: Texture, state: SamplerState) {
    const base = Math.min(Math.max(state.baseLevel, 0), texture.levels.length - 1);
    this.holdsFloats = texture.levels[0].texels instanceof Float32Array;
    this.texture = texture;
    this.state = state;
    this.levels = texture.levels.slice(base, Math.max(state.maxLevel, base) + 1);
    this.levelCount = this.levels.length;
    this.sampleCount = texture.samples;
    this.lastLevel = state.mipmapFilter === "none" ? 0 : this.levelCount - 1;
    this.magnifiesLinearly = this.holdsFloats && state.magFilter === "linear";
    this.minifiesLinearly = this.holdsFloats && state.minFilter === "linear";
    this.blendsLevels = this.holdsFloats && state.mipmapFilter === "linear";
    this.needsGradients = this.lastLevel > 0 || this.magnifiesLinearly !== this.minifiesLinearly;
    this.isCube = texture.dimension === "Cube";
    const isPlain = texture.dimension === "2D" && !state.wrap.includes("clamp-to-border");
    this.planes = isPlain ? this.levels.map((level) => new Plane(level, state)) : [];
    const isIdentity = state.swizzle.join("") === "rgba";
    this.swizzle = isIdentity ? null : state.swizzle.map((source) => SWIZZLE_SOURCES.indexOf(source));
    this.footprint = new Footprint(texture, state);
    const isOnePlane = isPlain && isIdentity && !texture.arrayed && !this.needsGradients;
    this.onlyPlane = isOnePlane ? this.planes[0] : null;
  }

  /** Short, so that an engine inlines it into the shader. */
  sample(request: TextureRequest, mode: number): void {
    const plane = this.onlyPlane;
    if (plane === null || mode > Sampling.Gradients) this.sampleInGeneral(request, mode);
    else if (this.magnifiesLinearly) plane.linear(request, 0);
    else plane.nearest(request, 0);
  }

  private sampleInGeneral(request: TextureRequest, mode: number): void {
    const layer = this.chooseLayer(request, mode);
    if (this.needsGradients) this.sampleLevels(request, mode, layer);
    else this.filter(request, mode, 0, layer, this.magnifiesLinearly);
    if (this.swizzle !== null) this.applySwizzle(request.texel, this.swizzle);
  }

  /** Also moves the request onto its face of a cube. */
  private chooseLayer(request: TextureRequest, mode: number): number {
    const face = this.isCube ? projectOntoFace(request, (mode & Sampling.Gradients) !== 0) : 0;
    if (!this.texture.arrayed) return face;
    const faces = this.isCube ? 6 : 1;
    const layer = Math.min(Math.floor(request.layer + 0.5), this.levels[0].depth / faces - 1);
    return faces * (layer > 0 ? layer | 0 : 0) + face;
  }

  /** Leaves the level of detail, before it is clamped, in `request.lod`. */
  private addBiases(request: TextureRequest, mode: number): void {
    request.lod += this.state.lodBias;
    if ((mode & Sampling.Gradients) === 0) return;
    const { width, height, depth } = this.levels[0];
    const { axes } = this.footprint;
    const isNormalized = this.texture.dimension !== "2DRect";
    const scaleS = isNormalized ? width : 1;
    const scaleT = isNormalized ? height : 1;
    let alongX = (request.dsdx * scaleS) ** 2;
    let alongY = (request.dsdy * scaleS) ** 2;
    if (axes > 1) {
      alongX += (request.dtdx * scaleT) ** 2;
      alongY += (request.dtdy * scaleT) ** 2;
    }
    if (axes > 2) {
      alongX += (request.drdx * depth) ** 2;
      alongY += (request.drdy * depth) ** 2;
    }
    request.lod += Math.log2(Math.max(alongX, alongY)) / 2;
  }

  private clampLod(request: TextureRequest): void {
    const { minLod, maxLod } = this.state;
    request.lod = request.lod > minLod ? Math.min(request.lod, maxLod) : minLod;
  }

  private sampleLevels(request: TextureRequest, mode: number, layer: number): void {
    const { saved, minifiesLinearly } = this;
    this.addBiases(request, mode);
    this.clampLod(request);
    if (request.lod <= 0) {
      this.filter(request, mode, 0, layer, this.magnifiesLinearly);
      return;
    }
    const lod = Math.min(request.lod, this.lastLevel);
    const level = (this.blendsLevels ? Math.floor(lod) : Math.ceil(lod - 0.5)) | 0;
    this.filter(request, mode, level, layer, minifiesLinearly);
    if (!this.blendsLevels || lod === level) return;
    const { texel } = request;
    for (let channel = 0; channel < 4; channel++) saved[channel] = texel[channel];
    this.filter(request, mode, level + 1, layer, minifiesLinearly);
    const weight = lod - level;
    for (let channel = 0; channel < 4; channel++)
      texel[channel] = Math.fround(saved[channel] * (1 - weight) + texel[channel] * weight);
  }

  private filter(request: TextureRequest, mode: number, level: number, layer: number, isLinear: boolean): void {
    if (this.planes.length === 0 || mode > Sampling.Gradients) {
      this.blendFootprint(request, mode, this.levels[level], layer, isLinear);
    } else if (isLinear) {
      this.planes[level].linear(request, layer);
    } else {
      this.planes[level].nearest(request, layer);
    }
  }

  private blendFootprint(
    request: TextureRequest,
    mode: number,
    level: TextureLevel,
    layer: number,
    isLinear: boolean,
  ): void {
    const { footprint } = this;
    const { texel } = request;
    footprint.locate(request, mode, level, layer, isLinear);
    const compares = (mode & Sampling.Compare) !== 0;
    for (let channel = 0; channel < (compares ? 1 : 4); channel++) {
      let sum = 0;
      for (let tap = 0; tap < footprint.count; tap++) {
        const weight = footprint.weights[tap];
        if (weight !== 0)
          sum += weight * (compares ? this.compare(request, level, tap) : this.read(level, tap, channel));
      }
      texel[channel] = this.holdsFloats ? Math.fround(sum) : sum;
    }
    if (!compares) return;
    texel[1] = 0;
    texel[2] = 0;
    texel[3] = 1;
  }

  private read({ texels }: TextureLevel, tap: number, channel: number): number {
    const { starts } = this.footprint;
    if (starts[tap] === BORDER) return this.state.borderColor[channel];
    if (starts[tap] !== CORNER) return texels[starts[tap] + channel];
    return (
      (texels[starts[tap ^ 1] + channel] + texels[starts[tap ^ 2] + channel] + texels[starts[tap ^ 3] + channel]) / 3
    );
  }

  private compare({ reference }: TextureRequest, level: TextureLevel, tap: number): number {
    const inRange = this.texture.format === "depth" ? Math.min(Math.max(reference, 0), 1) : reference;
    return passes(inRange, this.state.compare, Math.fround(this.read(level, tap, 0))) ? 1 : 0;
  }

  private applySwizzle(texel: Float64Array, swizzle: readonly number[]): void {
    const { saved } = this;
    for (let channel = 0; channel < 4; channel++) saved[channel] = texel[channel];
    for (let channel = 0; channel < 4; channel++) texel[channel] = saved[swizzle[channel]];
  }

  gather(request: TextureRequest, mode: number, channel: number): void {
    const [level] = this.levels;
    const source = this.swizzle === null ? channel : this.swizzle[channel];
    this.footprint.locate(request, mode, level, this.chooseLayer(request, mode), true);
    for (let index = 0; index < 4; index++) {
      const tap = GATHERED_TAPS[index];
      if (mode & Sampling.Compare) request.texel[index] = this.compare(request, level, tap);
      else request.texel[index] = source >= ZERO ? source - ZERO : this.read(level, tap, source);
    }
  }

  /** A texel that does not exist is all zeros, as in WebGL. */
  fetch({ texel }: TextureRequest, x: number, y: number, z: number, levelIndex: number, sample: number): void {
    const level = levelIndex >>> 0 < this.levelCount ? this.levels[levelIndex] : null;
    const start = level === null ? -1 : texelStart(level, this.sampleCount, x, y, z, sample);
    for (let channel = 0; channel < 4; channel++)
      texel[channel] = level === null || start < 0 ? 0 : level.texels[start + channel];
    if (this.swizzle !== null) this.applySwizzle(texel, this.swizzle);
  }

  queryLod(request: TextureRequest): void {
    if (this.isCube) projectOntoFace(request, true);
    request.lod = 0;
    this.addBiases(request, Sampling.Gradients);
    request.texel[1] = request.lod;
    this.clampLod(request);
    const lod = Math.min(Math.max(request.lod, 0), this.lastLevel);
    request.texel[0] = this.state.mipmapFilter === "linear" ? lod : Math.ceil(lod + 0.5) - 1;
  }

  size({ texel }: TextureRequest, levelIndex: number): void {
    const level: TextureLevel | undefined = this.levels[levelIndex];
    texel[0] = level?.width ?? 0;
    texel[1] = level?.height ?? 0;
    texel[2] = level?.depth ?? 0;
  }

  sampledAs(sampler: BoundTexture): BoundTexture {
    return sampler instanceof SampledTexture ? new SampledTexture(this.texture, sampler.state) : this;
  }
}
