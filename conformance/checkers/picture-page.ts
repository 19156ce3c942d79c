/// <reference lib="dom" />
/** Runs in the page: draws a program with textures over a whole picture. */
import type { WebGlProgram, WebGlValue } from "./chromium-page.ts";

/** RGBA bytes, or one depth from 0 to 1 for each texel of a shadow texture. The bottom row is first. */
export interface PageLevel {
  readonly width: number;
  readonly height: number;
  readonly layers: number;
  readonly pixels: readonly number[];
}

export interface PageTexture {
  readonly name: string;
  readonly target: "2D" | "3D" | "2D_ARRAY" | "CUBE_MAP";
  readonly shadow: boolean;
  readonly levels: readonly PageLevel[];
  readonly filter: Readonly<Record<"min" | "mag" | "mipmap", "nearest" | "linear">>;
  readonly wrap: "repeat" | "mirrored-repeat" | "clamp-to-edge";
}

/** The program's only attribute gets the corners of clip space. */
export interface PageScene {
  readonly program: WebGlProgram;
  readonly width: number;
  readonly height: number;
  readonly textures: readonly PageTexture[];
}

type Context = WebGL2RenderingContext;

let context: Context | null = null;

function buildProgram(gl: Context, sources: WebGlProgram): WebGLProgram {
  const program = gl.createProgram();
  for (const [kind, source] of [
    [gl.VERTEX_SHADER, sources.vertex],
    [gl.FRAGMENT_SHADER, sources.fragment],
  ] as const) {
    const shader = gl.createShader(kind) as WebGLShader;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program) ?? "no link");
  return program;
}

/** `clamp-to-edge` is `gl.CLAMP_TO_EDGE`. */
function constant(gl: Context, name: string): number {
  return gl[name.toUpperCase().replaceAll("-", "_") as "REPEAT"];
}

function upload(gl: Context, { target, shadow }: PageTexture, level: PageLevel, index: number): void {
  const { width, height, layers, pixels } = level;
  const data = shadow ? Float32Array.from(pixels) : Uint8Array.from(pixels);
  const stored = shadow ? gl.DEPTH_COMPONENT32F : gl.RGBA8;
  const [format, type] = shadow ? [gl.DEPTH_COMPONENT, gl.FLOAT] : [gl.RGBA, gl.UNSIGNED_BYTE];
  if (target === "3D" || target === "2D_ARRAY") {
    gl.texImage3D(constant(gl, `texture-${target}`), index, stored, width, height, layers, 0, format, type, data);
    return;
  }
  for (let face = 0; face < layers; face++) {
    const side = target === "2D" ? gl.TEXTURE_2D : gl.TEXTURE_CUBE_MAP_POSITIVE_X + face;
    gl.texImage2D(side, index, stored, width, height, 0, format, type, data, (face * data.length) / layers);
  }
}

function bindTexture(gl: Context, program: WebGLProgram, texture: PageTexture, unit: number): void {
  const { name, levels, filter, wrap, shadow } = texture;
  const target = constant(gl, `texture-${texture.target}`);
  gl.activeTexture(gl.TEXTURE0 + unit);
  gl.bindTexture(target, gl.createTexture());
  for (const [index, level] of levels.entries()) upload(gl, texture, level, index);
  const parameters = {
    "min-filter": levels.length > 1 ? `${filter.min}-mipmap-${filter.mipmap}` : filter.min,
    "mag-filter": filter.mag,
    "wrap-s": wrap,
    "wrap-t": wrap,
    "wrap-r": wrap,
    "compare-mode": shadow ? "compare-ref-to-texture" : "none",
  };
  for (const [key, value] of Object.entries(parameters)) {
    gl.texParameteri(target, constant(gl, `texture-${key}`), constant(gl, value));
  }
  gl.uniform1i(gl.getUniformLocation(program, name), unit);
}

/** Draws, and waits for the pixels of a corner of the picture. */
type DrawFrame = (uniforms: readonly WebGlValue[], readWidth: number, readHeight: number) => Uint8Array;

function setUp(scene: PageScene): DrawFrame {
  context ??= document.createElement("canvas").getContext("webgl2", { antialias: false, premultipliedAlpha: false });
  const gl = context;
  if (gl === null) throw new Error("Chromium offers no WebGL context");
  const { width, height } = scene;
  Object.assign(gl.canvas, { width, height });
  gl.viewport(0, 0, width, height);
  gl.disable(gl.DITHER);
  const program = buildProgram(gl, scene.program);
  gl.useProgram(program);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 1, -1, -1, 1, 1, 1]), gl.STATIC_DRAW);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);
  for (const [unit, texture] of scene.textures.entries()) bindTexture(gl, program, texture, unit);
  const pixels = new Uint8Array(4 * width * height);
  return (uniforms, readWidth, readHeight) => {
    for (const { name, type, components } of uniforms) {
      const setter = `uniform${components.length}${/^(float|vec)/.test(type) ? "f" : "i"}v` as "uniform1fv";
      gl[setter](gl.getUniformLocation(program, name), [...components]);
    }
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    gl.readPixels(0, 0, readWidth, readHeight, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    if (gl.getError() !== gl.NO_ERROR) throw new Error("WebGL reports an error");
    return pixels;
  };
}

/** RGBA bytes for each set of uniforms, the bottom row first. */
export function drawPictures(scene: PageScene, frames: readonly (readonly WebGlValue[])[]): number[][] {
  const drawFrame = setUp(scene);
  return frames.map((uniforms) => [...drawFrame(uniforms, scene.width, scene.height)]);
}

let prepared: ((count: number) => void) | undefined;

/** Compiles a scene and draws it once, so that `drawPrepared` only draws. */
export function prepare(scene: PageScene, uniforms: readonly WebGlValue[]): boolean {
  const drawFrame = setUp(scene);
  prepared = (count) => {
    for (let frame = 0; frame < count; frame++) drawFrame(uniforms, 1, 1);
  };
  return drawPrepared(1);
}

export function drawPrepared(count: number): boolean {
  prepared?.(count);
  return prepared !== undefined;
}
