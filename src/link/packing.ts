import { elementCount, innermost, type Type } from "../lang/types.ts";

/**
 * GLSL ES promises that uniforms and varyings fit if they pack into rows of four components in this way, and WebGL
 * refuses those that do not. Nothing is split: an array or a matrix takes consecutive rows of the same columns.
 */

function shapeOf(type: Type): { width: number; height: number } {
  const { rows, columns } = innermost(type);
  // A `mat2` takes two whole rows.
  return { width: rows === 2 && columns === 2 ? 4 : rows, height: columns * elementCount(type) };
}

/** `types` are numeric, or arrays of one dimension. */
export function packsInto(types: readonly Type[], rowCount: number): boolean {
  const shapes = types.map(shapeOf).sort((a, b) => b.width - a.width || b.height - a.height);
  // The wider things come first and from the ends, so what is free of each column is one run of rows.
  const free = [rowCount, rowCount, rowCount, rowCount];
  for (const { width, height } of shapes) {
    const starts = width === 1 ? [0, 1, 2, 3].sort((a, b) => free[a] - free[b]) : width === 2 ? [0, 2] : [0];
    const start = starts.find((column) => free[column] >= height);
    if (start === undefined) return false;
    for (let column = start; column < start + width; column++) free[column] -= height;
  }
  return true;
}
