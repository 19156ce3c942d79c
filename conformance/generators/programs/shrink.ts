/** Makes a failing program small. */
import { type Part, type Piece, render } from "./pieces.ts";
import type { GeneratedProgram } from "./program.ts";
import { literal } from "./types.ts";

function piecesIn({ parts }: Piece): Piece[] {
  return parts.filter((part) => typeof part !== "string");
}

/** The outermost pieces inside one that pass a test. */
function nearest(piece: Piece, test: (inner: Piece) => boolean): Piece[] {
  return piecesIn(piece).flatMap((inner) => (test(inner) ? [inner] : nearest(inner, test)));
}

function replacementsOf(piece: Piece): (readonly Part[])[] {
  const { role, type } = piece;
  if (role === "statement") {
    const inner = nearest(piece, (each) => each.role === "statement");
    return [[], inner, ...inner.map((each) => [each])];
  }
  if (type === null) return [];
  const operands = nearest(piece, (each) => each.type?.name === type.name).map((each) => each.parts);
  return [...operands, [literal(type, () => 1, true)], [literal(type, () => 0, true)]];
}

/** Constants count as short, so that a program can lose its variables. */
function sizeOf(parts: readonly Part[]): number {
  return parts
    .map(render)
    .join("")
    .replace(/\b(?:[biu]?vec|mat)\d(?:x\d)?\(|\.0|\)|true|false/g, "").length;
}

/**
 * Changes the program in place. A step may leave it invalid, so `stillFails` must say yes only to the failure that it
 * is after.
 */
export async function shrink(program: GeneratedProgram, stillFails: () => boolean | Promise<boolean>): Promise<void> {
  async function shrinkPiece(piece: Piece): Promise<boolean> {
    const { parts } = piece;
    let hasShrunk = false;
    for (const replacement of replacementsOf(piece).filter((each) => sizeOf(each) < sizeOf(parts))) {
      piece.parts = replacement;
      hasShrunk = await stillFails();
      if (hasShrunk) break;
      piece.parts = parts;
    }
    // From the end, since a declaration can go only after its uses.
    for (const inner of piecesIn(piece).reverse()) {
      if (await shrinkPiece(inner)) hasShrunk = true;
    }
    return hasShrunk;
  }

  for (let goesOn = true; goesOn; ) {
    goesOn = false;
    for (const { code } of [...program.shaders].reverse()) {
      if (await shrinkPiece(code)) goesOn = true;
    }
  }
}
