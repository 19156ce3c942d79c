/**
 * A position is one integer. Each file and each macro expansion of a compile owns a range of them, so a position
 * leads back through macros and includes. Lines and columns are worked out only when somebody asks.
 */

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A span that can be located outside its own compile. */
export interface Located extends Span {
  readonly sources: SourceTable;
}

/** The position of something that nobody wrote, such as a built-in variable. */
export const NOWHERE = -1;

/** Lines and columns count from 1; the end is exclusive. */
export interface Location {
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

/** Counts the entries of an ascending list that are at most `value`. */
export function countAtMost(sorted: readonly number[], value: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** What a `#line` directive says of the lines after it. */
export interface Renumbering {
  readonly shift: number;
  readonly fileName: string;
  /** The value of `__FILE__`. */
  readonly fileNumber: number;
}

export class SourceFile {
  readonly name: string;
  readonly base: number;
  /** The `#include` that brought this file in. */
  readonly includedAt: Span | null;
  /** What the lexer reads: every line ends in `\n`, and continued lines are joined. */
  readonly text: string;
  private readonly written: string;
  /** Offsets in `text` where a line continuation was removed. */
  readonly joins: number[] = [];
  private lineStarts: number[] | null = null;
  private readonly renumberedLines: number[] = [];
  private readonly renumberings: Renumbering[] = [];

  constructor(name: string, source: string, base: number, includedAt: Span | null) {
    this.name = name;
    this.base = base;
    this.includedAt = includedAt;
    const body = source.charCodeAt(0) === 0xfeff ? source.slice(1) : source;
    this.written = body.includes("\r") ? body.replace(/\r\n?/g, "\n") : body;
    this.text = this.written.includes("\\") ? this.joinContinuedLines() : this.written;
  }

  private joinContinuedLines(): string {
    return this.written.replace(/\\\n/g, (_match: string, offset: number) => {
      this.joins.push(offset - 2 * this.joins.length);
      return "";
    });
  }

  private starts(): number[] {
    if (this.lineStarts === null) {
      this.lineStarts = [0];
      for (let at = this.written.indexOf("\n"); at >= 0; at = this.written.indexOf("\n", at + 1)) {
        this.lineStarts.push(at + 1);
      }
    }
    return this.lineStarts;
  }

  lineAndColumn(position: number): [line: number, column: number] {
    const joinedOffset = position - this.base;
    const offset = joinedOffset + 2 * countAtMost(this.joins, joinedOffset);
    const starts = this.starts();
    const line = countAtMost(starts, offset);
    return [line, offset - starts[line - 1] + 1];
  }

  renumber(fromLine: number, renumbering: Renumbering): void {
    this.renumberedLines.push(fromLine);
    this.renumberings.push(renumbering);
  }

  renumberingAt(line: number): Renumbering {
    const latest = countAtMost(this.renumberedLines, line) - 1;
    return latest < 0 ? { shift: 0, fileName: this.name, fileNumber: 0 } : this.renumberings[latest];
  }

  lineText(line: number): string {
    const starts = this.starts();
    const end = line < starts.length ? starts[line] - 1 : this.written.length;
    return this.written.slice(starts[line - 1], end);
  }
}

/** One use of a macro. The span is the use; the positions from `base` on mirror those from `bodyStart` on. */
export interface Expansion extends Span {
  readonly macro: string;
  readonly base: number;
  readonly bodyStart: number;
}

export class SourceTable {
  readonly files: SourceFile[] = [];
  private readonly regions: (SourceFile | Expansion)[] = [];
  private readonly bases: number[] = [];
  private nextBase = 0;

  private addRegion(region: SourceFile | Expansion, length: number): void {
    this.regions.push(region);
    this.bases.push(region.base);
    // The extra position keeps an exclusive end inside its own region.
    this.nextBase += length + 1;
  }

  addFile(name: string, source: string, includedAt: Span | null = null): SourceFile {
    const file = new SourceFile(name, source, this.nextBase, includedAt);
    this.files.push(file);
    this.addRegion(file, file.text.length);
    return file;
  }

  /** Records a macro's use, and returns what to add to the position of each token of its body. */
  addExpansion(macro: string, body: Span, start: number, end: number): number {
    const base = this.nextBase;
    this.addRegion({ macro, base, bodyStart: body.start, start, end }, body.end - body.start);
    return base - body.start;
  }

  regionAt(position: number): SourceFile | Expansion {
    return this.regions[countAtMost(this.bases, Math.max(position, 0)) - 1];
  }

  /** Follows a position out of any macros, to the start or the end of the outermost use. */
  private leaveMacros(position: number, side: "start" | "end"): [SourceFile, number] {
    let at = Math.max(position, 0);
    let region = this.regionAt(at);
    while (!(region instanceof SourceFile)) {
      at = side === "start" ? region.start : region.end;
      region = this.regionAt(at);
    }
    return [region, at];
  }

  fileAt(position: number): SourceFile {
    return this.leaveMacros(position, "start")[0];
  }

  /** The line and column in the text as it was given, whatever `#line` says. */
  placeAt(position: number, sideOfMacro: "start" | "end" = "start"): [file: SourceFile, line: number, column: number] {
    const [file, start] = this.leaveMacros(position, sideOfMacro);
    return [file, ...file.lineAndColumn(start)];
  }

  /** Where a span stands in the file that its author wrote, which `#line` may name. */
  locate(span: Span): Location {
    const [file, start] = this.leaveMacros(span.start, "start");
    const [endFile, end] = this.leaveMacros(span.end, "end");
    const [line, column] = file.lineAndColumn(start);
    const [endLine, lastColumn] = file.lineAndColumn(endFile === file && end > start ? end - 1 : start);
    const renumbering = file.renumberingAt(line);
    const shift = Math.max(renumbering.shift, 1 - line);
    return {
      file: renumbering.fileName,
      line: line + shift,
      column,
      endLine: endLine + shift,
      endColumn: lastColumn + 1,
    };
  }
}
