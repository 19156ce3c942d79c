import { convertScalar } from "../../lang/arithmetic.ts";
import type { Constant } from "../../lang/constants.ts";
import { higherPrecision, type Precision } from "../../lang/qualifiers.ts";
import {
  BOOL,
  INT,
  indexedLength,
  isNumeric,
  type NumericType,
  numericType,
  sameType,
  type Type,
  UNSIZED,
  VOID,
} from "../../lang/types.ts";
import {
  type Assign,
  type Binary,
  type Conditional,
  type Construct,
  type Expression,
  type Length,
  specializedLengthOf,
  type Update,
} from "../../tree/nodes.ts";
import { leftSpine } from "../../tree/queries.ts";
import { remove } from "../edit.ts";
import type { BinaryOp, Value } from "../nodes.ts";
import { dependsOnSpecialization } from "../specializations.ts";
import { isShift } from "../typing.ts";
import { lowerBuiltInCall, lowerCall, lowerSubroutineCall } from "./calls.ts";
import type { Lowering } from "./context.ts";
import { lowerBranch } from "./control.ts";
import { addressOfPlace, lowerPlace, read, write } from "./places.ts";

/** The value of a constant expression, unless specializing the shader can change it. */
export function foldedValue(context: Lowering, node: Expression): Constant | null {
  if (node.constant === null) return null;
  return context.outer.hasSpecializations && dependsOnSpecialization(node) ? null : node.constant;
}

function highestOfOperands(node: Expression): Precision {
  let highest: Precision = null;
  for (const operand of node.operands) highest = higherPrecision(highest, operand.precision);
  return highest;
}

/** Gives an operation the precision that the checker found, and likewise any operand that has none of its own. */
export function withPrecision(context: Lowering, operation: Value, precision: Precision): Value {
  if (!context.builder.hasPrecision || precision === null) return operation;
  operation.precision = precision;
  for (const operand of operation.operands) context.settle(operand, precision);
  return operation;
}

/** The precision of an operation: that of its result or, for a comparison, of its operands. */
export function operationPrecision(node: Expression): Precision {
  return node.precision ?? (node.type.scalar === "bool" ? highestOfOperands(node) : null);
}

export function convertTo(context: Lowering, type: Type, value: Value): Value {
  const { builder } = context;
  if (sameType(type, value.type)) return value;
  if (value.kind !== "constant" || !isNumeric(type)) return builder.convert(type, value);
  const scalars = value.ref.map((scalar) => convertScalar(scalar, type.scalar));
  return builder.constant(type, scalars, value.precision);
}

function lowerShortCircuit(context: Lowering, node: Binary, left: Value): Value {
  const { builder } = context;
  const isAnd = node.op === "&&";
  const evaluate = (): Value => lowerExpression(context, node.operands[1]);
  const skip = (): Value => builder.bool(!isAnd);
  builder.from(node);
  const arms = isAnd ? [evaluate, skip] : [skip, evaluate];
  const branch = lowerBranch(context, left, arms, { type: BOOL, precision: null, name: "" });
  const first = branch.regions[isAnd ? 0 : 1].first;
  if (first?.kind !== "yield" || branch.results.length > 1) return branch.results[0];
  // There is nothing to skip.
  remove(branch);
  return builder.from(node).binary(isAnd ? "&&" : "||", left, first.operands[0]);
}

function lowerLink(context: Lowering, node: Binary, left: Value): Value {
  if (node.op === "&&" || node.op === "||") return lowerShortCircuit(context, node, left);
  const right = lowerExpression(context, node.operands[1]);
  if (node.op === ",") return right;
  return withPrecision(context, context.builder.from(node).binary(node.op, left, right), operationPrecision(node));
}

function lowerChain(context: Lowering, node: Binary): Value {
  if (node.operands[0].kind !== "binary") return lowerLink(context, node, lowerExpression(context, node.operands[0]));
  const spine = leftSpine(node);
  // The chain may start with a constant stretch, of which only the end matters.
  let next = 0;
  while (!context.outer.hasSpecializations && next < spine.length - 1 && spine[next].constant !== null) next++;
  let value = lowerExpression(context, spine[next].operands[0]);
  for (; next < spine.length; next++) value = lowerLink(context, spine[next], value);
  return value;
}

function lowerAssignment(context: Lowering, node: Assign): Value {
  const { builder } = context;
  const [target, source] = node.operands;
  const place = lowerPlace(context, target);
  let value = lowerExpression(context, source);
  builder.from(node);
  if (node.op !== "=") {
    const op = node.op.slice(0, -1) as BinaryOp;
    const precision = isShift(op) ? target.precision : highestOfOperands(node);
    value = withPrecision(context, builder.binary(op, read(context, place), value), precision);
  }
  return write(context, place, value);
}

function lowerUpdate(context: Lowering, node: Update): Value {
  const { builder } = context;
  const place = lowerPlace(context, node.operands[0]);
  builder.from(node);
  const before = read(context, place);
  const { scalar } = node.type as NumericType;
  const one = builder.constant(numericType(scalar), [convertScalar(1, scalar)]);
  const after = write(context, place, builder.binary(node.op === "++" ? "+" : "-", before, one));
  return node.kind === "prefix" ? after : before;
}

function lowerConditional(context: Lowering, node: Conditional): Value {
  const [condition, ...choices] = node.operands;
  const hasValue = node.type !== VOID;
  const arms = choices.map((choice) => (): Value | null => {
    const value = lowerExpression(context, choice);
    context.settle(value, node.precision);
    return hasValue ? value : null;
  });
  const test = lowerExpression(context, condition);
  context.builder.from(node);
  const branch = lowerBranch(
    context,
    test,
    arms,
    hasValue ? { type: node.type, precision: node.precision, name: "" } : null,
  );
  if (!hasValue) return branch;
  const [whenTrue, whenFalse] = branch.regions.map((region) => region.first);
  if (whenTrue?.kind !== "yield" || whenFalse?.kind !== "yield" || branch.results.length > 1) return branch.results[0];
  // Neither side has anything to do.
  remove(branch);
  const choice = context.builder.from(node).select(test, whenTrue.operands[0], whenFalse.operands[0]);
  return withPrecision(context, choice, node.precision);
}

/** Scalars and vectors that fill `type` exactly, from the arguments of a constructor. */
function fillingParts(context: Lowering, type: NumericType, args: readonly Value[]): Value[] {
  const { builder } = context;
  const parts: Value[] = [];
  let missing = type.size;
  for (const argument of args) {
    for (let column = 0; column < argument.type.columns && missing > 0; column++) {
      let part = argument.type.kind === "matrix" ? builder.extract(argument, [builder.int(column)]) : argument;
      if (part.type.rows > missing) part = builder.swizzle(part, [0, 1, 2].slice(0, missing));
      parts.push(part);
      missing -= part.type.rows;
    }
  }
  return parts;
}

function lowerConstructor(context: Lowering, node: Construct): Value {
  const { type } = node;
  const args = node.operands.map((operand) => lowerExpression(context, operand));
  const builder = context.builder.from(node);
  const isHandleCast = args.length === 1 && type.kind !== "array" && type.kind !== "struct";
  if (!isNumeric(type) || !isNumeric(args[0].type)) {
    return isHandleCast
      ? convertTo(context, type, args[0])
      : withPrecision(context, builder.construct(type, args), node.precision);
  }
  const resizes = type.kind === "matrix" && args[0].type.kind === "matrix";
  const parts = (resizes ? args : fillingParts(context, type, args)).map((part) => {
    const converted = convertTo(context, numericType(type.scalar, part.type.rows, part.type.columns), part);
    context.settle(converted, node.precision);
    return converted;
  });
  if (parts.length === 1 && parts[0].type === type) return parts[0];
  return withPrecision(context, builder.construct(type, parts), node.precision);
}

function lowerLength(context: Lowering, node: Length): Value {
  const { builder } = context;
  const [base] = node.operands;
  const { type } = base;
  if (type.kind === "array" && type.length === UNSIZED) {
    const place = lowerPlace(context, base);
    return builder.from(node).length(addressOfPlace(context, place));
  }
  // Only for its effects: the rest is swept away.
  lowerPlace(context, base);
  const specialized = type.kind === "array" ? specializedLengthOf(type) : null;
  if (specialized !== null) return convertTo(context, INT, lowerExpression(context, specialized));
  return builder.from(node).int(indexedLength(type as NumericType));
}

/** Operands are evaluated from left to right, each once. For a void expression, the node that comes back is no value. */
export function lowerExpression(context: Lowering, node: Expression): Value {
  const { builder } = context;
  const folded = node.kind === "length" ? null : foldedValue(context, node);
  if (folded !== null) {
    builder.from(node);
    if (node.kind === "variable") return context.namedConstant(node.ref, folded);
    return builder.constant(node.type, folded, node.precision);
  }
  switch (node.kind) {
    case "variable":
      return (
        context.slots.find(node.ref)?.value ?? builder.from(node).load(builder.address(context.memoryOf(node.ref)))
      );
    case "index":
    case "member":
    case "swizzle": {
      const place = lowerPlace(context, node);
      builder.from(node);
      return read(context, place);
    }
    case "unary": {
      const operand = lowerExpression(context, node.operands[0]);
      if (node.op === "+") return operand;
      return withPrecision(context, builder.from(node).unary(node.op, operand), node.precision);
    }
    case "convert": {
      const operand = lowerExpression(context, node.operands[0]);
      builder.from(node);
      return convertTo(context, node.type, operand);
    }
    case "binary":
      return lowerChain(context, node);
    case "assign":
      return lowerAssignment(context, node);
    case "prefix":
    case "postfix":
      return lowerUpdate(context, node);
    case "conditional":
      return lowerConditional(context, node);
    case "construct":
      return lowerConstructor(context, node);
    case "length":
      return lowerLength(context, node);
    case "call":
      return lowerCall(context, node);
    case "builtin":
      return lowerBuiltInCall(context, node);
    case "subroutineCall":
      return lowerSubroutineCall(context, node);
    default:
      throw new Error(`a ${node.kind} expression cannot be lowered`);
  }
}
