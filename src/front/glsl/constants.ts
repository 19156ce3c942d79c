import { Flag } from "../../lang/qualifiers.ts";
import { INT, Trait, UINT } from "../../lang/types.ts";
import type { Expression } from "../../tree/nodes.ts";
import { findExpression } from "../../tree/queries.ts";
import { isPoisoned, quoted } from "../check/checker.ts";
import { parseConditional } from "./expressions.ts";
import type { Parser } from "./parser.ts";

const OPEN_FLAGS = Flag.Specialized | Flag.DeviceDependent;

/** Why a constant's folded value may not be its final one: `Flag.Specialized`, `Flag.DeviceDependent` or neither. */
export function constantFlags(parser: Parser, expression: Expression): number {
  let flags = 0;
  if (parser.flagsSeen & OPEN_FLAGS) {
    findExpression(expression, (node) => {
      if (node.kind === "variable") flags |= node.ref.flags & OPEN_FLAGS;
      return false;
    });
  }
  return flags;
}

/** SPIR-V can specialize only operators on integers and booleans. */
function isSpecializable(parser: Parser, expression: Expression): boolean {
  const pending = parser.flagsSeen & Flag.Specialized ? [expression] : [];
  for (const node of pending) {
    const isBeyond = node.kind === "builtin" || (node.type.traits & Trait.Floating) !== 0;
    if (isBeyond && constantFlags(parser, node) & Flag.Specialized) return false;
    for (const operand of isBeyond ? [] : node.operands) pending.push(operand);
  }
  return true;
}

export function reportNotConstant(parser: Parser, expression: Expression, subject: string): Expression {
  const culprit = findExpression(
    expression,
    (node) => node.kind === "call" || (node.kind === "variable" && node.constant === null),
  );
  let hint: string | undefined;
  if (culprit?.kind === "call") hint = `a call of \`${culprit.ref.name}\` is never constant`;
  if (culprit?.kind === "variable" && culprit.ref.name !== "") hint = `\`${culprit.ref.name}\` is not a constant`;
  return parser.poison("not-constant", expression, `${subject} must be a constant expression`, hint);
}

/** An array's size or a layout's value, which is written out as a number. Poison if it is anything but that. */
export function parseConstantInteger(parser: Parser, subject: string): Expression {
  const expression = parseConditional(parser);
  if (findExpression(expression, isPoisoned) !== null && expression.constant === null) return expression;
  if (expression.type !== INT && expression.type !== UINT) {
    return parser.poison("type-mismatch", expression, `${subject} must be an integer, not ${quoted(expression.type)}`);
  }
  if (expression.constant === null) return reportNotConstant(parser, expression, subject);
  if (!isSpecializable(parser, expression)) {
    return parser.poison(
      "not-constant",
      expression,
      `${subject} can use a specialization constant only in integer arithmetic`,
    );
  }
  if (constantFlags(parser, expression) & Flag.DeviceDependent) {
    parser.preprocessor.assume(expression, `${subject} is ${expression.constant[0]}`, "state the device's limits");
  }
  return expression;
}
