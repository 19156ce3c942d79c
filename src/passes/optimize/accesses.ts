import { type Analysis, factsOf } from "../../ssa/analyses/cache.ts";
import type { Address, Instruction, SsaFunction, SsaModule } from "../../ssa/nodes.ts";
import { addressOf, forEachInstruction } from "../../ssa/queries.ts";
import type { Variable } from "../../tree/nodes.ts";

/** What a module does with one variable in memory, in the order of the code. */
export interface Accesses {
  readonly loads: Instruction[];
  readonly stores: Instruction[];
  /** Atomic operations, `interpolateAt…` and `length`. */
  readonly others: Instruction[];
  readonly functions: SsaFunction[];
}

/** The address that an instruction works on, if any. */
export function accessedAddress({ operands }: Instruction): Address | null {
  return operands.length > 0 && operands[0].kind === "address" ? operands[0] : null;
}

/** The instructions of a function that work on an address, in order. */
export const ACCESSES: Analysis<readonly Instruction[]> = {
  name: "accesses",
  readsCallees: false,
  compute({ body }: SsaFunction): Instruction[] {
    const found: Instruction[] = [];
    forEachInstruction(body, (node) => {
      if (accessedAddress(node) !== null) found.push(node);
    });
    return found;
  },
  about: (found, node) => found.includes(node as Instruction),
};

export function findAccesses({ functions }: SsaModule): Map<Variable, Accesses> {
  const all = new Map<Variable, Accesses>();
  for (const subject of functions) {
    for (const node of factsOf(subject, ACCESSES)) {
      const variable = addressOf(node).ref;
      let accesses = all.get(variable);
      if (accesses === undefined) {
        accesses = { loads: [], stores: [], others: [], functions: [] };
        all.set(variable, accesses);
      }
      if (accesses.functions.at(-1) !== subject) accesses.functions.push(subject);
      if (node.kind === "load") accesses.loads.push(node);
      else if (node.kind === "store") accesses.stores.push(node);
      else accesses.others.push(node);
    }
  }
  return all;
}

export function namedVariables({ functions }: SsaModule): Set<Variable> {
  const named = new Set<Variable>();
  for (const subject of functions) {
    for (const node of factsOf(subject, ACCESSES)) named.add(addressOf(node).ref);
  }
  return named;
}

/** Nothing but the invocation's own code can read it. */
export function isPrivate({ storage, name }: Variable): boolean {
  return storage === "local" || (storage === "global" && !name.startsWith("gl_"));
}

export function storesWhole(store: Instruction): boolean {
  return store.ref === null && store.operands[0].operands.length === 0;
}
