import type { Gl } from "../capture/gl.ts";
import { type DrawInfo, type WrappedContext, Wrapper } from "../capture/wrap.ts";

export type { DrawInfo, WrappedContext };

/** A `WebGLRenderingContext` or a `WebGL2RenderingContext`. */
export interface WebGlContext {
  readonly drawingBufferWidth: number;
  drawArrays(mode: number, first: number, count: number): void;
}

/** Listens to a context in place, so that one of its draw calls can be saved. The page goes on using `gl` itself. */
export function wrapContext(gl: WebGlContext): WrappedContext {
  if (typeof gl?.drawArrays !== "function") throw new TypeError("wrapContext: gl must be a WebGL context");
  return new Wrapper(gl as unknown as Gl);
}
