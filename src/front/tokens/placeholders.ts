import type { SourceToken } from "./tokenize.ts";

/** The places that engines fill in by name: Babylon's `{X}`, and Pixi's `{{name}}` and `%name%`. */
const PLACEHOLDER = /\{\{\w+\}\}|\{[A-Z]\}|%\w+%/y;

function placeholderEnd(source: string, { text, start }: SourceToken): number {
  if (text !== "{" && text !== "%") return start;
  PLACEHOLDER.lastIndex = start;
  return PLACEHOLDER.test(source) ? PLACEHOLDER.lastIndex : start;
}

/** Makes one hole of the tokens of each placeholder. */
export function joinPlaceholders(source: string, tokens: readonly SourceToken[]): SourceToken[] {
  let holeEnd = 0;
  return tokens.flatMap((token): SourceToken[] => {
    if (token.start < holeEnd) return [];
    const end = placeholderEnd(source, token);
    // The last `%` may be the start of `%=`.
    if (end === token.start || source[end] === "=") return [token];
    holeEnd = end;
    const text = source.slice(token.start, end);
    return [{ kind: "hole", text, value: text, start: token.start }];
  });
}
