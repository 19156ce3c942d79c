import { expect } from "vitest";
import { trace } from "../../../src/api/debug.ts";
import { compile, link } from "../../../src/api/index.ts";

export const HEADER = "#version 300 es\nprecision highp float; out vec4 color;\n";

export function build(sources, options = {}) {
  const shaders = Object.entries(sources).map(([stage, source]) => compile(source, { stage, name: stage, ...options }));
  const program = link(shaders);
  expect(program.diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  return program;
}

/** The text starts on line 3. */
export function traceOf(text, options = {}) {
  return trace(build({ fragment: HEADER + text }), { width: 4, height: 4, pixel: [1, 2], ...options });
}

export function stepsOn(traced, line, file) {
  return traced.steps.flatMap((step, index) =>
    step.line === line && (file ?? step.file) === step.file ? [index] : [],
  );
}

export function valueAt(traced, step, expression, frame) {
  const { result, diagnostics } = traced.evaluate(step, expression, frame);
  expect(diagnostics).toEqual([]);
  return result.value;
}

export const lastStep = (traced) => traced.steps.length - 1;
