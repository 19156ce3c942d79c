/** Hands diagnostics to a bundler, in the shape that its terminal output and its overlay show best. */
import type { UnpluginContext, UnpluginContextMeta, UnpluginMessage } from "unplugin";
import type { Diagnostic } from "../../base/diagnostics.ts";
import { formatDiagnostics, printable } from "../../base/format.ts";
import { hasPlace, moved } from "../embedded/mapped-text.ts";
import { shortPath } from "../project/files.ts";

type Framework = UnpluginContextMeta["framework"];

const MACRO_NAME = /`[A-Z][A-Z\d_]+`/;

/** A name in capitals that is like no other is most often a macro from the app. */
function withHint(diagnostic: Diagnostic): Diagnostic {
  const { code, message, notes } = diagnostic;
  const isMisspelt = notes.some((note) => !hasPlace(note) && MACRO_NAME.test(note.message));
  if (code !== "undeclared" || !MACRO_NAME.test(message) || isMisspelt) return diagnostic;
  const hint = "if the app defines this at run time, give it a value under `variants` in tepui.config.json";
  return { ...diagnostic, notes: [{ message: hint }, ...notes] };
}

function textOf(diagnostics: readonly Diagnostic[]): string {
  const short = diagnostics.map((each) =>
    moved(withHint(each), (place) => ({ ...place, file: shortPath(place.file) })),
  );
  return formatDiagnostics(short);
}

function messageOf(diagnostics: readonly Diagnostic[], framework: Framework): UnpluginMessage & { frame?: string } {
  const [first] = diagnostics;
  // A fault in an engine's own text is shown where the user's file leads to it.
  const { file, line, column } =
    [first, ...first.notes.filter(hasPlace)].find((each) => !each.file.startsWith("<")) ?? first;
  // Vite's overlay passes the column to an editor, which counts from 1.
  const loc = { file, line, column: framework === "vite" ? column : column - 1 };
  const headline = `${printable(first.message.split("\n")[0])} [${first.code}]`;
  const text = textOf(diagnostics);
  if (framework === "webpack") return { message: text, loc };
  if (framework === "esbuild") return { message: headline, loc, meta: withHint(first) };
  // A build by Vite prints nothing of a warning but its message.
  const place = framework === "vite" && first.severity === "warning" ? `${shortPath(file)}:${line}:${column}: ` : "";
  return { message: place + headline, id: file, loc, frame: text, stack: "" };
}

/** Rollup and Vite stop at the first error, so theirs holds all of them. */
export function report(
  context: UnpluginContext,
  framework: Framework,
  diagnostics: readonly Diagnostic[],
  fails: boolean,
): void {
  const errors = fails ? diagnostics.filter(({ severity }) => severity === "error") : [];
  for (const warning of diagnostics.filter((each) => !errors.includes(each))) {
    context.warn(messageOf([warning], framework));
  }
  const groups = framework === "esbuild" || framework === "webpack" ? errors.map((error) => [error]) : [errors];
  for (const group of groups) if (group.length > 0) context.error(messageOf(group, framework));
}
