import type { Dialect } from "../../lang/dialect.ts";
import { isHigher } from "../../lang/qualifiers.ts";
import { isNumeric, Trait } from "../../lang/types.ts";
import { factsOf, nodeTable } from "../analyses/cache.ts";
import { conflicts, EFFECTS, Effect, OBSERVABLE } from "../analyses/effects.ts";
import { type Counter, LOOPS } from "../analyses/loops.ts";
import { type Lists, USES } from "../analyses/uses.ts";
import type { JoinModel } from "../create.ts";
import type { BuiltIn, Instruction, Region, SsaFunction, Value } from "../nodes.ts";
import { addressOf, isControl, isCopiedOut, isCopy, joinsFedBy, regionOf } from "../queries.ts";
import { countedIndexParts, isFoldable } from "./indices.ts";
import { suitsAnyPrecision } from "./precision.ts";
import { hasOnlyCountedLoops, isAssignable } from "./rules.ts";

/** Levels in one expression. Chromium refuses trees of 256, statements included. */
const MAX_DEPTH = 40;
/** Nodes in a read that is written out again at each use. */
const MAX_REPEATED_SIZE = 64;
/** What writing a value out again may cost in all, to spare a variable, in compact text. A binary operator costs 1. */
const MAX_REPEATED_COST = 2;
const COSTS: Readonly<Partial<Record<Value["kind"], number>>> = {
  address: 0,
  load: 0,
  swizzle: 0,
  extract: 0,
  unary: 0.5,
  binary: 1,
};
const EFFECT_BITS = Object.values(Effect);

/** A `statement` that gives a value assigns it to a variable. */
export type Form = "statement" | "inlined" | "repeated";

/** Decides, for each instruction of a function, where its text will stand. */
export class Plan {
  /** The loops that must be written as `for (int i = 0; i < 4; i++)`. */
  readonly counters = new Map<Value, Counter>();
  /** The text is to be short, and need not be easy to read. */
  private readonly isCompact: boolean;
  private readonly subject: SsaFunction;
  private readonly dialect: Dialect;
  private readonly uses: Lists<Instruction>;
  private readonly ownEffects: readonly number[];
  private readonly forms: Form[];
  /** The `if`s that are written as `?:`, `&&` or `||`. */
  private readonly choices = new Set<Value>();
  // These four describe the whole expression of a value: it and all that is inlined into it.
  private readonly effects: number[];
  private readonly depths: number[];
  private readonly sizes: number[];
  private readonly isConstant: boolean[];
  /** Instructions are numbered in order, and these tell which stood between a value and its use. */
  private readonly times: number[];
  private readonly lastTimeOfEffect = EFFECT_BITS.map(() => 0);
  private lastTimeOfControl = 0;
  private now = 0;

  constructor(subject: SsaFunction, dialect: Dialect, isCompact: boolean) {
    this.isCompact = isCompact;
    this.subject = subject;
    this.dialect = dialect;
    this.uses = factsOf(subject, USES);
    this.ownEffects = factsOf(subject, EFFECTS).byId;
    this.forms = nodeTable<Form>(subject, "statement");
    this.effects = nodeTable(subject, 0);
    this.depths = nodeTable(subject, 0);
    this.sizes = nodeTable(subject, 0);
    this.times = nodeTable(subject, 0);
    this.isConstant = nodeTable(subject, false);
    if (hasOnlyCountedLoops(dialect)) this.planCountedLoops();
    this.region(subject.body);
  }

  /** Whether a value is written out where it is used, and not read from a variable. */
  isEmbedded(value: Value): boolean {
    return value.kind === "constant" || this.forms[value.id] !== "statement";
  }

  isChoice(value: Value): boolean {
    return this.choices.has(value);
  }

  /** Whether an instruction becomes a statement with others inside. */
  isCompound(value: Value): boolean {
    return isControl(value) && !this.choices.has(value);
  }

  /** The values that the text of an instruction, or of the result of a choice, is made of. */
  partsOf(value: Value): readonly Value[] {
    const node = value.kind === "result" ? value.ref : value;
    if (!this.choices.has(node)) return node.operands;
    return [node.operands[0], ...node.regions.flatMap((region) => region.last?.operands ?? [])];
  }

  /** An index that is made of counters and constants must stay so, however often it is used. */
  private planCountedLoops(): void {
    for (const [loop, { test, counter }] of factsOf(this.subject, LOOPS)) {
      if (counter === null || !test?.exit.operands.every((value) => value.kind === "parameter")) continue;
      this.counters.set(loop, counter);
    }
    const counters = [...this.counters.values()].map(({ index }) => index);
    for (const part of countedIndexParts(this.subject, counters)) this.forms[part.id] = "repeated";
  }

  private region(region: Region): void {
    for (let node = region.first; node !== null; node = node.next) {
      if (mustRepeat(node) && this.ownEffects[node.id] === 0) this.forms[node.id] = "repeated";
      for (let index = 0; index < node.operands.length; index++) {
        const operand = node.operands[index];
        if (this.canInline(operand, node, index)) this.inline(operand);
      }
      if (node.kind === "builtin" && node.ref.modes.includes("const")) this.repeatConstantArguments(node);
      for (const inner of node.regions) this.enter(inner);
      if (node.kind === "if" && this.fitsChoice(node)) this.choices.add(node);
      this.measure(node);
      if (this.isCheapRead(node) || this.isCheapToRepeat(node)) this.forms[node.id] = "repeated";
      this.passOver(node);
    }
  }

  /** An argument that must be constant may be made of specialization constants, but of no variable. */
  private repeatConstantArguments({ operands, ref }: BuiltIn): void {
    const parts = new Set(operands.filter((_, index) => ref.modes[index] === "const"));
    for (const part of parts) {
      this.forms[part.id] = "repeated";
      for (const operand of part.operands) parts.add(operand);
    }
  }

  private enter(region: Region): void {
    const { lastTimeOfControl } = this;
    this.region(region);
    this.lastTimeOfControl = lastTimeOfControl;
  }

  private passOver(node: Instruction): void {
    const time = ++this.now;
    this.times[node.id] = time;
    if (this.isCompound(node)) this.lastTimeOfControl = time;
    const effects = this.ownEffects[node.id];
    for (let bit = 0; effects !== 0 && bit < EFFECT_BITS.length; bit++) {
      if ((effects & EFFECT_BITS[bit]) !== 0) this.lastTimeOfEffect[bit] = time;
    }
  }

  private measure(node: Instruction): void {
    const { id } = node;
    this.effects[id] = this.ownEffects[id];
    this.sizes[id] = 1;
    this.isConstant[id] = isFoldable(node) || this.choices.has(node);
    let deepest = 0;
    for (const part of this.partsOf(node)) {
      if (part.kind === "constant") continue;
      const inner = instructionOf(part).id;
      this.isConstant[id] &&= this.isEmbedded(part) && this.isConstant[inner];
      if (!this.isEmbedded(part)) continue;
      this.effects[id] |= this.effects[inner];
      this.sizes[id] += this.sizes[inner];
      deepest = Math.max(deepest, this.depths[inner]);
    }
    this.depths[id] = deepest + 1;
  }

  /** A uniform or an input needs no variable of ours. */
  private isCheapRead(node: Instruction): boolean {
    if (node.kind !== "load" || this.ownEffects[node.id] !== 0 || this.uses[node.id].length === 0) return false;
    const address = addressOf(node);
    // A control shader may write its outputs only at an index that is spelled so.
    if (address.ref.name === "gl_InvocationID") return true;
    const isPlain = address.operands.every((index) => this.forms[index.id] !== "inlined");
    return node.name === "" && isPlain && this.sizes[node.id] <= MAX_REPEATED_SIZE && this.depths[node.id] < MAX_DEPTH;
  }

  /** A component or a field of a variable is no longer than the name of another variable would be. */
  private isCheapToRepeat(node: Instruction): boolean {
    const { id } = node;
    if (node.name !== "" || node.precise || this.uses[id].length < 2 || this.effects[id] !== 0 || this.isConstant[id])
      return false;
    if (!isNumeric(node.type) || !isFoldable(node) || isCopy(node) || this.sizes[id] > MAX_REPEATED_SIZE) return false;
    const cost = this.costOf(node);
    return cost === 0 || (this.isCompact && cost * (this.uses[id].length - 1) <= MAX_REPEATED_COST);
  }

  /** The operations in the text of a value, but for reading a variable or a part of one. */
  private costOf(value: Value): number {
    let cost = COSTS[value.kind] ?? MAX_REPEATED_COST;
    for (const part of this.partsOf(value)) {
      if (part.kind !== "constant" && this.isEmbedded(part)) cost += this.costOf(part);
    }
    return cost;
  }

  private inline(value: Value): void {
    this.forms[value.id] = "inlined";
    this.forms[instructionOf(value).id] = "inlined";
  }

  /** The variable that an operand is about to be assigned to, if it is one of ours. */
  private destination(user: Instruction, index: number): JoinModel | undefined {
    const joins = user.kind === "return" ? this.subject.parameters.filter(isCopiedOut) : joinsFedBy(user);
    return joins[index - (user.operands.length - joins.length)];
  }

  private isExpression(node: Value): boolean {
    if (node.kind === "if") return this.choices.has(node);
    if (node.kind === "construct") return isAssignable(node.type, this.dialect);
    if (node.kind === "select") return isNumeric(node.type);
    const isStatement = node.kind === "insert" || node.kind === "undefined" || isControl(node);
    return !isStatement && node.kind !== "parameter" && node.results.length === 0;
  }

  private canInline(value: Value, user: Instruction, index: number): boolean {
    const node = instructionOf(value);
    if (this.isEmbedded(value) || this.uses[value.id].length > 1 || regionOf(value) !== user.region) return false;
    if (!this.isExpression(node) || this.depths[node.id] >= MAX_DEPTH) return false;
    // GLSL would fold it, and might then refuse it as an index out of range.
    if (this.isConstant[node.id] && (value.type.traits & Trait.Integer) !== 0 && !isCopy(value)) return false;
    if (value.name !== "" || value.precise || isCopy(value)) {
      const destination = this.destination(user, index);
      if (value.name !== "" && value.name !== destination?.name) return false;
      if (isCopy(value) && value.precision !== destination?.precision) return false;
      if (value.precise && !user.precise && !(destination as Value | undefined)?.precise) return false;
    }
    const effects = this.effects[node.id];
    if (effects !== 0 && this.forms[user.id] === "repeated") return false;
    if (index > 0 && evaluatesLazily(user) && (effects & (OBSERVABLE | Effect.Convergent)) !== 0) return false;
    return this.canMoveHere(node, effects);
  }

  private canMoveHere(node: Value, effects: number): boolean {
    const time = this.times[node.id];
    if (this.lastTimeOfControl > time) return false;
    let crossed = 0;
    for (let bit = 0; effects !== 0 && bit < EFFECT_BITS.length; bit++) {
      if (this.lastTimeOfEffect[bit] > time) crossed |= EFFECT_BITS[bit];
    }
    return !conflicts(effects, crossed);
  }

  private fitsChoice({ results, regions }: Instruction): boolean {
    if (results.length !== 1 || !isNumeric(results[0].type)) return false;
    const { precision, type } = results[0];
    // In a `?:`, a literal is rounded to the precision of the other side.
    const other = regions.map(({ last }) => last?.operands[0]).find((value) => value?.kind !== "constant");
    const lowest = other?.precision ?? precision;
    return regions.every(({ first, last }) => {
      if (last?.kind !== "yield") return false;
      for (let node = first; node !== null && node !== last; node = node.next) {
        if (this.forms[node.id] === "statement") return false;
      }
      const [value] = last.operands;
      // The author assigned to a variable here, so this was a statement.
      if (this.forms[value.id] === "inlined" && (value.name !== "" || isCopy(value))) return false;
      if (type.scalar === "bool") return true;
      if (value.kind === "constant") return !isHigher(precision, lowest) || suitsAnyPrecision(value, lowest);
      return !isHigher(value.precision, precision);
    });
  }
}

function instructionOf(value: Value): Value {
  return value.kind === "result" ? value.ref : value;
}

/** GLSL has no variable that could hold it. */
function mustRepeat({ kind, type }: Instruction): boolean {
  if (kind === "address") return true;
  const givesHandle = kind === "load" || kind === "extract" || kind === "construct" || kind === "convert";
  return givesHandle && (type.traits & Trait.Opaque) !== 0;
}

function evaluatesLazily({ kind, op }: Instruction): boolean {
  return kind === "select" || op === "&&" || op === "||";
}
