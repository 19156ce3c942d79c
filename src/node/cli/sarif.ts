import { isAbsolute, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import manifest from "../../../package.json" with { type: "json" };
import type { Diagnostic, Excerpt } from "../../base/diagnostics.ts";
import { hasPlace } from "../embedded/mapped-text.ts";
import { isInside, slashed } from "../project/files.ts";

/** Diagnostics as a SARIF 2.1.0 log, which code review tools show beside the lines. */

/** Relative where it can be, since a review tool knows only the repository. */
function uriOf(file: string): string {
  if (!isInside(file, "") && isAbsolute(file)) return pathToFileURL(file).href;
  return slashed(relative("", resolve(file)))
    .split("/")
    .map(encodeURIComponent)
    .join("/");
}

/** SARIF reads braces as placeholders, and brackets as links. */
function messageOf(text: string): object {
  return { text: text.replace(/[{}]/g, "$&$&").replace(/\[([^\]]*)\](?=\()/g, "\\[$1\\]") };
}

function physicalLocation({ file, line, column, endLine, endColumn }: Excerpt): object {
  return {
    artifactLocation: { uri: uriOf(file) },
    region: { startLine: line, startColumn: column, endLine, endColumn },
  };
}

function resultOf(diagnostic: Diagnostic, ruleIndex: number): object {
  const { code, severity, message, notes } = diagnostic;
  const hints = notes.filter((note) => !hasPlace(note)).map((note) => note.message);
  return {
    ruleId: code,
    ruleIndex,
    level: severity,
    message: messageOf([message, ...hints].join("\n")),
    locations: [{ physicalLocation: physicalLocation(diagnostic) }],
    relatedLocations: notes
      .filter(hasPlace)
      .map((note, id) => ({ id, physicalLocation: physicalLocation(note), message: messageOf(note.message) })),
  };
}

export function sarifOf(diagnostics: readonly Diagnostic[]): object {
  const codes = [...new Set(diagnostics.map(({ code }) => code))].sort();
  const driver = { name: manifest.name, semanticVersion: manifest.version, rules: codes.map((id) => ({ id })) };
  const results = diagnostics.map((diagnostic) => resultOf(diagnostic, codes.indexOf(diagnostic.code)));
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver }, columnKind: "utf16CodeUnits", results }],
  };
}
