import { groupDirectives, isDirective, type SourceItem } from "../../front/tokens/directives.ts";
import { joinPlaceholders } from "../../front/tokens/placeholders.ts";
import { endOf, isBlank, type SourceToken } from "../../front/tokens/tokenize.ts";

export type AtomKind = "word" | "punctuation" | "hole" | "line-comment" | "block-comment" | "directive";

/** Where a line is indented: some levels past the line that holds an earlier atom, or past the margin. */
export interface Indentation {
  readonly anchor: Atom | undefined;
  readonly levels: number;
  /** The first atom inside the bracket that is the anchor. If they share a line, later lines align with it. */
  readonly alignWith?: Atom;
}

/** Something that is written as it is. Formatting decides only what stands between atoms. */
export interface Atom {
  readonly kind: AtomKind;
  readonly text: string;
  /** Line ends before it in the source. */
  readonly writtenBreaks: number;
  readonly touchesPrevious: boolean;

  /** Line ends to write before it. */
  breaks: number;
  hasSpace: boolean;
  indentation: Indentation;
  /** How unwelcome a break before it is, in a line that is too long; `undefined` where there can be none. */
  breakCost: number | undefined;

  /** The indentation of its line, and its own column, once it is laid out. */
  margin: number;
  column: number;
  /** Further spaces before it, which line it up in a table. */
  padding: number;
}

export const MARGIN: Indentation = { anchor: undefined, levels: 0 };

function kindOf({ kind }: SourceItem): AtomKind {
  if (kind === "directive-line") return "directive";
  if (kind === "name" || kind === "number") return "word";
  return kind === "punctuation" || kind === "line-comment" || kind === "block-comment" ? kind : "hole";
}

function textOf(source: string, item: SourceItem): string {
  if (!isDirective(item)) return item.text;
  const last = item.tokens.filter((token) => !isBlank(token)).at(-1) as SourceToken;
  // Without the space after it, a backslash would continue the line.
  return source.slice(item.start, last.text.endsWith("\\") ? item.end : endOf(last));
}

export function readAtoms(source: string, tokens: readonly SourceToken[]): Atom[] {
  const atoms: Atom[] = [];
  let writtenBreaks = 0;
  let touchesPrevious = true;
  for (const item of groupDirectives(joinPlaceholders(source, tokens))) {
    if (!isDirective(item) && isBlank(item)) {
      if (item.kind !== "space") writtenBreaks++;
      touchesPrevious = false;
      continue;
    }
    atoms.push({
      kind: kindOf(item),
      text: textOf(source, item),
      writtenBreaks,
      touchesPrevious,
      breaks: 0,
      hasSpace: false,
      indentation: MARGIN,
      breakCost: undefined,
      margin: 0,
      column: 0,
      padding: 0,
    });
    writtenBreaks = 0;
    touchesPrevious = true;
  }
  return atoms;
}

export function isCommentAtom(atom: Atom | undefined): boolean {
  return atom?.kind === "line-comment" || atom?.kind === "block-comment";
}
