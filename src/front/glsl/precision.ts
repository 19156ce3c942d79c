import type { Span } from "../../base/sources.ts";
import { namedType } from "../../lang/named-types.ts";
import { Flag, type Precision } from "../../lang/qualifiers.ts";
import { ATOMIC_UINT, FLOAT, INT, innermost, isNumeric, Trait, type Type } from "../../lang/types.ts";
import type { Statement } from "../../tree/nodes.ts";
import { isPoisoned, quoted } from "../check/checker.ts";
import type { Parser } from "./parser.ts";
import type { Qualifiers } from "./qualifiers.ts";
import { parseArraySizes, parseTypeName } from "./types.ts";

/** The type whose default precision a type takes; `null` if it has no precision. */
function precisionType(type: Type): Type | null {
  const inner = innermost(type);
  if (isNumeric(inner)) return inner.traits & Trait.Floating ? FLOAT : inner.traits & Trait.Integer ? INT : null;
  return inner.traits & Trait.Opaque && inner.kind !== "struct" && inner.kind !== "subroutine" ? inner : null;
}

export function setBuiltInPrecisions({ dialect, scopes }: Parser): void {
  if (!dialect.es) return;
  const isFragment = dialect.stage === "fragment";
  scopes.setDefaultPrecision(INT, isFragment ? "mediump" : "highp");
  if (!isFragment) scopes.setDefaultPrecision(FLOAT, "highp");
  scopes.setDefaultPrecision(ATOMIC_UINT, "highp");
  for (const name of ["sampler2D", "samplerCube", "samplerExternalOES"])
    scopes.setDefaultPrecision(namedType(name), "lowp");
}

function checkWritten(parser: Parser, precision: Precision, key: Type, span: Span): void {
  const { dialect } = parser;
  if (key === ATOMIC_UINT && precision !== "highp" && dialect.es) {
    parser.error("bad-precision", span, "an atomic counter can only be `highp`");
  } else if (
    precision === "highp" &&
    !dialect.device.limits.fragmentPrecisionHigh &&
    dialect.offers("fragment, es&!300es")
  ) {
    parser.error("bad-precision", span, "the device, as it was described, has no `highp` in fragment shaders");
  }
}

/** The precision of what is declared with this type: the one written, or else the default. */
export function resolvePrecision(parser: Parser, qualifiers: Qualifiers, type: Type, span: Span): Precision {
  const key = precisionType(type);
  const written = qualifiers.precision;
  if (key === null) {
    if (written !== null && !isPoisoned({ type }))
      parser.error("bad-precision", qualifiers, `${quoted(type)} cannot have a precision`);
    return null;
  }
  if (written !== null) checkWritten(parser, written, key, qualifiers);
  const precision = written ?? parser.scopes.defaultPrecision(key);
  if (precision === null && parser.dialect.es && !parser.excused.has(key)) {
    parser.excused.add(key);
    const hint = `add \`precision mediump ${key.name};\` near the top of the shader`;
    parser.error(
      "missing-precision",
      span,
      `${quoted(key)} has no default precision in a ${parser.dialect.stage} shader`,
      hint,
    );
  }
  return precision;
}

/** The flags that a declaration takes from its qualifiers. */
export function declaredFlags(qualifiers: Qualifiers): number {
  return qualifiers.precision === null ? qualifiers.flags : qualifiers.flags | Flag.ExplicitPrecision;
}

export function parsePrecisionStatement(parser: Parser): Statement {
  const { start } = parser.takeName();
  const precision = parser.word.text;
  if (precision !== "lowp" && precision !== "mediump" && precision !== "highp") {
    parser.excused.add(FLOAT);
    parser.unexpected("`lowp`, `mediump` or `highp`");
  }
  parser.advance();
  const typeStart = parser.start;
  const type = parseArraySizes(parser, parseTypeName(parser));
  const span = parser.since(typeStart);
  if (precisionType(type) === type) {
    checkWritten(parser, precision, type, parser.since(start));
    parser.scopes.setDefaultPrecision(type, precision);
  } else {
    parser.excused.add(FLOAT);
    if (!isPoisoned({ type })) {
      parser.error(
        "bad-precision",
        span,
        `a default precision is for \`float\`, \`int\` or an opaque type, not ${quoted(type)}`,
      );
    }
  }
  parser.expectSemicolon();
  return { kind: "precision", precision, type, start, end: parser.previousEnd };
}
