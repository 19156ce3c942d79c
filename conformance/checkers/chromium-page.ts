/// <reference lib="dom" />
/** The half of the Chromium checker that runs in the page. */

/** A WebGL context with these extensions enabled. */
export interface WebGlDevice {
  readonly webgl: 1 | 2;
  readonly extensions: readonly string[];
}

export interface DeviceOffer {
  /** Those of the wanted extensions that the browser has. */
  readonly extensions: string[];
  /** Keyed as the gl_Max constants are, without the prefix. */
  readonly limits: Record<string, number>;
}

export interface WebGlProgram {
  readonly vertex: string;
  readonly fragment: string;
  readonly transformFeedbackVaryings?: readonly string[];
}

export interface WebGlVerdict {
  readonly ok: boolean;
  readonly log: string;
}

export interface WebGlValue {
  readonly name: string;
  /** As GLSL spells it. */
  readonly type: string;
  readonly components: readonly number[];
}

/** A quad over the whole target. Values that the program does not use are ignored, and uniform blocks hold zeros. */
export interface WebGlDraw {
  readonly attributes: readonly WebGlValue[];
  readonly uniforms: readonly WebGlValue[];
}

export interface WebGlPictures extends WebGlVerdict {
  /** RGBA bytes for each draw, bottom row first. */
  readonly pictures: number[][];
}

/** WebGL 1 contexts go by this type too; only what both have is called on them. */
type Context = WebGL2RenderingContext;

const pictureSize = 4;
/** Chromium drops the oldest of more than 16 contexts. */
const mostContexts = 12;
const contexts = new Map<string, Context>();

function contextOf(device: WebGlDevice): Context {
  const key = JSON.stringify([device.webgl, [...device.extensions].sort()]);
  const known = contexts.get(key);
  if (known !== undefined && !known.isContextLost()) return known;
  if (contexts.size >= mostContexts) {
    for (const context of contexts.values()) context.getExtension("WEBGL_lose_context")?.loseContext();
    contexts.clear();
  }
  const canvas = document.createElement("canvas");
  canvas.width = pictureSize;
  canvas.height = pictureSize;
  const gl = canvas.getContext(device.webgl === 1 ? "webgl" : "webgl2", { antialias: false }) as Context | null;
  if (gl === null) throw new Error(`Chromium offers no WebGL ${device.webgl} context`);
  for (const name of device.extensions) gl.getExtension(name);
  contexts.set(key, gl);
  return gl;
}

/** A lost context refuses everything, which is no verdict on the shader. */
function verdict(gl: Context, ok: boolean, log: string | null): WebGlVerdict {
  if (gl.isContextLost()) throw new Error("the WebGL context was lost");
  return { ok, log: log ?? "" };
}

export function describeDevice(device: WebGlDevice): DeviceOffer {
  const gl = contextOf(device);
  const extensions = device.extensions.filter((name) => gl.getExtension(name) !== null);
  const limits: Record<string, number> = {
    maxVertexAttribs: gl.getParameter(gl.MAX_VERTEX_ATTRIBS),
    maxVertexUniformVectors: gl.getParameter(gl.MAX_VERTEX_UNIFORM_VECTORS),
    maxVaryingVectors: gl.getParameter(gl.MAX_VARYING_VECTORS),
    maxVertexTextureImageUnits: gl.getParameter(gl.MAX_VERTEX_TEXTURE_IMAGE_UNITS),
    maxCombinedTextureImageUnits: gl.getParameter(gl.MAX_COMBINED_TEXTURE_IMAGE_UNITS),
    maxTextureImageUnits: gl.getParameter(gl.MAX_TEXTURE_IMAGE_UNITS),
    maxFragmentUniformVectors: gl.getParameter(gl.MAX_FRAGMENT_UNIFORM_VECTORS),
    maxDrawBuffers: 1,
  };
  if (device.webgl === 2 || extensions.includes("WEBGL_draw_buffers")) {
    limits.maxDrawBuffers = gl.getParameter(WebGL2RenderingContext.MAX_DRAW_BUFFERS);
  }
  if (device.webgl === 2) {
    limits.maxVertexOutputVectors = gl.getParameter(gl.MAX_VERTEX_OUTPUT_COMPONENTS) / 4;
    limits.maxFragmentInputVectors = gl.getParameter(gl.MAX_FRAGMENT_INPUT_COMPONENTS) / 4;
    limits.maxProgramTexelOffset = gl.getParameter(gl.MAX_PROGRAM_TEXEL_OFFSET);
  }
  return { extensions, limits };
}

function createShader(gl: Context, stage: "vertex" | "fragment", source: string): WebGLShader {
  const shader = gl.createShader(stage === "vertex" ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
  if (shader === null) throw new Error("the WebGL context was lost");
  gl.shaderSource(shader, source);
  gl.compileShader(shader);
  return shader;
}

export function compileShader(device: WebGlDevice, stage: "vertex" | "fragment", source: string): WebGlVerdict {
  const gl = contextOf(device);
  const shader = createShader(gl, stage, source);
  const result = verdict(gl, gl.getShaderParameter(shader, gl.COMPILE_STATUS), gl.getShaderInfoLog(shader));
  gl.deleteShader(shader);
  return result;
}

function build(gl: Context, program: WebGLProgram, sources: WebGlProgram): WebGlVerdict {
  const shaders = [createShader(gl, "vertex", sources.vertex), createShader(gl, "fragment", sources.fragment)];
  for (const shader of shaders) gl.attachShader(program, shader);
  if (sources.transformFeedbackVaryings !== undefined) {
    gl.transformFeedbackVaryings(program, [...sources.transformFeedbackVaryings], gl.INTERLEAVED_ATTRIBS);
  }
  gl.linkProgram(program);
  const linked: boolean = gl.getProgramParameter(program, gl.LINK_STATUS);
  const logs = linked ? [] : [...shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(program)];
  for (const shader of shaders) gl.deleteShader(shader);
  return verdict(gl, linked, logs.join(""));
}

export function linkProgram(device: WebGlDevice, sources: WebGlProgram): WebGlVerdict {
  const gl = contextOf(device);
  const program = gl.createProgram();
  const result = build(gl, program, sources);
  gl.deleteProgram(program);
  return result;
}

export function drawQuads(
  device: WebGlDevice,
  sources: WebGlProgram,
  positionAttribute: string,
  draws: readonly WebGlDraw[],
): WebGlPictures {
  const gl = contextOf(device);
  const program = gl.createProgram();
  gl.bindAttribLocation(program, 0, positionAttribute);
  const built = build(gl, program, sources);
  const pictures: number[][] = [];
  if (built.ok) {
    gl.useProgram(program);
    const buffers = [bindQuad(gl), ...(device.webgl === 2 ? bindZeroBlocks(gl, program) : [])];
    for (const draw of draws) pictures.push(drawQuad(gl, program, draw));
    for (const buffer of buffers) gl.deleteBuffer(buffer);
  }
  gl.deleteProgram(program);
  const error = gl.getError();
  if (error !== gl.NO_ERROR) return { ...verdict(gl, false, `GL error 0x${error.toString(16)}`), pictures: [] };
  return { ...built, pictures };
}

function bindQuad(gl: Context): WebGLBuffer {
  const buffer = gl.createBuffer();
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 1, -1, -1, 1, 1, 1]), gl.STATIC_DRAW);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);
  return buffer;
}

function bindZeroBlocks(gl: Context, program: WebGLProgram): WebGLBuffer[] {
  return Array.from({ length: gl.getProgramParameter(program, gl.ACTIVE_UNIFORM_BLOCKS) }, (_, index) => {
    const buffer = gl.createBuffer();
    const size: number = gl.getActiveUniformBlockParameter(program, index, gl.UNIFORM_BLOCK_DATA_SIZE);
    gl.bindBufferBase(gl.UNIFORM_BUFFER, index, buffer);
    gl.bufferData(gl.UNIFORM_BUFFER, size, gl.STATIC_DRAW);
    gl.uniformBlockBinding(program, index, index);
    return buffer;
  });
}

function drawQuad(gl: Context, program: WebGLProgram, draw: WebGlDraw): number[] {
  for (const attribute of draw.attributes) setAttribute(gl, program, attribute);
  for (const uniform of draw.uniforms) setUniform(gl, program, uniform);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  const pixels = new Uint8Array(pictureSize * pictureSize * 4);
  gl.readPixels(0, 0, pictureSize, pictureSize, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return [...pixels];
}

function setAttribute(gl: Context, program: WebGLProgram, { name, type, components }: WebGlValue): void {
  const location = gl.getAttribLocation(program, name);
  if (location < 0) return;
  const columns = Number(/^mat(\d)/.exec(type)?.[1] ?? 1);
  const rows = components.length / columns;
  for (let column = 0; column < columns; column++) {
    const [x = 0, y = 0, z = 0, w = 1] = components.slice(column * rows, (column + 1) * rows);
    gl.vertexAttrib4f(location + column, x, y, z, w);
  }
}

function setUniform(gl: Context, program: WebGLProgram, { name, type, components }: WebGlValue): void {
  const location = gl.getUniformLocation(program, name);
  if (location === null) return;
  if (type.startsWith("mat")) {
    const shape = type.slice("mat".length).replace(/(\d)x\1/, "$1");
    gl[`uniformMatrix${shape}fv` as "uniformMatrix2fv"](location, false, [...components]);
    return;
  }
  let suffix = "i";
  if (/^(float|vec)/.test(type)) suffix = "f";
  else if (type.startsWith("u")) suffix = "ui";
  gl[`uniform${components.length}${suffix}v` as "uniform1fv"](location, [...components]);
}
