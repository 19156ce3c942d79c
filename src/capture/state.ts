import type { StoredEquation, StoredRectangle, StoredState } from "./format.ts";
import { COMPARISON_WORDS, type Gl, isWebGl2, wordFor } from "./gl.ts";
import { withPlainPacking } from "./readback.ts";

/** Reads the fixed state of the pipeline, and the picture that a call draws over. */

const FACTOR_WORDS = [
  ...["ONE one", "ZERO zero", "SRC_ALPHA_SATURATE src-alpha-saturated"],
  ...["SRC_COLOR src", "SRC_ALPHA src-alpha", "DST_COLOR dst", "DST_ALPHA dst-alpha"],
  ...["CONSTANT_COLOR constant", "CONSTANT_ALPHA constant"],
].flatMap((entry) => [entry, `ONE_MINUS_${entry.replace(" ", " one-minus-")}`]);

/** WebGL 1 has no names for the last two. */
const OPERATIONS = new Map([
  [0x800a, "subtract"],
  [0x800b, "reverse-subtract"],
  [0x8007, "min"],
  [0x8008, "max"],
]);

function rectangleAt(gl: Gl, name: number): StoredRectangle {
  const [x, y, width, height] = gl.getParameter<Int32Array>(name);
  return { x, y, width, height };
}

function readBlend(gl: Gl): StoredState["blend"] {
  const equation = (part: "RGB" | "ALPHA"): StoredEquation => ({
    source: wordFor(gl, gl.getParameter(gl[`BLEND_SRC_${part}`]), FACTOR_WORDS),
    destination: wordFor(gl, gl.getParameter(gl[`BLEND_DST_${part}`]), FACTOR_WORDS),
    operation: OPERATIONS.get(gl.getParameter(gl[`BLEND_EQUATION_${part}`])) ?? "add",
  });
  const constant = [...gl.getParameter<Float32Array>(gl.BLEND_COLOR)];
  // WebGL does not let one equation take both the constant's colour and its alpha.
  const takesAlpha = [gl.BLEND_SRC_RGB, gl.BLEND_DST_RGB].some((name) =>
    [gl.CONSTANT_ALPHA, gl.ONE_MINUS_CONSTANT_ALPHA].includes(gl.getParameter(name)),
  );
  return { ...equation("RGB"), alpha: equation("ALPHA"), constant: takesAlpha ? constant.fill(constant[3]) : constant };
}

export function drawsToCanvas(gl: Gl): boolean {
  return gl.getParameter(gl.FRAMEBUFFER_BINDING) === null;
}

/** Of the first colour attachment; `null` where there is nothing to ask. */
function askAttachment(gl: Gl, name: number): number | null {
  if (drawsToCanvas(gl) || !isWebGl2(gl)) return null;
  const ask = (what: number): number =>
    gl.getFramebufferAttachmentParameter(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, what);
  return ask(gl.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) === gl.NONE ? null : ask(name);
}

function formatOf(gl: Gl): string {
  const bits = gl.getParameter(gl.RED_BITS);
  if (bits <= 10) return "rgba8";
  return bits <= 16 ? "rgba16f" : "rgba32f";
}

export function readState(gl: Gl): StoredState {
  const viewport = rectangleAt(gl, gl.VIEWPORT);
  const isCanvas = drawsToCanvas(gl);
  const testsDepth = gl.isEnabled(gl.DEPTH_TEST) && gl.getParameter(gl.DEPTH_BITS) > 0;
  const culled = wordFor(gl, gl.getParameter(gl.CULL_FACE_MODE), ["BACK back", "FRONT front"]);
  return {
    // WebGL does not tell the size of a framebuffer.
    width: Math.max(isCanvas ? gl.drawingBufferWidth : viewport.x + viewport.width, 1),
    height: Math.max(isCanvas ? gl.drawingBufferHeight : viewport.y + viewport.height, 1),
    format: formatOf(gl),
    viewport,
    scissor: gl.isEnabled(gl.SCISSOR_TEST) ? rectangleAt(gl, gl.SCISSOR_BOX) : undefined,
    cull: gl.isEnabled(gl.CULL_FACE) ? culled : "none",
    frontFace: wordFor(gl, gl.getParameter(gl.FRONT_FACE), ["CCW ccw", "CW cw"]),
    depthTest: testsDepth ? wordFor(gl, gl.getParameter(gl.DEPTH_FUNC), COMPARISON_WORDS) : undefined,
    depthWrite: gl.getParameter<boolean>(gl.DEPTH_WRITEMASK),
    clearDepth: gl.getParameter(gl.DEPTH_CLEAR_VALUE),
    blend: gl.isEnabled(gl.BLEND) ? readBlend(gl) : undefined,
  };
}

/** `undefined` where reading it as bytes would be an error. */
export function readBackground(gl: Gl, { width, height, format }: StoredState): Uint8Array | undefined {
  const holdsBytes = isWebGl2(gl)
    ? askAttachment(gl, gl.FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) === gl.UNSIGNED_NORMALIZED
    : format === "rgba8" && gl.getParameter(gl.RED_BITS) > 0;
  if (!drawsToCanvas(gl) && (!holdsBytes || gl.getParameter(gl.SAMPLES) > 0)) return undefined;
  const pixels = new Uint8Array(4 * width * height);
  const read = isWebGl2(gl) ? gl.getParameter(gl.READ_FRAMEBUFFER_BINDING) : null;
  if (isWebGl2(gl)) gl.bindFramebuffer(gl.READ_FRAMEBUFFER, gl.getParameter(gl.FRAMEBUFFER_BINDING));
  withPlainPacking(gl, () => gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels));
  if (isWebGl2(gl)) gl.bindFramebuffer(gl.READ_FRAMEBUFFER, read);
  return pixels;
}

/** The state that is on and that the executor lacks. */
export function readNotes(gl: Gl): string[] {
  const [near, far] = gl.getParameter<Float32Array>(gl.DEPTH_RANGE);
  const lacking: [isOn: unknown, what: string][] = [
    [gl.getParameter(gl.SAMPLES) > 1, "multisampling"],
    [gl.isEnabled(gl.STENCIL_TEST), "the stencil test"],
    [gl.isEnabled(gl.POLYGON_OFFSET_FILL), "polygon offset"],
    [gl.getParameter<boolean[]>(gl.COLOR_WRITEMASK).includes(false), "a colour mask"],
    [near !== 0 || far !== 1, "a depth range"],
    [gl.isEnabled(gl.CULL_FACE) && gl.getParameter(gl.CULL_FACE_MODE) === gl.FRONT_AND_BACK, "culling of both faces"],
    [isWebGl2(gl) && gl.isEnabled(gl.RASTERIZER_DISCARD), "rasterizer discard"],
    [isWebGl2(gl) && askAttachment(gl, gl.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) === gl.SRGB, "an sRGB framebuffer"],
  ];
  return lacking.filter(([isOn]) => isOn).map(([, what]) => `the page drew with ${what}, which the replay leaves out`);
}
