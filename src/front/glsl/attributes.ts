import { isSpecialized } from "../check/specialization.ts";
import { parseConstantInteger } from "./constants.ts";
import type { Parser } from "./parser.ts";

const HINTS = /^(unroll|dont_unroll|loop|dependency_infinite|dependency_length|flatten|dont_flatten|branch)$/;

function parseAttribute(parser: Parser): void {
  const name = parser.expectName("an attribute");
  const { text } = name.word;
  const value = parser.accept("(") ? parseConstantInteger(parser, "an attribute's value") : null;
  if (value !== null) parser.expect(")");
  if (!HINTS.test(text) || (text === "dependency_length") !== (value !== null)) {
    parser.reporter.warn("nonstandard", parser.since(name.start), "there is no such attribute, so it is ignored");
  } else if (value?.constant && (value.constant[0] <= 0 || isSpecialized(parser, value))) {
    parser.error("bad-argument", value, "this length must be positive, and no specialization constant");
  }
}

/** Reads `[[unroll]]` and its like. They change no meaning, so the tree does not keep them. */
export function parseAttributes(parser: Parser): void {
  parser.require("EXT_control_flow_attributes", parser.here(), "an attribute");
  parser.advance();
  parser.advance();
  do parseAttribute(parser);
  while (parser.accept(","));
  parser.expect("]");
  parser.expect("]");
  if (!/^(if|switch|for|while|do)$/.test(parser.word.kind)) parser.unexpected("a loop, `if` or `switch`");
}
