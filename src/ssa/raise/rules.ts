import type { Dialect } from "../../lang/dialect.ts";
import { Feature } from "../../lang/requirements.ts";
import { Trait, type Type } from "../../lang/types.ts";

/** What the oldest dialects cannot say. */

/** GLSL ES 1.00 promises only loops that count between constants, and only indices made of their counters. */
export function hasOnlyCountedLoops(dialect: Dialect): boolean {
  return dialect.offers(Feature.es100);
}

/** Whether a value of this type can be assigned and constructed as a whole. */
export function isAssignable(type: Type, dialect: Dialect): boolean {
  if ((type.traits & Trait.Array) === 0 || dialect.offers(Feature.arrayValues)) return true;
  return !dialect.es && type.kind !== "array";
}
