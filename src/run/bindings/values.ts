import { wrapScalar } from "../../lang/arithmetic.ts";
import type { Constant, Scalar } from "../../lang/constants.ts";
import { hasFields, innermost, isNumeric, type ScalarKind, type Type, typeName } from "../../lang/types.ts";
import { ArgumentError, entriesOf, isList, isRecord, wholeNumber, wrongName, wrongValue } from "../arguments.ts";

/** Between the plain values that callers use and flat scalars. */

/**
 * A GLSL value as plain data. A scalar is a number, a boolean, or a `bigint` for 64-bit integers; a vector is an
 * array; a matrix is one flat array, column after column; an array is an array; a struct is an object.
 */
export type Value = number | boolean | bigint | Value[] | { [member: string]: Value };

export function checkedScalar(kind: ScalarKind, value: unknown, path: string): Scalar {
  switch (kind) {
    case "bool":
      if (typeof value === "boolean" || value === 0 || value === 1) return Number(value);
      throw wrongValue(path, "true or false", value);
    case "int":
      return wholeNumber(value, path, -(2 ** 31)) | 0;
    case "uint":
      return wholeNumber(value, path, 0, 2 ** 32 - 1) >>> 0;
    case "int64":
    case "uint64": {
      const wide = Number.isSafeInteger(value) ? BigInt(value as number) : value;
      if (typeof wide === "bigint" && wrapScalar(wide, kind) === wide) return wide;
      throw wrongValue(path, `a bigint or whole number that fits \`${kind}_t\``, value);
    }
    default:
      if (typeof value === "number") return wrapScalar(value, kind);
      throw wrongValue(path, "a number", value);
  }
}

/** Whether a value for an array or matrix is one list of all its scalars. */
export function isFlatList(type: Type, value: unknown): value is ArrayLike<unknown> {
  return isNumeric(innermost(type)) && isList(value) && value.length > 0 && typeof value[0] !== "object";
}

export function wrongShape(type: Type, value: unknown, path: string, wanted: string): ArgumentError {
  return wrongValue(path, `${wanted} (for \`${typeName(type)}\`)`, value);
}

function appendScalars(scalars: Scalar[], type: Type, value: unknown, path: string): void {
  const inner = innermost(type);
  if (type.kind === "scalar") {
    scalars.push(checkedScalar(type.scalar, isList(value) && value.length === 1 ? value[0] : value, path));
  } else if (isNumeric(inner) && isFlatList(type, value) && value.length === type.size) {
    for (let index = 0; index < value.length; index++) {
      scalars.push(checkedScalar(inner.scalar, value[index], `${path}[${index}]`));
    }
  } else if (type.kind === "matrix") {
    const columns = isList(value) ? Array.from(value) : [];
    if (columns.length !== type.columns || !columns.every((column) => isList(column) && column.length === type.rows)) {
      throw wrongShape(
        type,
        value,
        path,
        `an array of ${type.size} numbers or ${type.columns} columns of ${type.rows}`,
      );
    }
    const flat = columns.flatMap((column) => Array.from(column as ArrayLike<unknown>));
    appendScalars(scalars, type, flat, path);
  } else if (type.kind === "vector") {
    throw wrongShape(type, value, path, `an array of ${type.size} ${type.scalar === "bool" ? "booleans" : "numbers"}`);
  } else if (type.kind === "array") {
    if (!isList(value) || value.length !== type.length)
      throw wrongShape(type, value, path, `an array of ${type.length}`);
    for (let index = 0; index < value.length; index++) {
      appendScalars(scalars, type.element, value[index], `${path}[${index}]`);
    }
  } else if (hasFields(type)) {
    const members = checkedMembers(type, value, path);
    for (const field of type.fields)
      appendScalars(scalars, field.type, members.get(field.name), `${path}.${field.name}`);
  } else {
    throw new ArgumentError(`\`${path}\` is a \`${typeName(type)}\`, which has no plain value`);
  }
}

/** The members that an object gives of a struct, which has them all. */
export function checkedMembers(type: Type, value: unknown, path: string): Map<string, unknown> {
  const names = hasFields(type) ? type.fields.map((field) => field.name) : [];
  if (!isRecord(value)) throw wrongShape(type, value, path, `an object with ${names.join(", ")}`);
  const members = new Map(entriesOf(value, path));
  for (const name of members.keys()) {
    if (!names.includes(name)) throw wrongName(`\`${path}\` has no member`, name, names);
  }
  return members;
}

/** The scalars of a whole value. Typed arrays, matrices as columns and arrays as one flat list are taken too. */
export function flattenValue(type: Type, value: unknown, path: string): Scalar[] {
  const scalars: Scalar[] = [];
  appendScalars(scalars, type, value, path);
  return scalars;
}

export function nestValue(type: Type, scalars: Constant, start: number = 0): Value {
  if (type.kind === "array") {
    const { element, length } = type;
    return Array.from({ length }, (_, index) => nestValue(element, scalars, start + index * element.size));
  }
  if (hasFields(type)) {
    let next = start;
    const members = type.fields.map((field): [string, Value] => {
      next += field.type.size;
      return [field.name, nestValue(field.type, scalars, next - field.type.size)];
    });
    return Object.fromEntries(members);
  }
  if (type.size === 1) return type.scalar === "bool" ? scalars[start] !== 0 : scalars[start];
  return scalars.slice(start, start + type.size).map((scalar) => (type.scalar === "bool" ? scalar !== 0 : scalar));
}
