/** As much of WebGL as we use. The library is built without the types of the DOM. */

type Command =
  | `${"bind" | "delete"}${"Buffer" | "Framebuffer" | "Renderbuffer" | "Sampler" | "Texture" | "VertexArray"}`
  | `${"pause" | "resume"}TransformFeedback`
  | `framebuffer${"Renderbuffer" | "Texture2D"}`
  | `uniform${"1i" | "4f"}`
  | `${"attach" | "compile" | "delete"}Shader`
  | `${"link" | "use" | "delete"}Program`
  | "activeTexture"
  | "bufferData"
  | "colorMask"
  | "disable"
  | "drawArrays"
  | "enable"
  | "enableVertexAttribArray"
  | "getBufferSubData"
  | "pixelStorei"
  | "readPixels"
  | "renderbufferStorage"
  | "samplerParameteri"
  | "shaderSource"
  | "texImage2D"
  | "texParameteri"
  | "vertexAttribPointer"
  | "viewport";

type Creation =
  | `create${"Buffer" | "Framebuffer" | "Program" | "Renderbuffer" | "Sampler" | "Shader" | "Texture" | "VertexArray"}`
  | "getUniformLocation";

type Query =
  | `get${"" | "Buffer" | "Program" | "Shader" | "Tex" | "Sampler" | "Indexed" | "FramebufferAttachment"}Parameter`
  | `get${"AttribLocation" | "VertexAttrib" | "VertexAttribOffset" | "Uniform" | "ShaderSource" | "AttachedShaders"}`
  | `getActiveUniformBlock${"Name" | "Parameter"}`
  | "checkFramebufferStatus"
  | "getExtension"
  | "isEnabled";

export interface ActiveInfo {
  readonly name: string;
  readonly type: number;
  readonly size: number;
}

export type Gl = Readonly<
  Record<Command, (...args: unknown[]) => void> &
    Record<Creation, (...args: unknown[]) => object> &
    Record<Query, <Result = number>(...args: unknown[]) => Result> &
    Record<"getActiveAttrib" | "getActiveUniform", (program: object, index: number) => ActiveInfo> &
    Record<Uppercase<string> | "drawingBufferWidth" | "drawingBufferHeight", number>
>;

export function isWebGl2(gl: Gl): boolean {
  return gl.TEXTURE_3D !== undefined;
}

/** `words` has an entry such as `"LEQUAL less-equal"` for each constant; the first serves for any other. */
export function wordFor(gl: Gl, value: number, words: readonly string[]): string {
  const entries = words.map((entry) => entry.split(" "));
  return (entries.find(([name]) => gl[name as Uppercase<string>] === value) ?? entries[0])[1];
}

export const COMPARISON_WORDS = [
  ...["LEQUAL less-equal", "NEVER never", "LESS less", "EQUAL equal"],
  ...["GREATER greater", "NOTEQUAL not-equal", "GEQUAL greater-equal", "ALWAYS always"],
];

export function activeList(gl: Gl, program: object, kind: "attributes" | "uniforms"): ActiveInfo[] {
  const length = gl.getProgramParameter(program, kind === "uniforms" ? gl.ACTIVE_UNIFORMS : gl.ACTIVE_ATTRIBUTES);
  const infos = Array.from({ length }, (_, index) =>
    kind === "uniforms" ? gl.getActiveUniform(program, index) : gl.getActiveAttrib(program, index),
  );
  return infos.filter(({ name }) => !name.startsWith("gl_"));
}

const TYPE_NAMES = [
  ...["FLOAT", "INT", "UNSIGNED_INT", "BOOL"].flatMap((scalar) =>
    ["", "_VEC2", "_VEC3", "_VEC4"].map((end) => scalar + end),
  ),
  ..."2 3 4 2x3 2x4 3x2 3x4 4x2 4x3".split(" ").map((size) => `FLOAT_MAT${size}`),
  ...["", "INT_", "UNSIGNED_INT_"].flatMap((kind) =>
    ["2D", "3D", "CUBE", "2D_ARRAY"].map((end) => `${kind}SAMPLER_${end}`),
  ),
  ...["2D", "CUBE", "2D_ARRAY"].map((shape) => `SAMPLER_${shape}_SHADOW`),
];

/** Such as `FLOAT_VEC3`. */
export function typeNameOf(gl: Gl, type: number): string {
  return TYPE_NAMES.find((name) => gl[name as Uppercase<string>] === type) ?? "FLOAT";
}

export function arrayTypeFor(
  typeName: string,
): Float32ArrayConstructor | Int32ArrayConstructor | Uint32ArrayConstructor {
  if (typeName.startsWith("UNSIGNED")) return Uint32Array;
  return /^(INT|BOOL)/.test(typeName) ? Int32Array : Float32Array;
}
