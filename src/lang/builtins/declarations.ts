import { NOWHERE } from "../../base/sources.ts";
import type { Constant } from "../constants.ts";
import { DEFAULT_LIMITS, type Limits } from "../device.ts";
import type { Dialect } from "../dialect.ts";
import { NAMED_TYPES, namedType } from "../named-types.ts";
import { Flag, NO_LAYOUT, type Precision, type Storage } from "../qualifiers.ts";
import type { Requirement } from "../requirements.ts";
import { arrayType, type Field, numericType, type StructType, structType, type Type, UNSIZED } from "../types.ts";
import { allVariableRows, BUILT_IN_STRUCTS, LIMIT_CONSTANTS, PER_VERTEX_ROWS, type Row } from "./variables.ts";

/** Turns the rows of `variables.ts` into declarations for a dialect. */

type NumericLimit = { [Key in keyof Limits]: Limits[Key] extends number ? Key : never }[keyof Limits];

export interface BuiltInForm {
  readonly name: string;
  readonly requirement: Requirement;
  readonly storage: Storage;
  readonly precision: Precision;
  readonly flags: number;
  readonly baseType: string;
  /** The text between the brackets; `undefined` for what is not an array. */
  readonly length: string | undefined;
  /** The limit whose value this constant has. */
  readonly limit: keyof Limits | undefined;
}

const DECLARATION = /^(?:(patch|flat) )?(?:(in|out|uniform) )?(?:(\w+p) )?(\w+)(?:\[(.*)\])? (.*)$/;

function parseRow([declaration, requirement]: Row): BuiltInForm[] {
  const [, flag, storage, precision, baseType, length, names] = DECLARATION.exec(declaration) ?? [];
  return names.split(" ").map((name) => ({
    name,
    requirement,
    storage: storage as Storage,
    precision: (precision ?? null) as Precision,
    flags: Flag.BuiltIn | (flag === undefined ? 0 : Flag[flag as "patch" | "flat"]),
    baseType,
    length,
    limit: undefined,
  }));
}

function limitForms(name: string): BuiltInForm[] {
  const limit = name.replace(/^gl_M/, "m").replace(/(DualSourceDrawBuffers)EXT$/, "$1") as keyof Limits;
  if (!Object.hasOwn(DEFAULT_LIMITS, limit) || name.endsWith("DualSourceDrawBuffers")) return [];
  const requirement = LIMIT_CONSTANTS.find(([pattern]) => pattern.test(limit))?.[1] ?? null;
  if (requirement === null) return [];
  const isVector = typeof DEFAULT_LIMITS[limit] === "object";
  const [form] = parseRow([`${isVector ? "highp ivec3" : "mediump int"} ${name}`, requirement]);
  return [{ ...form, storage: "global", flags: form.flags | Flag.const, limit }];
}

let formsByName: Map<string, BuiltInForm[]> | undefined;

function variableForms(): Map<string, BuiltInForm[]> {
  if (formsByName === undefined) {
    formsByName = new Map();
    for (const form of allVariableRows().flatMap(parseRow)) {
      formsByName.set(form.name, [...(formsByName.get(form.name) ?? []), form]);
    }
  }
  return formsByName;
}

/** Every form of a built-in variable or constant, in any dialect; empty for any other name. */
export function builtInForms(name: string): readonly BuiltInForm[] {
  return variableForms().get(name) ?? limitForms(name);
}

export function builtInVariableNames(): Iterable<string> {
  return variableForms().keys();
}

function fieldOf(form: BuiltInForm, dialect: Dialect | null): Field {
  const type = dialect === null ? namedType(form.baseType) : builtInType(form, dialect);
  const precision = form.precision ?? "highp";
  return { name: form.name, type, precision, flags: Flag.BuiltIn, layout: NO_LAYOUT, start: NOWHERE, end: NOWHERE };
}

const structs = new Map<string, StructType>();

/** A struct such as `gl_DepthRangeParameters`. Each exists once, whatever the dialect. */
export function builtInStruct(name: string): StructType | undefined {
  const declarations = BUILT_IN_STRUCTS.get(name);
  if (declarations !== undefined && !structs.has(name)) {
    const forms = declarations.split("; ").flatMap((declaration) => parseRow([declaration, ""]));
    const fields = forms.map((form) => fieldOf(form, null));
    structs.set(name, structType(name, fields));
  }
  return structs.get(name);
}

export function perVertexBlock(dialect: Dialect): StructType {
  const offered = PER_VERTEX_ROWS.filter(([, requirement]) => dialect.offers(requirement)).flatMap(parseRow);
  const fields = offered.map((form) => fieldOf(form, dialect));
  return structType("gl_PerVertex", fields, "block");
}

export function builtInType(form: BuiltInForm, dialect: Dialect): Type {
  const base = NAMED_TYPES.get(form.baseType) ?? builtInStruct(form.baseType) ?? perVertexBlock(dialect);
  if (form.length === undefined) return base;
  if (form.length === "" || form.length[0] === "<") return arrayType(base, UNSIZED);
  return arrayType(base, Number(form.length) || dialect.device.limits[form.length as NumericLimit]);
}

export function builtInValue(form: BuiltInForm, dialect: Dialect): Constant | null {
  if (form.limit === undefined) return null;
  const hasOneBuffer = dialect.env === "webgl1" && !dialect.supports("EXT_draw_buffers");
  if (form.limit === "maxDrawBuffers" && hasOneBuffer) return [1];
  return [dialect.device.limits[form.limit] as number | number[]].flat();
}

/** The limit that bounds a built-in array sized by its use, such as `gl_TexCoord`. */
export function builtInLengthLimit(name: string): NumericLimit | undefined {
  const length = variableForms().get(name)?.[0].length;
  return length?.[0] === "<" ? (length.slice(1) as NumericLimit) : undefined;
}

export const WORK_GROUP_SIZE_TYPE = numericType("uint", 3);
