import { type Excerpt, noteAt } from "../../base/diagnostics.ts";
import type { SourceFile, SourceTable, Span } from "../../base/sources.ts";
import type { Module } from "../../tree/nodes.ts";
import { findMain } from "../../tree/queries.ts";

export function excerptOf(sources: SourceTable, { start, end }: Span): Excerpt {
  const { message: _, ...excerpt } = noteAt(sources, { start: Math.max(start, 0), end }, "") ?? {};
  return excerpt as Excerpt;
}

export function writtenText(file: SourceFile): string {
  const [lineCount] = file.lineAndColumn(file.base + file.text.length);
  return Array.from({ length: lineCount }, (_, index) => file.lineText(index + 1)).join("\n");
}

/** The file that was compiled. If it has no code, or is made up like `<preset>`, the one with `main`. */
export function ownFileOf(module: Module): string {
  const [{ name }] = module.sources.files;
  const main = findMain(module);
  const hasCode = module.functions.some((each) => each.sources.locate(each).file === name);
  return (hasCode && !name.startsWith("<")) || main === undefined ? name : main.sources.locate(main).file;
}

export function findText(module: Module, name: string): string | null {
  const tables = new Set([module.sources, ...module.functions.map(({ sources }) => sources)]);
  const file = [...tables].flatMap(({ files }) => files).find((each) => each.name === name);
  return file === undefined ? null : writtenText(file);
}
