import type { LinkedProgram, LinkedStage } from "../link/program.ts";
import type { Reflection } from "../link/reflection.ts";
import type { SsaModule } from "../ssa/nodes.ts";
import { lowerStage } from "../ssa/program.ts";
import { BOOLEAN, isRecord, type OptionCheck, oneOf } from "./options.ts";

/** What every target takes. */
export interface OptimizeOptions {
  /** By default `"none"`. */
  optimize?: "none" | "speed" | "size";
  /** Forbids the rewrites that may round differently. */
  exact?: boolean;
  /** Keeps every varying and its name, for stages that also meet other partners. */
  keepVaryings?: boolean;
  /** Uniforms to replace by constants, by the names that reflection reports. */
  fixedUniforms?: Readonly<Record<string, number | boolean | ArrayLike<number | boolean>>>;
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

/** The first step of every target. `caller` is the public function to blame for a wrong option. */
export function lowerProgram(_caller: string, program: LinkedProgram, _options: OptimizeOptions): LoweredProgram {
  const stages = program.stages.map((linked) => ({ linked, module: lowerStage(program, linked) }));
  return { stages, reflection: program.reflection };
}
