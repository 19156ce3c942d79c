import { range } from "../../back/js/scalars.ts";
import {
  type ArrayType,
  hasFields,
  indexedLength,
  indexedType,
  type NumericType,
  numericType,
  type StructType,
  type Type,
} from "../../lang/types.ts";
import type { Expression, Index, Member, Swizzled } from "../../tree/nodes.ts";

/** The parts of a value, as offsets among its scalars in the order of a `Constant`. */

export type Selection = Index | Member | Swizzled;

export function isSelection(node: Expression): node is Selection {
  return node.kind === "index" || node.kind === "member" || node.kind === "swizzle";
}

/** What `a[i].b.xy` selects from, and then each selection from the inside out. A constant counts as whole. */
export function splitSelections(node: Expression): [base: Expression, selections: Selection[]] {
  const selections: Selection[] = [];
  let base = node;
  for (; isSelection(base) && base.constant === null; base = base.operands[0]) selections.push(base);
  return [base, selections.reverse()];
}

export interface Part {
  /** Such as `.color` or `[2]`. */
  readonly suffix: string;
  readonly type: Type;
  readonly start: number;
}

function fieldParts({ fields }: StructType): Part[] {
  let end = 0;
  return fields.map(({ name, type }) => {
    end += type.size;
    return { suffix: `.${name}`, type, start: end - type.size };
  });
}

function elementPart(whole: ArrayType | NumericType, index: number): Part {
  const type = indexedType(whole);
  return { suffix: `[${index}]`, type, start: index * type.size };
}

/** The fields, or up to `most` of the elements or columns. */
export function partsOf(type: Type, most: number): Part[] {
  if (hasFields(type)) return fieldParts(type);
  if (type.kind !== "array" && type.kind !== "matrix") return [];
  return range(Math.min(indexedLength(type), most)).map((index) => elementPart(type, index));
}

/** As in the executor, an index that is out of range becomes the nearest that is not. */
export function selectedOffsets(
  whole: Type,
  selections: readonly Selection[],
  indexValue: (index: Expression) => number,
): number[] {
  let type = whole;
  let start = 0;
  let components: readonly number[] | null = null;
  for (const selection of selections) {
    if (selection.kind === "swizzle") {
      const earlier: readonly number[] | null = components;
      components = selection.ref.components.map((component): number => earlier?.[component] ?? component);
      continue;
    }
    let part: Part;
    if (selection.kind === "member") {
      const struct = type as StructType;
      part = fieldParts(struct)[struct.fields.findIndex(({ name }) => name === selection.ref.name)];
    } else {
      const length: number = components?.length ?? indexedLength(type as ArrayType);
      const wanted = indexValue(selection.operands[1]);
      const index = Math.max(Math.min(wanted, length - 1), 0);
      const isRunTimeArray = indexedLength(selection.operands[0].type as ArrayType) < 0;
      if (isRunTimeArray && (wanted !== index || length === 0)) return [];
      if (components !== null) {
        components = [components[index]];
        continue;
      }
      part = elementPart(type as ArrayType, index);
    }
    type = part.type;
    start += part.start;
  }
  return (components ?? range(type.size)).map((offset) => start + offset);
}

export interface NamedPart {
  readonly name: string;
  readonly type: Type;
  readonly offsets: readonly number[];
}

function partAt(type: Type, offset: number): Part {
  if (hasFields(type)) return fieldParts(type).find((part) => offset < part.start + part.type.size) as Part;
  return elementPart(type as ArrayType, Math.floor(offset / indexedType(type as ArrayType).size));
}

/** The fewest names, such as `light.color.xy`, for some scalars of a variable. `offsets` ascend and differ. */
export function nameParts(name: string, type: Type, offsets: readonly number[], start: number = 0): NamedPart[] {
  if (offsets.length === type.size && name !== "") return [{ name, type, offsets }];
  if (type.kind === "vector") {
    const letters = offsets.map((offset) => "xyzw"[offset - start]).join("");
    return [{ name: `${name}.${letters}`, type: numericType(type.scalar, offsets.length), offsets }];
  }
  const named: NamedPart[][] = [];
  for (let first = 0, end = 0; first < offsets.length; first = end) {
    const part = partAt(type, offsets[first] - start);
    while (end < offsets.length && offsets[end] < start + part.start + part.type.size) end++;
    // The fields of a block with no instance name go by their own.
    const partName = name === "" ? part.suffix.slice(1) : name + part.suffix;
    named.push(nameParts(partName, part.type, offsets.slice(first, end), start + part.start));
  }
  return named.flat();
}
