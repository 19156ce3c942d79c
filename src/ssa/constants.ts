import { NOWHERE } from "../base/sources.ts";
import { convertScalar } from "../lang/arithmetic.ts";
import { COLOR_STANDARDS } from "../lang/builtins/yuv.ts";
import { type Constant, elementOfConstant, fieldOfConstant } from "../lang/constants.ts";
import { hasFields, numericType, type ScalarKind, type Type } from "../lang/types.ts";
import { createExpression, createLiteral } from "../tree/create.ts";
import type { Expression } from "../tree/nodes.ts";

export interface TypedConstant {
  readonly type: Type;
  readonly value: Constant;
}

/** The arguments of the shortest constructor that gives a constant. */
export function partsOfConstant({ type, value }: TypedConstant): TypedConstant[] {
  if (hasFields(type))
    return type.fields.map((field) => ({ type: field.type, value: fieldOfConstant(value, type, field) }));
  if (type.kind === "array") {
    return Array.from({ length: type.length }, (_, index) => ({
      type: type.element,
      value: elementOfConstant(value, type, index),
    }));
  }
  // Some drivers get `mat4x2(scalar)` wrong, so only a square matrix is made from its diagonal.
  const isOffDiagonal = (index: number): boolean => type.kind === "matrix" && index % (type.rows + 1) !== 0;
  const isUniform = value.every((scalar, index) => Object.is(scalar, isOffDiagonal(index) ? 0 : value[0]));
  const scalars = isUniform && (type.kind !== "matrix" || type.rows === type.columns) ? [value[0]] : value;
  return scalars.map((scalar) => ({ type: numericType(type.scalar ?? "float"), value: [scalar] }));
}

/** A literal, or constructors of literals. */
export function constantExpression(type: Type, value: Constant): Expression {
  if (type.kind === "scalar") {
    const spelling = type.name === "yuvCscStandardEXT" ? COLOR_STANDARDS[Number(value[0])] : null;
    return createLiteral(type, value, spelling, { start: NOWHERE, end: NOWHERE });
  }
  const operands = partsOfConstant({ type, value }).map((part) => constantExpression(part.type, part.value));
  const node = createExpression("construct", type, "", null, operands, NOWHERE, NOWHERE);
  node.constant = value;
  return node;
}

/** The kind of each scalar of a type, in the order of a `Constant`. */
export function scalarKinds(type: Type): ScalarKind[] {
  if (type.kind === "array") return Array<ScalarKind[]>(type.length).fill(scalarKinds(type.element)).flat();
  if (hasFields(type)) return type.fields.flatMap((field) => scalarKinds(field.type));
  return Array<ScalarKind>(type.size).fill(type.scalar ?? "float");
}

export function zeroOf(type: Type): Constant {
  return scalarKinds(type).map((kind) => convertScalar(0, kind));
}
