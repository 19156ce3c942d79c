/** Scenes in plain WebGL, for what three.js does not use. They run in a page. */

type Gl = WebGL2RenderingContext;

function useShaders(gl: Gl, vertex: string, fragment: string): WebGLProgram {
  const program = gl.createProgram();
  const shaders = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((type) => gl.createShader(type) as WebGLShader);
  for (const [index, shader] of shaders.entries()) {
    gl.shaderSource(shader, [vertex, fragment][index]);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  for (const shader of shaders) gl.detachShader(program, shader);
  gl.useProgram(program);
  return program;
}

function fillBuffer(gl: Gl, target: number, data: ArrayBufferView): WebGLBuffer {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, data.byteLength, gl.STATIC_DRAW);
  gl.bufferSubData(target, 0, data);
  return buffer;
}

function bindSampler(gl: Gl, program: WebGLProgram, name: string, unit: number, target: number, filter: number): void {
  gl.activeTexture(gl.TEXTURE0 + unit);
  gl.bindTexture(target, gl.createTexture());
  gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, filter);
  gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, filter);
  gl.uniform1i(gl.getUniformLocation(program, name), unit);
}

function pattern(length: number, seed: number): Uint8Array {
  return Uint8Array.from({ length }, (_, at) => (at % 4 === 3 ? 255 : (at * 37 + seed * 71) % 251));
}

function addCube(gl: Gl, program: WebGLProgram): void {
  bindSampler(gl, program, "sky", 3, gl.TEXTURE_CUBE_MAP, gl.NEAREST);
  for (let face = 0; face < 6; face++) {
    const target = gl.TEXTURE_CUBE_MAP_POSITIVE_X + face;
    gl.texImage2D(target, 0, gl.RGBA, 2, 2, 0, gl.RGBA, gl.UNSIGNED_BYTE, pattern(16, face));
  }
}

/** Reaches all six faces. */
const DIRECTION = "vec3(cos(at.x * 3.3) * cos(at.y * 1.7), sin(at.y * 1.7), sin(at.x * 3.3) * cos(at.y * 1.7))";

/** Interleaved bytes and shorts, an attribute with no array, a struct, a cube, floats, blending and a scissor. */
function webGl1(gl: Gl): void {
  const program = useShaders(
    gl,
    `attribute vec2 position; attribute vec4 tint; attribute float scale; varying vec2 at; varying vec4 color;
void main() { at = position; color = tint; gl_Position = vec4(position * scale, 0.0, 1.0); }`,
    `precision highp float;
struct Layer { vec3 weight; bool isOn; };
uniform Layer layers[2]; uniform sampler2D map; uniform sampler2D bright; uniform samplerCube sky;
varying vec2 at; varying vec4 color;
void main() {
  vec3 sum = textureCube(sky, ${DIRECTION}).rgb * layers[0].weight;
  if (layers[1].isOn) sum += texture2D(map, at).rgb * layers[1].weight * texture2D(bright, at).r;
  gl_FragColor = vec4(sum + 0.2 * color.rgb, color.a);
}`,
  );
  const corners = Int16Array.of(
    -32767,
    -32767,
    255,
    -1,
    32767,
    -32767,
    -256,
    -1,
    -32767,
    32767,
    0,
    -1,
    32767,
    32767,
    0,
    16384,
  );
  fillBuffer(gl, gl.ARRAY_BUFFER, corners);
  const [position, tint, scale] = ["position", "tint", "scale"].map((name) => gl.getAttribLocation(program, name));
  gl.vertexAttribPointer(position, 2, gl.SHORT, true, 8, 0);
  gl.vertexAttribPointer(tint, 4, gl.UNSIGNED_BYTE, true, 8, 4);
  for (const location of [position, tint]) gl.enableVertexAttribArray(location);
  gl.vertexAttrib1f(scale, 0.875);
  fillBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint8Array.of(9, 0, 1, 2, 3));
  gl.uniform3f(gl.getUniformLocation(program, "layers[0].weight"), 0.5, 0.4, 0.3);
  gl.uniform3f(gl.getUniformLocation(program, "layers[1].weight"), 0.1, 0.1, 0.15);
  gl.uniform1i(gl.getUniformLocation(program, "layers[1].isOn"), 1);
  addCube(gl, program);
  gl.getExtension("OES_texture_float");
  bindSampler(gl, program, "bright", 2, gl.TEXTURE_2D, gl.NEAREST);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.FLOAT, Float32Array.of(3, 0, 0, 1));
  bindSampler(gl, program, "map", 1, gl.TEXTURE_2D, gl.LINEAR);
  gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
  gl.texImage2D(
    gl.TEXTURE_2D,
    0,
    gl.RGBA,
    gl.RGBA,
    gl.UNSIGNED_BYTE,
    new ImageData(Uint8ClampedArray.from(pattern(64, 1)), 4),
  );
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.MIRRORED_REPEAT);
  gl.clearColor(0.2, 0.4, 0.1, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.enable(gl.BLEND);
  gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
  gl.enable(gl.SCISSOR_TEST);
  gl.scissor(0, 0, 100, 128);
  gl.drawElements(gl.TRIANGLE_STRIP, 4, gl.UNSIGNED_BYTE, 1);
}

/** A block in part of a buffer, integer and packed attributes, instances, a sampler object and more kinds of texture. */
function webGl2(gl: Gl): void {
  const program = useShaders(
    gl,
    `#version 300 es
in vec4 position; in int row; out vec2 at; flat out int layer;
void main() { at = position.xy; layer = row; gl_Position = vec4(at.x, at.y * 0.5 + float(row) - 0.5, 0, 1); }`,
    `#version 300 es
precision highp float;
uniform Look { float gain; vec3 weights[2]; } look;
uniform highp sampler2DArray stack; uniform highp usampler2D counts; uniform samplerCube sky;
in vec2 at; flat in int layer; out vec4 color;
void main() {
  vec3 sum = texture(stack, vec3(at, layer)).rgb * look.weights[0] + texture(sky, ${DIRECTION}).rgb * look.weights[1];
  color = vec4(sum + look.gain * float(texelFetch(counts, ivec2(layer, 0), 0).r), 1);
}`,
  );
  const [position, row] = ["position", "row"].map((name) => gl.getAttribLocation(program, name));
  fillBuffer(gl, gl.ARRAY_BUFFER, Uint32Array.of(0x80601, 0x805ff, 0x7fe01, 0x7fdff));
  gl.vertexAttribPointer(position, 4, gl.INT_2_10_10_10_REV, true, 0, 0);
  fillBuffer(gl, gl.ARRAY_BUFFER, Int8Array.of(1, 0));
  gl.vertexAttribIPointer(row, 1, gl.BYTE, 0, 0);
  gl.vertexAttribDivisor(row, 1);
  for (const location of [position, row]) gl.enableVertexAttribArray(location);
  const start = gl.getParameter(gl.UNIFORM_BUFFER_OFFSET_ALIGNMENT);
  const look = new Float32Array(start / 4 + 12);
  look.set([1e-6, 0, 0, 0, 0.5, 0.4, 0.3, 0, 0.3, 0.4, 0.5], start / 4);
  gl.bindBufferRange(gl.UNIFORM_BUFFER, 2, fillBuffer(gl, gl.UNIFORM_BUFFER, look), start, 48);
  gl.uniformBlockBinding(program, 0, 2);
  addCube(gl, program);
  bindSampler(gl, program, "counts", 0, gl.TEXTURE_2D, gl.NEAREST);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.R32UI, 2, 1, 0, gl.RED_INTEGER, gl.UNSIGNED_INT, Uint32Array.of(50_000, 200_000));
  bindSampler(gl, program, "stack", 1, gl.TEXTURE_2D_ARRAY, gl.NEAREST);
  gl.texImage3D(gl.TEXTURE_2D_ARRAY, 0, gl.RGBA8, 2, 2, 2, 0, gl.RGBA, gl.UNSIGNED_BYTE, pattern(32, 2));
  const sampler = gl.createSampler();
  gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.bindSampler(1, sampler);
  gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, 2);
}

export const RAW_SCENES: Record<string, (gl: Gl) => void> = { webgl1: webGl1, webgl2: webGl2 };
