import { createDiagnostic, type Diagnostic } from "../../base/diagnostics.ts";
import { SourceTable } from "../../base/sources.ts";
import { looksBinary } from "../preprocess/characters.ts";
import type { SourceToken } from "./tokenize.ts";

/** Every token is an object, so a file is held to less than the compiler takes. */
const MAX_TOKENIZED_LENGTH = 2 * 1024 * 1024;

/** An error at a token's first characters. */
export function errorAtToken(
  name: string,
  source: string,
  token: Pick<SourceToken, "start" | "text">,
  code: string,
  message: string,
): Diagnostic {
  const sources = new SourceTable();
  // Positions count the text as the compiler reads it, without `\r` and continuations.
  const start = new SourceTable().addFile(name, source.slice(0, token.start)).text.length;
  sources.addFile(name, source);
  const end = start + Math.min(Math.max(token.text.length, 1), 2);
  return createDiagnostic("error", code, { sources, start, end }, message);
}

/** Why a file cannot be read as tokens at all, if it cannot. */
export function refusalToRead(name: string, source: string): Diagnostic | undefined {
  const start = { start: 0, text: "" };
  if (source.length > MAX_TOKENIZED_LENGTH) {
    return errorAtToken(name, "", start, "source-limit", `this file is longer than ${MAX_TOKENIZED_LENGTH} characters`);
  }
  return looksBinary(source) ? errorAtToken(name, "", start, "binary-source", "this file is not text") : undefined;
}

export function unclosedComment(name: string, source: string, tokens: readonly SourceToken[]): Diagnostic | undefined {
  const comment = tokens.find(({ kind }) => kind === "unclosed-comment");
  return comment && errorAtToken(name, source, comment, "unclosed-comment", "this comment has no closing `*/`");
}
