import { type FormattingOptions, LSPErrorCodes, ResponseError, type TextEdit } from "vscode-languageserver/node";
import { tokenize } from "../../front/tokens/tokenize.ts";
import { formatSource } from "../../service/format/index.ts";
import { findEmbedded } from "../embedded/find.ts";
import type { Workspace } from "./workspace.ts";

type Format = (text: string) => string;

/** Indenting these again would change what JavaScript makes of them. */
function isDelicate(text: string): boolean {
  return text.includes("\\") || tokenize(text).some((token) => token.kind === "hole" && /[\r\n]/.test(token.text));
}

/** A template keeps the blank space at its ends, and its place under the script's indentation. */
function formatTemplate(raw: string, format: Format): string {
  const body = raw.trim();
  if (!body.includes("\n") || isDelicate(raw)) return raw;
  const start = raw.length - raw.trimStart().length;
  const indent = /\n([ \t]*)\S/.exec(raw)?.[1] ?? "";
  const formatted = format(body.replaceAll(`\n${indent}`, "\n")).trim();
  return raw.slice(0, start) + formatted.replace(/\n(?![\r\n])/g, `\n${indent}`) + raw.slice(start + body.length);
}

/** The config's choices win over the editor's, so that a file comes out as from `tepui format`. */
export function formatDocument(workspace: Workspace, path: string, options: FormattingOptions): TextEdit[] {
  const document = workspace.documentAt(path);
  const kind = workspace.kindOf(path);
  if (document === undefined || kind === "config" || kind === "other") return [];
  const indent = options.insertSpaces ? options.tabSize : "tab";
  const format: Format = (source) => {
    const { ok, text, diagnostics } = formatSource(source, { indent, ...workspace.project.settingsFor(path).format });
    if (ok || kind === "script") return text;
    const [{ line, message }] = diagnostics;
    throw new ResponseError(LSPErrorCodes.RequestFailed, `Not formatted: on line ${line}, ${message}`);
  };
  const text = document.getText();
  const templates = kind === "script" ? findEmbedded(text, path) : [{ start: 0, end: text.length }];
  const outermost = templates.filter(
    ({ start, end }) => !templates.some((outer) => outer.start < start && end < outer.end),
  );
  return outermost.flatMap(({ start, end }) => {
    const old = text.slice(start, end);
    const newText = kind === "script" ? formatTemplate(old, format) : format(old);
    return newText === old
      ? []
      : { range: { start: document.positionAt(start), end: document.positionAt(end) }, newText };
  });
}
