import type { Diagnostic } from "../../base/diagnostics.ts";
import type { LinkedProgram } from "../../link/program.ts";

export function lintProgram(_program: LinkedProgram): Diagnostic[] {
  return [];
}
