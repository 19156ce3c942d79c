import { arrayType, INT, innermost, type Type } from "../../lang/types.ts";
import { isSubroutineUniform } from "../../link/declarations.ts";
import type { SsaModule } from "../../ssa/nodes.ts";
import type { Variable } from "../../tree/nodes.ts";
import { rewrite } from "./rewrite.ts";

function asIntegers(type: Type): Type {
  return type.kind === "array" ? arrayType(asIntegers(type.element), type.length) : INT;
}

/**
 * Turns each subroutine uniform into an `int` uniform that holds the index of the chosen function. Stages do not share
 * them, so the name gets the stage in front: `fragment_shade`.
 */
export function subroutinesToIndices(module: SsaModule): void {
  const uniforms = new Map<Variable, Variable>();
  for (const variable of module.globals.filter(isSubroutineUniform)) {
    const name = `${module.stage.replace("-", "_")}_${variable.name}`;
    uniforms.set(variable, { ...variable, name, type: asIntegers(variable.type), layout: {} });
  }
  if (uniforms.size === 0) return;
  rewrite(module, (node) => {
    if (node.kind === "address") node.ref = uniforms.get(node.ref) ?? node.ref;
    if (innermost(node.type).kind === "subroutine") node.type = asIntegers(node.type);
  });
  module.globals = module.globals.map((variable) => uniforms.get(variable) ?? variable);
}
