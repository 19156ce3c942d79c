import { Flag } from "../lang/qualifiers.ts";
import {
  BOOL,
  hasFields,
  INT,
  isNumeric,
  type NumericType,
  numericType,
  sameType,
  Trait,
  type Type,
  typeName,
  UINT,
  UNSIZED,
  VOID,
} from "../lang/types.ts";
import type { BuiltIn, Instruction, SsaFunction, Switch, Unary, Value } from "./nodes.ts";
import { addressOf, constantNumber, isCopiedIn, isCopiedOut, pathType, stepType } from "./queries.ts";
import { binaryType, inputTypes, outputTypes } from "./typing.ts";

/** The rule of each instruction on its own. Every check gives what is wrong, or `null`. */

export type Problem = string | null;

function listTypes(types: readonly Type[]): string {
  return `(${types.map(typeName).join(", ")})`;
}

export function mismatch(what: string, values: readonly { type: Type }[], types: readonly Type[]): Problem {
  if (values.length === types.length && values.every((value, index) => sameType(value.type, types[index]))) return null;
  return `${what} must be ${listTypes(types)}, not ${listTypes(values.map((value) => value.type))}`;
}

function signature(node: Instruction, result: Type, operands: readonly Type[], outputs: readonly Type[] = []): Problem {
  return (
    mismatch("its operands", node.operands, operands) ??
    mismatch("its type", [node], [result]) ??
    mismatch("its results", node.results, outputs)
  );
}

function checkPath(whole: Type, path: readonly Value[]): Problem {
  let type = whole;
  for (const index of path) {
    if (index.type !== INT && index.type !== UINT) return `an index cannot be a ${typeName(index.type)}`;
    if (hasFields(type)) {
      const field = constantNumber(index) ?? -1;
      if (field < 0 || field >= type.fields.length) return `${typeName(type)} has no such field`;
    } else if (type.kind !== "array" && type.kind !== "matrix" && type.kind !== "vector") {
      return `a ${typeName(type)} has no parts`;
    }
    type = stepType(type, index);
  }
  return null;
}

function checkComponents(vector: Type, components: readonly number[], part: { type: Type }): Problem {
  const isInRange = (component: number): boolean =>
    Number.isInteger(component) && component >= 0 && component < vector.rows;
  if (vector.kind !== "vector" || components.length === 0 || components.length > 4 || !components.every(isInRange)) {
    return `a ${typeName(vector)} has no components [${components.join(", ")}]`;
  }
  return mismatch("the components", [part], [numericType(vector.scalar, components.length)]);
}

function checkWrittenPart(whole: Type, components: readonly number[] | null, part: Value): Problem {
  if (components === null) return mismatch("what it writes", [part], [whole]);
  if (new Set(components).size < components.length) return "it writes a component twice";
  return checkComponents(whole, components, part);
}

function checkUnary({ op, type }: Unary): Problem {
  const takes = { "!": type === BOOL, "~": (type.traits & Trait.Integer) !== 0, "-": type.scalar !== "bool" };
  return isNumeric(type) && takes[op] ? null : `\`${op}\` does not take a ${typeName(type)}`;
}

function checkConversion(to: Type, from: Type): Problem {
  const handleBits = numericType("uint", 2);
  const isHandleCast = (a: Type, b: Type): boolean => (a.kind === "sampler" || a.kind === "image") && b === handleBits;
  const keepsShape = isNumeric(to) && to.rows === from.rows && to.columns === from.columns;
  const isSubroutineIndex = from.kind === "subroutine" && to === INT;
  if (keepsShape || sameType(to, from) || isSubroutineIndex || isHandleCast(to, from) || isHandleCast(from, to)) {
    return null;
  }
  return `a ${typeName(from)} does not convert to a ${typeName(to)}`;
}

function fills(type: NumericType, parts: readonly Type[]): boolean {
  if (type.kind === "scalar" || !parts.every((part) => isNumeric(part) && part.scalar === type.scalar)) return false;
  if (parts.length === 1 && parts[0].kind !== "vector") return parts[0].kind === "scalar" || type.kind === "matrix";
  const size = parts.reduce((sum, part) => sum + part.size, 0);
  return size === type.size && parts.every((part) => part.kind !== "matrix");
}

function checkConstruction(type: Type, operands: readonly Value[]): Problem {
  if (type.kind === "array") return mismatch("its parts", operands, Array(Math.max(type.length, 1)).fill(type.element));
  if (type.kind === "struct")
    return mismatch(
      "its parts",
      operands,
      type.fields.map((field) => field.type),
    );
  const parts = operands.map((operand) => operand.type);
  const combines = type.kind === "sampler" && parts.map((part) => part.kind).join() === "texture,samplerState";
  if (combines || (isNumeric(type) && fills(type, parts))) return null;
  return `${listTypes(parts)} do not make a ${typeName(type)}`;
}

function checkSwitch({ operands, ref }: Switch): Problem {
  if (operands[0].type !== INT && operands[0].type !== UINT) return "its selector must be an integer";
  if (ref.filter((labels) => labels.isDefault).length !== 1) return "it must have exactly one default";
  const values = ref.flatMap((labels) => labels.values);
  return new Set(values).size < values.length ? "it has a label twice" : null;
}

function checkBuiltIn(node: BuiltIn): Problem {
  const overload = node.ref;
  const isFixed = (value: Value): boolean => value.kind === "constant" || dependsOnlyOnSpecializations(value);
  const open = node.operands.findIndex((operand, index) => overload.modes[index] === "const" && !isFixed(operand));
  if (open >= 0) return `argument ${open + 1} of \`${overload.name}\` must be a constant`;
  return signature(node, overload.result, inputTypes(overload), outputTypes(overload));
}

function dependsOnlyOnSpecializations(root: Value): boolean {
  const values = new Set([root]);
  for (const value of values) {
    if (value.kind === "address" && (value.ref.flags & Flag.Specialized) === 0) return false;
    if (value.kind === "parameter" || value.kind === "result" || value.kind === "call") return false;
    for (const operand of value.operands) values.add(operand);
  }
  return true;
}

function checkWritable(store: Instruction): Problem {
  const { name, storage, flags } = addressOf(store).ref;
  const isFixed = storage === "uniform" || storage === "in" || (flags & Flag.const) !== 0;
  return isFixed ? `\`${name}\` cannot be written` : null;
}

/** The least and the most operands, where the types do not say. */
const OPERAND_COUNTS: Readonly<Partial<Record<Instruction["kind"], readonly [number, number]>>> = {
  binary: [2, 2],
  convert: [1, 1],
  swizzle: [1, 1],
  extract: [2, Infinity],
  insert: [2, Infinity],
  load: [1, 1],
  store: [2, 2],
  length: [1, 1],
  switch: [1, Infinity],
};

export function checkTypes(node: Instruction, owner: SsaFunction): Problem {
  const { type, operands } = node;
  const [least, most] = OPERAND_COUNTS[node.kind] ?? [0, Infinity];
  if (operands.length < least || operands.length > most) return `it cannot have ${operands.length} operands`;
  const [first, second] = operands;
  switch (node.kind) {
    case "undefined":
      return type === VOID ? "it has no type" : signature(node, type, []);
    case "unary":
      return checkUnary(node) ?? signature(node, type, [type]);
    case "binary": {
      const result = binaryType(node.op, first.type, second.type);
      if (result === null) return `\`${node.op}\` does not take ${listTypes([first.type, second.type])}`;
      return mismatch("its type", [node], [result]);
    }
    case "select":
      return signature(node, type, [BOOL, type, type]);
    case "convert":
      return checkConversion(type, first.type);
    case "construct":
      return checkConstruction(type, operands);
    case "swizzle":
      return checkComponents(first.type, node.ref, node);
    case "extract": {
      const path = operands.slice(1);
      return checkPath(first.type, path) ?? mismatch("its type", [node], [pathType(first.type, path)]);
    }
    case "insert": {
      const path = operands.slice(2);
      if (path.some((index) => index.kind !== "constant")) return "its path must be constant";
      if (path.length === 0 && node.ref === null) return "it needs a path or components";
      const problem = mismatch("its type", [node], [first.type]) ?? checkPath(type, path);
      return problem ?? checkWrittenPart(pathType(type, path), node.ref, second);
    }
    case "address":
      return checkPath(node.ref.type, operands) ?? mismatch("its type", [node], [pathType(node.ref.type, operands)]);
    case "load":
      return mismatch("its type", [node], [first.type]);
    case "store":
      return checkWritable(node) ?? checkWrittenPart(first.type, node.ref, second);
    case "length":
      if (first.type.kind !== "array" || first.type.length !== UNSIZED) return "its array must be sized at run time";
      return mismatch("its type", [node], [INT]);
    case "call": {
      const { returnType, parameters } = node.ref;
      const [inputs, outputs] = [isCopiedIn, isCopiedOut].map((test) =>
        parameters.filter(test).map((each) => each.type),
      );
      return signature(node, returnType, inputs, outputs);
    }
    case "builtin":
      return checkBuiltIn(node);
    case "if":
      return mismatch("its condition", operands, [BOOL]);
    case "switch":
      return checkSwitch(node);
    case "return": {
      const outputs = owner.parameters.filter(isCopiedOut).map((parameter) => parameter.type);
      return signature(node, VOID, owner.returnType === VOID ? outputs : [owner.returnType, ...outputs]);
    }
    case "demote":
    case "discard":
    case "unreachable":
      return signature(node, VOID, []);
    default:
      return mismatch("its type", [node], [VOID]);
  }
}
