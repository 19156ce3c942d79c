import type { Instruction, Region, SsaFunction, Value } from "./nodes.ts";
import { forEachInstruction } from "./queries.ts";

/** Puts an instruction, which must stand nowhere, into a region: before `next`, or at the end if that is `null`. */
export function place(instruction: Instruction, region: Region, next: Instruction | null): void {
  const previous = next === null ? region.last : next.previous;
  instruction.region = region;
  instruction.previous = previous;
  instruction.next = next;
  if (previous === null) region.first = instruction;
  else previous.next = instruction;
  if (next === null) region.last = instruction;
  else next.previous = instruction;
}

/** Takes an instruction out of its region. It may be placed again. */
export function remove(instruction: Instruction): void {
  const { region, previous, next } = instruction;
  if (region === null) return;
  if (previous === null) region.first = next;
  else previous.next = next;
  if (next === null) region.last = previous;
  else next.previous = previous;
  instruction.region = null;
  instruction.previous = null;
  instruction.next = null;
}

/** Moves an instruction and all that follow it into another region: before `next`, or at the end if that is `null`. */
export function moveRange(first: Instruction | null, region: Region, next: Instruction | null): void {
  let instruction = first;
  while (instruction !== null) {
    const following: Instruction | null = instruction.next;
    remove(instruction);
    place(instruction, region, next);
    instruction = following;
  }
}

/** Rewrites every operand that `replacements` has, in one walk. A replacement may itself have been replaced. */
export function replaceValues(owner: SsaFunction, replacements: Map<Value, Value>, within: Region = owner.body): void {
  if (replacements.size === 0) return;
  forEachInstruction(within, ({ operands }) => {
    for (let index = 0; index < operands.length; index++) operands[index] = resolve(operands[index], replacements);
  });
}

function resolve(value: Value, replacements: Map<Value, Value>): Value {
  let final = value;
  for (let next = replacements.get(final); next !== undefined; next = replacements.get(final)) final = next;
  // Shortening the chain keeps many long ones linear.
  for (let link = value; link !== final; ) {
    const next = replacements.get(link) ?? final;
    replacements.set(link, final);
    link = next;
  }
  return final;
}
