import { type Analysis, cachedAnalyses } from "./analyses/cache.ts";
import type { SsaFunction, SsaModule } from "./nodes.ts";
import type { Pass } from "./passes.ts";
import { nodesOf } from "./queries.ts";
import { printModule } from "./text/print.ts";
import { InvalidSsa, validate } from "./validate.ts";

/** Nodes compare by identity, and the arrays and records around them by content. */
function sameFacts(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null || "operands" in a) return false;
  const entries = Object.entries(a);
  const other = new Map(Object.entries(b));
  return entries.length === other.size && entries.every(([key, value]) => sameFacts(value, other.get(key)));
}

function isStale(subject: SsaFunction, analysis: Analysis<unknown>): boolean {
  const kept = subject.analyses.get(analysis);
  const fresh = analysis.compute(subject);
  return [...nodesOf(subject.body)].some((node) => !sameFacts(analysis.about(kept, node), analysis.about(fresh, node)));
}

/** A supervisor for `runPasses` that holds a pass to the rules of the form, and to its own claims. */
export function verifyPass(module: SsaModule, pass: Pass, run: () => boolean): boolean {
  const before = printModule(module);
  const changed = run();
  try {
    validate(module);
  } catch (error) {
    if (error instanceof InvalidSsa) error.message = `after the pass \`${pass.name}\`, ${error.message}`;
    throw error;
  }
  if (!changed && printModule(module) !== before) {
    throw new Error(`the pass \`${pass.name}\` changed the module, but said that it did not`);
  }
  for (const subject of module.functions) {
    const stale = cachedAnalyses(subject).find((analysis) => isStale(subject, analysis));
    if (stale !== undefined) {
      throw new Error(`the pass \`${pass.name}\` does not preserve \`${stale.name}\` in \`${subject.name}\``);
    }
  }
  return changed;
}
