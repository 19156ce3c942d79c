import { viableCandidates } from "../front/check/overloading.ts";
import type { Dialect } from "../lang/dialect.ts";
import { Flag } from "../lang/qualifiers.ts";
import { Feature } from "../lang/requirements.ts";
import { sameType, VOID } from "../lang/types.ts";
import { cloneStatements } from "../tree/clone.ts";
import { createExpression, createReference } from "../tree/create.ts";
import type { Statement, UserFunction } from "../tree/nodes.ts";

/** Two ways in which desktop GL lets a shader call a function that no unit defines. Both change a clone. */

export function isUndefined({ body }: UserFunction): boolean {
  return body === null;
}

export function callsUndefined(caller: UserFunction): boolean {
  return [...caller.calls.keys()].some(isUndefined);
}

function takesOnlyInputs({ parameters }: UserFunction): boolean {
  return parameters.every(({ flags }) => (flags & Flag.out) === 0);
}

/**
 * From GLSL 1.20, a prototype stands for the definition that a call with its parameters would choose. Gives it a
 * body that makes that call, if there is such a definition. `dialect` is that of the prototype's unit.
 */
export function defineByConversion(
  prototype: UserFunction,
  functions: readonly UserFunction[],
  dialect: Dialect,
): Statement[] {
  const { name, returnType, start, end } = prototype;
  const parameters = prototype.parameters.map((each, index) => ({ ...each, name: `${name}Argument${index}` }));
  const args = parameters.map((parameter) => createReference(parameter, prototype));
  const candidates = functions
    .filter((each) => each.name === name && each.body !== null && takesOnlyInputs(each))
    .map((target) => ({
      target,
      parameters: target.parameters.map(({ type }) => type),
      directions: target.parameters.map(() => "in" as const),
    }));
  const [chosen, rival] = viableCandidates(dialect, candidates, args, dialect.offers(Feature.overloadRanking));
  if (!chosen || rival || !takesOnlyInputs(prototype) || !sameType(chosen.target.returnType, returnType)) return [];

  // An implicit conversion is not printed, so the call would be to the prototype itself.
  const operands = chosen.parameters.map((type, index) =>
    sameType(type, args[index].type)
      ? args[index]
      : createExpression("construct", type, "", null, [args[index]], start, end),
  );
  const call = createExpression("call", returnType, "", chosen.target, operands, start, end);
  prototype.parameters = parameters;
  prototype.calls.set(chosen.target, prototype);
  prototype.body = [
    returnType === VOID
      ? { kind: "expression", expression: call, start, end }
      : { kind: "return", value: call, start, end },
  ];
  return [{ kind: "function", function: prototype, start, end }];
}

/** A call under an `if` whose condition is constantly false needs no body. */
export function dropDeadCalls(caller: UserFunction): void {
  const unseen = new Set(caller.calls.keys());
  // The copy is only a way to walk the body: the visitor is a kilobyte that `link` can do without.
  cloneStatements(caller.body ?? [], {
    statement(statement: Statement): void {
      for (const { condition, body } of statement.kind === "if" ? statement.branches : []) {
        if (condition.constant?.[0] === 0) body.length = 0;
      }
    },
    function: (callee) => void unseen.delete(callee),
  });
  for (const callee of unseen) caller.calls.delete(callee);
}
