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

export function union(lists: Sources): readonly Cell[] {
  const filled = lists.filter((cells) => cells.length > 0);
  return filled.length <= 1 ? (filled[0] ?? NO_CELLS) : [...new Set(filled.flat())];
}

export function fromAll(size: number, args: readonly Sources[]): Sources {
  return Array(size).fill(union(args.flat()));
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
    const joined = args.flat();
    const fillsInOrder = joined.length === size || (joined.length > size && node.type.kind !== "matrix");
    return fillsInOrder ? joined.slice(0, size) : fromAll(size, args);
  }
  return mixesComponents(node) ? fromAll(size, args) : byComponent(size, args);
}
