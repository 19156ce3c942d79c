import type { Diagnostic } from "../../base/diagnostics.ts";
import { refusalToRead, unclosedComment } from "../../front/tokens/report.ts";
import { tokenize } from "../../front/tokens/tokenize.ts";
import { shortenDirective } from "./directives.ts";
import { shortenFunctions } from "./functions.ts";
import { shortenNumbers } from "./numbers.ts";
import { readPieces } from "./pieces.ts";
import { writeOnSameLines, writePieces } from "./write.ts";

/** Minifies text that is completed later, by macros and code that we cannot see. */

/** After `#include` lines, this is what `onBeforeCompile` hooks search for most. */
const ALWAYS_KEPT = ["void main() {"];

/** The shorter text, or why there is none. */
export function minifyText(source: string, name: string, keep: readonly string[]): string | Diagnostic {
  const refusal = refusalToRead(name, source);
  if (refusal !== undefined) return refusal;
  const tokens = tokenize(source);
  const error = unclosedComment(name, source, tokens);
  if (error !== undefined) return error;

  const pieces = readPieces(source, tokens, [...ALWAYS_KEPT, ...keep]);
  if (tokens.some(({ value }) => value === "__LINE__")) return writeOnSameLines(pieces);
  for (const piece of pieces) {
    if (piece.isKept || piece.kind === "hole" || piece.kind === "comment") continue;
    const { directive, text } = piece;
    piece.text = directive === undefined ? text.replace(/\\(\r\n?|\n)/g, "") : shortenDirective(directive, text);
  }
  shortenNumbers(pieces);
  shortenFunctions(pieces);
  return writePieces(pieces);
}
