import { createDiagnostic, type Diagnostic, type Severity } from "../../base/diagnostics.ts";
import { MAX_DIAGNOSTICS } from "../../base/limits.ts";
import type { Located } from "../../base/sources.ts";

/** What a target has to say of a program. Each message is given once, at the first place that it is about. */
export class Findings {
  readonly diagnostics: Diagnostic[] = [];
  hasErrors = false;
  private readonly said = new Set<string>();

  private report(severity: Severity, code: string, where: Located, message: string, hint?: string): void {
    const isFirstError = severity === "error" && !this.hasErrors;
    if (this.said.has(message) || (this.said.size >= MAX_DIAGNOSTICS && !isFirstError)) return;
    this.said.add(message);
    this.hasErrors ||= isFirstError;
    this.diagnostics.push(createDiagnostic(severity, code, where, message, [hint]));
  }

  error(code: string, where: Located, message: string, hint?: string): void {
    this.report("error", code, where, message, hint);
  }

  warn(code: string, where: Located, message: string, hint?: string): void {
    this.report("warning", code, where, message, hint);
  }
}
