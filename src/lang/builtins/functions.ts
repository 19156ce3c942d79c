import { wrapScalar } from "../arithmetic.ts";
import type { Constant } from "../constants.ts";
import type { Overload } from "../overloads.ts";
import { BIT_FUNCTIONS } from "./bit-functions.ts";
import { IMAGE_FUNCTIONS, imageOverloads } from "./image-functions.ts";
import { MATH_FUNCTIONS } from "./math-functions.ts";
import { PIPELINE_FUNCTIONS } from "./pipeline-functions.ts";
import { expandOperation } from "./signatures.ts";
import { SUBGROUP_FUNCTIONS } from "./subgroup-functions.ts";
import { COMMON_TEXTURE_NAMES, textureOverloads } from "./texture-functions.ts";

const TABLES = [MATH_FUNCTIONS, BIT_FUNCTIONS, PIPELINE_FUNCTIONS, SUBGROUP_FUNCTIONS];
const NONE: readonly Overload[] = [];

// Holds only names that are built in, so a shader's own names cannot make it grow.
const expanded = new Map<string, readonly Overload[]>();

function expand(name: string): readonly Overload[] {
  for (const table of TABLES) {
    if (Object.hasOwn(table, name)) return expandOperation(name, table[name]);
  }
  return Object.hasOwn(IMAGE_FUNCTIONS, name) ? imageOverloads(name) : textureOverloads(name);
}

/** Every overload of a built-in function in any dialect, made on first use; empty for any other name. */
export function builtInOverloads(name: string): readonly Overload[] {
  const known = expanded.get(name);
  if (known !== undefined) return known;
  const overloads = expand(name);
  if (overloads.length === 0) return NONE;
  expanded.set(name, overloads);
  return overloads;
}

export function builtInFunctionNames(): string[] {
  return [...[...TABLES, IMAGE_FUNCTIONS].flatMap(Object.keys), ...COMMON_TEXTURE_NAMES];
}

/** The result of a built-in on constants; `null` if it cannot be folded. */
export function evaluateOverload(overload: Overload, args: readonly Constant[]): Constant | null {
  const kind = overload.result.scalar;
  if (overload.evaluate === null || kind === null) return null;
  return overload.evaluate(args, overload).map((scalar) => wrapScalar(scalar, kind));
}
