import type { Diagnostic } from "../../../base/diagnostics.ts";
import { linkUnits } from "../../../link/pipeline.ts";
import type { LinkedProgram } from "../../../link/program.ts";
import type { Module } from "../../../tree/nodes.ts";
import { type LegacyTarget, replaceLegacy } from "./replace.ts";
import { LEGACY_VARYING, standInName } from "./stand-ins.ts";

const CORE: LegacyTarget = { isCompatible: false, hasUniform: () => false, hasClipDistances: true };

/** Links rewritten stages of a program as it was linked. */
export function relink(
  program: LinkedProgram,
  modules: readonly Module[],
): { program: LinkedProgram | null; diagnostics: Diagnostic[] } {
  const { settings, stages } = program;
  const declared = new Set(modules.flatMap(({ globals }) => globals.map(({ name }) => name)));
  const transformFeedbackVaryings = settings.transformFeedbackVaryings.map((name) => {
    const [variable] = name.split("[");
    return LEGACY_VARYING.test(variable) && declared.has(standInName(variable)) ? standInName(name) : name;
  });
  const units = modules.map((module, position) => ({ module, library: stages[position].library }));
  const linked = linkUnits(units, { ...settings, complete: false, transformFeedbackVaryings });
  return { program: linked.program, diagnostics: linked.diagnostics.filter(({ severity }) => severity === "error") };
}

/** A program without built-in state and legacy attributes and varyings; the same one if it has none. */
export function withoutLegacyBuiltIns(program: LinkedProgram): {
  program: LinkedProgram | null;
  diagnostics: Diagnostic[];
} {
  const modules = replaceLegacy(
    program.stages.map(({ module }) => module),
    CORE,
  );
  if (modules === null) return { program, diagnostics: [] };
  return relink(program, modules);
}
