import { isAbsolute } from "node:path";
import * as lsp from "vscode-languageserver/node";
import type { Diagnostic, Note } from "../../base/diagnostics.ts";
import type { Location } from "../../base/sources.ts";
import type { Completion, Hover, ShaderSymbol, SignatureHelp, SymbolKind } from "../../service/editor/results.ts";
import type { Workspace } from "./workspace.ts";

/** The service's results in the protocol's terms. Both count columns in UTF-16 units. */

const KINDS: Readonly<Record<SymbolKind, readonly [lsp.CompletionItemKind, lsp.SymbolKind]>> = {
  variable: [lsp.CompletionItemKind.Variable, lsp.SymbolKind.Variable],
  constant: [lsp.CompletionItemKind.Constant, lsp.SymbolKind.Constant],
  parameter: [lsp.CompletionItemKind.Variable, lsp.SymbolKind.Variable],
  field: [lsp.CompletionItemKind.Field, lsp.SymbolKind.Field],
  swizzle: [lsp.CompletionItemKind.Property, lsp.SymbolKind.Property],
  function: [lsp.CompletionItemKind.Function, lsp.SymbolKind.Function],
  type: [lsp.CompletionItemKind.Struct, lsp.SymbolKind.Struct],
  block: [lsp.CompletionItemKind.Interface, lsp.SymbolKind.Interface],
  macro: [lsp.CompletionItemKind.Constant, lsp.SymbolKind.Constant],
  keyword: [lsp.CompletionItemKind.Keyword, lsp.SymbolKind.Key],
};

export function toRange({ line, column, endLine, endColumn }: Location): lsp.Range {
  return lsp.Range.create(line - 1, column - 1, endLine - 1, endColumn - 1);
}

export function toLocation(workspace: Workspace, location: Location): lsp.Location {
  return { uri: workspace.uriOf(location.file), range: toRange(location) };
}

function isInFile(note: Note): note is Note & Location {
  return note.file !== undefined && isAbsolute(note.file);
}

export function toDiagnostic(workspace: Workspace, diagnostic: Diagnostic): lsp.Diagnostic {
  const { severity, code, message, notes } = diagnostic;
  const hints = notes.filter((note) => !isInFile(note)).map((note) => note.message);
  return {
    range: toRange(diagnostic),
    severity: severity === "error" ? lsp.DiagnosticSeverity.Error : lsp.DiagnosticSeverity.Warning,
    code,
    source: "tepui",
    message: [message, ...hints].join("\n"),
    tags: code === "unused-variable" ? [lsp.DiagnosticTag.Unnecessary] : undefined,
    relatedInformation: notes
      .filter(isInFile)
      .map((note) => ({ location: toLocation(workspace, note), message: note.message })),
  };
}

/** A comment is the author's text: it must not turn into a link or an image. */
function escapeMarkdown(text: string): string {
  return text.replace(/[\\`*_[\]<>#|~&!]/g, "\\$&").replaceAll("\n", "  \n");
}

export function toHover({ location, code, documentation }: Hover): lsp.Hover {
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  const value = `${fence}glsl\n${code}\n${fence}\n${escapeMarkdown(documentation)}`.trimEnd();
  return { contents: { kind: lsp.MarkupKind.Markdown, value }, range: toRange(location) };
}

export function toCompletions(completions: readonly Completion[]): lsp.CompletionList {
  const items = completions.map(({ name, kind, detail }, rank) => ({
    label: name,
    kind: KINDS[kind][0],
    detail: detail || undefined,
    sortText: String(rank).padStart(5, "0"),
  }));
  // Each letter of a swizzle opens further ones.
  return { isIncomplete: completions.some(({ kind }) => kind === "swizzle"), items };
}

export function toSignatureHelp({ signatures, activeSignature, activeParameter }: SignatureHelp): lsp.SignatureHelp {
  return {
    signatures: signatures.map(({ label, parameters, documentation }) => ({
      label,
      documentation: documentation || undefined,
      parameters: parameters.map((range) => ({ label: range })),
    })),
    activeSignature,
    activeParameter,
  };
}

export function toSymbol({ name, kind, detail, location, extent, children }: ShaderSymbol): lsp.DocumentSymbol {
  const [range, selectionRange] = [toRange(extent), toRange(location)];
  // Editors refuse a symbol whose name lies outside it, as one that `${…}` brought in may.
  const holdsName = extent.line <= location.line && location.endLine <= extent.endLine;
  return {
    name,
    detail,
    kind: KINDS[kind][1],
    range: holdsName ? range : selectionRange,
    selectionRange,
    children: children.map(toSymbol),
  };
}
