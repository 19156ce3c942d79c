import {
  arrayType,
  hasFields,
  innermost,
  isNumeric,
  isTexture,
  numericType,
  type TextureShape,
  type TextureType,
  Trait,
  UNSIZED,
} from "../../lang/types.ts";
import { entriesOf, isList, wholeNumber, wrongName, wrongValue } from "../arguments.ts";
import { bindImage, bindTexture } from "../textures/bind.ts";
import type { Texels, Texture } from "../textures/texture.ts";
import type { Bindings, Scope } from "./bindings.ts";
import { BytePlace } from "./blocks.ts";
import { identity, setLegacyMatrices } from "./legacy.ts";
import { type Place, partsOf, readValue, rootOf } from "./places.ts";
import { SlotPlace } from "./slots.ts";
import { samplerOf, type TextureValue, textureOf } from "./texture-values.ts";
import { checkedMembers, flattenValue, isFlatList, type Value, wrongShape } from "./values.ts";

/** Sets uniforms and buffers from plain values, by name, and reads back what shaders wrote. */

/** A `Value`, or part of one; a texture; a subroutine's name; or a block's bytes. */
export type UniformValue =
  | number
  | boolean
  | bigint
  | string
  | ArrayBufferView
  | TextureValue
  | readonly UniformValue[]
  | { readonly [member: string]: UniformValue };

export interface Image {
  readonly width: number;
  readonly height: number;
  readonly layers: number;
  /** RGBA, the bottom row first. */
  readonly pixels: Texels;
}

/** What shaders can write beside their outputs, each by the name that it was given under. */
export interface Memory {
  /** Each storage block: a plain value, or a copy of the bytes that were given. */
  readonly buffers: Record<string, Value | ArrayBufferView>;
  readonly counters: Record<string, Value>;
  readonly images: Record<string, Image>;
}

const FLAT_2D: TextureShape = { dimension: "2D", arrayed: false, multisampled: false, shadow: false };
const LEGACY_MATRICES = ["gl_ModelViewMatrix", "gl_ProjectionMatrix"];

function copyOfBytes(view: ArrayBufferView): ArrayBufferView {
  const bytes = view.buffer.slice(view.byteOffset, view.byteOffset + view.byteLength);
  // A Node Buffer may not be constructed, and is a Uint8Array anyway.
  const kind = view instanceof Uint8Array ? Uint8Array : view.constructor;
  return new (kind as new (bytes: ArrayBufferLike) => ArrayBufferView)(bytes);
}

/** The caller's values are never changed: what a shader can write is copied. */
export class NamedValues {
  private readonly bindings: Bindings;
  private readonly images = new Map<string, Image>();
  private readonly rawBlocks = new Map<Place, ArrayBufferView>();
  private readonly bufferNames: string[] = [];
  /** By path, so that a texture is converted once for all stages. */
  private readonly units = new Map<string, number>();

  constructor(bindings: Bindings) {
    this.bindings = bindings;
  }

  setUniforms(uniforms: unknown): void {
    const entries = new Map(entriesOf(uniforms, "uniforms"));
    if (LEGACY_MATRICES.some((name) => entries.has(name))) {
      const [modelView, projection] = LEGACY_MATRICES.map((name) =>
        flattenValue(numericType("float", 4, 4), entries.get(name) ?? identity(4), name).map(Number),
      );
      setLegacyMatrices(this.bindings.uniforms, modelView, projection);
      for (const name of LEGACY_MATRICES) entries.delete(name);
    }
    this.setAll(this.bindings.uniforms, entries);
  }

  setBuffers(buffers: unknown): void {
    const entries = entriesOf(buffers, "buffers");
    this.bufferNames.push(...entries.map(([path]) => rootOf(path)));
    this.setAll(this.bindings.buffers, entries);
  }

  private setAll(scope: Scope, entries: Iterable<[string, unknown]>): void {
    for (const [path, value] of entries) {
      for (const place of scope.find(path)) this.assign(place, value, path);
    }
  }

  private assign(place: Place, value: unknown, path: string): void {
    const { type } = place;
    if (isNumeric(type)) {
      place.write(flattenValue(type, value, path));
    } else if (type.kind === "block" && place instanceof BytePlace && ArrayBuffer.isView(value)) {
      this.assignBytes(place, value, path);
    } else if (hasFields(type)) {
      const members = checkedMembers(type, value, path);
      for (const [index, { name }] of type.fields.entries()) {
        if (members.has(name)) this.assign(place.part(index), members.get(name), `${path}.${name}`);
      }
    } else if (type.kind === "array") {
      this.assignElements(place, value, path);
    } else if (type.kind === "atomic") {
      this.bindings.counterAt(Number(place.read()[0]))[0] = wholeNumber(value, path, 0, 2 ** 32 - 1);
    } else if (type.kind === "subroutine") {
      this.assignSubroutine(place, value, path);
    } else {
      const unit = this.units.get(path) ?? this.bindUnit(place, value, path);
      this.units.set(path, unit);
      place.write([unit]);
    }
  }

  private assignBytes(place: BytePlace, value: ArrayBufferView, path: string): void {
    if (value.byteLength < place.leastSize) {
      throw wrongValue(`${path}.byteLength`, `at least ${place.leastSize}`, value.byteLength);
    }
    const copy = copyOfBytes(value);
    place.buffer.bytes = new DataView(copy.buffer);
    this.rawBlocks.set(place, copy);
  }

  /** Fewer elements than the array has leave the rest alone, as in GL. */
  private assignElements(place: Place, value: unknown, path: string): void {
    const { type } = place;
    if (type.kind !== "array") return;
    if (!isList(value)) throw wrongShape(type, value, path, "an array");
    const width = isFlatList(type, value) ? type.element.size : 1;
    const count = value.length / width;
    if (!Number.isInteger(count) || (type.length !== UNSIZED && count > type.length)) {
      const most = type.length === UNSIZED ? "" : `at most ${type.length} `;
      throw wrongShape(type, value, path, `an array of ${most}whole elements`);
    }
    if (type.length === UNSIZED && place instanceof BytePlace) place.resize(count);
    if (isNumeric(type.element) && count > 0) {
      place.write(flattenValue(arrayType(type.element, count), value, path));
      return;
    }
    for (let index = 0; index < count; index++) {
      const element =
        width === 1 ? value[index] : Array.prototype.slice.call(value, index * width, (index + 1) * width);
      this.assign(place.part(index), element, `${path}[${index}]`);
    }
  }

  private assignSubroutine(place: Place, value: unknown, path: string): void {
    if (typeof value !== "string") throw wrongValue(path, "the name of a subroutine", value);
    const { bindings } = this;
    const slots = place instanceof SlotPlace ? place.slots : null;
    const stage = bindings.stages.find((candidate) => bindings.resourcesFor(candidate).uniforms === slots);
    const selector = stage?.subroutines.get(value);
    if (selector === undefined) throw wrongName("there is no subroutine", value, stage?.subroutines.keys() ?? []);
    place.write([selector]);
  }

  private bindUnit(place: Place, value: unknown, path: string): number {
    const { type } = place;
    if (isTexture(type) && type.kind === "image") return this.bindImageUnit(type, value, path);
    // Vulkan's bare sampler has a state and no texels.
    const texture = isTexture(type)
      ? textureOf(value, type.shape, type.scalar, path)
      : textureOf({ width: 1 }, FLAT_2D, "float", path);
    const blends = !isTexture(type) || (type.scalar === "float" && !type.shape.shadow);
    return this.bindings.textures.push(bindTexture(texture, samplerOf(value, blends ? "linear" : "nearest", path))) - 1;
  }

  private bindImageUnit(type: TextureType, value: unknown, path: string): number {
    const given = textureOf(value, type.shape, type.scalar, path);
    const { width, height, depth, texels } = given.levels[0];
    const pixels = texels.slice();
    const variables = this.bindings.stages.flatMap((stage) => stage.uniforms.variables);
    const format = variables.find(({ name }) => name === rootOf(path))?.layout.format ?? given.format;
    const texture: Texture = { ...given, format, levels: [{ width, height, depth, texels: pixels }] };
    this.images.set(path, { width, height, layers: depth, pixels });
    return this.bindings.images.push(bindImage({ texture, level: 0, layer: null, format })) - 1;
  }

  private readBuffer(place: Place): Value | ArrayBufferView {
    const raw = this.rawBlocks.get(place);
    if (raw !== undefined) return raw;
    const isBlockArray = place.type.kind === "array" && innermost(place.type).kind === "block";
    return isBlockArray ? (partsOf(place).map((part) => this.readBuffer(part)) as Value) : readValue(place);
  }

  private readCounters(place: Place): Value {
    if (place.type.kind === "array") return partsOf(place).map((part) => this.readCounters(part));
    return this.bindings.counterAt(Number(place.read()[0]))[0];
  }

  /** A storage block of which nothing was given comes back under the block's name. */
  readMemory(): Memory {
    const { blocks, buffers, uniforms } = this.bindings;
    const given = this.bufferNames.map((name) => buffers.find(name)[0]);
    const untouched = [...blocks.values()]
      .filter((block) => block.storage === "buffer" && !given.includes(block.place))
      .filter(
        (block) => !given.some((place) => place instanceof BytePlace && place.buffer === block.elements[0].buffer),
      );
    const names = [...this.bufferNames, ...untouched.map((block) => block.name)];
    const counters = [...uniforms.roots].filter(([, [place]]) => place.type.traits & Trait.Atomic);
    return {
      buffers: Object.fromEntries(names.map((name) => [name, this.readBuffer(buffers.find(name)[0])])),
      counters: Object.fromEntries(counters.map(([name, [place]]) => [name, this.readCounters(place)])),
      images: Object.fromEntries(this.images),
    };
  }
}

export function setUniforms(bindings: Bindings, uniforms: unknown): void {
  new NamedValues(bindings).setUniforms(uniforms);
}
