import * as lsp from "vscode-languageserver/node";
import type { Location } from "../../base/sources.ts";
import type { Position, Renaming } from "../../service/editor/results.ts";
import { toCompletions, toHover, toLocation, toRange, toSignatureHelp, toSymbol } from "./convert.ts";
import { formatDocument } from "./formatting.ts";
import type { Queries } from "./queries.ts";
import type { Workspace } from "./workspace.ts";

export const CAPABILITIES: lsp.ServerCapabilities = {
  positionEncoding: lsp.PositionEncodingKind.UTF16,
  textDocumentSync: { openClose: true, change: lsp.TextDocumentSyncKind.Incremental, save: true },
  hoverProvider: true,
  completionProvider: { triggerCharacters: [".", "#"] },
  signatureHelpProvider: { triggerCharacters: ["(", ","] },
  definitionProvider: true,
  referencesProvider: true,
  documentHighlightProvider: true,
  renameProvider: { prepareProvider: true },
  documentSymbolProvider: true,
  documentFormattingProvider: true,
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

function locationsOf(renaming: Renaming): Location[] {
  if (!renaming.ok) throw new lsp.ResponseError(lsp.LSPErrorCodes.RequestFailed, `Cannot rename: ${renaming.reason}`);
  return renaming.locations;
}

function contains({ file, line, column, endColumn }: Location, at: Position): boolean {
  return file === at.file && line === at.line && column <= at.column && at.column <= endColumn;
}

/** Outside a shader, as in the rest of a script, every answer is `null`. */
export function answerRequests(connection: lsp.Connection, workspace: Workspace, queries: Queries): void {
  const positionOf = ({ textDocument, position }: lsp.TextDocumentPositionParams): Position => ({
    file: workspace.pathOf(textDocument.uri),
    line: position.line + 1,
    column: position.character + 1,
  });

  connection.onHover((params) =>
    queries.ask(positionOf(params), (analysis, at, file) => {
      const hover = analysis.hover(at);
      return hover && toHover({ ...hover, location: file.written(hover.location) });
    }),
  );
  connection.onCompletion((params) =>
    queries.ask(positionOf(params), (analysis, at) => toCompletions(analysis.completions(at))),
  );
  connection.onSignatureHelp((params) => {
    const help = queries.ask(positionOf(params), (analysis, at) => analysis.signatureHelp(at));
    return help && toSignatureHelp(help);
  });
  connection.onDefinition((params) =>
    queries.ask(positionOf(params), (analysis, at, file) =>
      analysis.definitions(at).map((location) => toLocation(workspace, file.written(location))),
    ),
  );
  connection.onReferences((params) =>
    queries
      .references(positionOf(params))
      .filter(({ isDeclaration }) => params.context.includeDeclaration || !isDeclaration)
      .map((location) => toLocation(workspace, location)),
  );
  connection.onDocumentHighlight((params) => {
    const position = positionOf(params);
    const found = queries.ask(position, (analysis, at, file) =>
      analysis.references(at).map((each) => file.written(each)),
    );
    return found?.filter(({ file }) => file === position.file).map((location) => ({ range: toRange(location) }));
  });
  connection.onPrepareRename((params) => {
    const position = positionOf(params);
    const renaming = queries.rename(position);
    const here = renaming && locationsOf(renaming).find((location) => contains(location, position));
    return here && toRange(here);
  });
  connection.onRenameRequest((params) => {
    const renaming = queries.rename(positionOf(params), params.newName);
    if (renaming === undefined) return null;
    const changes: Record<string, lsp.TextEdit[]> = {};
    for (const location of locationsOf(renaming)) {
      const { uri, range } = toLocation(workspace, location);
      changes[uri] ??= [];
      changes[uri].push({ range, newText: params.newName });
    }
    return { changes };
  });
  connection.onDocumentSymbol(({ textDocument }) => queries.symbols(workspace.pathOf(textDocument.uri)).map(toSymbol));
  connection.onDocumentFormatting(({ textDocument, options }) =>
    formatDocument(workspace, workspace.pathOf(textDocument.uri), options),
  );
}
