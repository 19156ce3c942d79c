import type { SourceFile } from "../../base/sources.ts";
import { KEYWORDS } from "../../front/glsl/keywords.ts";
import { type Directive, groupDirectives, isDirective } from "../../front/tokens/directives.ts";
import { endOf, isCode, isComment, type SourceToken, tokenize } from "../../front/tokens/tokenize.ts";

/** A file as text, with its inactive groups and macro bodies, which the compiler never reads as code. */

export interface CodeToken extends SourceToken {
  /** The directive that it is part of. */
  readonly directive: Directive | null;
  /** The token before it in the same directive, or else the one before it outside any. */
  readonly previous: CodeToken | null;
  /** The innermost `(`, `[` or `{` that is open before it; for a closing one, that which it closes. */
  readonly opener: CodeToken | null;
}

const OPENERS: ReadonlyMap<string, string> = new Map([
  [")", "("],
  ["]", "["],
  ["}", "{"],
]);

/** The bracket that is open after a token. */
export function openAfter(token: CodeToken | null): CodeToken | null {
  if (token === null) return null;
  const { text, opener } = token;
  if (text === "(" || text === "[" || text === "{") return token;
  if (opener !== null && opener.text === OPENERS.get(text)) return opener.opener;
  // In half-typed code, the end of a statement closes what it left open.
  let open = opener;
  while (text === ";" && open !== null && open.text !== "{" && open.previous?.text !== "for") open = open.opener;
  return open;
}

function follow(previous: CodeToken | null, token: SourceToken, directive: Directive | null): CodeToken {
  let opener = openAfter(previous);
  while (token.text === "}" && opener !== null && opener.text !== "{") opener = opener.opener;
  const { kind, text, value, start } = token;
  return { kind, text, value, start, directive, previous, opener };
}

/** The last of the tokens that starts before `offset`. */
function lastBefore<Token extends SourceToken>(tokens: readonly Token[], offset: number): Token | undefined {
  let low = 0;
  let high = tokens.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (tokens[middle].start < offset) low = middle + 1;
    else high = middle;
  }
  return tokens[low - 1];
}

export class FileTokens {
  readonly code: CodeToken[] = [];
  readonly directives: Directive[] = [];
  private readonly comments: SourceToken[];
  private readonly outsideDirectives: CodeToken[] = [];

  constructor(file: SourceFile) {
    const tokens = tokenize(file.text);
    this.comments = tokens.filter(isComment);
    for (const item of groupDirectives(tokens)) {
      if (isDirective(item)) {
        this.addDirective(item);
      } else if (isCode(item)) {
        const token = follow(this.outsideDirectives.at(-1) ?? null, item, null);
        this.outsideDirectives.push(token);
        this.code.push(token);
      }
    }
  }

  private addDirective(directive: Directive): void {
    this.directives.push(directive);
    let previous: CodeToken | null = null;
    for (const token of directive.tokens.filter(isCode)) {
      previous = follow(previous, token, directive);
      this.code.push(previous);
    }
  }

  /** The name that a cursor is on, or just after. */
  nameAt(offset: number): CodeToken | undefined {
    const touching = [lastBefore(this.code, offset + 1), lastBefore(this.code, offset)];
    return touching.find((token) => token?.kind === "name" && offset <= endOf(token));
  }

  /** The token that what is typed at `offset` would follow or extend. */
  before(offset: number): CodeToken | null {
    const last = lastBefore(this.code, offset);
    if (last?.directive && offset > last.directive.end) return lastBefore(this.outsideDirectives, offset) ?? null;
    return last ?? null;
  }

  isInComment(offset: number): boolean {
    const comment = lastBefore(this.comments, offset);
    return (
      comment !== undefined && (comment.kind === "block-comment" ? offset < endOf(comment) : offset <= endOf(comment))
    );
  }
}

/** Whether a token is a key in `layout(…)`, or would be if it followed `previous`. */
export function startsLayoutEntry(previous: CodeToken | null): boolean {
  return (previous?.text === "(" || previous?.text === ",") && openAfter(previous)?.previous?.text === "layout";
}

/** For a name that is declared between the braces of a struct or block: the name of that. */
export function ownerOfField({ opener, previous }: CodeToken): string | undefined {
  const owner = opener?.text === "{" ? opener.previous : null;
  const keyword = owner?.text === "struct" ? "struct" : (owner?.previous?.text ?? "");
  const isAggregate = /^(struct|uniform|buffer|in|out)$/.test(keyword);
  const followsType =
    previous?.kind === "name" ? KEYWORDS.get(previous.text)?.kind !== "qualifier" : previous?.text === ",";
  return isAggregate && followsType ? owner?.text : undefined;
}

/** The names in the parentheses of a `#define`; `null` if it has none. */
export function macroParameters({ name, operands }: Directive): SourceToken[] | null {
  if (name !== "define" || operands[1]?.text !== "(" || operands[1].start !== endOf(operands[0])) return null;
  const end = operands.findIndex(({ text }) => text === ")");
  return operands.slice(2, end < 0 ? undefined : end).filter(({ kind }) => kind === "name");
}
