import type { Location } from "../../base/sources.ts";

/** What the editor service takes and gives. Lines and columns count from 1, in UTF-16 units, and ignore `#line`. */

export interface Position {
  file: string;
  line: number;
  column: number;
}

export type SymbolKind =
  "variable" | "constant" | "parameter" | "field" | "swizzle" | "function" | "type" | "block" | "macro" | "keyword";

export interface Hover {
  /** The name under the cursor. */
  location: Location;
  /** Its declaration, in GLSL. */
  code: string;
  /** Plain text: the comment at the declaration, or a line about a built-in. It may be empty. */
  documentation: string;
}

export interface Completion {
  name: string;
  kind: SymbolKind;
  /** Its type or signature; it may be empty. */
  detail: string;
}

export interface Signature {
  label: string;
  /** Where each parameter starts and ends in `label`. */
  parameters: [start: number, end: number][];
  documentation: string;
}

export interface SignatureHelp {
  signatures: Signature[];
  /** Both count from 0. */
  activeSignature: number;
  activeParameter: number;
}

export interface Reference extends Location {
  isDeclaration: boolean;
}

/** Every place to write the new name, or why that cannot be done safely. */
export type Renaming = { ok: true; locations: Location[] } | { ok: false; reason: string };

export interface ShaderSymbol {
  name: string;
  kind: SymbolKind;
  detail: string;
  /** Its name. */
  location: Location;
  /** All of its declaration. */
  extent: Location;
  children: ShaderSymbol[];
}
