import { sameType } from "../../lang/types.ts";
import type { Variable } from "../../tree/nodes.ts";
import { factsOf } from "../analyses/cache.ts";
import { USES } from "../analyses/uses.ts";
import type { Instruction, SsaFunction, Value } from "../nodes.ts";
import { addressOf, forEachInstruction, isCopiedIn, isCopiedOut } from "../queries.ts";
import type { Plan } from "./plan.ts";

function accessesWhole(node: Value | undefined, kind: "load" | "store", local: Variable): boolean {
  if (node?.kind !== kind || node.ref !== null) return false;
  return addressOf(node).ref === local && addressOf(node).operands.length === 0;
}

/**
 * The local that a parameter was moved to because it must be in memory, if the parameter itself can serve again: the
 * local starts with the parameter's value, and every `return` gives the local's.
 */
export function memoryOfParameter(subject: SsaFunction, plan: Plan, parameter: Variable): Variable | undefined {
  const local = subject.locals.find(
    ({ name, type, precision }) =>
      name === parameter.name && precision === parameter.precision && sameType(type, parameter.type),
  );
  if (local === undefined) return undefined;
  const accesses: Instruction[] = [];
  const returns: Instruction[] = [];
  forEachInstruction(subject.body, (node) => {
    if (node.kind === "return") returns.push(node);
    else if (node.operands[0]?.ref === local) accesses.push(node);
  });
  if (isCopiedIn(parameter)) {
    const value = subject.body.parameters[subject.parameters.filter(isCopiedIn).indexOf(parameter)];
    const [user, second] = factsOf(subject, USES)[value.id];
    const isFirstAccess = user === accesses[0] && user?.region === subject.body;
    if (second !== undefined || !isFirstAccess || !accessesWhole(user, "store", local)) return undefined;
  }
  const outputs = subject.parameters.filter(isCopiedOut);
  const returned = isCopiedOut(parameter)
    ? returns.map(({ operands }) => operands.at(outputs.indexOf(parameter) - outputs.length))
    : [];
  return returned.every((value) => accessesWhole(value, "load", local) && plan.isEmbedded(value as Value))
    ? local
    : undefined;
}
