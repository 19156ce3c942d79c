/** The generator's own view of types, which shares nothing with the compiler. */

export type Scalar = "float" | "int" | "uint" | "bool";

export interface Field {
  readonly name: string;
  readonly type: Type;
}

/** Types compare by name. */
export interface Type {
  /** As a constructor spells it: `vec3`, `float[3]`. */
  readonly name: string;
  /** `null` for a struct or an array. */
  readonly scalar: Scalar | null;
  readonly rows: number;
  readonly columns: number;
  readonly fields: readonly Field[];
  /** What indexing gives, and how many there are. */
  readonly element: Type | null;
  readonly length: number;
}

const known = new Map<string, Type>();

export function numeric(scalar: Scalar, rows: number = 1, columns: number = 1): Type {
  const vector = rows === 1 ? scalar : `${scalar === "float" ? "" : scalar.charAt(0)}vec${rows}`;
  const name = columns === 1 ? vector : `mat${columns === rows ? rows : `${columns}x${rows}`}`;
  let type = known.get(name);
  if (type === undefined) {
    const element = rows === 1 ? null : numeric(scalar, columns === 1 ? 1 : rows);
    type = { name, scalar, rows, columns, fields: [], element, length: columns === 1 ? rows : columns };
    known.set(name, type);
  }
  return type;
}

export const float: Type = numeric("float");
export const int: Type = numeric("int");
export const bool: Type = numeric("bool");
export const vec4: Type = numeric("float", 4);

export function arrayOf(element: Type, length: number): Type {
  return { name: `${element.name}[${length}]`, scalar: null, rows: 0, columns: 0, fields: [], element, length };
}

export function structOf(name: string, fields: readonly Field[]): Type {
  return { name, scalar: null, rows: 0, columns: 0, fields, element: null, length: 0 };
}

export function isArray(type: Type): type is Type & { element: Type } {
  return type.scalar === null && type.element !== null;
}

export function isVector(type: Type): boolean {
  return type.rows > 1 && type.columns === 1;
}

/** The types of a constructor's arguments. */
export function partsOf(type: Type): Type[] {
  return type.element === null ? type.fields.map((field) => field.type) : Array(type.length).fill(type.element);
}

/** Whether members, indices and swizzles lead from one type to the other. */
export function contains(whole: Type, part: Type): boolean {
  if (whole.name === part.name) return true;
  if (isVector(whole)) return whole.scalar === part.scalar && part.columns === 1 && part.rows <= whole.rows;
  if (whole.element !== null) return contains(whole.element, part);
  return whole.fields.some((field) => contains(field.type, part));
}

export function declarator(type: Type, name: string): string {
  return isArray(type) ? `${type.element.name} ${name}[${type.length}]` : `${type.name} ${name}`;
}

export function scalarLiteral(scalar: Scalar, value: number): string {
  if (scalar === "bool") return String(value !== 0);
  if (scalar === "uint") return `${Math.trunc(value) >>> 0}u`;
  const digits = scalar === "int" ? String(Math.trunc(value)) : Number.isInteger(value) ? `${value}.0` : String(value);
  return digits.startsWith("-") ? `(${digits})` : digits;
}

/** A constant of any type, whose scalars `next` chooses. */
export function literal(type: Type, next: (scalar: Scalar) => number, splat: boolean = false): string {
  if (type.scalar !== null && type.rows === 1) return scalarLiteral(type.scalar, next(type.scalar));
  if (type.scalar !== null && splat) return `${type.name}(${scalarLiteral(type.scalar, next(type.scalar))})`;
  const parts = partsOf(type).map((part) => literal(part, next, splat));
  return `${type.name}(${parts.join(", ")})`;
}
