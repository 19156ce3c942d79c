import { range } from "../../back/js/scalars.ts";
import type { Constant } from "../../lang/constants.ts";
import { isMatrixProduct } from "../../lang/operators.ts";
import type { Expression } from "../../tree/nodes.ts";
import { type Cell, NO_CELLS } from "./history.ts";

/** For each scalar of a value, the cells that it was made from. */
export type Sources = readonly (readonly Cell[])[];

/** The value that an expression had the last time that it ran. */
export interface Computed {
  readonly scalars: Constant;
  readonly sources: Sources;
}

/** The built-ins that take and give vectors of one size, yet mix their components. */
const MIXING =
  /^(normalize|cross|reflect|refract|faceforward|transpose|inverse|texture|image|interpolate|noise|rgb|yuv)/;

/** `?:`, `&&` and `||` skip an operand, by the value of their first. */
export function operandsThatRan(node: Expression, operands: readonly Expression[], first: Constant): Expression[] {
  const holds = first[0] !== 0;
  if (node.kind === "conditional") return [operands[0], operands[holds ? 1 : 2]];
  const isCutShort = operands.length === 2 && node.op === (holds ? "||" : "&&");
  return isCutShort ? [operands[0]] : [...operands];
}

export function union(lists: Sources): readonly Cell[] {
  const filled = lists.filter((cells) => cells.length > 0);
  if (filled.length <= 1) return filled[0] ?? NO_CELLS;
  const all = new Set<Cell>();
  for (const cells of filled) for (const cell of cells) all.add(cell);
  return [...all];
}

/** `Array.prototype.flat` is several times slower. */
function joined(args: readonly Sources[]): Sources {
  const all: (readonly Cell[])[] = [];
  for (const sources of args) for (const cells of sources) all.push(cells);
  return all;
}

export function fromAll(size: number, args: readonly Sources[]): Sources {
  return Array(size).fill(union(joined(args)));
}

function byComponent(size: number, args: readonly Sources[]): Sources {
  if (!args.every(({ length }) => length <= 1 || length === size)) return fromAll(size, args);
  return range(size).map((index) => union(args.map((sources) => sources[index % sources.length] ?? NO_CELLS)));
}

function mixesComponents(node: Expression): boolean {
  if (node.kind === "builtin") return MIXING.test(node.ref.operation);
  const [left, right] = node.operands;
  return (node.op === "*" || node.op === "*=") && isMatrixProduct(left.type, right.type);
}

/** `args` are the operands that ran. */
export function sourcesOfResult(node: Expression, args: readonly Sources[]): Sources {
  const { size } = node.type;
  if (node.op === ",") return args.at(-1) ?? [];
  if (node.kind === "construct") {
    const given = joined(args);
    const fillsInOrder = given.length === size || (given.length > size && node.type.kind !== "matrix");
    return fillsInOrder ? given.slice(0, size) : fromAll(size, args);
  }
  return mixesComponents(node) ? fromAll(size, args) : byComponent(size, args);
}
