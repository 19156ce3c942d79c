import { DOUBLE, type Type } from "../../lang/types.ts";
import type { Call, Control, If, Jump, Loop, Region, SsaFunction, Stop, Switch, Value } from "../../ssa/nodes.ts";
import { entryJoinsOf, forEachInstruction, isCopiedOut, isJump, isTerminator } from "../../ssa/queries.ts";
import { type Context, siteOf } from "./context.ts";
import { largestGroup } from "./entry.ts";
import { roundLowValues } from "./halves.ts";
import { writeDemote, writeInstruction } from "./instructions.ts";
import { assignAll, assignAtOnce, type Cell, contentsOf, createCell, createJoins, settleCells } from "./joins.ts";
import { costOfWaitingRound, LaneState } from "./machine.ts";
import { clear, type Place, readScalar, writeScalar } from "./places.ts";
import type { Held } from "./values.ts";

/** Where a jump goes: the cells that take its operands, and the statement that gets there. */
interface Target {
  readonly cells: readonly Cell[];
  readonly jump: string;
}

/** A function that is not inlined. It takes and gives values in the heap, where numbers need no boxes. */
export interface Frame {
  readonly name: string;
  readonly parameters: readonly Place[];
  /** The returned value, if there is one, and then the parameters that are copied out. */
  readonly results: readonly Place[];
}

const STOP_IF_ENDED = `=== ${LaneState.Ended}) return ${LaneState.Ended};`;

function resultTypes(subject: SsaFunction): Type[] {
  const copiedOut = subject.parameters.filter(isCopiedOut).map((parameter) => parameter.type);
  return subject.returnType.kind === "void" ? copiedOut : [subject.returnType, ...copiedOut];
}

function resultsOf(call: Call): Value[] {
  return call.type.kind === "void" ? call.results : [call, ...call.results];
}

function returnsOnlyAtEnd({ body }: SsaFunction): boolean {
  let returns = 0;
  forEachInstruction(body, (instruction) => {
    if (instruction.kind === "return") returns++;
  });
  return returns === 1 && body.last?.kind === "return";
}

/** Writes functions, with their branches, loops and calls. Each is written as it stands, or cut into segments. */
export class Flow {
  private readonly context: Context;
  private readonly frames = new Map<SsaFunction, Frame>();
  /** By the region that a jump enters, or the instruction that it leaves. */
  private readonly targets = new Map<Region | Control, Target>();
  private returnTarget: Target = { cells: [], jump: "" };
  /** For each loop: the code for the budget as it was when the loop began. */
  private readonly budgetsAtEntry = new Map<Control, string>();

  constructor(context: Context) {
    this.context = context;
  }

  /** Its callees that are not inlined must have been written. */
  writeFunction(subject: SsaFunction): Frame {
    const { writer, memory, values, segments, plan } = this.context;
    const name = writer.name("f");
    const parameters = subject.body.parameters.map((parameter) => memory.allocate(parameter.type));
    const results = resultTypes(subject).map((type) => memory.allocate(type));
    const isSegmented = plan.isSegmented(subject);
    const label = isSegmented ? segments.newLabel() : LaneState.Active;
    if (isSegmented) {
      segments.openDriver(name);
      segments.begin();
    } else {
      segments.openLaneFunction(name);
    }
    if (plan.countsCalls) writer.line(this.charge(subject, "Infinity"));
    values.inFunction(() => {
      for (const [index, parameter] of subject.body.parameters.entries()) {
        values.set(parameter, contentsOf(parameters[index]));
      }
      this.writeBody(subject, { cells: results, jump: `return ${label};` }, isSegmented);
    });
    if (isSegmented) segments.drive(`${segments.wake(label)};\nreturn states[first];`);
    const frame = { name, parameters, results };
    this.frames.set(subject, frame);
    return frame;
  }

  private writeBody(subject: SsaFunction, returnTarget: Target, isSegmented: boolean): void {
    const { writer, memory } = this.context;
    const outer = this.returnTarget;
    this.returnTarget = returnTarget;
    for (const local of subject.locals) clear(writer, memory.placeOf(local));
    this.writeRegion(subject.body, isSegmented);
    this.returnTarget = outer;
  }

  private writeRegion(region: Region, isSegmented: boolean): void {
    const { context } = this;
    roundLowValues(context, region.parameters);
    for (let node = region.first; node !== null; node = node.next) {
      if (isSegmented) context.segments.cutIfLong();
      if (node.kind === "if" || node.kind === "loop" || node.kind === "switch" || node.kind === "call") {
        this.writeCompound(node);
      } else if (isJump(node)) this.writeJump(node);
      else if (node.kind === "return") this.jumpTo(this.returnTarget, node.operands);
      else if (isTerminator(node)) this.writeStop(node, region);
      else writeInstruction(context, node);
    }
  }

  private writeCompound(node: Control | Call): void {
    if (node.kind === "if") this.writeIf(node);
    else if (node.kind === "loop") this.writeLoop(node);
    else if (node.kind === "switch") this.writeSwitch(node);
    else this.writeCall(node);
    roundLowValues(this.context, [node, ...node.results]);
  }

  /** In a quad, a lane that discards goes on after the `if` as a helper, so that later derivatives are whole, as on a GPU. */
  private writeStop({ kind }: Stop, { owner }: Region): void {
    const { writer, hasQuads } = this.context;
    if (kind === "discard") writeDemote(this.context);
    if (kind === "discard" && hasQuads && owner?.kind === "if" && owner.results.length === 0) {
      writer.line(`if (machine.live === 0) return ${LaneState.Ended};`);
      this.jumpTo(this.targets.get(owner) as Target, []);
    } else {
      writer.line(`return ${LaneState.Ended};`);
    }
  }

  private jumpTo(target: Target, operands: readonly Value[]): void {
    assignAll(this.context, target.cells, operands);
    if (target.jump !== "") this.context.writer.line(target.jump);
  }

  private targetOf(jump: Jump): Target {
    const { regions } = jump.ref;
    let key: Region | Control = jump.ref;
    if (jump.kind === "continue") key = regions[1];
    else if (jump.kind === "repeat") key = regions[0];
    else if (jump.kind === "fallthrough") key = regions[regions.indexOf(jump.region as Region) + 1];
    return this.targets.get(key) as Target;
  }

  private writeJump(jump: Jump): void {
    const { writer } = this.context;
    const target = this.targetOf(jump);
    if (jump.kind !== "repeat") {
      this.jumpTo(target, jump.operands);
      return;
    }
    writer.line(this.charge(jump.ref, this.budgetsAtEntry.get(jump.ref) ?? "Infinity"));
    assignAtOnce(this.context, target.cells, jump.operands);
    if (target.jump !== "") writer.line(target.jump);
  }

  /** The statement that takes one round from the budget. */
  private charge(subject: Control | SsaFunction, atEntry: string): string {
    const budget = readScalar(this.context.budget);
    const overruns = `machine.overrun(lane, ${siteOf(this.context, subject)}, ${atEntry}, ${budget})`;
    return `if ((${budget} -= ${this.costOfRound(subject)}) < 0 && ${overruns}) return ${LaneState.Ended};`;
  }

  private costOfRound(subject: Control | SsaFunction): string {
    const { plan, module } = this.context;
    if (!plan.waits(subject)) return "1";
    const cost = costOfWaitingRound(largestGroup(module));
    // A helper has few rounds left after a `discard`, and its neighbours need them all.
    return module.stage === "fragment" ? `(machine.isLive(lane) ? ${cost} : 1)` : String(cost);
  }

  /** Makes cells for joins. A jump to them is `plainJump`, or in segments a return of the label that is given back. */
  private addTarget(key: Region | Control, joins: readonly Value[], isSegmented: boolean, plainJump: string): number {
    const label = isSegmented ? this.context.segments.newLabel() : LaneState.Active;
    const cells = createJoins(this.context, joins, isSegmented);
    this.targets.set(key, { cells, jump: isSegmented ? `return ${label};` : plainJump });
    return label;
  }

  private cellsOf(key: Region | Control): readonly Cell[] {
    return this.targets.get(key)?.cells ?? [];
  }

  /** Writes a region for the lanes that wait at its label. */
  private driveRegion(region: Region, label: number): void {
    const { segments } = this.context;
    segments.drive(`if (${segments.wake(label)}) {`);
    segments.begin();
    this.writeRegion(region, true);
    segments.drive("}");
  }

  private meetAt(label: number): void {
    const { segments } = this.context;
    segments.drive(`${segments.wake(label)};`);
    segments.begin();
  }

  private writeIf(node: If): void {
    const { writer, values, segments, plan } = this.context;
    const isSegmented = plan.isSegmented(node);
    const condition = values.scalar(node.operands[0]);
    const end = this.addTarget(node, node.results, isSegmented, "");
    if (isSegmented) {
      const labels = node.regions.map(() => segments.newLabel());
      writer.line(`return ${condition} ? ${labels[0]} : ${labels[1]};`);
      for (const [index, region] of node.regions.entries()) this.driveRegion(region, labels[index]);
      this.meetAt(end);
      return;
    }
    writer.line(`if (${condition}) {`);
    this.writeRegion(node.regions[0], false);
    writer.line("} else {");
    this.writeRegion(node.regions[1], false);
    writer.line("}");
    settleCells(this.context, this.cellsOf(node));
  }

  private noteBudget(loop: Loop, isSegmented: boolean): void {
    const { writer, memory, budget } = this.context;
    if (isSegmented) {
      const place = memory.allocate(DOUBLE);
      writer.line(writeScalar(place, readScalar(budget)));
      this.budgetsAtEntry.set(loop, readScalar(place));
    } else {
      this.budgetsAtEntry.set(loop, writer.constant(readScalar(budget)));
    }
  }

  private writeLoop(node: Loop): void {
    const { writer, values, segments, plan } = this.context;
    const [body, continuing] = node.regions;
    const isSegmented = plan.isSegmented(node);
    const loopName = writer.name("loop");
    const bodyName = writer.name("body");
    const start = this.addTarget(body, body.parameters, isSegmented, "");
    const next = this.addTarget(continuing, continuing.parameters, isSegmented, `break ${bodyName};`);
    const end = this.addTarget(node, node.results, isSegmented, `break ${loopName};`);
    assignAll(this.context, this.cellsOf(body), node.operands);
    this.noteBudget(node, isSegmented);
    if (isSegmented) {
      writer.line(`return ${start};`);
      segments.drive(`while (${segments.wake(start)}) {`);
      segments.begin();
      this.writeRegion(body, true);
      this.driveRegion(continuing, next);
      segments.drive("}");
      this.meetAt(end);
      return;
    }
    writer.line(`${loopName}: for (;;) {`);
    writer.line(`${bodyName}: {`);
    this.writeRegion(body, false);
    writer.line("}");
    // What the body made of its parameters is out of JavaScript's scope here.
    for (const [index, cell] of this.cellsOf(body).entries()) values.set(body.parameters[index], contentsOf(cell));
    roundLowValues(this.context, body.parameters);
    this.writeRegion(continuing, false);
    writer.line("}");
    settleCells(this.context, this.cellsOf(node));
  }

  private writeSwitch(node: Switch): void {
    const { writer, values, plan } = this.context;
    const isSegmented = plan.isSegmented(node);
    const name = writer.name("switch");
    const labels = node.regions.map((region) => this.addTarget(region, region.parameters, isSegmented, ""));
    const end = this.addTarget(node, node.results, isSegmented, `break ${name};`);
    const entries = node.operands.slice(node.operands.length - entryJoinsOf(node).length);
    const entryCells = node.regions.flatMap((region) => this.cellsOf(region));
    assignAll(this.context, entryCells, entries);
    writer.line(`${name}: switch (${values.scalar(node.operands[0])} | 0) {`);
    for (const [index, { values: cases, isDefault }] of node.ref.entries()) {
      writer.line(`${cases.map((value) => `case ${value | 0}: `).join("")}${isDefault ? "default: " : ""}{`);
      if (isSegmented) writer.line(`return ${labels[index]};`);
      else this.writeRegion(node.regions[index], false);
      writer.line("}");
    }
    writer.line("}");
    if (isSegmented) {
      for (const [index, region] of node.regions.entries()) this.driveRegion(region, labels[index]);
      this.meetAt(end);
    } else {
      settleCells(this.context, this.cellsOf(node));
    }
  }

  /** The code that runs a function on the current lane alone, and gives the lane's state. */
  callOnLane(callee: SsaFunction): string {
    const { name } = this.frames.get(callee) as Frame;
    return this.context.plan.isSegmented(callee) ? `${name}(lane, lane + 1)` : `${name}(lane)`;
  }

  private writeCall(call: Call): void {
    const { writer, values, segments, plan } = this.context;
    const frame = this.frames.get(call.ref);
    if (frame === undefined) {
      this.inline(call);
      return;
    }
    assignAll(this.context, frame.parameters, call.operands);
    if (plan.waits(call.ref)) segments.wait(`${frame.name}(first, end);`);
    else writer.line(`if (${this.callOnLane(call.ref)} ${STOP_IF_ENDED}`);
    for (const [index, result] of resultsOf(call).entries()) values.set(result, values.load(frame.results[index]));
  }

  private inline(call: Call): void {
    const { values } = this.context;
    const callee = call.ref;
    const args = call.operands.map((operand) => values.peek(operand));
    const results = values.inFunction(() => {
      for (const [index, parameter] of callee.body.parameters.entries()) values.set(parameter, args[index]);
      return returnsOnlyAtEnd(callee) ? this.inlineStraight(callee) : this.inlineAsBlock(callee);
    });
    for (const [index, result] of resultsOf(call).entries()) values.set(result, results[index]);
  }

  /** The results are the callee's own values, so those that are fixed stay so. */
  private inlineStraight(callee: SsaFunction): readonly Held[] {
    this.writeBody(callee, { cells: [], jump: "" }, false);
    return (callee.body.last?.operands ?? []).map((operand) => this.context.values.peek(operand));
  }

  private inlineAsBlock(callee: SsaFunction): readonly Held[] {
    const { writer } = this.context;
    const name = writer.name("call");
    const cells = resultTypes(callee).map((type) => createCell(this.context, type, false));
    writer.line(`${name}: {`);
    this.writeBody(callee, { cells, jump: `break ${name};` }, false);
    writer.line("}");
    settleCells(this.context, cells);
    return cells;
  }
}
