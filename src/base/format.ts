import type { Diagnostic, Excerpt, Note } from "./diagnostics.ts";

export interface FormatOptions {
  /** Adds ANSI colours, for a terminal. */
  color?: boolean;
}

const STYLES = { error: "1;31", warning: "1;33", note: "1;36", bold: "1", gutter: "2" };
type Style = keyof typeof STYLES;
type Paint = (style: Style, text: string) => string;

/** Characters of a long line that are shown, and how many of them come before the mark. */
const WINDOW = 120;
const LEAD_IN = 40;

const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;
const DOUBLE_WIDTH = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60\p{Emoji_Presentation}]/gu;

/** Spells out whatever a terminal would obey or hide. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => {
    if (character === "\t") return "    ";
    return `<U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}>`;
  });
}

function widthOf(text: string): number {
  return [...text.replace(/\p{M}/gu, "").replace(DOUBLE_WIDTH, "  ")].length;
}

function frame({ sourceLine, line, column, endLine, endColumn }: Excerpt, style: Style, paint: Paint): string[] {
  if (sourceLine === "") return [];
  const start = column - 1;
  const from = sourceLine.length > WINDOW && start > 2 * LEAD_IN ? start - LEAD_IN : 0;
  const to = Math.min(from + WINDOW, sourceLine.length);
  const end = endLine === line ? Math.min(endColumn - 1, to) : to;
  const before = (from > 0 ? "…" : "") + printable(sourceLine.slice(from, start));
  const marked = printable(sourceLine.slice(start, end));
  const after = printable(sourceLine.slice(end, to)) + (to < sourceLine.length ? "…" : "");
  const number = String(line).padStart(5);
  const mark = "^".padEnd(widthOf(marked), "~");
  return [
    `${paint("gutter", `${number} |`)} ${before}${paint(style, marked)}${after}`,
    `${paint("gutter", `${" ".repeat(number.length)} |`)} ${" ".repeat(widthOf(before))}${paint(style, mark)}`,
  ];
}

function placeText({ file, line, column }: Excerpt): string {
  return `${printable(file)}:${line}:${column}:`;
}

/** A message may list things, one to a line. */
function messageText(message: string): string {
  return message.split("\n").map(printable).join("\n    ");
}

function noteLines(note: Note, paint: Paint): string[] {
  const text = `${paint("note", "note:")} ${messageText(note.message)}`;
  if (note.sourceLine === undefined) return [`  ${text}`];
  return [`  ${placeText(note as Excerpt)} ${text}`, ...frame(note as Excerpt, "note", paint)];
}

function diagnosticText(diagnostic: Diagnostic, paint: Paint): string {
  const { severity, message, code, notes } = diagnostic;
  const heading = [
    paint("bold", placeText(diagnostic)),
    paint(severity, `${severity}:`),
    paint("bold", messageText(message)),
    paint("gutter", `[${code}]`),
  ];
  const lines = [...frame(diagnostic, severity, paint), ...notes.flatMap((note) => noteLines(note, paint))];
  return [heading.join(" "), ...lines].join("\n");
}

/** Each diagnostic as `file:line:column`, with a code frame and its notes. There is no final line break. */
export function formatDiagnostics(diagnostics: readonly Diagnostic[], options: FormatOptions = {}): string {
  if (!Array.isArray(diagnostics) || !diagnostics.every((each) => typeof each?.sourceLine === "string")) {
    throw new TypeError("formatDiagnostics: diagnostics must be the `diagnostics` of a result");
  }
  const paint: Paint = (style, text) => (options?.color ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text);
  return diagnostics.map((diagnostic) => diagnosticText(diagnostic, paint)).join("\n\n");
}
