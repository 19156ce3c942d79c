/** Generated code is a tree of text, which knows only as much of itself as shrinking needs. */
import type { Type } from "./types.ts";

export type Part = string | Piece;

export interface Piece {
  /** A statement, or a whole declaration, can be dropped. */
  readonly role: "statement" | "expression" | "text";
  /** Of an expression: any other of this type can take its place. */
  readonly type: Type | null;
  parts: readonly Part[];
}

export function statement(...parts: Part[]): Piece {
  return { role: "statement", type: null, parts: [...parts, "\n"] };
}

export function expression(type: Type, ...parts: Part[]): Piece {
  return { role: "expression", type, parts };
}

/** Stays as it is, though what is inside it may shrink. */
export function text(...parts: Part[]): Piece {
  return { role: "text", type: null, parts };
}

export function separated(parts: readonly Part[]): Part[] {
  return parts.flatMap((part, index) => (index === 0 ? [part] : [", ", part]));
}

export function render(part: Part): string {
  if (typeof part === "string") return part;
  let whole = "";
  for (const inner of part.parts) whole += render(inner);
  return whole;
}
