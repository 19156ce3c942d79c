import { countOf, listOf } from "../../base/words.ts";
import { Trait, typeName } from "../../lang/types.ts";
import type { SsaFunction } from "../../ssa/nodes.ts";
import { isCopiedIn, isCopiedOut } from "../../ssa/queries.ts";
import type { Variable } from "../../tree/nodes.ts";
import { ArgumentError, entriesOf, isRecord, wrongName, wrongValue } from "../arguments.ts";
import { flattenValue } from "../bindings/values.ts";

/** Finds the overload that plain arguments mean. */

export interface Choice {
  readonly callee: SsaFunction;
  /** One for each parameter that is copied in. */
  readonly args: readonly unknown[];
}

/** `mix(vec3, vec3, float)` is `mix`. */
export function bareName(name: string): string {
  return name.split("(")[0].trim();
}

/** An unnamed parameter goes by its position. */
export function parameterName(callee: SsaFunction, parameter: Variable): string {
  return parameter.name || `parameter${callee.parameters.indexOf(parameter) + 1}`;
}

function signatureOf({ name, parameters }: SsaFunction): string {
  return `${name}(${parameters.map((parameter) => typeName(parameter.type)).join(", ")})`;
}

function declarationOf({ name, parameters }: SsaFunction): string {
  const declared = parameters.map((parameter) => {
    const direction = !isCopiedOut(parameter) ? "" : isCopiedIn(parameter) ? "inout " : "out ";
    return `${direction}${typeName(parameter.type)} ${parameter.name}`.trim();
  });
  return `\`${name}(${declared.join(", ")})\``;
}

function argumentsInOrder(callee: SsaFunction, names: readonly string[], args: unknown): readonly unknown[] {
  if (Array.isArray(args)) {
    if (args.length === names.length) return args;
    const leftOut = names.length < callee.parameters.length ? " (`out` parameters are left out)" : "";
    const takes = `${declarationOf(callee)} takes ${countOf(names.length, "argument")}${leftOut}`;
    throw new ArgumentError(`${takes}, not ${args.length}`);
  }
  const byName = new Map(entriesOf(args, "args"));
  for (const name of byName.keys()) {
    if (!names.includes(name)) throw wrongName(`${declarationOf(callee)} takes no argument`, name, names);
  }
  return names.map((name) => byName.get(name));
}

/** The choice, or why the arguments do not fit. */
function tryOverload(callee: SsaFunction, args: unknown): Choice | ArgumentError {
  const parameters = callee.parameters.filter(isCopiedIn);
  const names = parameters.map((parameter) => parameterName(callee, parameter));
  try {
    const ordered = argumentsInOrder(callee, names, args);
    for (const [index, { type }] of parameters.entries()) {
      if ((type.traits & Trait.Opaque) === 0) flattenValue(type, ordered[index], names[index]);
      else if (typeof ordered[index] !== "object")
        throw wrongValue(names[index], `a \`${typeName(type)}\``, ordered[index]);
    }
    return { callee, args: ordered };
  } catch (error) {
    if (error instanceof ArgumentError) return error;
    throw error;
  }
}

function withSignature(overloads: readonly SsaFunction[], name: string): readonly SsaFunction[] {
  if (!name.includes("(")) return overloads;
  const squeezed = (text: string): string => text.replace(/\s/g, "");
  const named = overloads.filter((overload) => squeezed(signatureOf(overload)) === squeezed(name));
  if (named.length === 0) throw wrongName("there is no function", name, overloads.map(signatureOf));
  return named;
}

/** `overloads` is not empty. `name` may list the types of the parameters, to pick one. */
export function chooseOverload(overloads: readonly SsaFunction[], name: string, args: unknown): Choice {
  if (!Array.isArray(args) && !isRecord(args)) {
    throw wrongValue("args", "an array of the arguments, or an object with them by name", args);
  }
  const candidates = withSignature(overloads, name);
  const attempts = candidates.map((candidate) => tryOverload(candidate, args));
  const fitting = attempts.filter((attempt): attempt is Choice => !(attempt instanceof ArgumentError));
  if (fitting.length === 1) return fitting[0];
  if (fitting.length > 1) {
    const signatures = fitting.map(({ callee }) => `"${signatureOf(callee)}"`);
    throw new ArgumentError(`the arguments fit more than one \`${name}\`; ask for ${listOf(signatures, "or")}`);
  }
  const reasons = (attempts as ArgumentError[]).map(({ message }, index) => {
    const declaration = declarationOf(candidates[index]);
    return message.startsWith(declaration) ? message : `in ${declaration}, ${message}`;
  });
  if (reasons.length === 1) throw new ArgumentError(reasons[0]);
  throw new ArgumentError([`the arguments fit no \`${name}\`:`, ...reasons].join("\n  "));
}
