/** How generated code calls textures and images. `run/textures/bind.ts` makes the objects that answer. */

/** Bits that say which fields of a request count, besides the position. */
export const Sampling = {
  /** The level comes from the derivatives, and `lod` is a bias. Otherwise `lod` is the level. */
  Gradients: 1 << 0,
  Compare: 1 << 1,
  Offset: 1 << 2,
} as const;

/**
 * The arguments and the result of one call. They travel in an object because an engine allocates a box for each
 * fraction that it passes to a function; a field that starts as NaN holds its fractions in place.
 */
export class TextureRequest {
  /** The position or direction, after any projection. */
  s = Number.NaN;
  t = Number.NaN;
  r = Number.NaN;
  layer = Number.NaN;
  reference = Number.NaN;
  lod = Number.NaN;
  dsdx = Number.NaN;
  dtdx = Number.NaN;
  drdx = Number.NaN;
  dsdy = Number.NaN;
  dtdy = Number.NaN;
  drdy = Number.NaN;
  offsetX = 0;
  offsetY = 0;
  offsetZ = 0;
  /** Also what an image stores. */
  readonly texel = new Float64Array(4);
}

/** A texture with its sampler state. Each method leaves its result in `request.texel`. */
export interface BoundTexture {
  /** Whether derivatives can change what `sample` gives. */
  readonly needsGradients: boolean;
  readonly levelCount: number;
  readonly sampleCount: number;
  /** Floats come already rounded to 32 bits. */
  sample(request: TextureRequest, mode: number): void;
  /** One channel of the four texels around the position. */
  gather(request: TextureRequest, mode: number, channel: number): void;
  /** `z` is the slice or the layer; `level` counts from the base level. */
  fetch(request: TextureRequest, x: number, y: number, z: number, level: number, sample: number): void;
  /** The level that the gradients lead to, and the level of detail before it is clamped. */
  queryLod(request: TextureRequest): void;
  /** The width, the height, and the slices or layers. */
  size(request: TextureRequest, level: number): void;
  /** This texture with the sampler state of another, for Vulkan's separate samplers. */
  sampledAs(sampler: BoundTexture): BoundTexture;
}

/** One level of a texture, or one layer of it. `z` is the slice, the layer or the face. */
export interface BoundImage {
  readonly sampleCount: number;
  load(request: TextureRequest, x: number, y: number, z: number, sample: number): void;
  store(request: TextureRequest, x: number, y: number, z: number, sample: number): void;
  size(request: TextureRequest): void;
}

function opaqueBlack({ texel }: TextureRequest): void {
  texel.fill(0);
  texel[3] = 1;
}

function zeros({ texel }: TextureRequest): void {
  texel.fill(0);
}

/** What a handle leads to when nothing is bound to it. */
export const UNBOUND: BoundTexture & BoundImage = {
  needsGradients: false,
  levelCount: 0,
  sampleCount: 0,
  sample: opaqueBlack,
  gather: ({ texel }, _mode, channel) => void texel.fill(channel === 3 ? 1 : 0),
  fetch: opaqueBlack,
  queryLod: zeros,
  size: zeros,
  sampledAs: () => UNBOUND,
  load: opaqueBlack,
  store: () => undefined,
};
