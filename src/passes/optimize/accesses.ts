import type { Address, Instruction, SsaFunction, SsaModule } from "../../ssa/nodes.ts";
import { forEachInstruction } from "../../ssa/queries.ts";
import type { Variable } from "../../tree/nodes.ts";

/** What a module does with one variable in memory, in the order of the code. */
export interface Accesses {
  readonly loads: Instruction[];
  readonly stores: Instruction[];
  /** Atomic operations, `interpolateAt…` and `length`. */
  readonly others: Instruction[];
  readonly functions: Set<SsaFunction>;
}

/** The address that an instruction works on, if any. */
export function accessedAddress({ operands: [first] }: Instruction): Address | null {
  return first?.kind === "address" ? first : null;
}

export function findAccesses({ functions }: SsaModule): Map<Variable, Accesses> {
  const all = new Map<Variable, Accesses>();
  for (const subject of functions) {
    forEachInstruction(subject.body, (node) => {
      const variable = accessedAddress(node)?.ref;
      if (variable === undefined) return;
      let accesses = all.get(variable);
      if (accesses === undefined) {
        accesses = { loads: [], stores: [], others: [], functions: new Set() };
        all.set(variable, accesses);
      }
      accesses.functions.add(subject);
      if (node.kind === "load") accesses.loads.push(node);
      else if (node.kind === "store") accesses.stores.push(node);
      else accesses.others.push(node);
    });
  }
  return all;
}

/** Nothing but the invocation's own code can read it. */
export function isPrivate({ storage, name }: Variable): boolean {
  return storage === "local" || (storage === "global" && !name.startsWith("gl_"));
}

export function storesWhole(store: Instruction): boolean {
  return store.ref === null && store.operands[0].operands.length === 0;
}
