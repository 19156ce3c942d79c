import type { Diagnostic } from "../base/diagnostics.ts";
import { lintProgram } from "../passes/lint/index.ts";
import { type Program, partsOf } from "./program.ts";

export { LINT_CODES, type LintCode } from "../passes/lint/codes.ts";

export interface Linted {
  /** That of the program: a warning fails nothing. */
  readonly ok: boolean;
  /** Those of the program, and then `warnings`. */
  readonly diagnostics: Diagnostic[];
  /** What lint found. A program that failed is not looked at. */
  readonly warnings: Diagnostic[];
}

/** Looks for code that is legal, but is likely not what its author meant. */
export function lint(program: Program): Linted {
  const parts = partsOf(program);
  if (parts === undefined) throw new TypeError("lint: program must be a result of link()");
  const warnings = parts.linked === null ? [] : lintProgram(parts.linked);
  return { ok: program.ok, diagnostics: [...program.diagnostics, ...warnings], warnings };
}
