import { expect } from "vitest";
import { type GlslOptions, toGlsl } from "../../../src/api/glsl.ts";
import { compile, formatDiagnostics, link } from "../../../src/api/index.ts";
import { partsOf } from "../../../src/api/program.ts";
import { verify } from "../../../src/api/verify.ts";
import { optimizeProgram } from "../../../src/passes/optimize/program.ts";
import { lowerStage } from "../../../src/ssa/program.ts";
import { verifyPass } from "../../../src/ssa/verify.ts";

export const ES1 = "precision highp float;\n";
export const ES3 = "#version 300 es\nprecision highp float;\nprecision highp int;\n";

export function programOf(sources, linkOptions = {}) {
  const stages = typeof sources === "string" ? { fragment: sources } : sources;
  const program = link(
    Object.entries(stages).map(([stage, source]) => compile(source, { stage })),
    linkOptions,
  );
  if (!program.ok) throw new Error(formatDiagnostics(program.diagnostics));
  return program;
}

/** The output, after every pass has been validated and the CPU has found it to compute what the source does. */
export function checked(sources, options: GlslOptions, linkOptions = {}) {
  const program = programOf(sources, linkOptions);
  const { linked } = partsOf(program);
  const { optimize: goal = "speed", exact = false, keepVaryings = false, fixedUniforms } = options;
  const modules = linked.stages.map((stage) => lowerStage(linked, stage));
  optimizeProgram(linked, modules, { goal, exact, keepVaryings, fixedUniforms: new Map(), supervisor: verifyPass });
  const output = toGlsl(program, options);
  const result = verify(program, output, { exact, fixedUniforms, rounds: 6 });
  expect(result.ok, `${formatDiagnostics(result.diagnostics)}\n${Object.values(output.stages)}`).toBe(true);
  expect(result.compared, result.message).toBeGreaterThan(0);
  return output;
}

/** The functions of a fragment shader that was optimized for speed, on one line. */
export function fast(source, options: GlslOptions = {}) {
  const text = checked(source, { optimize: "speed", ...options }).stages.fragment;
  return text
    .slice(text.search(/^.*\) \{$/m))
    .replace(/\s+/g, " ")
    .trim();
}

export function small(source, options: GlslOptions = {}) {
  return checked(source, { optimize: "size", ...options }).stages.fragment;
}
