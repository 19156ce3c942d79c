import { Flag } from "../../lang/qualifiers.ts";
import { Trait } from "../../lang/types.ts";
import type { Expression, UserFunction, Variable } from "../../tree/nodes.ts";
import { findExpression, writesOperand } from "../../tree/queries.ts";
import type { Checker } from "./checker.ts";

function mayChange({ type, flags, storage }: Variable): boolean {
  return (
    (type.traits & (Trait.Image | Trait.Atomic)) !== 0 || (storage !== "parameter" && (flags & Flag.Written) !== 0)
  );
}

/** Whether a call is known to do nothing but give its result. */
function isPure(checker: Checker, callee: UserFunction): boolean {
  // A set's iterator also visits what is added on the way.
  const reached = new Set([callee]);
  for (const each of reached) {
    if (each.body === null || checker.functionsWithEffects.has(each)) return false;
    if ([...each.globals, ...each.parameters].some(mayChange)) return false;
    for (const inner of each.calls.keys()) reached.add(inner);
  }
  return true;
}

/** Whether an expression may be left unevaluated, as the operand of a constant `length()` is. */
export function isWithoutEffects(checker: Checker, root: Expression): boolean {
  const hasEffect = (node: Expression): boolean =>
    node.kind === "subroutineCall" ||
    (node.kind === "call" && !isPure(checker, node.ref)) ||
    node.operands.some((_, index) => writesOperand(node, index));
  return findExpression(root, hasEffect) === null;
}
