import { flagsText, layoutText, storageKeyword, words } from "../../back/glsl/qualifiers.ts";
import { floatText } from "../../back/text/numbers.ts";
import type { Constant } from "../../lang/constants.ts";
import type { Dialect } from "../../lang/dialect.ts";
import type { Overload } from "../../lang/overloads.ts";
import { Flag } from "../../lang/qualifiers.ts";
import { type Field, hasFields, innermost, isNumeric, type StructType, type Type, typeName } from "../../lang/types.ts";
import type { UserFunction, Variable } from "../../tree/nodes.ts";
import { builtInParameterName, builtInSummary } from "./built-in-notes.ts";
import type { Entity } from "./entities.ts";
import { lineAround, type Place } from "./places.ts";
import type { Signature } from "./results.ts";

/** Entities as GLSL. */

const MOST_OVERLOADS_SHOWN = 8;

function typed(subject: Variable | Field, name: string = subject.name): string {
  const { flags, precision, type } = subject;
  const isStated = (flags & (Flag.ExplicitPrecision | Flag.BuiltIn)) !== 0;
  return words(isStated ? (precision ?? "") : "", typeName(type), name);
}

function constantText(type: Type, value: Constant | null): string {
  if (value === null || !isNumeric(type)) return "";
  const scalars = value.map((scalar) => {
    if (type.scalar === "bool") return String(Boolean(scalar));
    if (type.scalar === "float" && Number.isFinite(scalar)) return floatText(Number(scalar));
    return `${scalar}${type.scalar === "uint" ? "u" : ""}`;
  });
  return type.kind === "scalar" ? `= ${scalars[0]}` : `= ${type.name}(${scalars.join(", ")})`;
}

function variableText(variable: Variable, dialect: Dialect): string {
  const { layout, flags, type, constant } = variable;
  const qualifiers = words(layoutText(layout), flagsText(flags), storageKeyword(variable, dialect));
  return words(qualifiers, typed(variable), constantText(type, constant));
}

function fieldsText({ fields }: StructType): string {
  return `{\n${fields.map((field) => `  ${typed(field)};\n`).join("")}}`;
}

export function createSignature(head: string, parameters: readonly string[], documentation: string): Signature {
  let start = head.length + 1;
  const ranges = parameters.map((parameter): [number, number] => {
    start += parameter.length + 2;
    return [start - parameter.length - 2, start - 2];
  });
  return { label: `${head}(${parameters.join(", ")})`, parameters: ranges, documentation };
}

export function functionSignature(declared: UserFunction, dialect: Dialect, documentation: string = ""): Signature {
  const parameters = declared.parameters.map((parameter) => variableText(parameter, dialect));
  return createSignature(`${typeName(declared.returnType)} ${declared.name}`, parameters, documentation);
}

export function overloadSignature(overload: Overload): Signature {
  const parameters = overload.parameters.map((type, position) => {
    const mode = overload.modes[position];
    const direction = mode === "atomic" ? "inout" : mode === "out" || mode === "const" ? mode : "";
    return words(direction, typeName(type), builtInParameterName(overload, position));
  });
  return createSignature(`${typeName(overload.result)} ${overload.name}`, parameters, builtInSummary(overload.name));
}

function definitionText(place: Place): string {
  const line = place.file.text.slice(...lineAround(place));
  return line
    .replace(/\/\/.*|\/\*.*?(\*\/|$)/g, " ")
    .replace(/\s+/g, " ")
    .trim();
}

/** As GLSL. `declaration` is the one of a macro's that counts. */
export function declarationText(entity: Entity, dialect: Dialect, declaration: Place | undefined): string {
  const { name, meaning } = entity;
  switch (meaning.kind) {
    case "variable":
      return variableText(meaning.variable, dialect);
    case "field":
      return typed(meaning.field, meaning.owner.name === "" ? name : `${meaning.owner.name}.${name}`);
    case "function":
      return functionSignature(meaning.declared, dialect).label;
    case "type":
      return hasFields(meaning.type) ? `struct ${name} ${fieldsText(meaning.type)}` : name;
    case "block": {
      const type = innermost(meaning.block.type);
      return words(meaning.block.storage, name, hasFields(type) ? fieldsText(type) : "", meaning.block.name);
    }
    case "macro":
      return declaration === undefined ? name : definitionText(declaration);
    case "macroParameter":
      return name;
    case "unread":
      return meaning.code;
    case "swizzle":
      return `${meaning.type.name} .${name}`;
    case "builtInFunction": {
      const labels = meaning.overloads.slice(0, MOST_OVERLOADS_SHOWN).map((each) => overloadSignature(each).label);
      const others = meaning.overloads.length - labels.length;
      return [...labels, ...(others > 0 ? [`// and ${others} more`] : [])].join("\n");
    }
  }
}

/** One line, for a list. */
export function detailOf(entity: Entity, dialect: Dialect): string {
  const { meaning, declarations } = entity;
  if (meaning.kind === "variable") return typeName(meaning.variable.type);
  if (meaning.kind === "field") return typeName(meaning.field.type);
  if (meaning.kind === "swizzle") return meaning.type.name;
  if (meaning.kind === "builtInFunction") return overloadSignature(meaning.overloads[0]).label;
  return meaning.kind === "type" || meaning.kind === "block" ? "" : declarationText(entity, dialect, declarations[0]);
}
