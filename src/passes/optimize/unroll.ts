import type { Constant } from "../../lang/constants.ts";
import { evaluateBinary } from "../../lang/operators.ts";
import { factsOf } from "../../ssa/analyses/cache.ts";
import { type Counter, LOOPS, type LoopFacts, type LoopTest } from "../../ssa/analyses/loops.ts";
import { Builder } from "../../ssa/builder.ts";
import { Copier } from "../../ssa/clone.ts";
import { place, remove, replaceValues } from "../../ssa/edit.ts";
import type { Binary, ConstantValue, Instruction, Join, Loop, Region, SsaFunction, Value } from "../../ssa/nodes.ts";

import { MAX_NESTING, type Optimizer } from "./context.ts";
import { canGatherExits, type Exits, earlyExitCount, gatherExits } from "./exits.ts";
import { depthOf, measure } from "./extent.ts";

const MAX_UNROLLED_ROUNDS = 16;
/** Instructions in all the rounds of one loop. */
const MAX_UNROLLED_SIZE = 160;

function apply({ op, operands: [left, right] }: Binary, value: Constant): Constant {
  return evaluateBinary(op, value, left.type, (right as ConstantValue).ref, right.type);
}

/** `null` if there are more than `most`. */
function countRounds({ first, comparison, step }: Counter, most: number): number | null {
  let index = first.ref;
  for (let rounds = 0; rounds <= most; rounds++) {
    if (apply(comparison, index)[0] === 0) return rounds;
    index = apply(step, index);
  }
  return null;
}

class Unroller {
  private readonly builder: Builder;
  private readonly loop: Loop;
  private copier: Copier;

  constructor(builder: Builder, loop: Loop) {
    this.builder = builder.before(loop);
    this.loop = loop;
    this.copier = new Copier(builder.function);
  }

  private held(joins: readonly Join[], values: readonly Value[]): Value[] {
    return joins.map((join, index) => {
      const copy = this.builder.convert(join.type, values[index], join.precision);
      copy.name = join.name;
      copy.precise = join.precise;
      return copy;
    });
  }

  private enter({ parameters }: Region, values: readonly Value[]): void {
    for (const [index, value] of this.held(parameters, values).entries())
      this.copier.substitute(parameters[index], value);
  }

  /** Copies from `first` up to `end`, and gives the counterparts of the operands of `jump`. */
  private copy(first: Instruction | null, end: Instruction, jump: Instruction = end): Value[] {
    for (let node = first; node !== null && node !== end; node = node.next) {
      place(this.copier.instruction(node), this.builder.region, this.loop);
    }
    return jump.operands.map((operand) => this.copier.value(operand));
  }

  /** Gives what stands for the loop's results. */
  unroll({ branch, exit }: LoopTest, rounds: number): Value[] {
    const [body, continuing] = this.loop.regions;
    let values = this.loop.operands;
    for (let round = 0; ; round++) {
      this.copier = new Copier(this.builder.function);
      this.enter(body, values);
      const results = this.copy(body.first, branch, exit);
      if (round === rounds) return this.held(this.loop.results, results);
      this.enter(continuing, this.copy(branch.next, body.last as Instruction));
      values = this.copy(continuing.first, continuing.last as Instruction);
    }
  }
}

/** The rounds to unroll, if the loop is worth it and its body can be made to end in its only `continue`. */
function roundsToUnroll(context: Optimizer, loop: Loop, facts: LoopFacts, continues: Exits): number | null {
  const { counter, breaks } = facts;
  const [body, continuing] = loop.regions;
  if (counter === null || breaks.length > 1 || facts.continues.length === 0) return null;
  const rounds = countRounds(counter, context.goal === "speed" ? MAX_UNROLLED_ROUNDS : 1);
  if (rounds === null || !canGatherExits(body, continues)) return null;
  const { size, depth } = measure(body);
  if (depthOf(body) + depth + earlyExitCount(body, continues) > MAX_NESTING) return null;
  const growth = (rounds - 1) * (size + measure(continuing).size);
  return growth <= MAX_UNROLLED_SIZE && context.spend(growth) ? rounds : null;
}

/** Writes out the rounds of short loops that count between constants, the innermost first. */
export function unrollLoops(subject: SsaFunction, context: Optimizer): boolean {
  const builder = new Builder(context.module, subject);
  const replacements = new Map<Value, Value>();
  /** The loops around one that was unrolled wait for the next call, when their facts and sizes are true again. */
  const waiting = new Set<Value>();
  let changed = false;
  for (const [node, facts] of [...factsOf(subject, LOOPS)].reverse()) {
    const loop = node as Loop;
    const continues: Exits = { kind: "continue", target: loop, models: loop.regions[1].parameters };
    const rounds = waiting.has(loop) ? null : roundsToUnroll(context, loop, facts, continues);
    if (rounds === null || facts.test === null) continue;
    gatherExits(builder, loop.regions[0], continues);
    const results = new Unroller(builder, loop).unroll(facts.test, rounds);
    for (const [index, result] of loop.results.entries()) replacements.set(result, results[index]);
    for (let owner = loop.region?.owner; owner; owner = owner.region?.owner) waiting.add(owner);
    remove(loop);
    changed = true;
  }
  replaceValues(subject, replacements);
  return changed;
}
