import { MAX_DIAGNOSTICS } from "./limits.ts";
import { type Located, type Location, NOWHERE, SourceFile, type SourceTable, type Span } from "./sources.ts";

export type Severity = "error" | "warning";

/** A location with the text of its first line, so that a code frame needs nothing else. */
export interface Excerpt extends Location {
  sourceLine: string;
}

/** A way out, or another place that bears on a diagnostic. */
export interface Note extends Partial<Excerpt> {
  message: string;
}

export interface Diagnostic extends Excerpt {
  severity: Severity;
  /** Stable; listed in `docs/diagnostics.md`. */
  code: string;
  message: string;
  notes: Note[];
}

/** Plain text is a note with no place; `undefined` lets a caller pass a hint that it may not have. */
export type NoteInput = Note | string | undefined;

const MAX_MACRO_NOTES = 8;

function excerpt(sources: SourceTable, span: Span): Excerpt {
  const [file, line] = sources.placeAt(span.start);
  return { ...sources.locate(span), sourceLine: file.lineText(line) };
}

export function noteAt(sources: SourceTable, span: Span, message: string): Note | undefined {
  return span.start === NOWHERE ? undefined : { message, ...excerpt(sources, span) };
}

/** The macros, innermost first, and then the includes through which a span was reached. */
function originNotes(sources: SourceTable, span: Span): NoteInput[] {
  const notes: NoteInput[] = [];
  let inner = span;
  let region = sources.regionAt(inner.start);
  while (!(region instanceof SourceFile)) {
    if (notes.length < MAX_MACRO_NOTES) {
      const shift = region.bodyStart - region.base;
      const end = sources.regionAt(inner.end) === region ? inner.end : inner.start;
      const inBody = { start: inner.start + shift, end: end + shift };
      notes.push(noteAt(sources, inBody, `in the expansion of \`${region.macro}\``));
    }
    inner = region;
    region = sources.regionAt(inner.start);
  }
  for (let at = region.includedAt; at !== null; at = sources.fileAt(at.start).includedAt) {
    notes.push(noteAt(sources, at, "included from here"));
  }
  return notes;
}

export function createDiagnostic(
  severity: Severity,
  code: string,
  where: Located,
  message: string,
  notes: readonly NoteInput[] = [],
): Diagnostic {
  const allNotes = [...notes, ...originNotes(where.sources, where)]
    .filter((note) => note !== undefined)
    .map((note) => (typeof note === "string" ? { message: note } : note));
  return { severity, code, message, ...excerpt(where.sources, where), notes: allNotes };
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some((diagnostic) => diagnostic.severity === "error");
}

/** Thrown, after its diagnostic is recorded, when going on would be useless. No public function lets it out. */
export class Halt {}

/** Collects the diagnostics of one compile. */
export class Reporter {
  readonly sources: SourceTable;
  readonly diagnostics: Diagnostic[] = [];
  errorCount = 0;
  private warningCount = 0;
  private lastErrorStart = NOWHERE;

  constructor(sources: SourceTable) {
    this.sources = sources;
  }

  create(severity: Severity, code: string, span: Span, message: string, notes: readonly NoteInput[]): Diagnostic {
    return createDiagnostic(
      severity,
      code,
      { sources: this.sources, start: span.start, end: span.end },
      message,
      notes,
    );
  }

  error(code: string, span: Span, message: string, ...notes: NoteInput[]): void {
    // A second error at the same place is the first one's echo.
    if (this.errorCount > 0 && span.start === this.lastErrorStart) return;
    this.lastErrorStart = span.start;
    if (this.errorCount === MAX_DIAGNOSTICS) {
      this.halt("too-many-errors", span, `stopped after ${MAX_DIAGNOSTICS} errors`);
    }
    this.add(this.create("error", code, span, message, notes));
  }

  /** Records an error that was made elsewhere. */
  add(error: Diagnostic): void {
    this.errorCount++;
    this.diagnostics.push(error);
  }

  warn(code: string, span: Span, message: string, ...notes: NoteInput[]): void {
    if (this.warningCount++ >= MAX_DIAGNOSTICS) return;
    this.diagnostics.push(this.create("warning", code, span, message, notes));
  }

  report(severity: Severity, code: string, span: Span, message: string, ...notes: NoteInput[]): void {
    if (severity === "error") this.error(code, span, message, ...notes);
    else this.warn(code, span, message, ...notes);
  }

  halt(code: string, span: Span, message: string, ...notes: NoteInput[]): never {
    this.add(this.create("error", code, span, message, notes));
    throw new Halt();
  }

  note(span: Span, message: string): Note | undefined {
    return noteAt(this.sources, span, message);
  }
}
