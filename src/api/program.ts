import type { Diagnostic } from "../base/diagnostics.ts";
import type { LinkedProgram } from "../link/program.ts";
import type { Reflection } from "../link/reflection.ts";
import { attachHidden, readHidden } from "./hidden.ts";

/** What `link` gives. */
export interface Program {
  readonly ok: boolean;
  /** Those of its shaders, and then those of linking. */
  readonly diagnostics: Diagnostic[];
  /** Its lists are empty if the link failed. */
  readonly reflection: Reflection;
}

/** The part of a program that only we read. */
export interface ProgramParts {
  /** `null` if the link failed. */
  readonly linked: LinkedProgram | null;
  /** Those of all its shaders: warnings for output only. */
  readonly assumptions: readonly Diagnostic[];
}

export function createProgram(program: Program, parts: ProgramParts): Program {
  return attachHidden(program, "program", parts);
}

/** `undefined` for anything that `link` did not make. */
export function partsOf(program: unknown): ProgramParts | undefined {
  return readHidden(program, "program") as ProgramParts | undefined;
}
