import { validateSpirv } from "../../../conformance/checkers/spirv-tools.ts";
import { compile, formatDiagnostics, link } from "../../../src/api/index.ts";
import { disassemble, toSpirv } from "../../../src/api/spirv.ts";

export const ES3 = "#version 300 es\nprecision highp float;\n";
export const GL4 = "#version 450\n";

/** `sources` is by stage. */
export function linked(sources, compileOptions = {}, linkOptions = {}) {
  const shaders = Object.entries(sources).map(([stage, source]) =>
    compile(source, { stage, name: stage, ...compileOptions }),
  );
  const program = link(shaders, linkOptions);
  if (!program.ok) throw new Error(formatDiagnostics(program.diagnostics));
  return program;
}

export function written(program, options = {}) {
  const output = toSpirv(program, options);
  if (!output.ok) throw new Error(formatDiagnostics(output.diagnostics));
  return output;
}

export function textOf(program, options = {}) {
  return Object.values(written(program, options).stages).map(disassemble).join("").replace(/^ +/gm, "");
}

/** What `spirv-val` says of each stage that it refuses. */
export async function complaints(program, options = {}, targetEnv = options.env === "gl" ? "opengl4.5" : "vulkan1.1") {
  const modules = Object.values(written(program, options).stages);
  const logs = await Promise.all(modules.map((words) => validateSpirv(words, targetEnv)));
  return logs.filter((log) => log !== "");
}
