import { range } from "../../back/js/scalars.ts";
import type { Constant, Scalar } from "../../lang/constants.ts";
import { arrayType, hasFields, isNumeric, structType, Trait, type Type } from "../../lang/types.ts";
import type { Variable } from "../../tree/nodes.ts";
import { type Place, partsOf } from "../bindings/places.ts";
import { type NamedPart, nameParts } from "./parts.ts";
import type { Contents } from "./value-trees.ts";

/** One change to a variable. */
export interface Write {
  readonly variable: Variable;
  /** The step that made it; `null` for what came from outside the invocation. */
  readonly step: number | null;
  /** The first step that sees it. */
  readonly time: number;
}

/** One scalar that a variable held for a while. */
export interface Cell {
  readonly write: Write;
  readonly offset: number;
  readonly value: Scalar;
  readonly isSet: boolean;
  /** What it was made from. */
  readonly sources: readonly Cell[];
}

export const NO_CELLS: readonly Cell[] = [];

interface Timeline {
  /** With a length for a run-time array. */
  readonly type: Type;
  readonly start: Write;
  /** `null` for a variable that starts with no value. */
  readonly startValue: Constant | null;
  /** For each offset that has been touched, the oldest first. */
  readonly cells: Cell[][];
}

function sizedType(place: Place): Type {
  const { type } = place;
  if ((type.traits & Trait.Unsized) === 0) return type;
  if (type.kind === "array") return arrayType(sizedType(place.part(0)), place.partCount);
  const fields = hasFields(type) ? type.fields : [];
  const sized = fields.map((field, index) => ({ ...field, type: sizedType(place.part(index)) }));
  return structType(type.name, sized, "block");
}

function scalarsIn(place: Place): Constant {
  const { type } = place;
  const hasParts = type.kind === "array" ? !isNumeric(type.element) : hasFields(type);
  return hasParts ? partsOf(place).flatMap(scalarsIn) : place.read();
}

/** Every value that each variable of one invocation has had. */
export class History {
  cellCount = 0;
  private readonly timelines = new Map<Variable, Timeline>();

  /** Says what a variable holds before the first step. */
  begin(variable: Variable, startValue: Constant | null, type: Type = variable.type): Timeline {
    const timeline = { type, start: { variable, step: null, time: 0 }, startValue, cells: [] };
    this.timelines.set(variable, timeline);
    return timeline;
  }

  beginFrom(variable: Variable, place: Place): void {
    this.begin(variable, scalarsIn(place), sizedType(place));
  }

  private timelineOf(variable: Variable): Timeline {
    return this.timelines.get(variable) ?? this.begin(variable, variable.constant);
  }

  typeOf(variable: Variable): Type {
    return this.timelineOf(variable).type;
  }

  private cellsAt(variable: Variable, offset: number): Cell[] {
    const { start, startValue, cells } = this.timelineOf(variable);
    const isSet = startValue !== null;
    cells[offset] ??= [{ write: start, offset, value: startValue?.[offset] ?? 0, isSet, sources: NO_CELLS }];
    return cells[offset];
  }

  add(cell: Cell): void {
    this.cellsAt(cell.write.variable, cell.offset).push(cell);
    this.cellCount++;
  }

  /** The one that a step sees; by default the latest. */
  cell(variable: Variable, offset: number, time: number = Infinity): Cell {
    const cells = this.cellsAt(variable, offset);
    let low = 0;
    let high = cells.length - 1;
    if (cells[high].write.time <= time) return cells[high];
    while (low < high) {
      const middle = (low + high + 1) >>> 1;
      if (cells[middle].write.time <= time) low = middle;
      else high = middle - 1;
    }
    return cells[low];
  }

  contents(variable: Variable, time: number): Contents {
    const { type, startValue, cells } = this.timelineOf(variable);
    const touched = range(type.size).map((offset) => cells[offset] && this.cell(variable, offset, time));
    return {
      scalars: touched.map((cell, offset) => cell?.value ?? startValue?.[offset] ?? 0),
      areSet: touched.map((cell) => cell?.isSet ?? startValue !== null),
    };
  }

  /** Groups cells by the write that made them, and names the parts. */
  describe(cells: Iterable<Cell>): Described[] {
    const byWrite = new Map<Write, Map<number, Cell>>();
    for (const cell of cells) byWrite.set(cell.write, (byWrite.get(cell.write) ?? new Map()).set(cell.offset, cell));
    return [...byWrite].flatMap(([write, byOffset]) => {
      const offsets = [...byOffset.keys()].sort((a, b) => a - b);
      return nameParts(write.variable.name, this.typeOf(write.variable), offsets).map((part) => {
        const own = part.offsets.map((offset) => byOffset.get(offset) as Cell);
        return { ...part, write, cells: own, scalars: own.map(({ value }) => value), areSet: own.map(isSet) };
      });
    });
  }
}

export interface Described extends NamedPart, Contents {
  readonly write: Write;
  readonly cells: readonly Cell[];
}

export function isSet(cell: Cell): boolean {
  return cell.isSet;
}
