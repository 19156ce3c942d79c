import { wouldFuse } from "../../front/tokens/tokenize.ts";
import type { Piece } from "./pieces.ts";

/** Writes pieces with as little between them as any later text allows. */

/** Babylon converts these only at the start of a line, or after a semicolon. */
const LINE_STARTERS = new Set(["attribute", "varying", "uniform"]);

function endsLine({ kind, text }: Piece): boolean {
  return kind === "directive" || (kind === "comment" && text.startsWith("//"));
}

/** It may become, or stand next to, a directive or a comment. */
function isUnknown(piece: Piece | undefined): boolean {
  return piece === undefined || piece.kind === "hole" || piece.kind === "end";
}

function needsSpace(left: Piece, right: Piece): boolean {
  if (left.kind === "comment") return false;
  // To some preprocessors, `0xE+1` and `1 .x` without their spaces are one number.
  const looksLikeExponent = /[eE]$/.test(left.text) && /^[-+]/.test(right.text);
  if (left.kind === "number" && (right.text === "." || looksLikeExponent)) return true;
  // A kept text, or a name such as `__DISTANCE__`, is there to be replaced, perhaps by a negative number.
  if (/^[-+]$/.test(left.text) && (right.isKept || right.text.includes("__"))) return true;
  return wouldFuse(left.text, right.text);
}

interface Gap {
  readonly isEmpty: boolean;
  readonly startsLine: boolean;
  /** A hole earlier on the line may start a comment or a directive. */
  readonly followsHole: boolean;
}

function separator(left: Piece | undefined, right: Piece, gap: Gap): string {
  if (left === undefined && right.directive?.name === "version") return "";
  if (gap.startsLine) {
    const isEdge = isUnknown(left) || isUnknown(right) || left?.isKept || right.isKept || gap.followsHole;
    if (isEdge || right.kind === "directive" || (left !== undefined && endsLine(left))) return "\n";
    if (LINE_STARTERS.has(right.text) && left?.text !== ";") return "\n";
  }
  if (left === undefined || isUnknown(left) || isUnknown(right)) return gap.isEmpty ? "" : " ";
  return !gap.isEmpty && needsSpace(left, right) ? " " : "";
}

export function writePieces(pieces: readonly Piece[]): string {
  const parts: string[] = [];
  let left: Piece | undefined;
  let isEmpty = true;
  let startsLine = false;
  let followsHole = false;
  for (const piece of pieces) {
    const isRemoved = piece.text === "" && piece.kind !== "end";
    isEmpty &&= piece.gap === "" && !isRemoved;
    startsLine ||= piece.startsLine;
    if (isRemoved) continue;
    parts.push(piece.isGapKept ? piece.gap : separator(left, piece, { isEmpty, startsLine, followsHole }), piece.text);
    followsHole = piece.kind === "hole" || (followsHole && !startsLine);
    left = piece;
    isEmpty = true;
    // A directive may follow a comment, if nothing else stands before it on its line.
    startsLine &&= piece.kind === "comment";
  }
  return parts.join("");
}

/** Leaves every piece on its line, for a shader that reads `__LINE__`. */
export function writeOnSameLines(pieces: readonly Piece[]): string {
  return pieces
    .map(({ gap, text, isGapKept, startsLine }) => {
      if (isGapKept || gap === "") return gap + text;
      const lineEnds = "\n".repeat(gap.match(/\r\n?|\n/g)?.length ?? 0);
      return (lineEnds || (startsLine ? "\n" : " ")) + text;
    })
    .join("");
}
