import type { StoredDraw } from "./format.ts";
import { type Gl, isWebGl2 } from "./gl.ts";

/** Keeps what WebGL will not tell afterwards, by listening to the calls that set it. */

export type Listener = (...args: never[]) => void;

/** Puts functions in front of the methods of a context or an extension, and takes them away again. */
export class Patches {
  /** While we ourselves call the context, nothing listens. */
  isMuted = false;
  private readonly undos: (() => void)[] = [];

  /** Does nothing if there is no such method. */
  listen(target: object | null, name: string, listener: Listener): void {
    const methods = target as Record<string, unknown> | null;
    const original = methods?.[name];
    if (methods === null || typeof original !== "function") return;
    const wasOwn = Object.hasOwn(methods, name);
    methods[name] = (...args: never[]): unknown => {
      if (!this.isMuted) listener(...args);
      return original.apply(target, args);
    };
    this.undos.push(() => (wasOwn ? Reflect.set(methods, name, original) : Reflect.deleteProperty(methods, name)));
  }

  undo(): void {
    for (const undo of this.undos.splice(0).reverse()) undo();
  }
}

export interface TextureFacts {
  /** Known only in WebGL 1; WebGL 2 can be asked. */
  readonly width: number;
  readonly height: number;
  readonly isSrgb: boolean;
  /** In WebGL 1: whether a byte does not hold a channel. */
  readonly isDeep: boolean;
}

/** `SRGB_EXT` to `SRGB8_ALPHA8`. */
const isSrgbFormat = (format: number): boolean => format >= 0x8c40 && format <= 0x8c43;
const HALF_FLOAT_OES = 0x8d61;

function bytesOf(data: ArrayBufferLike | ArrayBufferView): Uint8Array {
  return ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data);
}

export class Tracker {
  readonly textures = new WeakMap<object, TextureFacts>();
  private readonly gl: Gl;
  private readonly shaders = new WeakMap<object, StoredDraw["shaders"]>();
  private readonly buffers = new WeakMap<object, Uint8Array>();

  constructor(gl: Gl, patches: Patches) {
    this.gl = gl;
    patches.listen(gl, "linkProgram", (program: object | null) => this.noteShaders(program));
    for (const name of ["texImage2D", "texImage3D", "compressedTexImage2D", "copyTexImage2D"]) {
      patches.listen(gl, name, (...args: number[]) => this.noteImage(name, args));
    }
    for (const name of ["texStorage2D", "texStorage3D"]) {
      patches.listen(gl, name, (target: number, _levels: number, format: number) =>
        this.noteImage(name, [target, 0, format]),
      );
    }
    if (isWebGl2(gl)) return;
    patches.listen(gl, "bufferData", (target: number, data: number | ArrayBuffer | ArrayBufferView | null) => {
      const buffer = this.boundBuffer(target);
      const bytes =
        typeof data === "object" && data !== null ? bytesOf(data).slice() : new Uint8Array(Math.max(data ?? 0, 0));
      if (buffer !== null) this.buffers.set(buffer, bytes);
    });
    patches.listen(gl, "bufferSubData", (target: number, offset: number, data: ArrayBuffer | ArrayBufferView) => {
      const bytes = this.buffers.get(this.boundBuffer(target) ?? {});
      if (bytes !== undefined && offset >= 0 && offset + data?.byteLength <= bytes.length)
        bytes.set(bytesOf(data), offset);
    });
  }

  private boundBuffer(target: number): object | null {
    const { gl } = this;
    return gl.getParameter(target === gl.ARRAY_BUFFER ? gl.ARRAY_BUFFER_BINDING : gl.ELEMENT_ARRAY_BUFFER_BINDING);
  }

  private noteShaders(program: object | null): void {
    const { gl } = this;
    const attached = (program && gl.getAttachedShaders<object[] | null>(program)) ?? [];
    const [vertex, fragment] = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((type) => {
      const shader = attached.find((each) => gl.getShaderParameter(each, gl.SHADER_TYPE) === type);
      return shader && gl.getShaderSource<string | null>(shader);
    });
    if (program && vertex && fragment) this.shaders.set(program, { vertex, fragment });
  }

  private noteImage(method: string, args: readonly number[]): void {
    const { gl } = this;
    const [target, level, format] = args;
    const bindings = new Map([
      [gl.TEXTURE_2D, gl.TEXTURE_BINDING_2D],
      [gl.TEXTURE_3D, gl.TEXTURE_BINDING_3D],
      [gl.TEXTURE_2D_ARRAY, gl.TEXTURE_BINDING_2D_ARRAY],
    ]);
    const texture = gl.getParameter<object | null>(bindings.get(target) ?? gl.TEXTURE_BINDING_CUBE_MAP);
    if (texture === null || level !== 0) return;
    const isFromElement = method === "texImage2D" && args.length === 6;
    const element = (isFromElement ? args[5] : null) as Readonly<Record<string, number | undefined>> | null;
    const [width, height] = args.slice(method === "copyTexImage2D" ? 5 : 3);
    const type = method === "texImage2D" ? args[isFromElement ? 4 : 7] : gl.UNSIGNED_BYTE;
    this.textures.set(texture, {
      width: element?.naturalWidth ?? element?.videoWidth ?? element?.width ?? width,
      height: element?.naturalHeight ?? element?.videoHeight ?? element?.height ?? height,
      isSrgb: isSrgbFormat(format),
      isDeep:
        type === gl.FLOAT || type === HALF_FLOAT_OES || format === gl.DEPTH_COMPONENT || format === gl.DEPTH_STENCIL,
    });
  }

  /** `undefined` for a program that was linked before we listened, and has lost its shaders since. */
  shadersOf(program: object): StoredDraw["shaders"] | undefined {
    if (!this.shaders.has(program)) this.noteShaders(program);
    return this.shaders.get(program);
  }

  contentsOf(buffer: object | null): Uint8Array {
    const { gl } = this;
    if (buffer === null) throw new Error("the draw call needs a buffer, but none is bound");
    if (!isWebGl2(gl)) return this.buffers.get(buffer) ?? missed("a buffer");
    const bound = gl.getParameter(gl.COPY_READ_BUFFER_BINDING);
    gl.bindBuffer(gl.COPY_READ_BUFFER, buffer);
    const bytes = new Uint8Array(gl.getBufferParameter(gl.COPY_READ_BUFFER, gl.BUFFER_SIZE));
    gl.getBufferSubData(gl.COPY_READ_BUFFER, 0, bytes);
    gl.bindBuffer(gl.COPY_READ_BUFFER, bound);
    return bytes;
  }
}

export function missed(what: string): never {
  throw new Error(`${what} of this draw call was made before the context was wrapped; wrap it as soon as it exists`);
}
