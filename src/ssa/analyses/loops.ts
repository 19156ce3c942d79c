import type { Binary, ConstantValue, If, Jump, Loop, Parameter, SsaFunction, Value } from "../nodes.ts";
import { forEachInstruction, isControl, isCopy } from "../queries.ts";
import type { Analysis } from "./cache.ts";
import { ownEffects } from "./effects.ts";

/** `if condition { yield } else { break }`, with nothing before it in the body but pure operations. */
export interface LoopTest {
  readonly branch: If;
  readonly exit: Jump;
}

/** The index of `for (index = first; index < limit; index += stride)`, where all three are constants. */
export interface Counter {
  readonly index: Parameter;
  readonly first: ConstantValue;
  /** Of the index, on its left, with the limit. */
  readonly comparison: Binary;
  /** A `+` or `-` of the index, on its left, and the stride. */
  readonly step: Binary;
}

export interface LoopFacts {
  readonly breaks: readonly Jump[];
  readonly continues: readonly Jump[];
  readonly test: LoopTest | null;
  readonly counter: Counter | null;
}

function findTest(loop: Loop): LoopTest | null {
  let branch = loop.regions[0].first;
  while (branch !== null && !isControl(branch) && branch.kind !== "call" && ownEffects(branch) === 0)
    branch = branch.next;
  if (branch?.kind !== "if" || branch.results.length > 0) return null;
  const [stay, exit] = branch.regions.map((region) => region.first);
  return stay?.kind === "yield" && exit?.kind === "break" ? { branch, exit } : null;
}

function isWithConstant(value: Value, operators: readonly string[]): value is Binary {
  return value.kind === "binary" && operators.includes(value.op) && value.operands[1].kind === "constant";
}

function uncopied(value: Value): Value {
  return isCopy(value) ? value.operands[0] : value;
}

function findCounter(loop: Loop, test: LoopTest | null): Counter | null {
  const comparison = test?.branch.operands[0];
  const repeat = loop.regions[1].last;
  if (comparison === undefined || repeat?.kind !== "repeat") return null;
  if (!isWithConstant(comparison, ["<", "<=", ">", ">=", "==", "!="])) return null;
  const [index] = comparison.operands;
  if (index.kind !== "parameter" || index.region !== loop.regions[0] || index.type.kind !== "scalar") return null;
  const position = index.region.parameters.indexOf(index);
  const first = uncopied(loop.operands[position]);
  const step = uncopied(repeat.operands[position]);
  if (first.kind !== "constant" || !isWithConstant(step, ["+", "-"]) || step.operands[0] !== index) return null;
  return { index, first, comparison, step };
}

export const LOOPS: Analysis<ReadonlyMap<Value, LoopFacts>> = {
  name: "loops",
  readsCallees: false,
  compute(subject: SsaFunction): ReadonlyMap<Value, LoopFacts> {
    const loops = new Map<Value, LoopFacts & { breaks: Jump[]; continues: Jump[] }>();
    forEachInstruction(subject.body, (instruction) => {
      if (instruction.kind === "loop") {
        const test = findTest(instruction);
        loops.set(instruction, { breaks: [], continues: [], test, counter: findCounter(instruction, test) });
      } else if (instruction.kind === "break") {
        loops.get(instruction.ref)?.breaks.push(instruction);
      } else if (instruction.kind === "continue") {
        loops.get(instruction.ref)?.continues.push(instruction);
      }
    });
    return loops;
  },
  about: (loops, node) => loops.get(node),
};
