import { type ArrayType, type Field, indexedType, type NumericType, type StructType } from "./types.ts";

/** A boolean is 0 or 1, a 64-bit integer is a `bigint`, and a `float` is already rounded to 32 bits. */
export type Scalar = number | bigint;

/** The scalars of a value of any type, flat: matrices by column, then arrays and structs in order. */
export type Constant = readonly Scalar[];

export function elementOfConstant(value: Constant, type: ArrayType | NumericType, index: number): Constant {
  const size = indexedType(type).size;
  return value.slice(index * size, (index + 1) * size);
}

export function fieldOfConstant(value: Constant, type: StructType, wanted: Field): Constant {
  let offset = 0;
  for (const field of type.fields) {
    if (field === wanted) break;
    offset += field.type.size;
  }
  return value.slice(offset, offset + wanted.type.size);
}

/** As GLSL's `==` compares: zeros of either sign are equal, and NaN equals nothing. */
export function equalConstants(a: Constant, b: Constant): boolean {
  return a.length === b.length && a.every((scalar, index) => scalar === b[index]);
}
