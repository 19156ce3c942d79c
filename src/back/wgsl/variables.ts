import { sameType, Trait, type Type } from "../../lang/types.ts";
import { nodeTable } from "../../ssa/analyses/cache.ts";
import type { Instruction, Loop, Region, SsaFunction, Value } from "../../ssa/nodes.ts";
import { isCopiedIn, isCopiedOut, isJump, joinsOf } from "../../ssa/queries.ts";
import type { Variable } from "../../tree/nodes.ts";
import type { Plan } from "./plan.ts";

/** A `let` or `var` of the output. */
export interface Local {
  readonly name: string;
  readonly type: Type;
  /** How many values it holds in turn. */
  members: number;
  /** It is assigned by jumps or in parts, or through a pointer. */
  isMutable: boolean;
  /** Made for a value that could not stay with its namesakes; no other joins it. */
  readonly isExclusive: boolean;
  /** The loop outside which nothing uses it. */
  loop: Loop | null;
  /** Empty until the printer declares it. */
  text: string;
  /** The value that it holds at the point being walked, if all ways there agree. */
  holder: Value | null;
  lastWrite: number;
}

function createLocal(name: string, type: Type, isExclusive: boolean): Local {
  return { name, type, members: 0, isMutable: false, isExclusive, loop: null, text: "", holder: null, lastWrite: 0 };
}

/** For each result of a call, the operand that goes in through the same parameter, if any does. */
export function inoutOperands(node: Instruction): (Value | undefined)[] {
  if (node.kind !== "call") return [];
  const inputs = node.ref.parameters.filter(isCopiedIn);
  return node.ref.parameters.filter(isCopiedOut).map((parameter) => node.operands[inputs.indexOf(parameter)]);
}

/**
 * Gives a variable to each value that has a statement. Values with one name start out in one variable, as the author
 * had them. One walk follows what each variable holds, and a value that is no longer there when it is read moves out
 * into a variable of its own, which disturbs no other.
 */
export class Locals {
  /** The variable behind each pointer that the function takes. */
  readonly ofOutputs = new Map<Variable, Local>();
  private readonly plan: Plan;
  private readonly locals: (Local | null)[];
  /** Where a value lived before it moved out. That variable is still declared where the value is. */
  private readonly formerHomes = new Map<Value, Local>();
  private readonly visible = new Map<string, Local | undefined>();
  /** What each entry of `visible` has hidden, innermost last. */
  private readonly hidden: [name: string, local: Local | undefined][] = [];
  /** For taking back the changes of holders that a branch has made. */
  private readonly changed: Local[] = [];
  private readonly earlierHolders: (Value | null)[] = [];
  /** Every write so far; a position in it is a time. */
  private readonly writes: Local[] = [];
  private readonly writeTimes: number[];
  /** Values from outside the innermost loop that it reads. A later write in it would reach them in the next round. */
  private outerReads: Value[] = [];
  private loopStart = 0;

  constructor(subject: SsaFunction, plan: Plan) {
    this.plan = plan;
    this.locals = nodeTable(subject, null);
    this.writeTimes = nodeTable(subject, 0);
    const values = subject.body.parameters.values();
    for (const parameter of subject.parameters) {
      const local = this.introduce(parameter.name, parameter.type);
      if (isCopiedOut(parameter)) this.ofOutputs.set(parameter, local);
      const value = isCopiedIn(parameter) ? values.next().value : undefined;
      if (value !== undefined) this.write(this.join(value, local));
    }
    this.region(subject.body);
  }

  of(value: Value): Local {
    return this.locals[value.id] as Local;
  }

  formerHomeOf(value: Value): Local | undefined {
    return this.formerHomes.get(value);
  }

  /** Whether a value is simply what a variable holds. */
  isIn(value: Value, local: Local): boolean {
    return !this.plan.of(value).isEmbedded && this.of(value) === local;
  }

  /** Whether the text of a value names one of these variables. */
  readsAny(value: Value, locals: ReadonlySet<Local>): boolean {
    if (!this.plan.of(value).isEmbedded) return locals.has(this.of(value));
    return this.plan.partsOf(value).some((part) => this.readsAny(part, locals));
  }

  private introduce(name: string, type: Type): Local {
    const local = createLocal(name, type, false);
    if (name !== "" && (type.traits & Trait.Opaque) === 0) {
      this.hidden.push([name, this.visible.get(name)]);
      this.visible.set(name, local);
    }
    return local;
  }

  private closeScope(scope: number): void {
    while (this.hidden.length > scope) {
      const entry = this.hidden.pop() as [string, Local | undefined];
      this.visible.set(entry[0], entry[1]);
    }
  }

  private join(value: Value, local: Local): Value {
    this.locals[value.id] = local;
    local.members++;
    return value;
  }

  /** A value without a name may stay in the variable that it is made from, or go at once to where it is handed. */
  private neighbourOf(value: Value): Local | null {
    const { uses, user } = this.plan.of(value);
    if (value.kind === "insert" && this.plan.of(value.operands[0]).uses === 1) return this.locals[value.operands[0].id];
    if (uses !== 1 || user === null || !isJump(user)) return null;
    return this.locals[joinsOf(user)[user.operands.indexOf(value)].id];
  }

  private settle(value: Value, isMutable: boolean): Value {
    const known = value.name === "" ? this.neighbourOf(value) : this.visible.get(value.name);
    const fits = known && !known.isExclusive && sameType(known.type, value.type);
    this.join(value, fits ? known : this.introduce(value.name, value.type));
    this.of(value).isMutable ||= isMutable;
    return value;
  }

  private moveOut(value: Value): void {
    const former = this.of(value);
    if (former.isExclusive) return;
    const own = createLocal(former.name, value.type, true);
    own.isMutable = isAssignedApart(value);
    former.members--;
    former.isMutable = true;
    this.formerHomes.set(value, former);
    this.join(value, own);
  }

  private setHolder(local: Local, holder: Value | null): void {
    this.changed.push(local);
    this.earlierHolders.push(local.holder);
    local.holder = holder;
  }

  private write(value: Value): void {
    const local = this.of(value);
    local.lastWrite = this.writes.length;
    this.writeTimes[value.id] = local.lastWrite;
    this.writes.push(local);
    this.setHolder(local, value);
  }

  private read(value: Value): void {
    if (this.plan.of(value).isEmbedded) {
      for (const part of this.plan.partsOf(value)) this.read(part);
    } else if (this.of(value).holder !== value) {
      this.moveOut(value);
    } else if (this.writeTimes[value.id] < this.loopStart) {
      this.outerReads.push(value);
    }
  }

  /** Walks a region that may or may not run, and gives the variables that it leaves changed. */
  private branch(region: Region): Local[] {
    const start = this.changed.length;
    this.region(region);
    if (this.changed.length === start) return [];
    const changed = this.changed.splice(start);
    const holders = this.earlierHolders.splice(start);
    for (let index = changed.length - 1; index >= 0; index--) changed[index].holder = holders[index];
    return changed;
  }

  private forget(locals: readonly Local[]): void {
    for (const local of locals) {
      if (local.holder !== null) this.setHolder(local, null);
    }
  }

  private region(region: Region): void {
    const scope = this.hidden.length;
    for (let node = region.first; node !== null; node = node.next) {
      const { isEmbedded, isChoice } = this.plan.of(node);
      if (isEmbedded) continue;
      if (node.regions.length > 0 && !isChoice) this.control(node);
      else if (node.kind === "insert" || (node.results.length > 0 && !isChoice)) this.update(node);
      else this.plain(node, isChoice ? node.results[0] : node);
    }
    if (region.owner !== null) this.closeScope(scope);
  }

  private plain(node: Instruction, value: Value): void {
    for (const part of this.plan.partsOf(node)) this.read(part);
    if (this.plan.of(value).uses > 0) this.write(this.settle(value, false));
  }

  /** An `insert`, or a call with `out` arguments: variables get their first values before the other operands are read. */
  private update(node: Instruction): void {
    const targets = node.kind === "insert" ? [node] : node.results;
    const sources = node.kind === "insert" ? [node.operands[0]] : inoutOperands(node);
    for (const source of sources) {
      if (source !== undefined) this.read(source);
    }
    const taken = new Set<Local>();
    for (const [index, target] of targets.entries()) {
      // WGSL forbids two pointers to one variable.
      if (taken.has(this.of(this.settle(target, true)))) this.moveOut(target);
      taken.add(this.of(target));
      const source = sources[index];
      if (source !== undefined && !this.isIn(source, this.of(target))) this.write(target);
    }
    for (const operand of node.operands) {
      if (countOf(node.operands, operand) > countOf(sources, operand)) this.read(operand);
    }
    for (const target of targets) this.write(target);
    if (node.kind !== "insert" && this.plan.of(node).uses > 0) this.write(this.settle(node, false));
  }

  private control(node: Instruction): void {
    for (const operand of node.operands) this.read(operand);
    this.settleAll(node.results);
    const start = this.writes.length;
    if (node.kind === "loop") {
      this.loop(node);
      this.forget(this.writes.slice(start));
    } else {
      const changes = node.regions.map((region) => this.branch(region));
      // Any region within a switch may leave it, but only the end of a side leaves an `if`.
      if (node.kind === "switch") this.forget(this.writes.slice(start));
      else for (const side of [0, 1]) this.forget(goesOn(node.regions[side]) ? changes[side] : []);
    }
    for (const result of node.results) this.write(result);
  }

  /** Joins that one jump assigns together need a variable each. */
  private settleAll(joins: readonly Value[]): void {
    if (joins.length === 0) return;
    const taken = new Set<Local>();
    for (const join of joins) {
      if (taken.has(this.of(this.settle(join, true)))) this.moveOut(join);
      taken.add(this.of(join));
    }
  }

  private loop(node: Loop): void {
    const [body, continuing] = node.regions;
    const { loopStart, outerReads } = this;
    const scope = this.hidden.length;
    const start = this.writes.length;
    this.settleAll(body.parameters);
    this.settleAll(continuing.parameters);
    for (const [name] of this.hidden.slice(scope)) (this.visible.get(name) as Local).loop = node;
    this.loopStart = start;
    this.outerReads = [];
    for (const parameter of body.parameters) this.write(parameter);
    const bodyStart = this.writes.length;
    this.branch(body);
    this.forget(this.writes.slice(bodyStart));
    for (const parameter of continuing.parameters) this.write(parameter);
    this.branch(continuing);
    for (const value of this.outerReads) {
      if (this.of(value).lastWrite >= start) this.moveOut(value);
      else if (this.writeTimes[value.id] < loopStart) outerReads.push(value);
    }
    this.loopStart = loopStart;
    this.outerReads = outerReads;
    this.closeScope(scope);
  }
}

/** Whether a value needs a `var` even if it has one to itself. */
function isAssignedApart({ kind, region }: Value): boolean {
  return kind === "parameter" ? region?.owner !== null : kind === "result" || kind === "insert";
}

function countOf(values: readonly (Value | undefined)[], wanted: Value): number {
  return values.filter((value) => value === wanted).length;
}

function goesOn({ last }: Region): boolean {
  return last?.kind === "yield";
}
