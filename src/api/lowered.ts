import type { LinkedProgram, LinkedStage } from "../link/program.ts";
import type { Reflection } from "../link/reflection.ts";
import { reflectActivity } from "../passes/optimize/activity.ts";
import { UnfixableUniform } from "../passes/optimize/fix-uniforms.ts";
import { optimizeProgram } from "../passes/optimize/program.ts";
import type { Goal } from "../passes/optimize/settings.ts";
import type { SsaModule } from "../ssa/nodes.ts";
import { lowerStage } from "../ssa/program.ts";
import { checkedUniforms, type FixedUniforms } from "./fixed-uniforms.ts";
import { BOOLEAN, isRecord, type OptionCheck, oneOf } from "./options.ts";

/** What every target takes. */
export interface OptimizeOptions {
  /** By default `"none"`. */
  optimize?: "none" | "speed" | "size";
  /** Forbids the rewrites that may round differently. */
  exact?: boolean;
  /** Keeps every varying and its name, for stages that also meet other partners. */
  keepVaryings?: boolean;
  /** Uniforms to replace by constants, by the names that reflection reports. It implies `"speed"` at least. */
  fixedUniforms?: FixedUniforms;
}

export const OPTIMIZE_CHECKS: Readonly<Record<keyof OptimizeOptions, OptionCheck>> = {
  optimize: oneOf(["none", "speed", "size"]),
  exact: BOOLEAN,
  keepVaryings: BOOLEAN,
  fixedUniforms: ["an object that gives each name its numbers", isRecord],
};

/** A program in SSA form, which belongs to the caller. */
export interface LoweredProgram {
  /** In pipeline order. Interface variables are those of `linked`, but varyings and fixed uniforms may be gone. */
  readonly stages: readonly { readonly linked: LinkedStage; readonly module: SsaModule }[];
  /** Its `active` holds for these modules. */
  readonly reflection: Reflection;
}

/** Fixing uniforms is of no use without folding them in. */
export function goalOf({ optimize = "none", fixedUniforms = {} }: OptimizeOptions): Goal {
  return optimize === "none" && Object.keys(fixedUniforms).length > 0 ? "speed" : optimize;
}

/** The first step of every target. `caller` is the public function to blame for a wrong option. */
export function lowerProgram(caller: string, program: LinkedProgram, options: OptimizeOptions): LoweredProgram {
  const { exact = false, keepVaryings = false } = options;
  const goal = goalOf(options);
  const stages = program.stages.map((linked) => ({ linked, module: lowerStage(program, linked) }));
  if (goal === "none") return { stages, reflection: program.reflection };
  const fixedUniforms = checkedUniforms(caller, options.fixedUniforms ?? {}, program.reflection);
  const modules = stages.map(({ module }) => module);
  try {
    optimizeProgram(program, modules, { goal, exact, keepVaryings, fixedUniforms });
  } catch (error) {
    throw error instanceof UnfixableUniform
      ? new TypeError(`${caller}: options.fixedUniforms: ${error.message}`)
      : error;
  }
  return { stages, reflection: reflectActivity(program, modules) };
}
