import { convertScalar } from "../../lang/arithmetic.ts";
import type { Dialect } from "../../lang/dialect.ts";
import { Feature, type Requirement } from "../../lang/requirements.ts";
import { BOOL, isNumeric, numericType, type ScalarKind, sameType, type Type, typeName } from "../../lang/types.ts";
import { createError, createExpression } from "../../tree/create.ts";
import type { Expression } from "../../tree/nodes.ts";
import { type Checker, isPoisoned, quoted } from "./checker.ts";

const { doubles, int64, intToFloat, intToUint } = Feature;

/** The implicit conversions from each kind of scalar, and where each exists. */
const CONVERSIONS: Readonly<Record<ScalarKind, Partial<Record<ScalarKind, Requirement>>>> = {
  bool: {},
  int: { uint: intToUint, float: intToFloat, double: doubles, int64, uint64: int64 },
  uint: { float: intToFloat, double: doubles, uint64: int64 },
  int64: { uint64: int64, double: doubles },
  uint64: { double: doubles },
  float: { double: doubles },
  double: {},
};

export function convertsScalar(dialect: Dialect, from: ScalarKind, to: ScalarKind): boolean {
  const requirement = CONVERSIONS[from][to];
  return requirement !== undefined && dialect.offers(requirement);
}

function sameShape(a: Type, b: Type): boolean {
  return isNumeric(a) && a.rows === b.rows && a.columns === b.columns;
}

/** Whether a type converts implicitly to another, different one. */
export function converts(dialect: Dialect, from: Type, to: Type): boolean {
  return isNumeric(from) && isNumeric(to) && sameShape(from, to) && convertsScalar(dialect, from.scalar, to.scalar);
}

export function withScalar(value: Expression, scalar: ScalarKind): Expression {
  if (value.type.scalar === scalar) return value;
  const type = numericType(scalar, value.type.rows, value.type.columns);
  const node = createExpression("convert", type, "", null, [value], value.start, value.end);
  node.precision = value.precision;
  node.constant = value.constant?.map((component) => convertScalar(component, scalar)) ?? null;
  return node;
}

/** `null` if the value does not convert. */
export function tryConvert(dialect: Dialect, value: Expression, to: Type): Expression | null {
  if (sameType(value.type, to)) return value;
  return isNumeric(to) && converts(dialect, value.type, to) ? withScalar(value, to.scalar) : null;
}

/** How the author can make a value into the type that is wanted. */
export function conversionHint(dialect: Dialect, value: Expression, to: Type): string | undefined {
  const from = value.type;
  if (!isNumeric(from) || !isNumeric(to)) return undefined;
  const rule = `${dialect.es ? "GLSL ES" : dialect.name} does not convert ${from.scalar} to ${to.scalar}`;
  const literal = value.kind === "unary" ? value.operands[0] : value;
  if (literal.kind === "literal" && from.scalar === "int" && to.kind === "scalar") {
    if (to.scalar === "float") return `write \`${value.constant?.[0]}.0\`: ${rule}`;
    if (to.scalar === "uint" && literal === value) return `write \`${literal.ref}u\`: ${rule}`;
  }
  if (sameShape(from, to)) return `write \`${to.name}(…)\`: ${rule}`;
  if (from.kind === "scalar") return `write \`${to.name}(…)\` to make one from a scalar`;
  const isLonger = from.kind === "vector" && to.kind !== "matrix" && from.rows > to.rows;
  return isLonger ? `take the components that you want, such as \`.${"xyz".slice(0, to.rows)}\`` : undefined;
}

/** The value as the type that `subject` ("the result") must have; poison if it cannot be. */
export function coerce(checker: Checker, value: Expression, to: Type, subject: string): Expression {
  if (value.type === to) return value;
  const converted = tryConvert(checker.dialect, value, to);
  if (converted !== null) return converted;
  if (isPoisoned(value) || isPoisoned({ type: to })) return createError(value.start, value.end);
  const isNamesake = typeName(value.type) === typeName(to);
  const hint = isNamesake
    ? "they are written alike, but come from different declarations"
    : conversionHint(checker.dialect, value, to);
  return checker.poison("type-mismatch", value, `${subject} must be ${quoted(to)}, not ${quoted(value.type)}`, hint);
}

export function checkCondition(checker: Checker, condition: Expression): Expression {
  if (condition.type === BOOL || isPoisoned(condition)) return condition;
  let hint: string | undefined;
  if (condition.kind === "assign" && condition.op === "=") hint = "to compare, write `==`";
  else if (condition.type.scalar === "bool") hint = "reduce it with `any(…)` or `all(…)`";
  else if (condition.type.kind === "scalar") hint = "compare it with zero";
  return checker.poison(
    "type-mismatch",
    condition,
    `a condition must be \`bool\`, not ${quoted(condition.type)}`,
    hint,
  );
}
