import { Flag } from "../lang/qualifiers.ts";
import type { Expression, Variable } from "../tree/nodes.ts";
import { findExpression } from "../tree/queries.ts";

export function isSpecialized(variable: Variable): boolean {
  return (variable.flags & Flag.Specialized) !== 0;
}

/** Whether an expression's folded value is only a default, because a specialization constant takes part. */
export function dependsOnSpecialization(root: Expression): boolean {
  const isSpecializedLeaf = (node: Expression): boolean => {
    if (node.kind === "variable") return isSpecialized(node.ref);
    const base = node.kind === "length" ? node.operands[0].type : null;
    return base?.kind === "array" && base.specializedLength !== null;
  };
  return findExpression(root, isSpecializedLeaf) !== null;
}
