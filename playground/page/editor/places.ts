/** Between tepui's lines and columns and CodeMirror's offsets. */
import type { Text } from "@codemirror/state";
import type { Location, Position } from "../../../src/api/service.ts";

/** Clamped, since `#line` or an edit can put a place outside the text. */
export function offsetOf(doc: Text, line: number, column: number): number {
  const { from, to } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  return Math.min(from + Math.max(column - 1, 0), to);
}

export function rangeOf(doc: Text, { line, column, endLine, endColumn }: Location): { from: number; to: number } {
  const from = offsetOf(doc, line, column);
  return { from, to: Math.max(from, offsetOf(doc, endLine, endColumn)) };
}

export function positionOf(doc: Text, file: string, offset: number): Position {
  const { number, from } = doc.lineAt(offset);
  return { file, line: number, column: offset - from + 1 };
}
