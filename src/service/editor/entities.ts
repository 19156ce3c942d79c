import type { Macro } from "../../front/preprocess/macros.ts";
import type { Overload } from "../../lang/overloads.ts";
import { Flag } from "../../lang/qualifiers.ts";
import type { Field, StructType, Type } from "../../lang/types.ts";
import type { UserFunction, Variable } from "../../tree/nodes.ts";
import type { Place } from "./places.ts";
import type { SymbolKind } from "./results.ts";

/** What a name can stand for. All definitions of a macro's name are one entity, as they stand in for each other. */
export type Meaning =
  | { readonly kind: "variable"; readonly variable: Variable }
  | { readonly kind: "field"; readonly field: Field; readonly owner: StructType }
  | { readonly kind: "function"; readonly declared: UserFunction }
  | { readonly kind: "type"; readonly type: Type }
  | { readonly kind: "block"; readonly block: Variable }
  | { readonly kind: "macro"; readonly definitions: readonly Macro[] }
  | { readonly kind: "macroParameter" }
  | { readonly kind: "unread"; readonly symbolKind: SymbolKind; readonly code: string; readonly type: Type }
  | { readonly kind: "swizzle"; readonly type: Type }
  | { readonly kind: "builtInFunction"; readonly overloads: readonly Overload[] };

/** The stretch of a shader in which a name means an entity, in reading order. */
export interface Visibility {
  readonly scopeStart: number;
  readonly from: number;
  readonly to: number;
}

export interface Entity {
  readonly name: string;
  readonly meaning: Meaning;
  /** Empty for a built-in. */
  readonly declarations: Place[];
  /** `null` for what is not looked up in a scope, such as the field of a struct. */
  visibility: Visibility | null;
}

export function createEntity(name: string, meaning: Meaning, declarations: Place[] = []): Entity {
  return { name, meaning, declarations, visibility: null };
}

export function isVisibleAt({ visibility }: Entity, order: number): boolean {
  return visibility !== null && visibility.from <= order && order <= visibility.to;
}

export function isGlobal({ visibility }: Entity): boolean {
  return visibility?.scopeStart === Number.NEGATIVE_INFINITY;
}

/** The type of an expression that ends in the entity's name, or in a call of it. */
export function valueTypeOf({ meaning }: Entity): Type | undefined {
  switch (meaning.kind) {
    case "variable":
      return meaning.variable.type;
    case "field":
      return meaning.field.type;
    case "function":
      return meaning.declared.returnType;
    case "type":
    case "swizzle":
    case "unread":
      return meaning.type;
    case "builtInFunction": {
      const [{ result }] = meaning.overloads;
      return meaning.overloads.every((overload) => overload.result === result) ? result : undefined;
    }
    default:
      return undefined;
  }
}

export function symbolKindOf({ meaning }: Entity): SymbolKind {
  switch (meaning.kind) {
    case "variable":
      if (meaning.variable.storage === "parameter") return "parameter";
      return meaning.variable.flags & Flag.const ? "constant" : "variable";
    case "macroParameter":
      return "parameter";
    case "builtInFunction":
      return "function";
    case "unread":
      return meaning.symbolKind;
    default:
      return meaning.kind;
  }
}
