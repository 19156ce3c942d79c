/** Draws a three.js scene in a page, with other shaders in place of three's own. */
import { Material, ShaderChunk } from "three";
import type { SceneName } from "./three-scene-names.ts";
import { createRenderer, SCENES, SIZE } from "./three-scenes.ts";

export type Sources = readonly [vertex: string, fragment: string];

export interface Substitutes {
  /** For the programs that three links, in the same order. */
  readonly programs?: readonly Sources[];
  /** For chunks and materials' shaders, before three assembles them. */
  readonly texts?: readonly (readonly [original: string, substitute: string])[];
}

export interface Drawn {
  readonly pixels: number[];
  /** As three assembled them. */
  readonly programs: Sources[];
  /** All chunks, and the shaders of the materials, before three assembled them. */
  readonly texts: string[];
  readonly errors: string[];
  readonly extensions: string[];
}

const originalChunks: Record<string, string> = { ...ShaderChunk };

function watchLinking(gl: WebGL2RenderingContext, drawn: Drawn, substitutes: readonly Sources[] | undefined): void {
  const link = gl.linkProgram.bind(gl);
  gl.linkProgram = (program: WebGLProgram): void => {
    const attached = gl.getAttachedShaders(program) ?? [];
    const shaders = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].flatMap((type) =>
      attached.filter((shader) => gl.getShaderParameter(shader, gl.SHADER_TYPE) === type),
    );
    const [vertex, fragment] = shaders.map((shader) => gl.getShaderSource(shader) ?? "");
    const index = drawn.programs.push([vertex, fragment]) - 1;
    for (const [stage, shader] of substitutes === undefined ? [] : shaders.entries()) {
      gl.shaderSource(shader, substitutes?.[index][stage] ?? "");
      gl.compileShader(shader);
    }
    link(program);
    if (gl.getProgramParameter(program, gl.LINK_STATUS)) return;
    const logs = [gl.getProgramInfoLog(program), ...shaders.map((shader) => gl.getShaderInfoLog(shader))];
    drawn.errors.push(`program ${index}: ${logs.join(" ")}`);
  };
}

function watchTexts(drawn: Drawn, substitutes: Substitutes["texts"]): void {
  // Some materials are made from chunks, which have been replaced already.
  const byOriginal = new Map([...(substitutes ?? []).map(([, text]) => [text, text] as const), ...(substitutes ?? [])]);
  const substitute = (text: string): string => {
    if (!drawn.texts.includes(text)) drawn.texts.push(text);
    if (substitutes !== undefined && !byOriginal.has(text)) drawn.errors.push(`no substitute for ${text.slice(0, 80)}`);
    return byOriginal.get(text) ?? text;
  };
  for (const [name, text] of Object.entries(originalChunks)) Object.assign(ShaderChunk, { [name]: substitute(text) });
  Material.prototype.onBeforeCompile = (shader: { vertexShader: string; fragmentShader: string }): void => {
    shader.vertexShader = substitute(shader.vertexShader);
    shader.fragmentShader = substitute(shader.fragmentShader);
  };
}

export function drawScene(name: SceneName, substitutes: Substitutes): Drawn {
  const gl = document.createElement("canvas").getContext("webgl2", { antialias: false }) as WebGL2RenderingContext;
  const drawn: Drawn = {
    pixels: [],
    programs: [],
    texts: [],
    errors: [],
    extensions: gl.getSupportedExtensions() ?? [],
  };
  watchLinking(gl, drawn, substitutes.programs);
  watchTexts(drawn, substitutes.texts);
  SCENES[name](createRenderer(gl))();

  const pixels = new Uint8Array(4 * SIZE * SIZE);
  gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  const error = gl.getError();
  if (error !== gl.NO_ERROR) drawn.errors.push(`WebGL error ${error}`);
  gl.getExtension("WEBGL_lose_context")?.loseContext();
  return { ...drawn, pixels: [...pixels] };
}
