import { encodeCapture, type StoredCall } from "./format.ts";
import { type Gl, isWebGl2, wordFor } from "./gl.ts";
import { drawsToCanvas, readBackground, readNotes, readState } from "./state.ts";
import { missed, Patches, Tracker } from "./tracking.ts";
import { readUniforms } from "./uniforms.ts";
import { readAttributes, readIndices } from "./vertices.ts";

/** A draw call that is about to run. */
export interface DrawInfo {
  /** How many have run since `capture` was called. */
  readonly index: number;
  /** Of its vertices or indices. */
  readonly count: number;
  readonly instances: number;
  /** Otherwise it goes to a framebuffer, as that of a shadow map does. */
  readonly toCanvas: boolean;
  readonly vertexSource: string;
  readonly fragmentSource: string;
}

export interface WrappedContext {
  /** Gives the file of the next draw call, or of the next for which `choose` is true. */
  capture(choose?: (draw: DrawInfo) => boolean): Promise<Uint8Array<ArrayBuffer>>;
  /** Leaves the context as it was. A capture that still waits fails. */
  unwrap(): void;
}

interface Request {
  readonly choose: (draw: DrawInfo) => boolean;
  readonly resolve: (file: Uint8Array<ArrayBuffer>) => void;
  readonly reject: (error: unknown) => void;
  index: number;
}

interface Call extends Pick<StoredCall, "first" | "count" | "instances"> {
  readonly mode: number;
  readonly elements?: readonly [type: number, offset: number];
}

const MODE_WORDS = [
  ...["TRIANGLES triangles", "TRIANGLE_STRIP triangle-strip", "TRIANGLE_FAN triangle-fan"],
  ...["POINTS points", "LINES lines", "LINE_STRIP line-strip", "LINE_LOOP line-loop"],
];

export class Wrapper implements WrappedContext {
  private readonly gl: Gl;
  private readonly patches = new Patches();
  private readonly tracker: Tracker;
  private readonly requests = new Set<Request>();
  private isWrapped = true;

  constructor(gl: Gl) {
    const { patches } = this;
    this.gl = gl;
    this.tracker = new Tracker(gl, patches);
    const arrays = (mode: number, first: number, count: number, instances: number = 1): void =>
      this.beforeDraw({ mode, first, count, instances });
    const elements = (mode: number, count: number, type: number, offset: number, instances: number = 1): void =>
      this.beforeDraw({ mode, first: 0, count, instances, elements: [type, offset] });
    const instancing = isWebGl2(gl) ? null : gl.getExtension<object | null>("ANGLE_instanced_arrays");
    for (const [name, listener] of new Map([
      ["drawArrays", arrays],
      ["drawElements", elements],
    ])) {
      patches.listen(gl, name, listener);
      patches.listen(gl, `${name}Instanced`, listener);
      patches.listen(instancing, `${name}InstancedANGLE`, listener);
    }
    patches.listen(gl, "drawRangeElements", (...[mode, , , count, type, offset]: number[]) =>
      elements(mode, count, type, offset),
    );
  }

  private fileOf(program: object, { mode, elements, ...counts }: Call): Uint8Array<ArrayBuffer> {
    const { gl, tracker } = this;
    const shaders = tracker.shadersOf(program) ?? missed("the program");
    const indices = elements && readIndices(gl, tracker, ...elements, counts.count);
    const call = { mode: wordFor(gl, mode, MODE_WORDS), ...counts, indices };
    const state = readState(gl);
    return encodeCapture({
      webgl: isWebGl2(gl) ? 2 : 1,
      shaders,
      call,
      state,
      attributes: readAttributes(gl, tracker, program, call),
      ...readUniforms(gl, tracker, program),
      background: readBackground(gl, state),
      notes: readNotes(gl),
    });
  }

  /** Whatever goes wrong reaches the request, and never the page's draw call. */
  private serve(request: Request, program: object, call: Call): void {
    const { vertex: vertexSource = "", fragment: fragmentSource = "" } = this.tracker.shadersOf(program) ?? {};
    const { count, instances } = call;
    const toCanvas = drawsToCanvas(this.gl);
    this.patches.isMuted = true;
    try {
      if (!request.choose({ index: request.index++, count, instances, toCanvas, vertexSource, fragmentSource })) return;
      request.resolve(this.fileOf(program, call));
    } catch (error) {
      request.reject(error);
    } finally {
      this.patches.isMuted = false;
    }
    this.requests.delete(request);
  }

  private beforeDraw(call: Call): void {
    if (this.requests.size === 0) return;
    const program = this.gl.getParameter<object | null>(this.gl.CURRENT_PROGRAM);
    if (program !== null) for (const request of this.requests) this.serve(request, program, call);
  }

  capture(choose: (draw: DrawInfo) => boolean = (): boolean => true): Promise<Uint8Array<ArrayBuffer>> {
    if (typeof choose !== "function") throw new TypeError("capture: choose must be a function");
    if (!this.isWrapped) throw new TypeError("capture: the context has been unwrapped");
    return new Promise((resolve, reject) => this.requests.add({ choose, resolve, reject, index: 0 }));
  }

  unwrap(): void {
    this.isWrapped = false;
    this.patches.undo();
    for (const { reject } of this.requests) reject(new Error("the context was unwrapped before the draw call came"));
    this.requests.clear();
  }
}
