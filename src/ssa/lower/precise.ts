import type { Variable } from "../../tree/nodes.ts";
import { factsOf } from "../analyses/cache.ts";
import { INCOMING } from "../analyses/uses.ts";
import type { SsaFunction, Value } from "../nodes.ts";
import { addressOf, forEachInstruction } from "../queries.ts";

function storedValues(subject: SsaFunction): Map<Variable, Value[]> {
  const stored = new Map<Variable, Value[]>();
  forEachInstruction(subject.body, (instruction) => {
    if (instruction.kind !== "store") return;
    const variable = addressOf(instruction).ref;
    const values = stored.get(variable) ?? [];
    values.push(instruction.operands[1]);
    stored.set(variable, values);
  });
  return stored;
}

/** Marks `roots` as `precise`, and all that feeds them within the function. */
export function markPrecise(subject: SsaFunction, roots: readonly Value[]): void {
  if (roots.length === 0) return;
  const incoming = factsOf(subject, INCOMING);
  const stored = storedValues(subject);
  const pending = [...roots];
  for (let value = pending.pop(); value !== undefined; value = pending.pop()) {
    if (value.precise || value.kind === "constant" || value.kind === "address") continue;
    value.precise = true;
    let sources: readonly Value[] = value.operands;
    if (value.kind === "load") {
      const variable = addressOf(value).ref;
      sources = stored.get(variable) ?? [];
      stored.delete(variable);
    } else if (value.kind === "parameter" || value.kind === "result") {
      const isCopiedOut = value.kind === "result" && value.ref.regions.length === 0;
      sources = isCopiedOut ? (value.ref as Value).operands : incoming[value.id];
    }
    for (const source of sources) pending.push(source);
  }
}
