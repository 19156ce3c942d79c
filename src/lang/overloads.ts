import type { Constant } from "./constants.ts";
import type { Precision } from "./qualifiers.ts";
import type { Requirement } from "./requirements.ts";
import type { Type } from "./types.ts";

/**
 * How a built-in takes an argument: by value; as a constant expression; copied `out`; as the buffer or shared
 * variable that it changes `atomic`ally; or as the shader `input` that it interpolates.
 */
export type ParameterMode = "in" | "const" | "out" | "atomic" | "input";

/** The precision of a result: fixed, that of the first argument, or the highest of all. */
export type ResultPrecision = NonNullable<Precision> | "first" | "highest";

/** The scalars of the result. They need not be rounded or wrapped yet: `evaluateOverload` does that. */
export type Evaluator = (args: readonly Constant[], overload: Overload) => Constant;

export type TextureAction =
  "sample" | "fetch" | "gather" | "size" | "queryLod" | "queryLevels" | "samples" | "samplesIdentical";

/**
 * A `coordinate` holds, in order, the position, the layer of an array, the reference of a shadow sampler unless
 * `compare` is separate (always in `z` or later), and last the divisor of a projective call.
 */
export type TextureRole =
  | "sampler"
  | "coordinate"
  | "compare"
  | "bias"
  | "lod"
  | "dPdx"
  | "dPdy"
  | "offset"
  | "offsets"
  | "component"
  | "sample";

/** What a texture function does, whatever its name. The old `shadow2D` family gives its result as a `vec4`. */
export interface TextureCall {
  readonly action: TextureAction;
  readonly projective: boolean;
  /** What each argument is. */
  readonly roles: readonly TextureRole[];
}

/** One signature of a built-in function. Each exists once, so overloads compare by identity. */
export interface Overload {
  /** As a shader spells it. */
  readonly name: string;
  /** The name without a vendor's suffix; `"texture"` for every texture function. */
  readonly operation: string;
  readonly parameters: readonly Type[];
  readonly modes: readonly ParameterMode[];
  readonly result: Type;
  readonly precision: ResultPrecision;
  readonly requirement: Requirement;
  /** `null` for what cannot be folded: it has effects or reads state. */
  readonly evaluate: Evaluator | null;
  readonly texture: TextureCall | null;
}

export type OverloadParts = Pick<Overload, "name" | "parameters" | "result" | "requirement"> & Partial<Overload>;

export function createOverload(parts: OverloadParts): Overload {
  return {
    name: parts.name,
    operation: parts.operation ?? parts.name.replace(/(ARB|EXT|OES)$/, ""),
    parameters: parts.parameters,
    modes: parts.modes ?? parts.parameters.map(() => "in"),
    result: parts.result,
    precision: parts.precision ?? "highest",
    requirement: parts.requirement,
    evaluate: parts.evaluate ?? null,
    texture: parts.texture ?? null,
  };
}
