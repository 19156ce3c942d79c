import { doubleText, floatText } from "../../back/text/numbers.ts";
import type { Constant, Scalar } from "../../lang/constants.ts";
import { Flag, flagKeywords, layoutEntryText } from "../../lang/qualifiers.ts";
import { type Field, hasFields, isNumeric, type ScalarKind, type Type, typeName } from "../../lang/types.ts";
import { nestValue, type Value } from "../bindings/values.ts";
import { partsOf } from "./parts.ts";
import type { ValueTree } from "./types.ts";

/** Values as people read them. */

const MOST_ELEMENTS = 1024;
const MOST_PARTS_IN_TEXT = 8;

function scalarText(value: Scalar, kind: ScalarKind): string {
  if (kind === "bool") return String(value !== 0);
  if (kind === "uint") return `${value}u`;
  if (typeof value === "bigint" || !Number.isFinite(value) || kind.includes("int")) return String(value);
  const sign = value < 0 || Object.is(value, -0) ? "-" : "";
  return sign + (kind === "float" ? floatText : doubleText)(Math.abs(value));
}

export function valueText(type: Type, scalars: Constant, start: number = 0): string {
  if (type.kind === "scalar") return scalarText(scalars[start], type.scalar);
  if (type.kind === "vector") {
    const components = scalars.slice(start, start + type.size).map((scalar) => scalarText(scalar, type.scalar));
    return `${type.name}(${components.join(", ")})`;
  }
  if (!hasFields(type) && type.kind !== "array" && !isNumeric(type)) return type.name;
  const texts = partsOf(type, MOST_PARTS_IN_TEXT + 1).map((part, index) => {
    if (index >= MOST_PARTS_IN_TEXT) return "…";
    const label = hasFields(type) ? `${part.suffix.slice(1)}: ` : "";
    return label + valueText(part.type, scalars, start + part.start);
  });
  return `${typeName(type)}(${texts.slice(0, MOST_PARTS_IN_TEXT + 1).join(", ")})`;
}

export function qualifiersOf({ layout, flags, precision }: Pick<Field, "layout" | "flags" | "precision">): string[] {
  const entries = Object.entries(layout).map(([key, value]) => layoutEntryText(key, value ?? true));
  return [
    ...(entries.length > 0 ? [`layout(${entries.join(", ")})`] : []),
    ...flagKeywords(flags),
    ...(flags & Flag.out ? [flags & Flag.in ? "inout" : "out"] : []),
    ...(precision === null ? [] : [precision]),
  ];
}

export interface Contents {
  readonly scalars: Constant;
  /** Whether each scalar has been set; all have if it is left out. */
  readonly areSet?: readonly boolean[];
}

function plainValue(type: Type, children: readonly ValueTree[], { scalars }: Contents, start: number): Value {
  if (type.kind === "array") return children.map(({ value }) => value);
  if (hasFields(type)) return Object.fromEntries(children.map(({ name, value }) => [name, value]));
  return nestValue(type, scalars, start);
}

export function valueTree(name: string, type: Type, contents: Contents, start: number = 0): ValueTree {
  const children = partsOf(type, MOST_ELEMENTS).map((part, index): ValueTree => {
    const child = valueTree(part.suffix.replace(".", ""), part.type, contents, start + part.start);
    return hasFields(type) ? { ...child, qualifiers: qualifiersOf(type.fields[index]) } : child;
  });
  return {
    name,
    type: typeName(type),
    value: plainValue(type, children, contents, start),
    text: valueText(type, contents.scalars, start),
    qualifiers: [],
    isSet: !contents.areSet?.slice(start, start + type.size).includes(false),
    children,
  };
}
