/** What the suites that hand our output to Chromium share. */
import type { WebGlProgram } from "../checkers/chromium.ts";
import type { ShaderSource } from "../readers/stages.ts";

export function shadersOf(program: WebGlProgram): ShaderSource[] {
  return [
    { stage: "vertex", source: program.vertex },
    { stage: "fragment", source: program.fragment },
  ];
}

export function webGlProgramOf(shaders: readonly ShaderSource[]): WebGlProgram {
  const vertex = shaders.find((shader) => shader.stage === "vertex");
  const fragment = shaders.find((shader) => shader.stage === "fragment");
  if (vertex === undefined || fragment === undefined) throw new Error("the output lacks a stage");
  return { vertex: vertex.source, fragment: fragment.source };
}

export function envOf(device: { readonly webgl: 1 | 2 }): "webgl1" | "webgl2" {
  return device.webgl === 1 ? "webgl1" : "webgl2";
}
