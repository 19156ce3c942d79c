import { NOWHERE } from "../../base/sources.ts";
import { KEYWORDS } from "../../front/glsl/keywords.ts";
import { builtInForms, builtInType, builtInValue, builtInVariableNames } from "../../lang/builtins/declarations.ts";
import { builtInFunctionNames, builtInOverloads } from "../../lang/builtins/functions.ts";
import { DEFAULT_LIMITS } from "../../lang/device.ts";
import type { Dialect } from "../../lang/dialect.ts";
import type { Overload } from "../../lang/overloads.ts";
import { Flag } from "../../lang/qualifiers.ts";
import type { Type } from "../../lang/types.ts";
import { createVariable } from "../../tree/create.ts";
import type { Module } from "../../tree/nodes.ts";
import { createEntity, type Entity } from "./entities.ts";

/** The built-ins that a dialect offers, as entities. */

/** The names of texture functions are derived, not listed. These are all that can be derived, and some that cannot. */
function textureNames(): string[] {
  const join = (stems: string[], endings: string[]): string[] =>
    stems.flatMap((stem) => endings.map((ending) => stem + ending));
  const stems = join(["texture", "shadow"], ["", "1D", "2D", "3D", "Cube", "2DRect", "1DArray", "2DArray"]);
  const sampling = join(join(join(stems, ["", "Proj"]), ["", "Lod", "Grad"]), ["", "Offset", "EXT", "ARB"]);
  return [...sampling, "textureGatherOffset", "textureGatherOffsets"];
}

/** Without those for a type that the dialect lacks, such as `sampler1D` in GLSL ES, which no call could match. */
export function offeredOverloads(name: string, dialect: Dialect): Overload[] {
  const exists = (type: Type): boolean => dialect.offers(KEYWORDS.get(type.name)?.requirement ?? "");
  return builtInOverloads(name).filter(
    ({ requirement, parameters }) => dialect.offers(requirement) && parameters.every(exists),
  );
}

export function builtInEntity(name: string, { dialect, globals, sources }: Module): Entity | undefined {
  const overloads = offeredOverloads(name, dialect);
  if (overloads.length > 0) return createEntity(name, { kind: "builtInFunction", overloads });
  if (!name.startsWith("gl_")) return undefined;
  const named = globals.find((global) => global.name === name && global.flags & Flag.BuiltIn);
  if (named !== undefined) return createEntity(name, { kind: "variable", variable: named });
  const form = builtInForms(name).find(({ requirement }) => dialect.offers(requirement));
  if (form === undefined) return undefined;
  const variable = createVariable(name, builtInType(form, dialect), form.storage, {
    sources,
    start: NOWHERE,
    end: NOWHERE,
  });
  variable.flags = form.flags;
  variable.precision = form.precision;
  variable.constant = builtInValue(form, dialect);
  return createEntity(name, { kind: "variable", variable });
}

let knownNames: readonly string[] | undefined;

/** In any dialect. */
export function builtInNames(): readonly string[] {
  if (knownNames === undefined) {
    const limits = Object.keys(DEFAULT_LIMITS).map((limit) => limit.replace(/^m/, "gl_M"));
    const names = new Set([...builtInFunctionNames(), ...textureNames(), ...builtInVariableNames(), ...limits]);
    knownNames = [...names].filter((name) => builtInOverloads(name).length + builtInForms(name).length > 0);
  }
  return knownNames;
}
