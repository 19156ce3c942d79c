import type { Diagnostic } from "../../base/diagnostics.ts";
import { formatDiagnostics } from "../../base/format.ts";
import { countOf } from "../../base/words.ts";
import { Exit } from "./errors.ts";
import type { ShaderFlags } from "./options.ts";
import { hasColor, printMessage, printResult } from "./terminal.ts";

function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** Gathers the diagnostics of a run. As text they go out at once; as JSON they wait for the one result. */
export class Report {
  readonly isJson: boolean;
  private readonly diagnostics: Diagnostic[] = [];
  private hasFailed = false;

  constructor({ format }: Pick<ShaderFlags, "format">) {
    this.isJson = format === "json";
  }

  get ok(): boolean {
    return !this.hasFailed;
  }

  /** "2 errors, 1 warning", or empty. */
  get tally(): string {
    const counts = (["error", "warning"] as const).map((severity) => {
      const count = this.diagnostics.filter((diagnostic) => diagnostic.severity === severity).length;
      return count === 0 ? "" : countOf(count, severity);
    });
    return counts.filter((text) => text !== "").join(", ");
  }

  add(result: { readonly ok: boolean; readonly diagnostics: readonly Diagnostic[] }): void {
    this.hasFailed ||= !result.ok;
    this.diagnostics.push(...result.diagnostics);
    if (this.isJson || result.diagnostics.length === 0) return;
    printMessage(`${formatDiagnostics(result.diagnostics, { color: hasColor(process.stderr) })}\n`);
  }

  /** Prints the result, as `text` or as JSON with `fields`, and gives the exit status. */
  finish(text: string, fields: object): number {
    const output = this.isJson ? jsonText({ ok: this.ok, diagnostics: this.diagnostics, ...fields }) : text;
    if (output !== "") printResult(output);
    return this.ok ? Exit.success : Exit.shaderFault;
  }
}
