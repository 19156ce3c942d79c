import { didYouMean } from "../base/suggest.ts";
import { convertScalar } from "../lang/arithmetic.ts";
import type { Constant } from "../lang/constants.ts";
import { NAMED_TYPES } from "../lang/named-types.ts";
import { isNumeric, type NumericType, Trait } from "../lang/types.ts";
import type { Reflection } from "../link/reflection.ts";

export type FixedUniforms = Readonly<Record<string, number | boolean | ArrayLike<number | boolean>>>;

function withoutFirstIndex(name: string): string {
  return name.replace(/\[0\]$/, "");
}

function isInRange(value: number, { scalar, traits }: NumericType): boolean {
  const converted = Number(convertScalar(value, scalar));
  return (traits & Trait.Integer) !== 0 ? converted === value : Number.isFinite(converted) && Number.isFinite(value);
}

/** The caller's values as constants, by name; that of an array has no `[0]`. */
export function checkedUniforms(caller: string, given: FixedUniforms, { uniforms }: Reflection): Map<string, Constant> {
  const fixed = new Map<string, Constant>();
  for (const [name, value] of Object.entries(given)) {
    const path = `${caller}: options.fixedUniforms.${name}`;
    const uniform = uniforms.find((each) => each.name === name || each.name === `${name}[0]`);
    if (uniform === undefined) {
      const hint = didYouMean(
        name,
        uniforms.map((each) => withoutFirstIndex(each.name)),
      );
      throw new TypeError(`${path} is not a uniform of the program${hint === undefined ? "" : `; ${hint}`}`);
    }
    const type = NAMED_TYPES.get(uniform.type);
    if (type === undefined || !isNumeric(type))
      throw new TypeError(`${path} is a ${uniform.type}, which cannot be fixed`);
    const scalars = typeof value === "object" && value !== null ? Array.from(value) : [value];
    const isWhole = (type.traits & Trait.Integer) !== 0;
    const fits = (scalar: unknown): boolean =>
      typeof scalar === "boolean" || (typeof scalar === "number" && isInRange(scalar, type));
    const count = type.size * uniform.size;
    if (scalars.length !== count || !scalars.every(fits)) {
      const wanted = `${count} ${isWhole ? "whole" : "finite"} number${count === 1 ? "" : "s"}`;
      throw new TypeError(
        `${path} must be ${wanted}, in the range of a ${uniform.type}${uniform.size > 1 ? `[${uniform.size}]` : ""}`,
      );
    }
    fixed.set(
      withoutFirstIndex(uniform.name),
      scalars.map((scalar) => convertScalar(Number(scalar), type.scalar)),
    );
  }
  return fixed;
}
