import { BOOL, hasFields, INT } from "../../lang/types.ts";
import { cloneExpression } from "../../tree/clone.ts";
import { createReference } from "../../tree/create.ts";
import type { Expression, Statement } from "../../tree/nodes.ts";
import { constantExpression } from "../constants.ts";
import type { Raising } from "./context.ts";
import { isAssignable } from "./rules.ts";
import { assignmentOf, binaryOf, indexOf, loopOf, memberOf, plainAssignmentOf } from "./trees.ts";

/** Longer arrays are copied by a loop. */
const MAX_UNROLLED_LENGTH = 4;
/** What a `mediump int` surely counts to. */
const MEDIUM_RANGE = 1023;

/** Assigns part by part, where the dialect cannot assign the whole. Neither side has effects. */
export function assignByParts(context: Raising, target: Expression, source: Expression): Statement[] {
  const { type } = target;
  if (isAssignable(type, context.dialect) || source.kind === "call") return [plainAssignmentOf(target, source)];
  const assignPart = (select: (whole: Expression) => Expression, position: number): Statement[] => {
    const part = source.kind === "construct" ? source.operands[position] : select(cloneExpression(source));
    return assignByParts(context, select(cloneExpression(target)), part);
  };
  if (hasFields(type))
    return type.fields.flatMap((field, position) => assignPart((whole) => memberOf(whole, field), position));
  const length = type.kind === "array" ? type.length : 0;
  const int = (value: number): Expression => constantExpression(INT, [value]);
  if (length <= MAX_UNROLLED_LENGTH || source.kind === "construct") {
    return Array.from({ length }, (_, position) =>
      assignPart((whole) => indexOf(whole, int(position)), position),
    ).flat();
  }
  const counter = context.createLocal({ name: "i", type: INT, precision: length > MEDIUM_RANGE ? "highp" : "mediump" });
  const index = (): Expression => createReference(counter, target);
  const header = {
    initializer: [assignmentOf(index(), int(0))],
    condition: binaryOf(BOOL, "<", index(), int(length)),
    step: assignmentOf(index(), binaryOf(INT, "+", index(), int(1))).expression,
  };
  return [
    loopOf(
      "for",
      assignPart((whole) => indexOf(whole, index()), 0),
      header,
      target,
    ),
  ];
}
