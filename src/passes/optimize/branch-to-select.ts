import { isNumeric, Trait } from "../../lang/types.ts";
import { ownEffects } from "../../ssa/analyses/effects.ts";
import { moveRange, remove } from "../../ssa/edit.ts";
import type { If, Instruction, Region } from "../../ssa/nodes.ts";
import type { Rewriter } from "./rewriter.ts";
import { isConstant } from "./values.ts";

/** Operations that may run for nothing to save a branch. */
const MAX_WASTED_OPERATIONS = 2;

/** Infinite for what must not run unasked: the condition may be what guards an index or a divisor. */
function costOf(node: Instruction): number {
  switch (node.kind) {
    case "swizzle":
    case "construct":
    case "convert":
    case "undefined":
    case "yield":
      return 0;
    case "address":
      return node.operands.every(isConstant) ? 0 : Infinity;
    case "extract":
      return node.operands.slice(1).every(isConstant) ? 0 : Infinity;
    case "load":
      return ownEffects(node) === 0 ? 0 : Infinity;
    case "binary":
      if (node.operands.some(({ type }) => (type.traits & Trait.Matrix) !== 0)) return Infinity;
      return node.op === "/" || node.op === "%" ? Infinity : 1;
    case "unary":
    case "select":
      return 1;
    default:
      return Infinity;
  }
}

/** An `if` that only chooses between cheap values computes both, and selects. Gives the select, if it does. */
export function turnIntoSelects(rewriter: Rewriter, branch: If): Instruction | null {
  const { builder, context } = rewriter;
  const { results, regions } = branch;
  if (results.length !== 1 || !isNumeric(results[0].type)) return null;
  const limit = context.goal === "speed" ? MAX_WASTED_OPERATIONS : 0;
  let cost = 0;
  for (const region of regions) {
    for (let node = region.first; node !== null && cost <= limit; node = node.next) cost += costOf(node);
  }
  if (cost > limit) return null;

  const [whenTrue, whenFalse] = regions.map((region) => {
    const end = region.last as Instruction;
    remove(end);
    moveRange(region.first, branch.region as Region, branch);
    return end.operands[0];
  });
  const choice = builder.before(branch).select(branch.operands[0], whenTrue, whenFalse);
  choice.precision = results[0].precision;
  rewriter.replace(results[0], choice);
  remove(branch);
  return choice as Instruction;
}
