import { BOOL } from "../../lang/types.ts";
import { factsOf } from "../../ssa/analyses/cache.ts";
import { LOOPS, type LoopFacts } from "../../ssa/analyses/loops.ts";
import type { SsaModule, Value } from "../../ssa/nodes.ts";
import { createVariable } from "../../tree/create.ts";
import { rewrite } from "./rewrite.ts";

function endsByItself({ counter }: LoopFacts): boolean {
  return counter !== null && counter.comparison.op !== "!=";
}

/**
 * For targets where a discarded invocation runs on, as a helper. A loop that counts on `discard` to be spared some
 * values, or to end, would then hang; so each loop without a constant count also ends once there was a `discard`.
 */
export function guardLoopsAgainstDiscard(module: SsaModule): void {
  const open = new Map<Value, LoopFacts>();
  for (const subject of module.functions) {
    for (const [loop, facts] of factsOf(subject, LOOPS)) {
      if (!endsByItself(facts)) open.set(loop, facts);
    }
  }
  if (open.size === 0) return;
  const flag = createVariable("discarded", BOOL, "global", module.functions[0]);
  module.globals.push(flag);
  rewrite(module, (node, rewriter) => {
    if (node.kind === "discard") rewriter.before(node).store(rewriter.address(flag), rewriter.bool(true));
    if (node.kind !== "loop" || !open.has(node)) return;
    const test = open.get(node)?.test;
    if (test) rewriter.after(test.branch);
    else rewriter.atStart(node.regions[0]);
    const branch = rewriter.if(rewriter.load(rewriter.address(flag)));
    rewriter.atEnd(branch.regions[0]);
    const unset = node.results.map(({ type, precision }) => rewriter.undefined(type, precision));
    rewriter.jump("break", node, unset);
    rewriter.atEnd(branch.regions[1]).jump("yield", branch);
  });
}
