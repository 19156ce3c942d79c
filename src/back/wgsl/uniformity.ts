import type { Findings } from "../../passes/legalize/findings.ts";
import { Effect, ownEffects } from "../../ssa/analyses/effects.ts";
import type { Control, Instruction, Region, SsaFunction, Value } from "../../ssa/nodes.ts";
import { addressOf, isControl, joinsFedBy } from "../../ssa/queries.ts";
import type { Variable } from "../../tree/nodes.ts";
import { refuse, type Survey } from "./survey.ts";

/**
 * WGSL refuses a barrier unless its own analysis shows that all invocations reach it, and that cannot be switched off.
 * This follows the same rules, which trust less than GLSL does, so that the error names the author's line.
 */

/** What can make a value or a branch differ between invocations: `VARYING`, and a bit for each parameter. */
type Sources = number;

const VARYING = 1;
const LAST_BIT = 30;
const SAME_IN_A_GROUP = /^gl_(WorkGroupID|NumWorkGroups)$/;

function parameterBit(index: number): Sources {
  return 1 << Math.min(index + 1, LAST_BIT);
}

class Summary {
  /** Of all that the function gives. */
  result: Sources = 0;
  /** Its barriers, and its calls that lead to one, with what decides whether they are reached. */
  readonly barriers = new Map<Instruction, Sources>();
  private readonly found: Survey;
  private readonly callees: ReadonlyMap<SsaFunction, Summary>;
  /** For a loop, what decides whether another round runs. */
  private readonly sources = new Map<Value | Variable, Sources>();
  /** What decided the jumps met so far, by their target; `null` for a `return`. */
  private readonly escapes = new Map<Control | null, Sources>();
  private hasGrown = true;

  constructor(subject: SsaFunction, found: Survey, callees: ReadonlyMap<SsaFunction, Summary>) {
    this.found = found;
    this.callees = callees;
    for (const [index, parameter] of subject.body.parameters.entries()) {
      const ofInput = SAME_IN_A_GROUP.test(parameter.name) ? 0 : VARYING;
      this.add(parameter, subject === found.module.main ? ofInput : parameterBit(index));
    }
    while (this.hasGrown) {
      this.hasGrown = false;
      this.escapes.clear();
      this.region(subject.body, 0);
    }
  }

  private of(subject: Value | Variable): Sources {
    return this.sources.get(subject) ?? 0;
  }

  private add(subject: Value | Variable, sources: Sources): void {
    this.hasGrown ||= (sources & ~this.of(subject)) !== 0;
    this.sources.set(subject, this.of(subject) | sources);
  }

  /** A callee's sources, in terms of this function. */
  private through({ operands }: Instruction, sources: Sources): Sources {
    const passed = operands.filter((_, index) => sources & parameterBit(index));
    return passed.reduce((all, operand) => all | this.of(operand), sources & VARYING);
  }

  private ofMemory(variable: Variable): Sources {
    if (variable.storage === "local") return this.of(variable);
    const isFixed = variable.storage === "buffer" ? !this.found.written.has(variable) : variable.storage === "uniform";
    return isFixed || this.found.module.specializations.has(variable) ? 0 : VARYING;
  }

  private sourcesOf(node: Instruction, flow: Sources): Sources {
    const callee = node.kind === "call" ? this.callees.get(node.ref) : undefined;
    if (callee !== undefined) {
      const needed = [...callee.barriers.values()].reduce((all, each) => all | (each & ~VARYING), 0);
      if (callee.barriers.size > 0) this.barriers.set(node, flow | this.through(node, needed));
      return flow | this.through(node, callee.result);
    }
    const sources = node.operands.reduce((all, operand) => all | this.of(operand), flow);
    if (node.kind === "load") return sources | this.ofMemory(addressOf(node).ref);
    if (node.kind === "store") this.add(addressOf(node).ref, sources);
    if (node.kind === "return") this.result |= sources;
    if (node.kind !== "builtin") return sources;
    if (node.ref.operation === "barrier") this.barriers.set(node, flow);
    return ownEffects(node) & Effect.ReadsShared ? VARYING : sources;
  }

  private region(region: Region, entered: Sources): void {
    const { escapes } = this;
    let flow = entered;
    for (let node = region.first; node !== null; node = node.next) {
      for (const [index, join] of joinsFedBy(node).entries()) this.add(join, flow | this.of(node.operands[index]));
      if (isControl(node)) {
        const deciding = this.of(node.kind === "loop" ? node : node.operands[0]);
        for (const inner of node.regions) this.region(inner, flow | deciding);
        if (node.kind === "loop") this.add(node, (escapes.get(node) ?? 0) | (escapes.get(null) ?? 0));
        escapes.delete(node);
        for (const sources of escapes.values()) flow |= sources;
        continue;
      }
      const sources = this.sourcesOf(node, flow);
      for (const value of [node, ...node.results]) this.add(value, sources);
      if (node.kind === "break" || node.kind === "continue" || node.kind === "return") {
        const target = node.kind === "return" ? null : node.ref;
        escapes.set(target, (escapes.get(target) ?? 0) | flow);
      }
    }
  }
}

/** Comes after `removeFallthrough`, and after the inputs have become parameters. */
export function checkBarriers(found: Survey, findings: Findings): void {
  if (found.barriers.length === 0) return;
  const summaries = new Map<SsaFunction, Summary>();
  for (const subject of found.module.functions) {
    const summary = new Summary(subject, found, summaries);
    summaries.set(subject, summary);
    for (const [node, sources] of summary.barriers) {
      if ((sources & VARYING) === 0) continue;
      const hint =
        "a condition that leads to it, or to an earlier `return`, may depend only on constants, uniforms, " +
        "buffers that nothing writes, `gl_WorkGroupID` and `gl_NumWorkGroups`";
      refuse(findings, node, "barriers that some invocations might not reach", hint);
    }
  }
}
