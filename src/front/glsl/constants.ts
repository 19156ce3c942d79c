import { Flag } from "../../lang/qualifiers.ts";
import { INT, UINT } from "../../lang/types.ts";
import type { Expression } from "../../tree/nodes.ts";
import { findExpression } from "../../tree/queries.ts";
import { isPoisoned, quoted } from "../check/checker.ts";
import { constantFlags, isSpecializable } from "../check/specialization.ts";
import { parseConditional } from "./expressions.ts";
import type { Parser } from "./parser.ts";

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
