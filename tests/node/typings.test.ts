import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { checkSource, linkChecked } from "../../src/api/check.ts";
import { ownReflection } from "../../src/node/typings/own.ts";
import { typingsOf } from "../../src/node/typings/typings.ts";
import { project } from "../support/cli.ts";

const VERTEX = `#version 300 es
  struct Light { vec3 color; float weights[2]; };
  uniform Light lights[2];
  uniform mat4 view;
  uniform vec2 offsets[3];
  uniform bool constructor;
  uniform ivec2 unused;
  uniform highp sampler2D maps[2];
  uniform Camera { vec4 eye; } cameras[2];
  uniform Frame { uint count; };
  in vec3 position;
  in uvec4 joints;
  #ifdef FOG
  uniform float density;
  #else
  const float density = 0.0;
  #endif
  void main() {
    float sum = lights[1].color.r + lights[0].weights[1] + offsets[2].x + float(constructor) + density + float(count);
    gl_Position = view * vec4(position, sum) + vec4(joints) + cameras[1].eye + texture(maps[1], vec2(gl_VertexID));
  }`;

const ENGINE_VERTEX =
  "uniform float time; attribute float size; void main() { gl_Position = modelViewMatrix * vec4(position, time * size); }";

const USES = `
  import type * as T from "./shaders.js";
  const good: T.MeshUniforms<"texture"> = {
    lights: [{ color: [1, 0, 0], weights: [1, 2] }, { color: new Float32Array(3), weights: new Float32Array(2) }],
    view: new Float32Array(16),
    offsets: [[0, 0], [1, 1], [2, 2]],
    constructor: true,
    maps: ["texture", "texture"],
  };
  export const withOptional: T.MeshUniforms = { ...good, maps: [0, {}], density: 1, unused: [1, 2] };
  export const blocks: T.MeshUniformBlocks = { Camera: [{ eye: [0, 0, 0, 1] }], Frame: { count: 1 } };
  export const attributes: T.MeshAttributes = { position: [0, 0, 0], joints: new Uint8Array(4) };
  export const glslType: T.MeshUniformTypes["lights[1].weights[0]"] = "float";
  export const own: [T._2dSkyUniforms, T._2dSkyAttributes] = [{ time: 1 }, { size: [1] }];
  export const twin: T.Mesh_2Uniforms = { time: 1 };

  type Uniforms = T.MeshUniforms<"texture">;
  const { view, ...withoutView } = good;
  export const missing: Uniforms = withoutView; // wrong
  export const misspelt: Uniforms = { ...good, veiw: view }; // wrong
  export const short: Uniforms = { ...good, lights: [{ color: [1, 0], weights: [] }] }; // wrong
  export const notBoolean: Uniforms = { ...good, constructor: 1 }; // wrong
  export const notInteger: Uniforms = { ...good, unused: new Float32Array(2) }; // wrong
  export const notTexture: Uniforms = { ...good, maps: [1] }; // wrong
  export const inBlock: Uniforms = { ...good, count: 1 }; // wrong
  export const signed: T.MeshAttributes = { position: [], joints: new Int8Array(4) }; // wrong
  export const builtIn: keyof T.MeshAttributes = "gl_VertexID"; // wrong
  export const ofEngine: keyof T._2dSkyUniforms = "modelViewMatrix"; // wrong
  export const noBlocks: T._2dSkyUniformBlocks = { Frame: {} }; // wrong
`;

function reflect(source, options) {
  const program = linkChecked([checkSource(source, { stage: "vertex", name: "a.vert", ...options })]);
  expect(program.diagnostics).toEqual([]);
  return ownReflection(program);
}

test("tsc accepts the right uses of the types, and refuses each wrong one", () => {
  const underEngine = [reflect(ENGINE_VERTEX, { preset: "three" })];
  const text = typingsOf([
    { name: "mesh", reflections: [reflect(VERTEX), reflect(VERTEX, { defines: { FOG: true } })] },
    { name: "2d/sky */", reflections: underEngine },
    { name: "Mesh", reflections: underEngine },
  ]);
  const { folder } = project({ "shaders.ts": text, "uses.ts": USES });
  const options = { strict: true, noEmit: true, lib: ["lib.es2015.d.ts"], types: [], skipLibCheck: true };
  const errors = ts.getPreEmitDiagnostics(ts.createProgram([join(folder, "uses.ts")], options));
  const lines = errors.map(({ file, start }) => file.text.split("\n")[file.getLineAndCharacterOfPosition(start).line]);
  expect(lines).toEqual(USES.split("\n").filter((line) => line.endsWith("// wrong")));
});
