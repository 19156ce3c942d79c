import { type Directive, groupDirectives, isDirective, type SourceItem } from "../../front/tokens/directives.ts";
import { joinPlaceholders } from "../../front/tokens/placeholders.ts";
import { endOf, isCode, isComment, type SourceToken } from "../../front/tokens/tokenize.ts";

/** A source as the things that must be written out, each with what stood before it. */

export type PieceKind =
  | "name"
  | "number"
  | "punctuation"
  /** Text that is replaced later, or that is no GLSL: it may become anything. */
  | "hole"
  | "comment"
  | "directive"
  | "end";

export interface Piece {
  readonly kind: PieceKind;
  /** Empty once it has been removed. */
  text: string;
  /** The blanks and comments before it, as written. */
  readonly gap: string;
  /** A line ends in the gap, outside any comment. */
  readonly startsLine: boolean;
  /** The caller looks for this text later. */
  readonly isKept: boolean;
  readonly isGapKept: boolean;
  readonly directive: Directive | undefined;
}

/** What stands for the holes of a template: a character for private use. */
const HOLE_MARKS = /[\ue000-\uf8ff]/;

export function mustStay(comment: SourceToken): boolean {
  return /^\/[*/]!|@license|@preserve|\$\{/.test(comment.value) || HOLE_MARKS.test(comment.value);
}

/** Whether a directive holds text that is replaced later, or that is no GLSL. */
export function hasUnknownText({ tokens }: Directive): boolean {
  return tokens.some(({ kind }) => kind === "hole" || kind === "stray");
}

/** For each character, whether it lies in one of the texts to keep. */
function keptCharacters(source: string, keep: readonly string[]): Uint8Array {
  const kept = new Uint8Array(source.length);
  for (const text of keep.filter((each) => each !== "")) {
    for (let at = source.indexOf(text); at >= 0; at = source.indexOf(text, at + text.length)) {
      kept.fill(1, at, at + text.length);
    }
  }
  return kept;
}

function kindOf(item: SourceItem): PieceKind {
  if (isDirective(item)) return "directive";
  if (isComment(item)) return "comment";
  return item.kind === "name" || item.kind === "number" || item.kind === "punctuation" ? item.kind : "hole";
}

/** three unrolls a loop only if no comment stands in its header or before its end, so those must stay. */
function hindersUnrolling(items: readonly SourceItem[]): Set<SourceItem> {
  const hindrances = new Set<SourceItem>();
  let comments: SourceItem[] = [];
  let isInHeader = false;
  for (const item of items) {
    if (isDirective(item)) {
      const pragma = item.name === "pragma" ? item.operands[0]?.value : undefined;
      if (pragma === "unroll_loop_end") for (const comment of comments) hindrances.add(comment);
      isInHeader = pragma === "unroll_loop_start";
      if (isInHeader && item.tokens.some(isComment)) hindrances.add(item);
      comments = [];
    } else if (isComment(item)) {
      comments.push(item);
      if (isInHeader) hindrances.add(item);
    } else if (isCode(item)) {
      isInHeader &&= item.value !== "{";
      comments = [];
    }
  }
  return hindrances;
}

export function readPieces(source: string, tokens: readonly SourceToken[], keep: readonly string[]): Piece[] {
  const kept = keptCharacters(source, keep);
  const items = groupDirectives(joinPlaceholders(source, tokens));
  const hindrances = hindersUnrolling(items);
  const pieces: Piece[] = [];
  let gapStart = source.startsWith("\ufeff") ? 1 : 0;
  let startsLine = false;

  function add(kind: PieceKind, start: number, end: number, item?: SourceItem): void {
    const isKept = kept.subarray(start, end).includes(1) || (item !== undefined && hindrances.has(item));
    const directive = item !== undefined && isDirective(item) ? item : undefined;
    const gap = source.slice(gapStart, start);
    const isGapKept = kept.subarray(gapStart, start).includes(1);
    pieces.push({ kind, text: source.slice(start, end), gap, startsLine, isKept, isGapKept, directive });
    gapStart = end;
    startsLine = false;
  }

  for (const item of items) {
    if (isDirective(item)) add("directive", item.start, item.end, item);
    else if (isCode(item) || hindrances.has(item) || (isComment(item) && mustStay(item))) {
      add(kindOf(item), item.start, endOf(item), item);
    } else startsLine ||= item.kind === "newline" || item.kind === "line-comment";
  }
  add("end", source.length, source.length);
  return pieces;
}
