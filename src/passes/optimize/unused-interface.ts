import { Flag } from "../../lang/qualifiers.ts";
import { innermost, Trait } from "../../lang/types.ts";
import type { SsaModule } from "../../ssa/nodes.ts";
import type { Variable } from "../../tree/nodes.ts";
import { namedVariables } from "./accesses.ts";

/** A host finds an inactive uniform or attribute by no means, unless its declaration itself says something. */
function isInvisibleIfUnused({ storage, flags, type, layout, constant }: Variable, { stage }: SsaModule): boolean {
  if ((flags & Flag.BuiltIn) !== 0) return (flags & (Flag.Redeclared | Flag.invariant)) === 0;
  if (storage === "in") return stage === "vertex";
  const { kind } = innermost(type);
  if (storage !== "uniform" || kind === "block" || kind === "subroutine" || (type.traits & Trait.Atomic) !== 0)
    return false;
  return constant === null && layout.location === undefined && layout.binding === undefined;
}

/** For a stage of a whole program: drops the declarations of the uniforms and attributes that it does not read. */
export function removeUnusedInterface(module: SsaModule): void {
  const named = namedVariables(module);
  module.globals = module.globals.filter((variable) => named.has(variable) || !isInvisibleIfUnused(variable, module));
}
