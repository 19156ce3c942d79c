import type { Diagnostic } from "../../base/diagnostics.ts";
import type { LinkedProgram } from "../../link/program.ts";
import { checkDerivatives } from "./derivatives.ts";
import { Linter } from "./linter.ts";
import { checkOutputs } from "./outputs.ts";
import { checkReturns } from "./returns.ts";
import { checkUnsetReads } from "./unset.ts";
import { checkUnusedVariables } from "./unused.ts";

const CHECKS = [checkUnsetReads, checkUnusedVariables, checkReturns, checkOutputs, checkDerivatives];

function byPlace(a: Diagnostic, b: Diagnostic): number {
  if (a.file !== b.file) return a.file < b.file ? -1 : 1;
  return a.line - b.line || a.column - b.column;
}

/** Stage by stage, in the order of the text. What two stages include is reported once. */
export function lintProgram(program: LinkedProgram): Diagnostic[] {
  const warnings = program.stages.flatMap((stage) => {
    const linter = new Linter(program, stage);
    for (const check of CHECKS) check(linter);
    return linter.warnings.sort(byPlace);
  });
  const keyOf = ({ file, line, column, message }: Diagnostic): string => [file, line, column, message].join("\n");
  return [...new Map(warnings.map((warning) => [keyOf(warning), warning])).values()];
}
