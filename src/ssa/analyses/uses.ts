import type { Instruction, SsaFunction, Value } from "../nodes.ts";
import { forEachInstruction, joinsFedBy } from "../queries.ts";
import { type Analysis, nodeTable } from "./cache.ts";

/** A list for each node, by `id`. */
export type Lists<Item> = readonly (readonly Item[])[];

const EMPTY: never[] = [];

function append<Item>(table: Item[][], id: number, item: Item): void {
  if (table[id] === EMPTY) table[id] = [item];
  else table[id].push(item);
}

/** The instructions that use each value, in order; one that uses it twice is listed twice. */
export const USES: Analysis<Lists<Instruction>> = {
  name: "uses",
  readsCallees: false,
  compute(subject: SsaFunction): Lists<Instruction> {
    const users = nodeTable<Instruction[]>(subject, EMPTY);
    forEachInstruction(subject.body, (instruction) => {
      for (const operand of instruction.operands) append(users, operand.id, instruction);
    });
    return users;
  },
  about: (users, node) => users[node.id],
};

/** The values that are handed to each join of an `if`, `loop` or `switch`, in the order of the code. */
export const INCOMING: Analysis<Lists<Value>> = {
  name: "incoming",
  readsCallees: false,
  compute(subject: SsaFunction): Lists<Value> {
    const incoming = nodeTable<Value[]>(subject, EMPTY);
    forEachInstruction(subject.body, (instruction) => {
      const joins = joinsFedBy(instruction);
      const first = instruction.operands.length - joins.length;
      for (let index = 0; index < joins.length; index++) {
        append(incoming, joins[index].id, instruction.operands[first + index]);
      }
    });
    return incoming;
  },
  about: (incoming, node) => incoming[node.id],
};
