import { createDiagnostic, type Diagnostic, type NoteInput } from "../../base/diagnostics.ts";
import { MAX_DIAGNOSTICS } from "../../base/limits.ts";
import type { Located } from "../../base/sources.ts";
import type { LinkedProgram, LinkedStage } from "../../link/program.ts";
import type { UserFunction } from "../../tree/nodes.ts";
import type { LintCode } from "./codes.ts";

/** Whether something was written in the file that was compiled, and not in one that it includes. */
export function isInOwnFile({ sources, start }: Located): boolean {
  const { includedAt } = sources.fileAt(start);
  // An engine's preset includes the author's file from a wrapper, whose name is in angle brackets.
  return (
    includedAt === null || (includedAt.start < sources.files[0].text.length && sources.files[0].name === "<preset>")
  );
}

/** What the checks of one stage share. */
export class Linter {
  readonly program: LinkedProgram;
  readonly stage: LinkedStage;
  /** Those with a body. Of an included library, only what the shader uses is its author's concern. */
  readonly functions: readonly UserFunction[];
  readonly warnings: Diagnostic[] = [];

  constructor(program: LinkedProgram, stage: LinkedStage) {
    this.program = program;
    this.stage = stage;
    const concerns = (candidate: UserFunction): boolean =>
      isInOwnFile(candidate) || (!stage.library && stage.reachable.has(candidate));
    this.functions = stage.module.functions.filter((candidate) => candidate.body !== null && concerns(candidate));
  }

  warn(code: LintCode, where: Located, message: string, ...notes: NoteInput[]): void {
    if (this.warnings.length < MAX_DIAGNOSTICS) {
      this.warnings.push(createDiagnostic("warning", code, where, message, notes));
    }
  }
}
