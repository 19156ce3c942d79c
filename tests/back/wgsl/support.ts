import { expect } from "vitest";
import { dawn, swiftShader } from "../../../conformance/checkers/dawn.ts";
import { dispatchOnDawn, drawOnDawn } from "../../../conformance/checkers/dawn-run.ts";
import { quad, quadScene } from "../../../conformance/suites/wgsl/common.ts";
import { compile, formatDiagnostics, link } from "../../../src/api/index.ts";
import { toWgsl } from "../../../src/api/wgsl.ts";

export const gpu = [dawn, swiftShader];
export const ES = "#version 300 es\nprecision highp float;\n";
export const DESKTOP = "#version 450\n";

export function programOf(sources, env?) {
  const program = link(Object.entries(sources).map(([stage, source]) => compile(source, { stage, env, name: stage })));
  expect(formatDiagnostics(program.diagnostics.filter(({ severity }) => severity === "error"))).toBe("");
  return program;
}

export function translated(sources, options = {}, env?) {
  const output = toWgsl(programOf(sources, env), options);
  expect(formatDiagnostics(output.diagnostics.filter(({ severity }) => severity === "error"))).toBe("");
  return output;
}

/** A fragment shader with a partner that covers the target. */
export function withVertex(fragment) {
  return { vertex: `${fragment.split("\n")[0]}\nin vec4 position; void main() { gl_Position = position; }`, fragment };
}

/** The pixels of one draw, in the order of memory. */
export async function pixelsOf(output, scene = {}) {
  const { log, pictures } = await drawOnDawn(output, [quadScene({ attributes: [quad("position")], ...scene })]);
  expect(log).toBe("");
  return Array.from({ length: pictures[0].length / 4 }, (_, at) => [...pictures[0].subarray(4 * at, 4 * at + 4)]);
}

/** Runs `body`, which has the uniform `one` and calls `put`. Gives what it put. */
export async function computed(declarations, body, { inputs = {}, options = {}, size = 1 } = {}) {
  const compute = `${DESKTOP}layout(local_size_x = ${size}) in;
    uniform int one;
    layout(std430) buffer Found { uint count; float found[99]; };
    void put(float x) { found[atomicAdd(count, 1u)] = x; }
    ${declarations}
    void main() { ${body} }`;
  const uniforms = [{ name: "one", values: [1] }, ...(inputs.uniforms ?? [])];
  const { log, buffers } = await dispatchOnDawn(translated({ compute }, options), { ...inputs, uniforms });
  expect(log).toBe("");
  const bytes = Buffer.from(buffers.get("Found"));
  return Array.from({ length: bytes.readUint32LE(0) }, (_, at) => bytes.readFloatLE(4 + 4 * at));
}

/** A texture of one row, whose texels have these red values. */
export function row(name, reds, format = "rgba8unorm", layers = 1) {
  const pixels = format === "depth16unorm" ? reds : reds.flatMap((red) => [red, 0, 0, 255]);
  return { name, target: "2D", format, levels: [{ width: reds.length / layers, height: 1, layers, pixels }] };
}
