import type { Type } from "../../lang/types.ts";
import type { Value } from "../../ssa/nodes.ts";
import type { Context } from "./context.ts";
import { zerosOf } from "./operators.ts";
import { isLarge, type Place, readScalar, scalarPlaces } from "./places.ts";
import { type Held, isPlace } from "./values.ts";

/** What a jump or a call writes a value to: local variables, or slots of the heap. */
export type Cell = readonly string[] | Place;

/** Only a cell `inHeap` can be written by one segment and read by another. */
export function createCell({ memory, writer }: Context, type: Type, inHeap: boolean): Cell {
  if (inHeap || isLarge(type)) return memory.allocate(type);
  return zerosOf(type).map((zero) => writer.declare("let", zero));
}

/** A cell as the value that it holds, with no copy. */
export function contentsOf(cell: Cell): Held {
  return isPlace(cell) && !isLarge(cell.type) ? scalarPlaces(cell).map(readScalar) : cell;
}

export function createJoins(context: Context, joins: readonly Value[], inHeap: boolean): Cell[] {
  return joins.map((join) => {
    const cell = createCell(context, join.type, inHeap);
    context.values.set(join, contentsOf(cell));
    return cell;
  });
}

/** Says that no jump writes these cells from here on. */
export function settleCells({ writer }: Context, cells: readonly Cell[]): void {
  for (const cell of cells) {
    if (!isPlace(cell)) for (const name of cell) writer.settle(name);
  }
}

function assign({ values, writer }: Context, cell: Cell, held: Held): void {
  if (isPlace(cell)) values.store(cell, held);
  else for (const [index, scalar] of (held as readonly string[]).entries()) writer.line(`${cell[index]} = ${scalar};`);
}

function reached({ values }: Context, value: Value): Held {
  return isLarge(value.type) ? values.peek(value) : values.scalars(value);
}

export function assignAll(context: Context, cells: readonly Cell[], sources: readonly Value[]): void {
  for (const [index, cell] of cells.entries()) assign(context, cell, reached(context, sources[index]));
}

/** For sources that may be among the cells: all are read before any is written. */
export function assignAtOnce(context: Context, cells: readonly Cell[], sources: readonly Value[]): void {
  const copies = sources.map((source): Held => {
    const held = reached(context, source);
    if (isPlace(held)) return context.values.inNewSlots(held, source.type);
    return held.map((scalar) => context.writer.declare("const", scalar));
  });
  for (const [index, cell] of cells.entries()) assign(context, cell, copies[index]);
}
