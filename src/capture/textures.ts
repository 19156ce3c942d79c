import { linearToSrgb, type StoredArray, type StoredLevel, type StoredTexture } from "./format.ts";
import { arrayTypeFor, COMPARISON_WORDS, type Gl, isWebGl2, wordFor } from "./gl.ts";
import { type Reader, withReader } from "./readback.ts";
import { missed, type Tracker } from "./tracking.ts";

/** Reads a texture by sampling each texel, which works for whatever filled it: an image, a video or a draw. */

type Shape = "2D" | "3D" | "CUBE" | "2D_ARRAY";

const SAMPLER_ENDINGS: Readonly<Record<Shape, string>> = {
  "2D": "2D",
  "3D": "3D",
  CUBE: "Cube",
  "2D_ARRAY": "2DArray",
};

/** `job` is the width, the height, the layer and the level. */
const COORDINATES = `precision highp float;
uniform vec4 job;
vec2 uv() { return gl_FragCoord.xy / job.xy; }
vec3 direction() {
  vec2 p = uv() * 2.0 - 1.0;
  float side = 1.0 - 2.0 * mod(job.z, 2.0);
  if (job.z < 2.0) return vec3(side, -p.y, -side * p.x);
  return job.z < 4.0 ? vec3(p.x, side, side * p.y) : vec3(side * p.x, -p.y, side);
}`;

/** A job with no width asks for the size of a level. */
function webGl2Shader(shape: Shape, prefix: string): string {
  const position = shape === "2D" ? "ivec2(gl_FragCoord)" : "ivec3(gl_FragCoord.xy, job.z)";
  const texel = shape === "CUBE" ? "textureLod(map, direction(), job.w)" : `texelFetch(map, ${position}, int(job.w))`;
  const layers = { "2D": ", 1", CUBE: ", 6", "3D": "", "2D_ARRAY": "" }[shape];
  return `#version 300 es
${COORDINATES}
precision highp int;
uniform highp ${prefix}sampler${SAMPLER_ENDINGS[shape]} map;
out uvec4 words;
void main() {
  if (job.x == 0.0) words = uvec4(textureSize(map, int(job.w))${layers}, 0);
  else words = ${prefix === "" ? "floatBitsToUint" : "uvec4"}(${texel});
}`;
}

function webGl1Shader(shape: Shape): string {
  const ending = SAMPLER_ENDINGS[shape];
  return `${COORDINATES}
uniform highp sampler${ending} map;
void main() { gl_FragColor = texture${ending}(map, ${shape === "CUBE" ? "direction" : "uv"}()); }`;
}

type Size = Omit<StoredLevel, "pixels">;

function readLayers(read: Reader, { width, height, layers }: Size, level: number, pixels: Parameters<Reader>[3]): void {
  const length = 4 * width * height;
  for (let layer = 0; layer < layers; layer++) {
    read(width, height, [width, height, layer, level], pixels.subarray(layer * length, (layer + 1) * length));
  }
}

/** Bytes where they lose nothing. */
function compact(pixels: StoredArray, isSrgb: boolean): StoredArray {
  if (!(pixels instanceof Float32Array)) return pixels;
  const bytes = new Uint8Array(pixels.length);
  for (let at = 0; at < pixels.length; at++) {
    bytes[at] = Math.round(255 * (isSrgb && at % 4 < 3 ? linearToSrgb(pixels[at]) : pixels[at]));
    if (!isSrgb && !(Math.abs(bytes[at] / 255 - pixels[at]) <= 2 ** -23 * pixels[at])) return pixels;
  }
  return bytes;
}

/** The texture of one unit, which is the active one. */
class TextureReader {
  private readonly gl: Gl;
  private readonly unit: number;
  private readonly typeName: string;
  private readonly shape: Shape;
  private readonly target: number;
  private readonly sampler: object | null;

  constructor(gl: Gl, unit: number, typeName: string) {
    this.gl = gl;
    this.unit = unit;
    this.typeName = typeName;
    this.shape = typeName.replace(/.*SAMPLER_|_SHADOW/g, "") as Shape;
    this.target = this.shape === "CUBE" ? gl.TEXTURE_CUBE_MAP : gl[`TEXTURE_${this.shape}`];
    this.sampler = isWebGl2(gl) ? gl.getParameter(gl.SAMPLER_BINDING) : null;
  }

  private setting(name: number): number {
    const { gl, sampler } = this;
    return sampler === null ? gl.getTexParameter(this.target, name) : gl.getSamplerParameter(sampler, name);
  }

  private filter(): StoredTexture["filter"] {
    const { gl } = this;
    const minifying = this.setting(gl.TEXTURE_MIN_FILTER);
    const word = (...linear: number[]): string => (linear.includes(minifying) ? "linear" : "nearest");
    const hasLevels = minifying !== gl.NEAREST && minifying !== gl.LINEAR;
    return {
      min: word(gl.LINEAR, gl.LINEAR_MIPMAP_NEAREST, gl.LINEAR_MIPMAP_LINEAR),
      mag: this.setting(gl.TEXTURE_MAG_FILTER) === gl.LINEAR ? "linear" : "nearest",
      mipmap: hasLevels ? word(gl.NEAREST_MIPMAP_LINEAR, gl.LINEAR_MIPMAP_LINEAR) : null,
    };
  }

  private levelCount({ width, height, layers }: Size): number {
    const { gl, target } = this;
    const full = Math.floor(Math.log2(Math.max(width, height, this.shape === "3D" ? layers : 1))) + 1;
    const isImmutable = gl.getTexParameter<boolean>(target, gl.TEXTURE_IMMUTABLE_FORMAT);
    const allocated = isImmutable ? gl.getTexParameter(target, gl.TEXTURE_IMMUTABLE_LEVELS) : Infinity;
    const end = Math.min(allocated, gl.getTexParameter(target, gl.TEXTURE_MAX_LEVEL) + 1);
    return Math.min(full, end - gl.getTexParameter(target, gl.TEXTURE_BASE_LEVEL));
  }

  private readLevels(read: Reader, hasLevels: boolean): StoredLevel[] {
    const levels: StoredLevel[] = [];
    do {
      const answer = new Uint32Array(4);
      read(1, 1, [0, 0, 0, levels.length], answer);
      const [width, height, layers] = answer.map((side) => Math.max(side, 1));
      const words = new Uint32Array(4 * width * height * layers);
      readLayers(read, { width, height, layers }, levels.length, words);
      levels.push({ width, height, layers, pixels: new (arrayTypeFor(this.typeName))(words.buffer) });
    } while (hasLevels && levels.length < this.levelCount(levels[0]));
    return levels;
  }

  private readInWebGl2(hasLevels: boolean): StoredLevel[] {
    const { gl, unit } = this;
    const nearest = gl.createSampler();
    gl.samplerParameteri(nearest, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    gl.samplerParameteri(nearest, gl.TEXTURE_MIN_FILTER, hasLevels ? gl.NEAREST_MIPMAP_NEAREST : gl.NEAREST);
    gl.bindSampler(unit, nearest);
    const prefix = this.typeName.startsWith("SAMPLER") ? "" : this.typeName[0].toLowerCase();
    try {
      return withReader(gl, webGl2Shader(this.shape, prefix), unit, (read) => this.readLevels(read, hasLevels));
    } finally {
      gl.bindSampler(unit, this.sampler);
      gl.deleteSampler(nearest);
    }
  }

  /** Only the first level, which is all that a fragment shader of WebGL 1 can be sure to reach. */
  private readInWebGl1(width: number, height: number, isDeep: boolean): StoredLevel {
    const { gl, target } = this;
    const size = { width: width || 1, height: height || 1, layers: this.shape === "CUBE" ? 6 : 1 };
    const hasFloats = isDeep && gl.getExtension("OES_texture_float") && gl.getExtension("WEBGL_color_buffer_float");
    const pixels = new (hasFloats ? Float32Array : Uint8Array)(4 * size.width * size.height * size.layers);
    withReader(gl, webGl1Shader(this.shape), this.unit, (read) => {
      const filters = [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER].map((name) => [name, this.setting(name)]);
      // A texture that lacks the levels that its filter needs must still read as black.
      const hasLevels = this.filter().mipmap !== null;
      gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, hasLevels ? gl.NEAREST_MIPMAP_NEAREST : gl.NEAREST);
      gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
      readLayers(read, size, 0, pixels);
      for (const [name, value] of filters) gl.texParameteri(target, name, value);
    });
    return { ...size, pixels };
  }

  read(tracker: Tracker): StoredTexture | null {
    const { gl, shape } = this;
    const binding = shape === "CUBE" ? gl.TEXTURE_BINDING_CUBE_MAP : gl[`TEXTURE_BINDING_${shape}`];
    const texture = gl.getParameter<object | null>(binding);
    if (texture === null) return null;
    const facts = tracker.textures.get(texture);
    const filter = this.filter();
    let levels: StoredLevel[];
    if (isWebGl2(gl)) {
      levels = this.readInWebGl2(filter.mipmap !== null);
    } else {
      const { width, height, isDeep } = facts ?? missed("a texture");
      levels = [this.readInWebGl1(width, height, isDeep)];
    }
    const srgb = facts?.isSrgb === true && levels[0].pixels instanceof Float32Array;
    const axes = [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, ...(isWebGl2(gl) ? [gl.TEXTURE_WRAP_R] : [])];
    const wrapWords = ["CLAMP_TO_EDGE clamp-to-edge", "REPEAT repeat", "MIRRORED_REPEAT mirrored-repeat"];
    return {
      names: [],
      levels: levels.map((level) => ({ ...level, pixels: compact(level.pixels, srgb) })),
      srgb,
      filter,
      wrap: axes.map((axis) => wordFor(gl, this.setting(axis), wrapWords)),
      compare: wordFor(gl, isWebGl2(gl) ? this.setting(gl.TEXTURE_COMPARE_FUNC) : gl.LEQUAL, COMPARISON_WORDS),
    };
  }
}

/** `null` if the unit has none. `typeName` is the sampler's, such as `SAMPLER_CUBE`. */
export function readTexture(gl: Gl, tracker: Tracker, unit: number, typeName: string): StoredTexture | null {
  const active = gl.getParameter(gl.ACTIVE_TEXTURE);
  gl.activeTexture(gl.TEXTURE0 + unit);
  try {
    return new TextureReader(gl, unit, typeName).read(tracker);
  } finally {
    gl.activeTexture(active);
  }
}
