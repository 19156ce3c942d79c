/// <reference lib="dom" />
/** Runs in the page: draws a program with scenes. What a scene has and the program lacks is ignored. */
import type { WebGlDevice, WebGlProgram } from "../checkers/chromium-page.ts";
import type { Scene, SceneBlock, SceneTexture, SceneVariable } from "./scene.ts";

export interface DrawnScenes {
  /** Why there are no pictures; otherwise empty. */
  readonly log: string;
  /** RGBA bytes in base 64 for each scene, the bottom row first. */
  readonly pictures: string[];
}

/** WebGL 1 contexts go by this type too; only what both have is called on them. */
type Context = WebGL2RenderingContext;

const contexts = new Map<string, Context>();

function contextOf(device: WebGlDevice): Context {
  const key = JSON.stringify(device);
  const known = contexts.get(key);
  if (known !== undefined && !known.isContextLost()) return known;
  const settings = { antialias: false, premultipliedAlpha: false, depth: false };
  const canvas = document.createElement("canvas");
  const gl = canvas.getContext(device.webgl === 1 ? "webgl" : "webgl2", settings) as Context | null;
  if (gl === null) throw new Error(`Chromium offers no WebGL ${device.webgl} context`);
  for (const name of device.extensions) gl.getExtension(name);
  gl.disable(gl.DITHER);
  gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
  contexts.set(key, gl);
  return gl;
}

/** Returns the log if the link fails. */
function build(gl: Context, program: WebGLProgram, sources: WebGlProgram): string | undefined {
  const shaders = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((kind) => {
    const shader = gl.createShader(kind) as WebGLShader;
    gl.shaderSource(shader, kind === gl.VERTEX_SHADER ? sources.vertex : sources.fragment);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  if (sources.transformFeedbackVaryings !== undefined) {
    gl.transformFeedbackVaryings(program, [...sources.transformFeedbackVaryings], gl.INTERLEAVED_ATTRIBS);
  }
  gl.linkProgram(program);
  const linked: boolean = gl.getProgramParameter(program, gl.LINK_STATUS);
  const logs = linked ? [] : [...shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(program)];
  for (const shader of shaders) gl.deleteShader(shader);
  return linked ? undefined : logs.join("") || "the link failed";
}

function setUniform(gl: Context, program: WebGLProgram, { name, scalar, rows, columns, values }: SceneVariable): void {
  const location = gl.getUniformLocation(program, name);
  if (location === null) return;
  if (columns > 1) {
    const shape = rows === columns ? rows : `${columns}x${rows}`;
    gl[`uniformMatrix${shape}fv` as "uniformMatrix2fv"](location, false, [...values]);
  } else {
    const suffix = { float: "f", int: "i", bool: "i", uint: "ui" }[scalar];
    gl[`uniform${rows}${suffix}v` as "uniform1fv"](location, [...values]);
  }
}

function bindAttribute(gl: Context, program: WebGLProgram, attribute: SceneVariable): WebGLBuffer {
  const { name, scalar, rows, columns, values } = attribute;
  const buffer = gl.createBuffer();
  const location = gl.getAttribLocation(program, name);
  if (location < 0) return buffer;
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  gl.bufferData(
    gl.ARRAY_BUFFER,
    scalar === "float" ? new Float32Array(values) : new Int32Array(values),
    gl.STATIC_DRAW,
  );
  for (let column = 0; column < columns; column++) {
    const [at, stride, offset] = [location + column, 4 * rows * columns, 4 * rows * column];
    if (scalar === "float") gl.vertexAttribPointer(at, rows, gl.FLOAT, false, stride, offset);
    else gl.vertexAttribIPointer(at, rows, scalar === "int" ? gl.INT : gl.UNSIGNED_INT, stride, offset);
    gl.enableVertexAttribArray(at);
  }
  return buffer;
}

function bindBlock(gl: Context, program: WebGLProgram, { name, bytes }: SceneBlock, binding: number): WebGLBuffer {
  const buffer = gl.createBuffer();
  const index = gl.getUniformBlockIndex(program, name);
  if (index === gl.INVALID_INDEX) return buffer;
  gl.bindBufferBase(gl.UNIFORM_BUFFER, binding, buffer);
  gl.bufferData(gl.UNIFORM_BUFFER, new Uint8Array(bytes), gl.STATIC_DRAW);
  gl.uniformBlockBinding(program, index, binding);
  return buffer;
}

function upload(gl: Context, { target, format, levels }: SceneTexture): void {
  const [stored, layout, type, Data] = (
    {
      rgba8unorm: [gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array],
      rgba8uint: [gl.RGBA8UI, gl.RGBA_INTEGER, gl.UNSIGNED_BYTE, Uint8Array],
      rgba8sint: [gl.RGBA8I, gl.RGBA_INTEGER, gl.BYTE, Int8Array],
      depth16unorm: [gl.DEPTH_COMPONENT16, gl.DEPTH_COMPONENT, gl.UNSIGNED_SHORT, Uint16Array],
    } as const
  )[format];
  for (const [level, { width, height, layers, pixels }] of levels.entries()) {
    const data = new Data(pixels);
    if (target === "3D" || target === "2D_ARRAY") {
      gl.texImage3D(gl[`TEXTURE_${target}`], level, stored, width, height, layers, 0, layout, type, data);
      continue;
    }
    for (let face = 0; face < layers; face++) {
      const side = target === "2D" ? gl.TEXTURE_2D : gl.TEXTURE_CUBE_MAP_POSITIVE_X + face;
      const part = data.subarray((face * data.length) / layers, ((face + 1) * data.length) / layers);
      gl.texImage2D(side, level, stored, width, height, 0, layout, type, part);
    }
  }
}

function bindTexture(gl: Context, program: WebGLProgram, texture: SceneTexture, unit: number): WebGLTexture {
  const handle = gl.createTexture();
  const location = gl.getUniformLocation(program, texture.name);
  if (location === null) return handle;
  const target = gl[`TEXTURE_${texture.target}`];
  gl.activeTexture(gl.TEXTURE0 + unit);
  gl.bindTexture(target, handle);
  upload(gl, texture);
  const filter = texture.format.endsWith("int") ? gl.NEAREST : gl.LINEAR;
  gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, filter);
  gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, texture.levels.length > 1 ? gl.LINEAR_MIPMAP_LINEAR : filter);
  if (texture.format === "depth16unorm") gl.texParameteri(target, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  gl.uniform1i(location, unit);
  return handle;
}

function drawScene(gl: Context, program: WebGLProgram, scene: Scene): string {
  const { width, height } = scene;
  if (gl.canvas.width !== width || gl.canvas.height !== height) Object.assign(gl.canvas, { width, height });
  gl.viewport(0, 0, width, height);
  for (const uniform of scene.uniforms) setUniform(gl, program, uniform);
  const buffers = [
    ...scene.attributes.map((attribute) => bindAttribute(gl, program, attribute)),
    ...scene.blocks.map((block, binding) => bindBlock(gl, program, block, binding)),
  ];
  const textures = scene.textures.map((texture, unit) => bindTexture(gl, program, texture, unit));
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.drawArrays(scene.mode === "points" ? gl.POINTS : gl.TRIANGLES, 0, scene.vertexCount);
  const pixels = new Uint8Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  for (let location = 0; location < 16; location++) gl.disableVertexAttribArray(location);
  for (const buffer of buffers) gl.deleteBuffer(buffer);
  for (const texture of textures) gl.deleteTexture(texture);
  return btoa(String.fromCharCode(...pixels));
}

export function drawScenes(device: WebGlDevice, sources: WebGlProgram, scenes: readonly Scene[]): DrawnScenes {
  const gl = contextOf(device);
  const program = gl.createProgram();
  const log = build(gl, program, sources);
  if (log === undefined) gl.useProgram(program);
  const pictures = log === undefined ? scenes.map((scene) => drawScene(gl, program, scene)) : [];
  gl.deleteProgram(program);
  const error = gl.getError();
  if (gl.isContextLost()) throw new Error("the WebGL context was lost");
  if (error !== gl.NO_ERROR) return { log: `GL error 0x${error.toString(16)}`, pictures: [] };
  return { log: log ?? "", pictures };
}
