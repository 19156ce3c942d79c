import { type Gl, isWebGl2 } from "./gl.ts";

/** Draws with a shader of our own into a framebuffer of our own, and leaves the page's state as it was. */

/** Changes of state, each with its way back. */
class Borrowing {
  private readonly undos: (() => void)[] = [];

  later(undo: () => void): void {
    this.undos.push(undo);
  }

  set<Setting>(old: Setting, wanted: Setting, apply: (setting: Setting) => void): void {
    apply(wanted);
    this.later(() => apply(old));
  }

  during<Result>(work: () => Result): Result {
    try {
      return work();
    } finally {
      for (const undo of this.undos.reverse()) undo();
    }
  }
}

export function withPlainPacking(gl: Gl, read: () => void): void {
  const borrowing = new Borrowing();
  const names = isWebGl2(gl) ? [gl.PACK_ROW_LENGTH, gl.PACK_SKIP_PIXELS, gl.PACK_SKIP_ROWS] : [];
  for (const name of names) borrowing.set(gl.getParameter(name), 0, (value) => gl.pixelStorei(name, value));
  borrowing.set(gl.getParameter(gl.PACK_ALIGNMENT), 4, (value) => gl.pixelStorei(gl.PACK_ALIGNMENT, value));
  if (isWebGl2(gl)) {
    const bound = gl.getParameter<object | null>(gl.PIXEL_PACK_BUFFER_BINDING);
    borrowing.set(bound, null, (buffer) => gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer));
  }
  borrowing.during(read);
}

type VertexArrays = Readonly<
  Record<`${"create" | "bind" | "delete"}VertexArrayOES`, (array?: object | null) => object>
>;

const VERTEX_ARRAY_BINDING = 0x85b5;

function borrowVertices(gl: Gl, borrowing: Borrowing): void {
  const extension = isWebGl2(gl) ? null : gl.getExtension<VertexArrays>("OES_vertex_array_object");
  const array = extension?.createVertexArrayOES() ?? gl.createVertexArray();
  const buffer = gl.createBuffer();
  borrowing.later(() => gl.deleteBuffer(buffer));
  borrowing.later(() => (extension ? extension.deleteVertexArrayOES(array) : gl.deleteVertexArray(array)));
  borrowing.set(gl.getParameter<object | null>(VERTEX_ARRAY_BINDING), array, (wanted) =>
    extension ? extension.bindVertexArrayOES(wanted) : gl.bindVertexArray(wanted),
  );
  const bound = gl.getParameter<object | null>(gl.ARRAY_BUFFER_BINDING);
  borrowing.set(bound, buffer, (wanted) => gl.bindBuffer(gl.ARRAY_BUFFER, wanted));
  gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(-1, -1, 3, -1, -1, 3), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
}

function borrowProgram(gl: Gl, borrowing: Borrowing, fragment: string): object {
  const program = gl.createProgram();
  const head = isWebGl2(gl) ? "#version 300 es\nin" : "attribute";
  const sources = new Map([
    [gl.VERTEX_SHADER, `${head} vec4 corner; void main() { gl_Position = corner; }`],
    [gl.FRAGMENT_SHADER, fragment],
  ]);
  for (const [type, source] of sources) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
  }
  gl.linkProgram(program);
  borrowing.later(() => gl.deleteProgram(program));
  borrowing.set(gl.getParameter<object>(gl.CURRENT_PROGRAM), program, (wanted) => gl.useProgram(wanted));
  return program;
}

function borrowPipeline(gl: Gl, borrowing: Borrowing): void {
  const tests = [gl.BLEND, gl.CULL_FACE, gl.DITHER, gl.SCISSOR_TEST, ...(isWebGl2(gl) ? [gl.RASTERIZER_DISCARD] : [])];
  for (const test of tests) {
    borrowing.set(gl.isEnabled<boolean>(test), false, (isOn) => (isOn ? gl.enable(test) : gl.disable(test)));
  }
  borrowing.set(gl.getParameter<boolean[]>(gl.COLOR_WRITEMASK), [true, true, true, true], (mask) =>
    gl.colorMask(...mask),
  );
  const viewport = gl.getParameter<Int32Array>(gl.VIEWPORT);
  borrowing.later(() => gl.viewport(...viewport));
  if (isWebGl2(gl) && gl.getParameter(gl.TRANSFORM_FEEDBACK_ACTIVE) && !gl.getParameter(gl.TRANSFORM_FEEDBACK_PAUSED)) {
    gl.pauseTransformFeedback();
    borrowing.later(() => gl.resumeTransformFeedback());
  }
  const framebuffer = gl.createFramebuffer();
  borrowing.later(() => gl.deleteFramebuffer(framebuffer));
  const bindings = isWebGl2(gl)
    ? [
        [gl.DRAW_FRAMEBUFFER, gl.DRAW_FRAMEBUFFER_BINDING],
        [gl.READ_FRAMEBUFFER, gl.READ_FRAMEBUFFER_BINDING],
      ]
    : [[gl.FRAMEBUFFER, gl.FRAMEBUFFER_BINDING]];
  for (const [target, binding] of bindings) {
    borrowing.set(gl.getParameter<object | null>(binding), framebuffer, (wanted) => gl.bindFramebuffer(target, wanted));
  }
}

/** In WebGL 2 a target holds 32-bit words; in WebGL 1, bytes or floats. */
export type Readable = Uint32Array<ArrayBuffer> | Uint8Array<ArrayBuffer> | Float32Array<ArrayBuffer>;

function attachTarget(gl: Gl, borrowing: Borrowing, width: number, height: number, type: number): void {
  if (isWebGl2(gl)) {
    const target = gl.createRenderbuffer();
    borrowing.later(() => gl.deleteRenderbuffer(target));
    const bound = gl.getParameter<object | null>(gl.RENDERBUFFER_BINDING);
    borrowing.set(bound, target, (wanted) => gl.bindRenderbuffer(gl.RENDERBUFFER, wanted));
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA32UI, width, height);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, target);
    return;
  }
  const target = gl.createTexture();
  borrowing.later(() => gl.deleteTexture(target));
  const bound = gl.getParameter(gl.TEXTURE_BINDING_2D);
  gl.bindTexture(gl.TEXTURE_2D, target);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, height, 0, gl.RGBA, type, null);
  gl.bindTexture(gl.TEXTURE_2D, bound);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, target, 0);
}

/** Runs the shader on each pixel with `uniform vec4 job`, and fills `pixels`. */
export type Reader = (width: number, height: number, job: readonly number[], pixels: Readable) => void;

/** The shader samples `uniform … map`, which gets the texture unit. */
export function withReader<Result>(gl: Gl, fragment: string, unit: number, work: (read: Reader) => Result): Result {
  const borrowing = new Borrowing();
  return borrowing.during(() => {
    borrowPipeline(gl, borrowing);
    borrowVertices(gl, borrowing);
    const program = borrowProgram(gl, borrowing, fragment);
    gl.uniform1i(gl.getUniformLocation(program, "map"), unit);
    return work((width, height, job, pixels) => {
      const forTarget = new Borrowing();
      let type = isWebGl2(gl) ? gl.UNSIGNED_INT : gl.UNSIGNED_BYTE;
      if (pixels instanceof Float32Array) type = gl.FLOAT;
      forTarget.during(() => {
        attachTarget(gl, forTarget, width, height, type);
        gl.viewport(0, 0, width, height);
        gl.uniform4f(gl.getUniformLocation(program, "job"), ...job);
        gl.drawArrays(gl.TRIANGLES, 0, 3);
        const format = isWebGl2(gl) ? gl.RGBA_INTEGER : gl.RGBA;
        withPlainPacking(gl, () => gl.readPixels(0, 0, width, height, format, type, pixels));
      });
    });
  });
}
