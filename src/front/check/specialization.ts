import { Flag } from "../../lang/qualifiers.ts";
import { Trait } from "../../lang/types.ts";
import type { Expression } from "../../tree/nodes.ts";
import { findExpression } from "../../tree/queries.ts";
import type { Checker } from "./checker.ts";

/** Constants whose value is settled only later: by specialization, or by the device. */

const OPEN_FLAGS = Flag.Specialized | Flag.DeviceDependent;

/** Why a constant's folded value may not be its final one: `Flag.Specialized`, `Flag.DeviceDependent` or neither. */
export function constantFlags(checker: Checker, expression: Expression): number {
  let flags = 0;
  if (checker.flagsSeen & OPEN_FLAGS) {
    findExpression(expression, (node) => {
      if (node.kind === "variable") flags |= node.ref.flags & OPEN_FLAGS;
      const base = node.kind === "length" ? node.operands[0].type : null;
      if (base?.kind === "array" && base.specializedLength !== null) flags |= Flag.Specialized;
      return false;
    });
  }
  return flags;
}

function computesWithFloats(node: Expression): boolean {
  const { type, operands } = node;
  if (operands.length === 0 || ![node, ...operands].some((each) => each.type.traits & Trait.Floating)) return false;
  if (node.kind === "construct")
    return type.scalar !== null && operands.some((each) => each.type.scalar !== type.scalar);
  return node.kind === "unary" || node.kind === "binary" || node.kind === "convert";
}

/** SPIR-V can specialize operators on integers and booleans; floats it can only put together and take apart. */
export function isSpecializable(checker: Checker, expression: Expression): boolean {
  const pending = checker.flagsSeen & Flag.Specialized ? [expression] : [];
  for (const node of pending) {
    const isBeyond = node.kind === "builtin" || computesWithFloats(node);
    if (isBeyond && isSpecialized(checker, node)) return false;
    for (const operand of isBeyond ? [] : node.operands) pending.push(operand);
  }
  return true;
}

export function isSpecialized(checker: Checker, expression: Expression): boolean {
  return (constantFlags(checker, expression) & Flag.Specialized) !== 0;
}
