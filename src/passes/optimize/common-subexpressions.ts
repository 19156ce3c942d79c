import { sameType, VOID } from "../../lang/types.ts";
import { Effect, OBSERVABLE, ownEffects } from "../../ssa/analyses/effects.ts";
import type { Instruction, Value } from "../../ssa/nodes.ts";
import type { Rewriter } from "./rewriter.ts";
import { sameValue } from "./values.ts";

/** Earlier instructions that one is compared with. It keeps a value with very many users from costing their square. */
const MAX_CANDIDATES = 48;
const OWN_MEMORY = Effect.ReadsLocal | Effect.ReadsGlobal;

interface Candidate {
  readonly node: Instruction;
  /** The count of writes so far, if it reads memory that can change. */
  readonly epoch: number;
  readonly earlier: Candidate | undefined;
}

function sameReference(a: Instruction, b: Instruction): boolean {
  if (a.ref === b.ref) return true;
  return a.kind === "swizzle" && b.kind === "swizzle" && a.ref.every((each, index) => each === b.ref[index]);
}

function sameOperands({ operands: ours, op, type }: Instruction, { operands: theirs }: Instruction): boolean {
  if (ours.every((operand, index) => sameValue(operand, theirs[index]))) return true;
  const commutes = op === "+" || (op === "*" && type.columns === 1 && ours.every((each) => each.type.columns === 1));
  return commutes && sameValue(ours[0], theirs[1]) && sameValue(ours[1], theirs[0]);
}

function areEqual(a: Instruction, b: Instruction): boolean {
  if (a.kind !== b.kind || a.op !== b.op || a.precision !== b.precision || a.precise !== b.precise) return false;
  return (
    a.operands.length === b.operands.length && sameType(a.type, b.type) && sameReference(a, b) && sameOperands(a, b)
  );
}

/** Samples and derivatives give the same again; what works on a whole subgroup may not. */
function isRepeatable(node: Instruction, effects: number): boolean {
  if ((effects & Effect.Convergent) === 0) return (effects & ~OWN_MEMORY) === 0;
  return node.kind === "builtin" && (node.ref.texture !== null || /^(dFd|fwidth)/.test(node.ref.name));
}

/** Finds, for an instruction, an equal one that has surely run before it. */
export class CommonSubexpressions {
  private readonly rewriter: Rewriter;
  /** Each instruction is listed under its newest operand that is not a constant. */
  private readonly byOperand: (Candidate | undefined)[];
  private readonly byReference = new Map<unknown, Candidate>();
  private epoch = 1;

  constructor(rewriter: Rewriter) {
    this.rewriter = rewriter;
    this.byOperand = new Array(rewriter.builder.function.nextId * 2 + 64).fill(undefined);
  }

  forgetMemory(): void {
    this.epoch++;
  }

  find(node: Instruction): Value | null {
    const effects = ownEffects(node);
    if ((effects & OBSERVABLE) !== 0) this.forgetMemory();
    if (node.type === VOID || node.kind === "undefined" || node.results.length > 0) return null;
    // A variable's name is shorter than a copy of it.
    const readsMemory = (effects & OWN_MEMORY) !== 0;
    if (!isRepeatable(node, effects) || (readsMemory && this.rewriter.context.goal === "size")) return null;
    let key = -1;
    for (const operand of node.operands) {
      if (operand.kind !== "constant" && operand.id > key) key = operand.id;
    }
    const epoch = readsMemory ? this.epoch : 0;
    const latest = key < 0 ? this.byReference.get(node.ref) : this.byOperand[key];
    let candidate = latest;
    for (let count = 0; candidate !== undefined && count < MAX_CANDIDATES; count++) {
      const other = candidate.node;
      if (other === node) return null;
      if (candidate.epoch === epoch && areEqual(other, node) && this.rewriter.isVisible(other)) return other;
      candidate = candidate.earlier;
    }
    const entry = { node, epoch, earlier: latest };
    if (key < 0) this.byReference.set(node.ref, entry);
    else this.byOperand[key] = entry;
    return null;
  }
}
