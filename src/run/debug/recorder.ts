import { range } from "../../back/js/scalars.ts";
import type { Span } from "../../base/sources.ts";
import type { Constant } from "../../lang/constants.ts";
import { hasFields, type Type } from "../../lang/types.ts";
import { isCopiedIn, isCopiedOut } from "../../ssa/queries.ts";
import type { Expression, Loop, UserFunction, Variable } from "../../tree/nodes.ts";
import { hazardsOf, inputHazards, type Operand, operandOf, storeHazards } from "./hazards.ts";
import { type Cell, isSet, NO_CELLS } from "./history.ts";
import { nameParts, type Selection, selectedOffsets, splitSelections } from "./parts.ts";
import { type Computed, fromAll, operandsThatRan, type Sources, sourcesOfResult, union } from "./provenance.ts";
import type { Recording, StepSite } from "./recording.ts";

/** Some scalars of a variable, as an expression selects them now. */
interface Target {
  readonly variable: Variable;
  readonly offsets: readonly number[];
}

function wholeOf(variable: Variable): Target {
  return { variable, offsets: range(variable.type.size) };
}

/** An aggregate is often passed on half filled, so only the use of one of its blanks is a fault. */
function isAggregate(type: Type): boolean {
  return type.kind === "array" || hasFields(type);
}

function argumentsOf(call: Expression): readonly Expression[] {
  return call.kind === "subroutineCall" ? call.operands.slice(1) : call.operands;
}

/** Turns what the probes of one invocation show into a recording. Nodes are those from before the probes went in. */
export class Recorder {
  readonly recording: Recording;
  /** GLSL has no recursion, so an operand's latest value is the one that its operation takes. */
  private readonly latest = new Map<Expression, Computed>();
  private readonly rounds = new Map<Loop, number>();
  /** The calls that are under way or are working out their arguments. */
  private readonly calls: Expression[] = [];
  private lastExit: { readonly callee: UserFunction; readonly returned: Variable | undefined } | null = null;
  private isDemoted = false;

  constructor(recording: Recording) {
    this.recording = recording;
  }

  private valueOf(node: Expression): Computed {
    if (node.constant !== null) return { scalars: node.constant, sources: node.constant.map(() => NO_CELLS) };
    return this.latest.get(node) ?? { scalars: [], sources: [] };
  }

  private operand(node: Expression): Operand {
    return operandOf(node, this.valueOf(node).scalars);
  }

  private offsetsIn(type: Type, selections: readonly Selection[]): number[] {
    return selectedOffsets(type, selections, (index) => Number(this.valueOf(index).scalars[0]));
  }

  private targetOf(node: Expression): Target {
    const [base, selections] = splitSelections(node);
    const variable = base.ref as Variable;
    return { variable, offsets: this.offsetsIn(this.recording.history.typeOf(variable), selections) };
  }

  private cellsOf({ variable, offsets }: Target): Cell[] {
    return offsets.map((offset) => this.recording.history.cell(variable, offset));
  }

  private sourcesIn(target: Target): Sources {
    return this.cellsOf(target).map((cell) => [cell]);
  }

  private nameOf({ variable, offsets }: Target): string {
    const ascending = [...new Set(offsets)].sort((a, b) => a - b);
    const parts = nameParts(variable.name, this.recording.history.typeOf(variable), ascending);
    return parts[0]?.name ?? variable.name;
  }

  private checkIsSet(variable: Variable, cells: readonly Cell[], where: Span): void {
    if (cells.every(isSet)) return;
    const name = this.nameOf({ variable, offsets: cells.filter((cell) => !cell.isSet).map(({ offset }) => offset) });
    const message = (): string => `\`${name}\` is read before it is set, so its value differs between GPUs`;
    this.recording.report([{ code: "read-before-set", operation: name, message }], where);
  }

  private readVariable(node: Expression, scalars: Constant): Sources {
    const { recording } = this;
    const target = this.targetOf(node);
    const { variable, offsets } = target;
    if (variable.storage === "buffer" || variable.storage === "shared") {
      recording.observe(variable, offsets, scalars, recording.steps.length - 1);
    }
    const cells = this.cellsOf(target);
    if (!isAggregate(node.type)) this.checkIsSet(variable, cells, node);
    if (cells.some(({ write }) => write.step === null)) {
      const name = (): string => this.nameOf(target);
      recording.report(inputHazards(name, operandOf(node, scalars)), node);
    }
    return cells.map((cell) => [cell]);
  }

  /** A variable, or a part of one or of a value. */
  read(node: Expression, scalars: Constant): void {
    const [base, selections] = splitSelections(node);
    let sources: Sources;
    if (base.kind === "variable" && base.constant === null) {
      sources = this.readVariable(node, scalars);
    } else {
      const whole = this.valueOf(base).sources;
      sources = this.offsetsIn(base.type, selections).map((offset) => whole[offset] ?? NO_CELLS);
    }
    const choosers = selections.map(({ operands: [, index] }) => (index && this.valueOf(index).sources[0]) ?? NO_CELLS);
    this.latest.set(node, { scalars, sources: scalars.map((_, at) => union([sources[at] ?? NO_CELLS, ...choosers])) });
  }

  /** An operation that writes nothing itself. `operands` are those that it takes by value. */
  compute(node: Expression, operands: readonly Expression[], scalars: Constant): void {
    const ran = operandsThatRan(node, operands, operands.length > 0 ? this.valueOf(operands[0]).scalars : []);
    const args = ran.map((operand) => this.operand(operand));
    this.recording.report(hazardsOf(node, args, operandOf(node, scalars)), node);
    const sources = ran.map((operand) => this.valueOf(operand).sources);
    this.latest.set(node, { scalars, sources: sourcesOfResult(node, sources) });
  }

  private store(target: Target, stored: Operand, source: Expression, where: Span): void {
    const name = (): string => this.nameOf(target);
    this.recording.report(storeHazards(name, stored, [this.operand(source)]), where);
    const blanks = isAggregate(stored.type) ? "copies" : "fills";
    this.recording.write(target.variable, target.offsets, stored.scalars, this.valueOf(source).sources, blanks);
  }

  /** A declaration, a parameter or a function's value. With no `source` it has no value yet. */
  initialize(variable: Variable, source: Expression | null, scalars: Constant): void {
    if (source === null) this.recording.write(variable, null, scalars, [], "makes");
    else this.store(wholeOf(variable), operandOf(variable, scalars), source, source);
  }

  /** For a variable that comes to life with no declaration to run: what it held the last time is gone. */
  forget(variable: Variable): void {
    this.initialize(variable, null, Array(variable.type.size).fill(0));
  }

  /** An assignment, `++` or `--`; `scalars` are what its target holds afterwards. */
  assign(node: Expression, scalars: Constant): void {
    const [place, source] = node.operands;
    const target = this.targetOf(place);
    if (node.op === "=") {
      this.store(target, operandOf(place, scalars), source, node);
    } else {
      const cells = this.cellsOf(target);
      this.checkIsSet(target.variable, cells, place);
      const before = cells.map(({ value }) => value);
      const args = [operandOf(place, before), ...(source ? [this.operand(source)] : [])];
      this.recording.report(hazardsOf(node, args, operandOf(place, scalars)), node);
      const from = [cells.map((cell) => [cell]), source ? this.valueOf(source).sources : []];
      this.recording.write(target.variable, target.offsets, scalars, sourcesOfResult(node, from), "fills");
    }
  }

  /** The value of an assignment, or of a call of the author's function. */
  pass(node: Expression, scalars: Constant): void {
    const isCall = node.kind === "call" || node.kind === "subroutineCall";
    const holder = isCall
      ? wholeOf(this.lastExit?.returned as Variable)
      : this.targetOf(node.operands[0] as Expression);
    this.latest.set(node, { scalars, sources: this.sourcesIn(holder) });
  }

  /** `scalars` are what an `out` argument holds after the call. */
  copyOut(call: Expression, argument: Expression, scalars: Constant): void {
    const { variable, offsets } = this.targetOf(argument);
    const parameter = this.lastExit?.callee.parameters[argumentsOf(call).indexOf(argument)];
    if (call.kind !== "builtin" && parameter !== undefined) {
      this.recording.write(variable, offsets, scalars, this.sourcesIn(wholeOf(parameter)), "copies");
      return;
    }
    const args = call.operands.map((operand) => this.valueOf(operand).sources);
    this.recording.write(variable, offsets, scalars, fromAll(scalars.length, args), "fills");
  }

  beginCall(call: Expression): void {
    this.calls.push(call);
  }

  private passArguments(callee: UserFunction, values: readonly Constant[]): void {
    const call = this.calls.at(-1);
    const args = call === undefined ? [] : argumentsOf(call);
    for (const [index, parameter] of callee.parameters.entries()) {
      const argument = isCopiedIn(parameter) ? (args[index] ?? null) : null;
      if (argument !== null && isCopiedOut(parameter)) {
        this.recording.write(parameter, null, values[index], this.sourcesIn(this.targetOf(argument)), "copies");
      } else {
        this.initialize(parameter, argument, values[index]);
      }
    }
  }

  /** `values` are those of the parameters. */
  enter(callee: UserFunction, site: StepSite, values: readonly Constant[]): void {
    this.recording.enterFunction(site, () => this.passArguments(callee, values));
  }

  leave(callee: UserFunction, site: StepSite): void {
    this.recording.addStep(site);
    this.recording.leaveFunction();
    this.calls.pop();
    this.lastExit = { callee, returned: site.returned };
  }

  /** A function that has a value comes to its last brace. */
  fallOff(returned: Variable, site: StepSite): void {
    this.forget(returned);
    const message = (): string => `\`${site.functionName}\` ends with no \`return\`, so its value differs between GPUs`;
    this.recording.report([{ code: "read-before-set", operation: returned.name, message }], site);
  }

  demote(): void {
    this.isDemoted = true;
  }

  /** The last step, which shows what the invocation has left. */
  end(site: StepSite, outcome: "ended" | "discarded"): void {
    this.recording.addStep(site);
    this.recording.outcome ??= this.isDemoted ? "discarded" : outcome;
  }

  beginLoop(loop: Loop): void {
    this.rounds.set(loop, 0);
  }

  testLoop(loop: Loop, site: StepSite): void {
    const round = (this.rounds.get(loop) ?? 0) + 1;
    this.rounds.set(loop, round);
    this.recording.addStep(site, round);
  }

  decide(taken: boolean): void {
    this.recording.steps[this.recording.currentStep].taken = taken;
  }
}
