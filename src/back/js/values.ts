import { numericType, type ScalarKind, type Type } from "../../lang/types.ts";
import type { Value } from "../../ssa/nodes.ts";
import type { Memory } from "./memory.ts";
import { copy, isLarge, loadScalars, type Place, readScalar, storeScalars, writeScalar } from "./places.ts";
import { kindsOf, literal } from "./scalars.ts";
import type { Writer } from "./writer.ts";

/** The code for each scalar of a small value, or the slots of a large one. Neither changes while the value lives. */
export type Held = readonly string[] | Place;

export function isPlace(held: Held): held is Place {
  return !Array.isArray(held);
}

/** What the generated code holds each SSA value in. */
export class Values {
  private held: Held[] = [];
  /** The heap reads that stand for variables of earlier segments. */
  private readonly spilled = new Map<string, string>();
  private standIns: ReadonlyMap<Value, Held> | null = null;
  private readonly writer: Writer;
  private readonly memory: Memory;

  constructor(writer: Writer, memory: Memory) {
    this.writer = writer;
    this.memory = memory;
  }

  /** Runs `write` for the body of another function, whose values have numbers of their own. */
  inFunction<Result>(write: () => Result): Result {
    const outer = this.held;
    this.held = [];
    const result = write();
    this.held = outer;
    return result;
  }

  /** Runs `write` with other code in the place of some values. */
  withStandIns(standIns: ReadonlyMap<Value, Held>, write: () => void): void {
    this.standIns = standIns;
    write();
    this.standIns = null;
  }

  set(value: Value, held: Held): void {
    this.held[value.id] = held;
  }

  /** Evaluates the scalars of a value, once each. */
  compute(value: Value, expressions: readonly string[]): void {
    this.held[value.id] = expressions.map((expression) => this.writer.constant(expression));
  }

  /** For passing on; the scalars may be variables of another segment. */
  peek(value: Value): Held {
    const standIn = this.standIns?.get(value);
    if (standIn !== undefined) return standIn;
    if (value.kind !== "constant") return this.held[value.id];
    if (isLarge(value.type)) return this.memory.constantPlace(value.ref, value.type);
    return kindsOf(value.type).map((kind, index) => literal(value.ref[index], kind));
  }

  /** Whether a small value is the same in every invocation. */
  isFixed(value: Value): boolean {
    if (isLarge(value.type)) return false;
    return (
      value.kind === "constant" || (this.peek(value) as readonly string[]).every((text) => this.writer.isFixed(text))
    );
  }

  /** The scalars of a small value, for use here. */
  scalars(value: Value): readonly string[] {
    return this.reach(this.peek(value) as readonly string[], value.type);
  }

  scalar(value: Value): string {
    return this.scalars(value)[0];
  }

  private reach(scalars: readonly string[], type: Type): readonly string[] {
    if (!scalars.some((scalar) => this.writer.isOutOfReach(scalar))) return scalars;
    const kinds = kindsOf(type);
    return scalars.map((scalar, index) =>
      this.writer.isOutOfReach(scalar) ? this.spill(scalar, kinds[index]) : scalar,
    );
  }

  /** Makes the segment that computed a variable leave it in the heap. */
  private spill(name: string, kind: ScalarKind): string {
    let read = this.spilled.get(name);
    if (read === undefined) {
      const type = numericType(kind);
      const place = this.writer.isFixed(name) ? this.memory.allocateFixed(type) : this.memory.allocate(type);
      this.writer.afterDefinition(name, writeScalar(place, name));
      read = readScalar(place);
      this.spilled.set(name, read);
    }
    return read;
  }

  store(place: Place, held: Held): void {
    if (isPlace(held)) copy(this.writer, place, held);
    else storeScalars(this.writer, place, this.reach(held, place.type));
  }

  /** A copy of what a place holds now. */
  load(place: Place): Held {
    return isLarge(place.type) ? this.inNewSlots(place, place.type) : loadScalars(this.writer, place);
  }

  inNewSlots(held: Held, type: Type): Place {
    const place = this.memory.allocate(type);
    this.store(place, held);
    return place;
  }
}
