import type { Diagnostic, Excerpt, Note } from "../../base/diagnostics.ts";
import { isEngineFile, WRAPPER_NAME } from "./names.ts";
import { blankComments, linesOf } from "./text.ts";
import type { Wrapper } from "./wrapper.ts";

/** Rewrites the diagnostics of a completed shader in terms of what the user wrote. */

const INCLUDED = "included from here";

function isPlaced(note: Note): note is Note & Excerpt {
  return note.file !== undefined;
}

function excerptOf({ file, line, column, endLine, endColumn, sourceLine }: Excerpt): Excerpt {
  return { file, line, column, endLine, endColumn, sourceLine };
}

function excerptAt({ source }: Wrapper, offset: number, length: number): Excerpt {
  const before = linesOf(source.text.slice(0, offset));
  const line = before.length;
  const column = before[line - 1].length + 1;
  const sourceLine = linesOf(source.text)[line - 1];
  return { file: source.name, line, column, endLine: line, endColumn: column + length, sourceLine };
}

/** Shows the line as it was written, not as the engine changed it. */
function asWritten<Place extends Excerpt>(wrapper: Wrapper, place: Place): Place {
  const texts = wrapper.edited.get(place.file);
  if (texts === undefined) return place;
  const [written, compiled] = texts.map(linesOf);
  // After a `#line`, the number says nothing.
  const index = compiled[place.line - 1] === place.sourceLine ? place.line - 1 : compiled.indexOf(place.sourceLine);
  return index < 0 ? place : { ...place, sourceLine: written[index] };
}

function restoreNote(wrapper: Wrapper, note: Note): Note[] {
  if (!isPlaced(note)) return [note];
  if (note.file !== WRAPPER_NAME) return [asWritten(wrapper, note)];
  if (note.message === INCLUDED) return [];
  return [{ message: `the preset adds \`${note.sourceLine}\`` }];
}

/** The place in the user's text that answers for an error in the wrapper. */
function placeForWrapper(wrapper: Wrapper, { line }: Excerpt): Excerpt {
  if (line <= wrapper.sourceLine) return excerptAt(wrapper, 0, 1);
  const { text } = wrapper.source;
  const name = wrapper.flavour.epilogue?.blames ?? "";
  const offset = name === "" ? -1 : blankComments(text).search(new RegExp(`\\b${name}\\b`));
  return offset >= 0 ? excerptAt(wrapper, offset, name.length) : excerptAt(wrapper, text.trimEnd().length, 1);
}

/** An error in a chunk is shown at the user's `#include`, with the chunk's line as a note. */
function leaveEngine(wrapper: Wrapper, error: Diagnostic): Diagnostic {
  if (error.file === WRAPPER_NAME) return { ...error, ...placeForWrapper(wrapper, error) };
  const inChunk = { message: `in the chunk ${error.file}`, ...excerptOf(error) };
  const inclusion = error.notes
    .filter(isPlaced)
    .find(({ message, file }) => message === INCLUDED && !isEngineFile(file));
  const notes = [inChunk, ...error.notes.filter((note) => note !== inclusion)];
  return { ...error, ...(inclusion === undefined ? excerptAt(wrapper, 0, 1) : excerptOf(inclusion)), notes };
}

function relocate(wrapper: Wrapper, diagnostic: Diagnostic): Diagnostic | undefined {
  if (diagnostic.file === wrapper.source.name || !isEngineFile(diagnostic.file)) return diagnostic;
  // What is said of the whole shader points at its first character, which is the wrapper's.
  const isOfWhole = diagnostic.line === 1 && diagnostic.endColumn === 2;
  const origin = diagnostic.file === WRAPPER_NAME && !isOfWhole ? wrapper.origins.get(diagnostic.line) : undefined;
  if (origin !== undefined) return { ...diagnostic, ...origin, endLine: origin.line };
  return diagnostic.severity === "error" ? leaveEngine(wrapper, diagnostic) : undefined;
}

export function restoreDiagnostics(wrapper: Wrapper, diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.flatMap((diagnostic) => {
    const relocated = relocate(wrapper, diagnostic);
    if (relocated === undefined) return [];
    const notes = relocated.notes.flatMap((note) => restoreNote(wrapper, note));
    const hint = wrapper.flavour.hintFor?.(diagnostic);
    if (hint !== undefined && !notes.some(({ message }) => message === hint)) notes.push({ message: hint });
    const message = wrapper.flavour.reword?.(diagnostic.message) ?? diagnostic.message;
    return [{ ...asWritten(wrapper, relocated), message, notes }];
  });
}
