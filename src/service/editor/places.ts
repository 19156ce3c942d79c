import { type Location, SourceFile, type SourceTable } from "../../base/sources.ts";

/** Between the positions of a compile and the places in its files. */

/** An offset into a file's `text`. */
export interface Place {
  readonly file: SourceFile;
  readonly offset: number;
}

/** The same for every inclusion of a file, and in every compile. */
export function keyOf({ file, offset }: Place): string {
  return `${offset} ${file.name}`;
}

/** `<defines>`, and what an engine's preset adds, are no files that an editor could open. */
export function isWritten({ file }: Place): boolean {
  return !file.name.startsWith("<");
}

export function lineAround({ file: { text }, offset }: Place): [start: number, end: number] {
  const end = text.indexOf("\n", offset);
  return [offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1, end < 0 ? text.length : end];
}

export function locationOf({ file, offset }: Place, length: number): Location {
  const [line, column] = file.lineAndColumn(file.base + offset);
  const [endLine, lastColumn] = file.lineAndColumn(file.base + offset + Math.max(length - 1, 0));
  return { file: file.name, line, column, endLine, endColumn: length === 0 ? column : lastColumn + 1 };
}

/** The last offset that is not after a line and column. */
export function offsetAt(file: SourceFile, line: number, column: number): number {
  let low = 0;
  let high = file.text.length;
  while (low < high) {
    const middle = (low + high + 1) >>> 1;
    const [atLine, atColumn] = file.lineAndColumn(file.base + middle);
    if (atLine < line || (atLine === line && atColumn <= column)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Where a token is spelled: for one that a macro's body gave, in that body. */
export function spelledAt(sources: SourceTable, position: number): Place {
  let at = position;
  let region = sources.regionAt(at);
  while (!(region instanceof SourceFile)) {
    at += region.bodyStart - region.base;
    region = sources.regionAt(at);
  }
  return { file: region, offset: at - region.base };
}

/** Where a token takes effect: for one that a macro's body gave, at the macro's use. */
export function readAt(sources: SourceTable, position: number): Place {
  let at = Math.max(position, 0);
  let region = sources.regionAt(at);
  while (!(region instanceof SourceFile)) {
    at = region.start;
    region = sources.regionAt(at);
  }
  return { file: region, offset: at - region.base };
}

interface Inclusion {
  readonly offset: number;
  readonly file: SourceFile;
}

/** Numbers places in the order in which they are read, as if every include were written out. */
export class ReadingOrder {
  private readonly sources: SourceTable;
  private readonly inclusions = new Map<SourceFile, Inclusion[]>();
  private readonly starts = new Map<SourceFile, number>();
  private readonly lengths = new Map<SourceFile, number>();

  constructor(sources: SourceTable) {
    this.sources = sources;
    for (const file of sources.files) {
      this.inclusions.set(file, []);
      if (file.includedAt === null) continue;
      const { file: parent, offset } = readAt(sources, file.includedAt.end);
      this.inclusions.get(parent)?.push({ offset, file });
    }
    for (const file of [...sources.files].reverse()) this.lengths.set(file, this.within(file, file.text.length + 1));
    for (const file of sources.files) {
      // The caller's macros come before the shader.
      const ownStart = file === sources.files[0] ? 0 : -file.text.length - 1;
      this.starts.set(file, file.includedAt === null ? ownStart : this.ofPosition(file.includedAt.end));
    }
  }

  private within(file: SourceFile, offset: number): number {
    let total = offset;
    for (const inclusion of this.inclusions.get(file) ?? []) {
      if (inclusion.offset < offset) total += this.lengths.get(inclusion.file) ?? 0;
    }
    return total;
  }

  ofPlace({ file, offset }: Place): number {
    return (this.starts.get(file) ?? 0) + this.within(file, offset);
  }

  ofPosition(position: number): number {
    return this.ofPlace(readAt(this.sources, position));
  }
}
