import { converts } from "../front/check/conversions.ts";
import type { Dialect } from "../lang/dialect.ts";
import { Flag } from "../lang/qualifiers.ts";
import { sameType, VOID } from "../lang/types.ts";
import { createExpression, createReference } from "../tree/create.ts";
import type { Expression, Statement, UserFunction } from "../tree/nodes.ts";

/**
 * From GLSL 1.20, a prototype that no unit defines stands for the one definition that its arguments convert to.
 * Gives it a body that makes that call, if there is exactly one such. `dialect` is that of the prototype's unit.
 */
export function defineByConversion(
  prototype: UserFunction,
  definitions: readonly UserFunction[],
  dialect: Dialect,
): Statement[] {
  const { returnType, start, end } = prototype;
  const parameters = prototype.parameters.map((each, index) => ({
    ...each,
    name: `${prototype.name}Argument${index}`,
  }));
  const calls = definitions.flatMap((callee) => {
    if (callee.parameters.length !== parameters.length || !sameType(callee.returnType, returnType)) return [];
    const operands = parameters.map((parameter, index) => {
      const { type, flags } = callee.parameters[index];
      const argument = createReference(parameter, prototype);
      if ((flags | parameter.flags) & Flag.out) return null;
      if (sameType(parameter.type, type)) return argument;
      // An implicit conversion is not printed, so the call would be to the prototype itself.
      return converts(dialect, parameter.type, type)
        ? createExpression("construct", type, "", null, [argument], start, end)
        : null;
    });
    if (operands.includes(null)) return [];
    return [createExpression("call", returnType, "", callee, operands as Expression[], start, end)];
  });
  if (calls.length !== 1) return [];
  const [call] = calls;
  prototype.parameters = parameters;
  prototype.calls.set(call.ref, prototype);
  prototype.body = [
    returnType === VOID
      ? { kind: "expression", expression: call, start, end }
      : { kind: "return", value: call, start, end },
  ];
  return [{ kind: "function", function: prototype, start, end }];
}
