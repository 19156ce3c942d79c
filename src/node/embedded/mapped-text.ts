/** Text that is put together from parts of other texts, and the way back from it to what an author wrote. */
import type { Diagnostic, Excerpt, Note } from "../../base/diagnostics.ts";
import { countAtMost } from "../../base/sources.ts";

/** A named text with lines, which count from 1 as columns do. */
export class Document {
  readonly name: string;
  readonly text: string;
  private lineStarts: number[] | undefined;

  constructor(name: string, text: string) {
    this.name = name;
    this.text = text;
  }

  private starts(): number[] {
    this.lineStarts ??= [0, ...Array.from(this.text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
    return this.lineStarts;
  }

  placeAt(offset: number): [line: number, column: number] {
    const line = countAtMost(this.starts(), offset);
    return [line, offset - this.starts()[line - 1] + 1];
  }

  lineText(line: number): string {
    const starts = this.starts();
    return this.text.slice(starts[line - 1] ?? this.text.length, starts[line]).replace(/\r?\n?$/, "");
  }

  excerpt(start: number, end: number): Excerpt {
    const [line, column] = this.placeAt(start);
    const [endLine, endColumn] = this.placeAt(Math.max(start, end));
    return { file: this.name, line, column, endLine, endColumn, sourceLine: this.lineText(line) };
  }

  /** The offsets of an excerpt of this text. After a `#line` the numbers are others, and the line's text decides. */
  rangeOf(excerpt: Excerpt): [start: number, end: number] | undefined {
    if (excerpt.file !== this.name) return undefined;
    const starts = this.starts();
    const hasText = (line: number): boolean => this.lineText(line) === excerpt.sourceLine;
    const isAsNumbered = excerpt.line <= starts.length && hasText(excerpt.line);
    const index = isAsNumbered ? excerpt.line - 1 : starts.findIndex((_, at) => hasText(at + 1));
    if (index < 0) return undefined;
    const endLineStart = starts[index + excerpt.endLine - excerpt.line] ?? this.text.length;
    return [starts[index] + excerpt.column - 1, Math.min(endLineStart + excerpt.endColumn - 1, this.text.length)];
  }
}

/** Text, and the range that it stands for. If the two are equally long, they match character by character. */
export interface Piece {
  readonly text: string;
  readonly origin: Document;
  readonly start: number;
  readonly end: number;
}

export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

export function copyOf(origin: Document, start: number, end: number): Piece {
  return { text: origin.text.slice(start, end), origin, start, end };
}

function isCopy(piece: Piece): boolean {
  return piece.text.length === piece.end - piece.start;
}

export class MappedText extends Document {
  readonly pieces: readonly Piece[];
  private readonly offsets: number[] = [];

  constructor(name: string, pieces: readonly Piece[]) {
    super(name, pieces.map((piece) => piece.text).join(""));
    this.pieces = pieces.filter((piece, index) => piece.text !== "" || (index === 0 && this.text === ""));
    let offset = 0;
    for (const piece of this.pieces) {
      this.offsets.push(offset);
      offset += piece.text.length;
    }
  }

  /** Where the character at `offset` was written. */
  originAt(offset: number): [origin: Document, start: number, end: number] {
    const index = countAtMost(this.offsets, Math.max(offset, 0)) - 1;
    const piece = this.pieces[index];
    const inside = offset - this.offsets[index];
    if (inside >= piece.text.length) return [piece.origin, piece.end, piece.end];
    if (!isCopy(piece)) return [piece.origin, piece.start, piece.end];
    return [piece.origin, piece.start + inside, piece.start + inside + 1];
  }

  /** A part of this text, as pieces of its origins. */
  slice(start: number, end: number): Piece[] {
    const first = countAtMost(this.offsets, start) - 1;
    return this.pieces.slice(first, countAtMost(this.offsets, end - 1)).map((piece, index) => {
      const offset = this.offsets[first + index];
      const [from, to] = [Math.max(start - offset, 0), Math.min(end - offset, piece.text.length)];
      const text = piece.text.slice(from, to);
      return isCopy(piece) ? { ...piece, text, start: piece.start + from, end: piece.start + to } : { ...piece, text };
    });
  }

  /** The offset here of an offset in the origins, if that place went into this text. */
  offsetOf(originOffset: number): number | undefined {
    const inside = this.pieces.findIndex(({ start, end }) => start <= originOffset && originOffset < end);
    if (inside >= 0) {
      const piece = this.pieces[inside];
      return this.offsets[inside] + (isCopy(piece) ? originOffset - piece.start : 0);
    }
    const before = this.pieces.findIndex(({ end }) => end === originOffset);
    return before < 0 ? undefined : this.offsets[before] + this.pieces[before].text.length;
  }

  /** The same place in the text that it came from; `undefined` for a place that is not in this text. */
  originOf(excerpt: Excerpt): Excerpt | undefined {
    const range = this.rangeOf(excerpt);
    if (range === undefined) return undefined;
    const [origin, start, firstEnd] = this.originAt(range[0]);
    const [lastOrigin, , end] = this.originAt(Math.max(range[0], range[1] - 1));
    return origin.excerpt(start, lastOrigin === origin && end > start ? end : firstEnd);
  }

  relocate(diagnostics: readonly Diagnostic[]): Diagnostic[] {
    return diagnostics.map((diagnostic) => moved(diagnostic, (excerpt) => this.originOf(excerpt)));
  }
}

/** `edits` do not overlap. */
export function edited(origin: Document, edits: readonly Edit[]): MappedText {
  const pieces: Piece[] = [];
  let copied = 0;
  for (const edit of [...edits].sort((a, b) => a.start - b.start)) {
    pieces.push(copyOf(origin, copied, edit.start), { ...edit, origin });
    copied = edit.end;
  }
  pieces.push(copyOf(origin, copied, origin.text.length));
  return new MappedText(origin.name, pieces);
}

export function hasPlace(note: Note): note is Note & Excerpt {
  return note.sourceLine !== undefined;
}

/** A diagnostic with its own place, and those of its notes, replaced. */
export function moved(diagnostic: Diagnostic, move: (excerpt: Excerpt) => Excerpt | undefined): Diagnostic {
  const notes = diagnostic.notes.map((note) => (hasPlace(note) ? { ...note, ...move(note) } : note));
  return { ...diagnostic, ...move(diagnostic), notes };
}
