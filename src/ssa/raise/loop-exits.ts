import { factsOf, invalidate } from "../analyses/cache.ts";
import { ownEffects } from "../analyses/effects.ts";
import { type Counter, LOOPS, type LoopTest } from "../analyses/loops.ts";
import type { Builder } from "../builder.ts";
import { Copier } from "../clone.ts";
import { place, remove } from "../edit.ts";
import type { Instruction, Jump, Loop, Value } from "../nodes.ts";
import { forEachInstruction, instructionsOf, isControl, isInside } from "../queries.ts";
import { sweep } from "../sweep.ts";

/**
 * The test of a counted loop goes in its header, where nothing can be computed or copied on the way out. So each
 * value that leaves there gets a parameter of its own, which will share a variable with the result.
 */

function isPlain(node: Instruction): boolean {
  return !isControl(node) && node.kind !== "call" && ownEffects(node) === 0;
}

/** Moves what is computed on the way out to before the test. */
function clearExit({ regions: [body] }: Loop): void {
  let branch = body.first;
  while (branch !== null && isPlain(branch)) branch = branch.next;
  if (branch?.kind !== "if" || branch.regions[1].last?.kind !== "break") return;
  const computed = instructionsOf(branch.regions[1]).slice(0, -1);
  if (!computed.every(isPlain)) return;
  for (const node of computed) {
    remove(node);
    place(node, body, branch);
  }
}

/** What a value from before the test will be in the round that `feeder` starts. */
function ahead(builder: Builder, loop: Loop, { branch }: LoopTest, value: Value, feeder: Instruction): Value {
  const [body] = loop.regions;
  if (!isInside(value, loop)) return value;
  if (value.kind === "parameter") return feeder.operands[body.parameters.indexOf(value)];
  const copier = new Copier(builder.function);
  for (const [index, parameter] of body.parameters.entries()) copier.substitute(parameter, feeder.operands[index]);
  builder.before(feeder);
  for (let node = body.first; node !== null && node !== branch; node = node.next) {
    place(copier.instruction(node), builder.region, feeder);
  }
  return copier.value(value);
}

function carryExitValues(builder: Builder, loop: Loop, test: LoopTest, { index }: Counter): boolean {
  const [body, continuing] = loop.regions;
  const { operands } = test.exit;
  const taken = new Set<Value>([index]);
  let changed = false;
  for (const [position, value] of operands.entries()) {
    const result = loop.results[position];
    const isOwn = value.kind === "parameter" && value.region === body;
    const canShare = isOwn && !taken.has(value) && value.precision === result.precision;
    taken.add(value);
    if (canShare) continue;
    for (const feeder of [loop, continuing.last as Jump])
      feeder.operands.push(ahead(builder, loop, test, value, feeder));
    operands[position] = builder.parameter(body, result);
    changed = true;
  }
  return changed;
}

export function prepareLoopExits(builder: Builder): void {
  const subject = builder.function;
  forEachInstruction(subject.body, (node) => {
    if (node.kind === "loop") clearExit(node);
  });
  invalidate(subject);
  let changed = false;
  for (const [loop, { test, counter }] of factsOf(subject, LOOPS)) {
    if (test !== null && counter !== null) changed = carryExitValues(builder, loop as Loop, test, counter) || changed;
  }
  if (changed) sweep(subject);
}
