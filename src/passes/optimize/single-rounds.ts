import { factsOf } from "../../ssa/analyses/cache.ts";
import { LOOPS } from "../../ssa/analyses/loops.ts";
import { Builder } from "../../ssa/builder.ts";
import { moveRange, remove, replaceValues } from "../../ssa/edit.ts";
import type { Instruction, Join, Loop, Region, SsaFunction, Value } from "../../ssa/nodes.ts";
import { MAX_NESTING, type Optimizer } from "./context.ts";
import { type Exits, earlyExitCount, gatherExits } from "./exits.ts";
import { depthOf, measure } from "./extent.ts";

function dissolve(builder: Builder, loop: Loop, continues: Exits, replacements: Map<Value, Value>): void {
  const [body, continuing] = loop.regions;
  const hand = (from: Instruction, joins: readonly Join[]): void => {
    builder.before(from);
    for (const [index, join] of joins.entries()) {
      replacements.set(join, builder.convert(join.type, from.operands[index], join.precision));
    }
  };
  hand(loop, body.parameters);
  gatherExits(builder, body, continues);
  if (body.last?.kind === "continue" && body.last.ref === loop) {
    hand(body.last, continuing.parameters);
    remove(body.last);
    moveRange(continuing.first, body, null);
  }
  gatherExits(builder, body, { kind: "break", target: loop, models: loop.results });
  const end = body.last as Instruction;
  moveRange(body.first, loop.region as Region, loop);
  if (end.ref === loop) {
    hand(end, loop.results);
    remove(end);
  } else {
    while (loop.next !== null) remove(loop.next);
  }
  remove(loop);
}

/** A loop that cannot reach a second round, such as `do … while (false)`, is plain code. */
export function removeSingleRounds(subject: SsaFunction, { module }: Optimizer): boolean {
  const builder = new Builder(module, subject);
  const replacements = new Map<Value, Value>();
  let changed = false;
  // The last first, since removing one may remove what follows it.
  for (const [node, facts] of [...factsOf(subject, LOOPS)].reverse()) {
    const loop = node as Loop;
    const [body, continuing] = loop.regions;
    if (facts.continues.length > 0 && continuing.last?.kind === "repeat") continue;
    const continues: Exits = { kind: "continue", target: loop, models: continuing.parameters };
    const addedDepth = earlyExitCount(body, continues) + facts.breaks.length;
    if (addedDepth > 0 && depthOf(body) + measure(body).depth + addedDepth > MAX_NESTING) continue;
    dissolve(builder, loop, continues, replacements);
    changed = true;
  }
  replaceValues(subject, replacements);
  return changed;
}
