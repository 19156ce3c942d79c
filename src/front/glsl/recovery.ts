import { END } from "../words.ts";
import { type Parser, SyntaxFault } from "./parser.ts";

/** Skips to the end of the faulty statement: past its `;` or its braces, or up to the `}` around it. */
function skipStatement(parser: Parser, isGlobal: boolean): void {
  let braces = 0;
  for (let { word } = parser; word !== END; word = parser.word) {
    if (word.kind === "}" && braces === 0 && !isGlobal) return;
    if (word.kind === "name" && word.binding === null) parser.excused.add(word);
    parser.advance();
    if (word.kind === "{") braces++;
    if (word.kind === "}") braces = Math.max(braces - 1, 0);
    if (braces > 0 || parser.at("else") || (word.kind !== ";" && word.kind !== "}")) continue;
    // A struct, a block or an initializer list goes on after its brace.
    const goesOn = parser.at(";") || parser.at(",") || (isGlobal && parser.at("name") && parser.word.binding === null);
    if (word.kind === ";" || !goesOn) return;
  }
}

/**
 * Reads items until the token `closer` or the end of the file. After a syntax error it resumes at the next item, with
 * the parser's state as it was.
 */
export function readEach<State>(
  parser: Parser,
  closer: "}" | "end",
  state: State,
  readItem: (parser: Parser, state: State) => void,
): void {
  const { scopes, flow, nesting, loopIndices, function: enclosing } = parser;
  const { depth } = scopes;
  const { loops, switches, branches } = flow;
  const indexCount = loopIndices.length;
  while (!parser.at(closer)) {
    if (parser.word === END) parser.unexpected("`}`");
    try {
      readItem(parser, state);
    } catch (error) {
      if (!(error instanceof SyntaxFault)) throw error;
      while (scopes.depth > depth) scopes.leave();
      // What was skipped may have been a `return`.
      Object.assign(flow, { loops, switches, branches, hasReturned: true });
      loopIndices.length = indexCount;
      if (parser.pendingName !== null) parser.excused.add(parser.pendingName);
      parser.nesting = nesting;
      parser.function = enclosing;
      skipStatement(parser, closer === "end");
    }
  }
}

/** Reads what stands in the parentheses of a loop or an `if`; after a syntax error, resumes after them. */
export function readParenthesized<Result>(parser: Parser, read: (parser: Parser) => Result): Result | null {
  const { nesting } = parser;
  parser.expect("(");
  try {
    const result = read(parser);
    parser.expect(")");
    return result;
  } catch (error) {
    if (!(error instanceof SyntaxFault)) throw error;
    parser.nesting = nesting;
    if (parser.pendingName !== null) parser.excused.add(parser.pendingName);
    while (!parser.at("{") && !parser.at("}") && parser.word !== END) {
      const { word } = parser;
      if (word.kind === "name" && word.binding === null) parser.excused.add(word);
      parser.advance();
      if (word.kind === ")" && parser.word.isName) break;
    }
    if (parser.at("}")) throw error;
    return null;
  }
}
