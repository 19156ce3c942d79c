import type { Expression } from "../../tree/nodes.ts";
import type { Cell, Described, History, Write } from "./history.ts";
import { selectedOffsets, splitSelections } from "./parts.ts";
import type { Explanation, Origin } from "./types.ts";
import { valueText } from "./value-trees.ts";

const MOST_ORIGINS = 1000;

/** The cells that an expression reads at some time. */
export function cellsRead(
  root: Expression,
  history: History,
  time: number,
  indexValue: (index: Expression) => number,
): Cell[] {
  const cells: Cell[][] = [];
  // An array's iterator also visits what is added on the way.
  const pending = [root];
  for (const node of pending) {
    const [base, selections] = splitSelections(node);
    if (base.constant === null && base.kind === "variable") {
      const offsets = selectedOffsets(history.typeOf(base.ref), selections, indexValue);
      cells.push(offsets.map((offset) => history.cell(base.ref, offset, time)));
    } else if (base.constant === null) {
      pending.push(...base.operands);
    }
    pending.push(...selections.flatMap(({ operands }) => operands.slice(1)));
  }
  return cells.flat();
}

/** Follows cells back, breadth first. `root` describes the value that reads them. */
export function listOrigins(
  root: Omit<Origin, "from">,
  cells: readonly Cell[],
  history: History,
): Pick<Explanation, "origins" | "isCut"> {
  const origins: Origin[] = [];
  const pending = [{ origin: root, sources: cells }];
  const positions = new Map<Write, Map<string, number>>();
  let isCut = false;

  const positionOf = ({ write, name, type, scalars, cells: own }: Described): number[] => {
    const known = positions.get(write) ?? new Map<string, number>();
    if (!known.has(name) && pending.length < MOST_ORIGINS) {
      positions.set(write, known.set(name, pending.length));
      const origin = { name, text: valueText(type, scalars), step: write.step };
      pending.push({ origin, sources: own.flatMap(({ sources }) => sources) });
    }
    const position = known.get(name);
    isCut ||= position === undefined;
    return position === undefined ? [] : [position];
  };
  for (const { origin, sources } of pending) {
    origins.push({ ...origin, from: history.describe(sources).flatMap(positionOf) });
  }
  return { origins, isCut };
}
