import type { Span } from "../../base/sources.ts";
import type { Word } from "../words.ts";

/** A token that has to be kept: in a macro's body or in an argument. */
export interface Token {
  readonly word: Word;
  readonly start: number;
  /** It named a macro while that macro was being expanded, and so is never expanded itself. */
  readonly frozen: boolean;
}

/** The span is that of the name in its `#define`. */
export interface Macro extends Span {
  /** `line` and `file` are `__LINE__` and `__FILE__`. */
  readonly origin: "user" | "predefined" | "line" | "file";
  /** `null` for a macro that takes no arguments. */
  readonly parameters: readonly Word[] | null;
  readonly body: readonly Token[];
  readonly bodySpan: Span;
  /** Whether the body has a `##` that pastes. */
  readonly pastes: boolean;
  expanding: boolean;
}

export function tokenSpan(token: Token): Span {
  return { start: token.start, end: token.start + token.word.length };
}

export function createMacro(
  origin: Macro["origin"],
  name: Span,
  parameters: readonly Word[] | null,
  body: readonly Token[],
  pastes: boolean,
): Macro {
  const bodySpan = body.length === 0 ? name : { start: body[0].start, end: tokenSpan(body[body.length - 1]).end };
  return { origin, parameters, body, bodySpan, pastes, expanding: false, start: name.start, end: name.end };
}

function isSpaced(body: readonly Token[], index: number): boolean {
  return index > 0 && body[index].start > tokenSpan(body[index - 1]).end;
}

/** A macro may be defined again only with the same parameters, the same tokens and spaces in the same places. */
export function sameDefinition(a: Macro, b: Macro): boolean {
  const parameterText = (macro: Macro): string | undefined => macro.parameters?.map((word) => word.text).join();
  if (parameterText(a) !== parameterText(b) || a.body.length !== b.body.length) return false;
  return a.body.every(
    (token, index) =>
      token.word.text === b.body[index].word.text && isSpaced(a.body, index) === isSpaced(b.body, index),
  );
}
