import { type FormattingOptions, LSPErrorCodes, ResponseError, type TextEdit } from "vscode-languageserver/node";
import { endOf, tokenize } from "../../front/tokens/tokenize.ts";
import { type Formatted, formatSource } from "../../service/format/index.ts";
import { findEmbedded } from "../embedded/find.ts";
import type { Workspace } from "./workspace.ts";

type Format = (text: string) => Formatted;

/** Indenting these again would change what JavaScript makes of them. */
function isDelicate(text: string): boolean {
  return text.includes("\\") || tokenize(text).some((token) => token.kind === "hole" && /[\r\n]/.test(token.text));
}

/** Where the lines after the first begin, but for empty ones and those inside a comment. */
function laterLineStarts(text: string): number[] {
  const starts = tokenize(text).flatMap((token) => (token.kind === "newline" ? endOf(token) : []));
  return starts.filter((start) => /^[ \t]*\S/.test(text.slice(start)));
}

function indentsOf(text: string): string[] {
  return laterLineStarts(text).map((start) => /^[ \t]*/.exec(text.slice(start))?.[0] ?? "");
}

function indented(text: string, indent: string): string {
  const starts = [0, ...laterLineStarts(text)];
  return starts.map((start, line) => text.slice(start, starts[line + 1])).join(indent);
}

/** A template keeps the blank space at its ends, and its place under the script's indentation. */
export function formatTemplate(raw: string, format: Format): string {
  const body = raw.trim();
  if (!body.includes("\n") || isDelicate(raw)) return raw;
  const { ok, text } = format(body);
  if (!ok) return raw;
  const formatted = text.trim();
  const start = raw.length - raw.trimStart().length;
  const lead = raw.slice(0, start);
  let indent = lead.slice(lead.lastIndexOf("\n") + 1);
  if (!lead.includes("\n")) {
    // The code starts at the backtick, so only a later line at the top level can tell where its margin is.
    if (!indentsOf(formatted).includes("")) return raw;
    indent = indentsOf(body).sort((a, b) => a.length - b.length)[0] ?? "";
  }
  return lead + indented(formatted, indent) + raw.slice(start + body.length);
}

function formatShader(source: string, format: Format): string {
  const { ok, text, diagnostics } = format(source);
  if (ok) return text;
  const [{ line, message }] = diagnostics;
  throw new ResponseError(LSPErrorCodes.RequestFailed, `Not formatted: on line ${line}, ${message}`);
}

/** The config's choices win over the editor's, so that a file comes out as from `tepui format`. */
export function formatDocument(workspace: Workspace, path: string, options: FormattingOptions): TextEdit[] {
  const document = workspace.documentAt(path);
  const kind = workspace.kindOf(path);
  if (document === undefined || kind === "config" || kind === "other") return [];
  const indent = options.insertSpaces ? options.tabSize : "tab";
  const style = { indent, ...workspace.project.settingsFor(path).format } as const;
  const format: Format = (source) => formatSource(source, style);
  const text = document.getText();
  const templates = kind === "script" ? findEmbedded(text, path) : [{ start: 0, end: text.length }];
  const outermost = templates.filter(
    ({ start, end }) => !templates.some((outer) => outer.start < start && end < outer.end),
  );
  return outermost.flatMap(({ start, end }) => {
    const old = text.slice(start, end);
    const newText = kind === "script" ? formatTemplate(old, format) : formatShader(old, format);
    return newText === old
      ? []
      : { range: { start: document.positionAt(start), end: document.positionAt(end) }, newText };
  });
}
