import { namedType } from "../named-types.ts";
import {
  createOverload,
  type Evaluator,
  type Overload,
  type ParameterMode,
  type ResultPrecision,
} from "../overloads.ts";
import type { Requirement } from "../requirements.ts";
import { numericType, type ScalarKind, type Type } from "../types.ts";

/**
 * A built-in function, declared once and generically. `forms` maps each requirement to the signatures that it
 * offers, separated by `;` and written `result(parameter, …)`. A parameter may start with its mode, and may list
 * alternatives with `|`. Generic types in one signature all take the same size:
 *
 * - `genF`: a float or a vector of them; likewise `genD`, `genI`, `genU`, `genB`, `genI64` and `genU64`
 * - `vecF` and so on: a vector only
 * - `matF`, `matD`: any matrix, with its `transposedF`, its column `vecF` and its `rowF`; `squareF`: a square one
 *
 * Kinds before a colon repeat a signature for each, in place of `*`: `I U: gen*(gen*, *)`.
 */
export interface Operation {
  readonly forms: Readonly<Record<Requirement, string>>;
  readonly evaluate?: Evaluator;
  readonly precision?: ResultPrecision;
}

export type OperationTable = Readonly<Record<string, Operation>>;

const GENERIC = /^(gen|vec|mat|transposed|row|square)([FDIUB]|[IU]64)$/;
const SCALARS: Readonly<Record<string, ScalarKind>> = {
  F: "float",
  D: "double",
  I: "int",
  U: "uint",
  B: "bool",
  I64: "int64",
  U64: "uint64",
};

type Shape = [rows: number, columns: number];

function shapesOf(signature: string): Shape[] {
  const sizes = [2, 3, 4];
  if (/\bmat[FD]/.test(signature)) return sizes.flatMap((columns) => sizes.map((rows): Shape => [rows, columns]));
  if (/\bgen/.test(signature)) sizes.unshift(1);
  return sizes.map((size) => [size, size]);
}

function instantiate(word: string, [rows, columns]: Shape): Type {
  const generic = GENERIC.exec(word);
  if (generic === null) return namedType(word);
  const scalar = SCALARS[generic[2]];
  switch (generic[1]) {
    case "mat":
    case "square":
      return numericType(scalar, rows, columns);
    case "transposed":
      return numericType(scalar, columns, rows);
    case "row":
      return numericType(scalar, columns);
    default:
      return numericType(scalar, rows);
  }
}

/** `f(a|b, a|b)` is `f(a, a)` and `f(b, b)`: alternatives go in step. */
function splitAlternatives(signature: string): string[] {
  if (!signature.includes("|")) return [signature];
  return ["$1", "$2"].map((choice) => signature.replace(/([\w*]+)\|([\w*]+)/g, choice));
}

/** `F D: gen*(gen*, *)` is `genF(genF, float)` and `genD(genD, double)`. */
function splitKinds(signature: string): string[] {
  const [kinds, pattern] = signature.trim().split(": ");
  if (pattern === undefined) return [signature];
  return kinds.split(" ").map((kind) => {
    const scalarName = numericType(SCALARS[kind]).name;
    return pattern.replace(/\b\*/g, kind).replaceAll("*", scalarName);
  });
}

export function expandOperation(name: string, operation: Operation): Overload[] {
  const overloads = new Map<string, Overload>();
  for (const [requirement, signatures] of Object.entries(operation.forms)) {
    for (const signature of signatures.split(";").flatMap(splitAlternatives).flatMap(splitKinds)) {
      const [resultWord, ...parameterTexts] = signature.trim().split(/[(,)]\s*/);
      const words = parameterTexts.filter((text) => text !== "").map((text) => text.split(" "));
      const modes = words.map((parts) => (parts.length > 1 ? (parts[0] as ParameterMode) : "in"));
      for (const shape of shapesOf(signature)) {
        const parameters = words.map((parts) => instantiate(parts[parts.length - 1], shape));
        // `min(genF, float)` repeats `min(genF, genF)` for scalars, and a signature with no generic repeats itself.
        const key = parameters.map((parameter) => parameter.name).join();
        if (overloads.has(key)) continue;
        const result = instantiate(resultWord, shape);
        const { evaluate, precision } = operation;
        overloads.set(key, createOverload({ name, parameters, modes, result, requirement, evaluate, precision }));
      }
    }
  }
  return [...overloads.values()];
}
