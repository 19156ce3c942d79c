import { compile, formatDiagnostics } from "../../src/api/index.ts";
import { unitOf } from "../../src/api/shader.ts";

/** The tree of a shader that must compile. */
export function moduleOf(source, stage = "fragment", options = {}) {
  const shader = compile(source, { stage, library: true, ...options });
  if (!shader.ok) throw new Error(`${formatDiagnostics(shader.diagnostics)}\n\n${source.slice(0, 2000)}`);
  return unitOf(shader).module;
}

export function functionOf(module, name) {
  return module.functions.find((candidate) => candidate.name === name);
}

export const LONG_SUM = `#version 450\nin float x;\nout float y;\nvoid main() { y = ${Array(20_000).fill("x").join(" + ")}; }`;

const branches = Array.from({ length: 2000 }, (_, index) => `if (x == ${index}.0) y = ${index}.5;`);
export const LONG_IF = `#version 450\nin float x;\nout float y;\nvoid main() { ${branches.join(" else ")} }`;
