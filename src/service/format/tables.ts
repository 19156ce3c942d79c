import type { Atom } from "./atoms.ts";

/** Lines up the decimal points of numbers that are written in rows, as those of a matrix or a kernel are. */

interface Cell {
  readonly first: Atom;
  /** The characters before the decimal point, with the sign; and the rest. */
  readonly whole: number;
  readonly rest: number;
}

const NUMBER = /^\.?\d/;
const SIGN = /^[-+]$/;

/** The rows of the list that starts at `start`; none unless it holds only numbers. */
function rowsFrom(atoms: readonly Atom[], start: number): Cell[][] {
  const rows: Cell[][] = [];
  let index = start;
  const take = (): Atom | undefined => {
    while (atoms[index]?.kind === "line-comment") index++;
    return atoms[index++];
  };
  for (;;) {
    const first = take();
    const number = first !== undefined && SIGN.test(first.text) ? atoms[index++] : first;
    if (first === undefined || number === undefined || !NUMBER.test(number.text)) return [];
    const digits = number.text.search(/\D|$/);
    if (rows.length === 0 || first.breaks > 0) rows.push([]);
    rows[rows.length - 1].push({
      first,
      whole: digits + (first === number ? 0 : 1),
      rest: number.text.length - digits,
    });
    const after = take()?.text;
    if (after !== ",") return after === ")" || after === "}" ? rows : [];
  }
}

function widest(rows: readonly Cell[][], column: number, part: "whole" | "rest"): number {
  return rows.reduce((width, row) => Math.max(width, row[column][part]), 0);
}

function align(rows: readonly Cell[][]): void {
  const columns = rows[0].length;
  for (let column = 0; column < columns; column++) {
    const whole = widest(rows, column, "whole");
    const restBefore = column === 0 ? 0 : widest(rows, column - 1, "rest");
    for (const row of rows) {
      const cell = row[column];
      cell.first.padding = whole - cell.whole + restBefore - (row[column - 1]?.rest ?? 0);
    }
  }
}

/** For atoms that are on their lines already, so that padding never moves a break. */
export function alignTables(atoms: readonly Atom[]): void {
  for (const [index, { text }] of atoms.entries()) {
    if (text !== "(" && text !== "{") continue;
    const rows = rowsFrom(atoms, index + 1);
    const isTable = rows.length > 1 && rows.every((row) => row.length > 1 && row.length === rows[0].length);
    if (isTable && rows.every(([{ first }]) => first.column === rows[0][0].first.column)) align(rows);
  }
}
