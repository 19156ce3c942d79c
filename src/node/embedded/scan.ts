/** The code of a shader that need not be valid or complete, in the shape that is handy for looking at neighbours. */
import { endOf, isCode, tokenize } from "../../front/tokens/tokenize.ts";

/** Stands in a template's text for a `${…}` whose value is unknown. It is a private-use character. */
export const HOLE = "\ue000";

export interface Token {
  readonly text: string;
  readonly start: number;
  readonly end: number;
  /** The word after the `#`, for each token of a directive. */
  readonly directive: string | undefined;
  readonly startsLine: boolean;
}

const DIRECTIVE_NAME = /#[ \t]*(\w*)/y;

/** The tokens outside comments. */
export function scan(text: string): Token[] {
  const tokens: Token[] = [];
  let directive: string | undefined;
  let startsLine = true;
  for (const token of tokenize(text)) {
    if (token.kind === "newline") {
      directive = undefined;
      startsLine = true;
    }
    if (!isCode(token)) continue;
    if (token.kind === "directive") {
      DIRECTIVE_NAME.lastIndex = token.start;
      directive = DIRECTIVE_NAME.exec(text)?.[1];
    }
    tokens.push({ text: token.value, start: token.start, end: endOf(token), directive, startsLine });
    startsLine = false;
  }
  return tokens;
}

export function isName(token: Token | undefined): boolean {
  return token !== undefined && /^[A-Za-z_]/.test(token.text);
}

export interface Directive {
  readonly name: string;
  /** From the `#` to the end of its last token. */
  readonly start: number;
  readonly end: number;
  /** Those after the name. */
  readonly operands: readonly Token[];
  /** How many conditionals it stands in. An `#if` and its `#endif` are outside their own. */
  readonly depth: number;
}

export function opensConditional(name: string): boolean {
  return name === "if" || name === "ifdef" || name === "ifndef";
}

export function directivesOf(tokens: readonly Token[]): Directive[] {
  const directives: Directive[] = [];
  let depth = 0;
  for (const [index, { directive: name, startsLine, start }] of tokens.entries()) {
    if (name === undefined || !startsLine) continue;
    let next = index + 1;
    while (next < tokens.length && !tokens[next].startsLine) next++;
    if (name === "endif" && depth > 0) depth--;
    directives.push({ name, start, end: tokens[next - 1].end, operands: tokens.slice(index + 2, next), depth });
    if (opensConditional(name)) depth++;
  }
  return directives;
}

/** Shadertoy's entry point counts. */
export function hasMain(tokens: readonly Token[]): boolean {
  return tokens.some(({ text }, index) => /^main(Image)?$/.test(text) && tokens[index + 1]?.text === "(");
}
