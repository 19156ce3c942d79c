import type { Dialect } from "../../lang/dialect.ts";
import { sameType, type Type } from "../../lang/types.ts";
import type { Expression } from "../../tree/nodes.ts";
import { converts } from "./conversions.ts";

/** Choosing among overloads when no signature fits exactly. */

export type Direction = "in" | "out" | "inout";

export interface Candidate<Target> {
  readonly target: Target;
  readonly parameters: readonly Type[];
  readonly directions: readonly Direction[];
}

function accepts(dialect: Dialect, candidate: Candidate<unknown>, args: readonly Expression[]): boolean {
  if (candidate.parameters.length !== args.length) return false;
  return candidate.parameters.every((parameter, index) => {
    const { type } = args[index];
    if (sameType(type, parameter)) return true;
    if (candidate.directions[index] === "in") return converts(dialect, type, parameter);
    // No two types convert both ways, so `inout` must be exact.
    return candidate.directions[index] === "out" && converts(dialect, parameter, type);
  });
}

/** Whether one argument fits `a` better than `b`. Many pairs of conversions are neither better nor worse. */
function fitsBetter(a: Candidate<unknown>, b: Candidate<unknown>, index: number, argument: Type): boolean {
  const conversion = ({ parameters, directions }: Candidate<unknown>): [Type, Type] =>
    directions[index] === "out" ? [parameters[index], argument] : [argument, parameters[index]];
  const [fromA, toA] = conversion(a);
  const [fromB, toB] = conversion(b);
  if (sameType(fromB, toB)) return false;
  if (sameType(fromA, toA)) return true;
  if (fromA.scalar === "float") return fromB.scalar !== "float";
  return toA.scalar === "float" && toB.scalar === "double" && fromB.scalar !== "float";
}

function isBetter(a: Candidate<unknown>, b: Candidate<unknown>, args: readonly Expression[]): boolean {
  const isBetterAnywhere = args.some(({ type }, index) => fitsBetter(a, b, index, type));
  return isBetterAnywhere && !args.some(({ type }, index) => fitsBetter(b, a, index, type));
}

/** The candidates that take the arguments by conversion: only the best, if the dialect ranks them and one is. */
export function viableCandidates<Target>(
  dialect: Dialect,
  candidates: readonly Candidate<Target>[],
  args: readonly Expression[],
  ranks: boolean,
): Candidate<Target>[] {
  const viable = candidates.filter((candidate) => accepts(dialect, candidate, args));
  if (!ranks) return viable;
  const best = viable.find((a) => viable.every((b) => a === b || isBetter(a, b, args)));
  return best === undefined ? viable : [best];
}
