/**
 * A lossless token stream, for tools that rewrite a shader as text. The compiler's own lexer drops all that is not
 * code; this one keeps every character, accepts any text, and need not be fast.
 */

export type SourceTokenKind =
  | "name"
  | "number"
  | "punctuation"
  /** The `#` that starts a directive. The next `newline` ends it. */
  | "directive"
  /** `"file"` or `<file>` after `#include`. */
  | "path"
  /** `${…}`, which JavaScript fills in. */
  | "hole"
  /** A character that GLSL does not have. */
  | "stray"
  | "space"
  | "newline"
  /** A backslash and a line's end, between two tokens. */
  | "continuation"
  | "line-comment"
  | "block-comment"
  /** A block comment that runs to the end of the text. */
  | "unclosed-comment";

export interface SourceToken {
  readonly kind: SourceTokenKind;
  /** As written. The texts of all tokens add up to the source. */
  readonly text: string;
  /** As the compiler reads it: without the line continuations inside it. */
  readonly value: string;
  /** The offset in the source. */
  readonly start: number;
}

const CONTINUATION = /\\(?:\r\n?|\n)/g;

const PATTERNS: readonly (readonly [SourceTokenKind, RegExp])[] = [
  ["space", /[ \t\v\f]+|^\ufeff/y],
  ["name", /[A-Za-z_]\w*/y],
  ["newline", /\r\n?|\n/y],
  ["number", /0[xX]\w*|(?:\d+\.?\d*|\.\d+)(?:[eE][-+])?\w*/y],
  ["line-comment", /\/\/[^\r\n]*/y],
  ["block-comment", /\/\*[\s\S]*?\*\//y],
  ["unclosed-comment", /\/\*[\s\S]*/y],
  ["punctuation", /<<=|>>=|\+\+|--|<<|>>|&&|\|\||\^\^|##|[-+*/%<>=!&|^]=?|[()[\]{},;?:~.#]/y],
];

const PATH = /"[^"\r\n]+"|<[^>\r\n]+>/y;

function matchAt(pattern: RegExp, text: string, offset: number): number {
  pattern.lastIndex = offset;
  return pattern.test(text) ? pattern.lastIndex : offset;
}

/** Where the `${` at `start` closes, or else the end of the text. */
function endOfHole(text: string, start: number): number {
  let depth = 0;
  for (let offset = start + 1; offset < text.length; offset++) {
    if (text[offset] === "{") depth++;
    else if (text[offset] === "}" && --depth === 0) return offset + 1;
  }
  return text.length;
}

/** How far into a line the scanner is, which decides what `#` and `<` mean. */
type Place = "line-start" | "after-hash" | "after-include" | "inside";

function scan(text: string, offset: number, place: Place): [kind: SourceTokenKind, end: number] {
  if (place === "line-start" && text[offset] === "#") return ["directive", offset + 1];
  const pathEnd = place === "after-include" ? matchAt(PATH, text, offset) : offset;
  if (pathEnd > offset) return ["path", pathEnd];
  for (const [kind, pattern] of PATTERNS) {
    const end = matchAt(pattern, text, offset);
    if (end > offset) return [kind, end];
  }
  if (text.startsWith("${", offset)) return ["hole", endOfHole(text, offset)];
  return ["stray", offset + String.fromCodePoint(text.codePointAt(offset) ?? 0).length];
}

function placeAfter(kind: SourceTokenKind, value: string, place: Place): Place {
  if (kind === "newline") return "line-start";
  if (kind === "space" || kind === "block-comment") return place;
  if (kind === "directive") return "after-hash";
  return place === "after-hash" && value === "include" ? "after-include" : "inside";
}

export function tokenize(source: string): SourceToken[] {
  const continuations = [...source.matchAll(CONTINUATION)];
  const joined = source.replace(CONTINUATION, "");
  const tokens: SourceToken[] = [];
  let place: Place = "line-start";
  let passed = 0;
  let start = 0;
  for (let offset = 0; ; ) {
    while (continuations[passed]?.index === start) {
      const [text] = continuations[passed++];
      tokens.push({ kind: "continuation", text, value: "", start });
      start += text.length;
    }
    if (offset === joined.length) return tokens;

    const [kind, joinedEnd] = scan(joined, offset, place);
    const value = joined.slice(offset, joinedEnd);
    let end = start + value.length;
    while (passed < continuations.length && continuations[passed].index < end) end += continuations[passed++][0].length;
    tokens.push({ kind, text: source.slice(start, end), value, start });
    place = placeAfter(kind, value, place);
    offset = joinedEnd;
    start = end;
  }
}

export function isComment({ kind }: SourceToken): boolean {
  return kind === "line-comment" || kind === "block-comment" || kind === "unclosed-comment";
}

export function isBlank({ kind }: SourceToken): boolean {
  return kind === "space" || kind === "newline" || kind === "continuation";
}

/** Neither blank nor a comment. */
export function isCode(token: SourceToken): boolean {
  return !isBlank(token) && !isComment(token);
}

export function endOf({ start, text }: SourceToken): number {
  return start + text.length;
}

/** Whether two tokens are read as something else when nothing stands between them. */
export function wouldFuse(left: string, right: string): boolean {
  const [, end] = scan(left + right, 0, "inside");
  return end !== left.length;
}
