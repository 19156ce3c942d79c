import { Trait } from "../../lang/types.ts";
import { nodeTable } from "../../ssa/analyses/cache.ts";
import { Effect, OBSERVABLE, ownEffects, READS } from "../../ssa/analyses/effects.ts";
import type { Instruction, Region, SsaFunction, Value } from "../../ssa/nodes.ts";
import { addressOf, regionOf } from "../../ssa/queries.ts";
import { repeatsOperands } from "./textures.ts";

/** Levels in one expression. */
const MAX_DEPTH = 24;
/** Beside the bits of `Effect`: too costly to evaluate where the shader would not. */
const COSTLY = 1 << 8;
const LOCAL_EFFECTS = Effect.ReadsLocal | Effect.WritesLocal;

/** What is known of one node. */
export interface Facts {
  uses: number;
  /** The last of them. */
  user: Instruction | null;
  /** It is written out where it is used, and has no statement of its own. */
  isEmbedded: boolean;
  /** An `if` that is written with `&&`, `||` or `select`. */
  isChoice: boolean;
  /** These two count all that is embedded in it. */
  effects: number;
  depth: number;
  /** Instructions are numbered in order, which tells what stood between a value and its use. */
  time: number;
}

const OF_CONSTANTS: Readonly<Facts> = { ...createFacts(), isEmbedded: true };

function createFacts(): Facts {
  return { uses: 0, user: null, isEmbedded: false, isChoice: false, effects: 0, depth: 0, time: 0 };
}

function isLogical({ kind, op }: Instruction): boolean {
  return kind === "binary" && (op === "&&" || op === "||");
}

/** WGSL has no variable that could hold it. */
function mustRepeat({ kind, type }: Instruction): boolean {
  return kind === "address" || (type.traits & Trait.Opaque) !== 0;
}

/** The side of a choice that `&&` or `||` evaluates, or -1 if the choice needs `select`. */
export function lazySide({ regions, results }: Value): number {
  if (results[0].type.scalar !== "bool" || results[0].type.kind !== "scalar") return -1;
  const gives = (side: number, truth: number): boolean => {
    const value = regions[side].last?.operands[0];
    return value?.kind === "constant" && value.ref[0] === truth;
  };
  if (gives(1, 0)) return 0;
  return gives(0, 1) ? 1 : -1;
}

/** Decides which values of a function get a statement, and which are written inside their one user. */
export class Plan {
  /** Of the whole function, as a caller sees it. */
  effects = COSTLY;
  private readonly facts: (Facts | null)[];
  private readonly effectsOfCallees: ReadonlyMap<SsaFunction, number>;
  private now = 0;
  private lastWrite = 0;
  private lastControl = 0;

  constructor(subject: SsaFunction, effectsOfCallees: ReadonlyMap<SsaFunction, number>) {
    this.facts = nodeTable(subject, null);
    this.effectsOfCallees = effectsOfCallees;
    this.countUses(subject.body);
    this.region(subject.body);
  }

  of(value: Value): Facts {
    if (value.kind === "constant") return OF_CONSTANTS;
    let facts = this.facts[value.id];
    if (facts === null) {
      facts = createFacts();
      this.facts[value.id] = facts;
    }
    return facts;
  }

  /** The values that the text of an instruction, or of the result of a choice, is made of. */
  partsOf(value: Value): readonly Value[] {
    const node = value.kind === "result" ? value.ref : value;
    if (node.kind !== "if" || !this.of(node).isChoice) return node.operands;
    const given = (side: number): Value => (node.regions[side].last as Instruction).operands[0];
    return [node.operands[0], given(0), given(1)];
  }

  /** The first instruction from `start` on that has a statement. */
  firstStatement(start: Instruction | null): Instruction | null {
    let node = start;
    while (node !== null && this.of(node).isEmbedded) node = node.next;
    return node;
  }

  private countUses(region: Region): void {
    for (let node = region.first; node !== null; node = node.next) {
      for (const operand of node.operands) {
        if (operand.kind === "constant") continue;
        const facts = this.of(operand);
        facts.uses++;
        facts.user = node;
      }
      for (const inner of node.regions) this.countUses(inner);
    }
  }

  private region(region: Region): void {
    const { lastControl } = this;
    for (let node = region.first; node !== null; node = node.next) {
      for (let index = 0; index < node.operands.length; index++) this.embedIfSafe(node, index);
      for (const inner of node.regions) this.region(inner);
      const facts = this.of(node);
      facts.isChoice = node.kind === "if" && this.fitsChoice(node);
      this.measure(node, facts);
      facts.isEmbedded = mustRepeat(node) || isCheapRead(node, facts);
      facts.time = ++this.now;
      if (node.regions.length > 0 && !facts.isChoice) this.lastControl = this.now;
    }
    this.lastControl = lastControl;
  }

  private measure(node: Instruction, facts: Facts): void {
    let effects = node.kind === "call" ? (this.effectsOfCallees.get(node.ref) ?? 0) : ownEffects(node);
    if (node.kind === "builtin" && node.ref.texture !== null) effects |= COSTLY;
    if (effects & OBSERVABLE) this.lastWrite = this.now + 1;
    this.effects |= effects & ~LOCAL_EFFECTS;
    let deepest = 0;
    for (const part of this.partsOf(node)) {
      const inner = this.of(part.kind === "result" ? part.ref : part);
      if (!inner.isEmbedded) continue;
      effects |= inner.effects;
      deepest = Math.max(deepest, inner.depth);
    }
    facts.effects = effects;
    facts.depth = deepest + 1;
  }

  private embedIfSafe(user: Instruction, index: number): void {
    const value = user.operands[index];
    const own = this.of(value);
    if (own.isEmbedded || own.uses > 1 || regionOf(value) !== user.region) return;
    const node = value.kind === "result" ? value.ref : value;
    const facts = this.of(node);
    const isExpression = facts.isChoice || (node.results.length === 0 && node.kind !== "parameter");
    if (!isExpression || node.kind === "insert" || facts.depth >= MAX_DEPTH) return;
    // The first value of a loop's variable stands in the loop's header.
    if (value.name !== "" && (user.kind !== "loop" || user.regions[0].parameters[index].name !== value.name)) return;
    const { effects, time } = facts;
    if (effects & OBSERVABLE || this.lastControl > time || (effects & READS && this.lastWrite > time)) return;
    // An address is written out at each use, wherever that is.
    if (user.kind === "address" && (effects !== 0 || this.of(user).uses > 1)) return;
    if (index > 0 && isLogical(user) && effects & Effect.Convergent) return;
    if (user.kind === "builtin" && repeatsOperands(user.ref)) return;
    own.isEmbedded = true;
    facts.isEmbedded = true;
  }

  private fitsChoice(branch: Instruction): boolean {
    if (branch.results.length !== 1 || branch.results[0].type.columns !== 1) return false;
    const isLazy = lazySide(branch) >= 0;
    return branch.regions.every(({ first, last }) => {
      if (last?.kind !== "yield" || this.firstStatement(first) !== last) return false;
      return isLazy || (this.of(last).effects & COSTLY) === 0;
    });
  }
}

/** A uniform or an input needs no variable of ours. */
function isCheapRead(node: Instruction, { effects }: Facts): boolean {
  if (node.kind !== "load" || effects !== 0 || node.name !== "") return false;
  return addressOf(node).operands.every((index) => index.kind === "constant");
}
