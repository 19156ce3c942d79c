import type { Variable } from "../../tree/nodes.ts";
import type { Value } from "../nodes.ts";

/** A variable that has become a value. */
export interface Slot {
  readonly variable: Variable;
  value: Value;
  /** Slots are numbered as they are declared. */
  readonly serial: number;
}

export interface Checkpoint {
  readonly changeCount: number;
  readonly slotCount: number;
}

/**
 * The value of each variable at the point being lowered. Changes are journaled, so that a branch costs as much as it
 * assigns, and not as much as there are variables.
 */
export class Slots {
  private readonly slots = new Map<Variable, Slot>();
  private slotCount = 0;
  private readonly changedSlots: Slot[] = [];
  private readonly earlierValues: Value[] = [];

  find(variable: Variable): Slot | undefined {
    return this.slots.get(variable);
  }

  declare(variable: Variable, value: Value): void {
    const slot = this.slots.get(variable);
    if (slot === undefined) this.slots.set(variable, { variable, value, serial: this.slotCount++ });
    else this.set(slot, value);
  }

  set(slot: Slot, value: Value): void {
    this.changedSlots.push(slot);
    this.earlierValues.push(slot.value);
    slot.value = value;
  }

  checkpoint(): Checkpoint {
    return { changeCount: this.changedSlots.length, slotCount: this.slotCount };
  }

  /** Undoes all since a checkpoint, and gives the value that each changed slot from before it had reached. */
  rewind(checkpoint: Checkpoint): Map<Slot, Value> {
    const reached = new Map<Slot, Value>();
    const { changedSlots, earlierValues } = this;
    for (let index = changedSlots.length - 1; index >= checkpoint.changeCount; index--) {
      const slot = changedSlots[index];
      if (slot.serial < checkpoint.slotCount && !reached.has(slot)) reached.set(slot, slot.value);
      slot.value = earlierValues[index];
    }
    changedSlots.length = checkpoint.changeCount;
    earlierValues.length = checkpoint.changeCount;
    return reached;
  }
}

export function inDeclarationOrder(slots: Iterable<Slot>): Slot[] {
  return [...slots].sort((a, b) => a.serial - b.serial);
}
