import { compile, formatDiagnostics, link } from "../../../src/api/index.ts";
import { callFunction, renderFragment } from "../../../src/api/run.ts";

export function programOf(stage, source, options = {}) {
  const program = link([compile(source, { stage, name: "test", ...options })]);
  if (!program.ok) throw new Error(formatDiagnostics(program.diagnostics));
  return program;
}

/** The source starts on line 2. */
export function library(source, stage = "fragment") {
  return programOf(stage, `#version 460\n${source}`, { library: true });
}

export function succeeded(result) {
  if (!result.ok) throw new Error(formatDiagnostics(result.diagnostics));
  return result;
}

/** What the function `f` of a library returns. */
export function call(source, args = [], options = {}) {
  return succeeded(callFunction(library(source), "f", args, options)).value;
}

/** The pixels of a fragment shader that writes `color`, each as an array. */
export function render(source, width, height, options = {}) {
  const program = programOf("fragment", `#version 460\nout vec4 color;\n${source}`);
  const { pixels } = succeeded(renderFragment(program, { width, height, ...options }));
  return Array.from({ length: width * height }, (_, pixel) => [...pixels.subarray(4 * pixel, 4 * pixel + 4)]);
}
