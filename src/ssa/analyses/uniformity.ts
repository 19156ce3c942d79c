import { Flag } from "../../lang/qualifiers.ts";
import type { Variable } from "../../tree/nodes.ts";
import type { Call, Control, Instruction, Join, Region, SsaFunction, SsaModule, Value } from "../nodes.ts";
import { addressOf, entryJoinsOf, isJump, joinsOf, stepsOf } from "../queries.ts";
import { nodeTable } from "./cache.ts";
import { Effect, ownEffects } from "./effects.ts";

/**
 * Which values and branches may differ between the invocations that compute a derivative together: those of one quad,
 * which lie on one primitive. So a `flat` input is uniform here. `discard` splits nothing, since hardware keeps the
 * invocation running for its neighbours.
 *
 * Memory and parameters tie functions together, so the facts are found for a whole module and are not cached.
 */
export interface Uniformity {
  /** Whether the value may differ between neighbours, in some call of its function. */
  varies(subject: SsaFunction, value: Value): boolean;
  /**
   * A condition in the instruction's own function that may keep only some neighbours from reaching it; `null` if all
   * that enter the function together reach it together.
   */
  divergenceAt(subject: SsaFunction, instruction: Instruction): Value | null;
}

/** What can make a value vary, as bits: `VARYING`, and one for each parameter of its function. */
type Sources = number;

const VARYING = 1;
const LAST_BIT = 30;

function parameterBit(index: number): Sources {
  return 1 << Math.min(index + 1, LAST_BIT);
}

/** The conditions that decide whether a place is reached. Only those that add a source are kept. */
interface Flow {
  readonly sources: Sources;
  readonly conditions: readonly Value[];
}

const UNCONDITIONAL: Flow = { sources: 0, conditions: [] };

const SAME_ON_A_PRIMITIVE =
  /^gl_(FrontFacing|PrimitiveID|Layer|ViewportIndex|View(ID_OVR|Index)|WorkGroupID|NumWorkGroups)$/;

/** What the walks of all functions share. */
class ModuleFacts {
  readonly functions = new Map<SsaFunction, FunctionFacts>();
  readonly varyingMemory = new Set<Variable>();
  /** Some fact that another function reads has grown. */
  hasGrown = false;

  of(subject: SsaFunction): FunctionFacts {
    let facts = this.functions.get(subject);
    if (facts === undefined) {
      facts = new FunctionFacts(this, subject);
      this.functions.set(subject, facts);
    }
    return facts;
  }
}

class FunctionFacts {
  readonly sources: Sources[];
  readonly flows: Flow[];
  /** `VARYING`, and the parameters to which some call passes a value that varies. */
  varying: Sources = VARYING;
  /** Some call of it is reached by only some neighbours. */
  private isCalledDivergently = false;
  /** For each operand of its `return`s. */
  private readonly returned: Sources[] = [];
  private readonly locals = new Map<Variable, Sources>();
  /** What decides whether a loop is left early. That governs its later rounds. */
  private readonly loopExits = new Map<Control, Flow>();
  /** The jumps met so far that leave the instruction being walked, by their target; `null` for a `return`. */
  private readonly escapes = new Map<Control | null, Flow>();
  private readonly module: ModuleFacts;
  private readonly subject: SsaFunction;
  private hasGrown = false;

  constructor(module: ModuleFacts, subject: SsaFunction) {
    this.module = module;
    this.subject = subject;
    this.sources = nodeTable(subject, 0);
    this.flows = nodeTable(subject, UNCONDITIONAL);
    subject.body.parameters.forEach((parameter, index) => {
      this.sources[parameter.id] = parameterBit(index);
    });
    for (const local of subject.locals) this.locals.set(local, 0);
  }

  solve(): void {
    do {
      this.hasGrown = false;
      this.escapes.clear();
      this.walk(this.subject.body, UNCONDITIONAL);
    } while (this.hasGrown);
  }

  private under(flow: Flow, conditions: readonly Value[]): Flow {
    let result = flow;
    for (const condition of conditions) {
      const sources = result.sources | this.sources[condition.id];
      if (sources !== result.sources) result = { sources, conditions: [...result.conditions, condition] };
    }
    return result;
  }

  private walk(region: Region, entry: Flow): void {
    let flow = entry;
    for (let instruction = region.first; instruction !== null; instruction = instruction.next) {
      this.flows[instruction.id] = flow;
      if (instruction.regions.length > 0) flow = this.walkControl(instruction as Control, flow);
      else this.step(instruction, flow);
    }
  }

  /** Gives the flow after the instruction. */
  private walkControl(control: Control, flow: Flow): Flow {
    const conditions =
      control.kind === "loop" ? (this.loopExits.get(control)?.conditions ?? []) : [control.operands[0]];
    const inner = this.under(flow, conditions);
    if (control.kind !== "if") this.feed(entryJoinsOf(control), control.operands, 0);
    // Those that escaped before this instruction are in `flow` already, or lie on another side of a branch.
    const earlier = [...this.escapes];
    this.escapes.clear();
    for (const region of control.regions) this.walk(region, inner);
    this.escapes.delete(control);
    let after = flow;
    for (const leaving of this.escapes.values()) after = this.under(after, leaving.conditions);
    if (control.kind === "loop") this.leaveLoop(control, after);
    for (const [target, leaving] of earlier) this.escape(target, leaving);
    return after;
  }

  private escape(target: Control | null, flow: Flow): void {
    this.escapes.set(target, this.under(this.escapes.get(target) ?? UNCONDITIONAL, flow.conditions));
  }

  private leaveLoop(loop: Control, flow: Flow): void {
    const known = this.loopExits.get(loop) ?? UNCONDITIONAL;
    const exits = this.under(known, flow.conditions);
    this.loopExits.set(loop, exits);
    this.hasGrown ||= exits !== known;
  }

  /** The joins take the last of the values. */
  private feed(joins: readonly Join[], values: readonly Value[], control: Sources): void {
    const first = values.length - joins.length;
    joins.forEach((join, index) => {
      const sources = this.sources[join.id] | this.sources[values[first + index].id] | control;
      // Any other join is fed before it is used.
      this.hasGrown ||= sources !== this.sources[join.id] && join.kind === "parameter";
      this.sources[join.id] = sources;
    });
  }

  private step(instruction: Instruction, flow: Flow): void {
    let sources = 0;
    for (const operand of instruction.operands) sources |= this.sources[operand.id];
    if (isJump(instruction)) {
      const { kind, ref } = instruction;
      this.feed(joinsOf(instruction), instruction.operands, flow.sources);
      if (kind === "break" || kind === "continue") this.escape(ref, flow);
      if (kind === "break" && ref.kind === "loop") this.leaveLoop(ref, flow);
    } else if (instruction.kind === "return") {
      this.escape(null, flow);
      instruction.operands.forEach((operand, index) => {
        this.returned[index] |= this.sources[operand.id] | flow.sources;
      });
    } else if (instruction.kind === "store") {
      this.store(addressOf(instruction).ref, sources | flow.sources);
    } else if (instruction.kind === "call") {
      this.call(instruction, flow);
    } else {
      sources |= this.ownSources(instruction);
      this.sources[instruction.id] = sources;
      for (const result of instruction.results) this.sources[result.id] = sources;
    }
  }

  private ownSources(instruction: Instruction): Sources {
    if (instruction.kind === "builtin") return ownEffects(instruction) & Effect.ReadsShared ? VARYING : 0;
    if (instruction.kind !== "address") return 0;
    const variable = instruction.ref;
    if (variable.storage === "in" || (variable.storage === "out" && variable.flags & Flag.in)) {
      const flags = variable.type.kind === "block" ? fieldFlags(instruction) : variable.flags;
      return flags & Flag.flat || SAME_ON_A_PRIMITIVE.test(variable.name) ? 0 : VARYING;
    }
    return this.locals.get(variable) ?? (this.module.varyingMemory.has(variable) ? VARYING : 0);
  }

  private store(variable: Variable, sources: Sources): void {
    const local = this.locals.get(variable);
    if (local !== undefined) {
      this.locals.set(variable, local | sources);
      this.hasGrown ||= (local | sources) !== local;
    } else if ((sources & this.varying || this.isCalledDivergently) && !this.module.varyingMemory.has(variable)) {
      this.module.varyingMemory.add(variable);
      this.module.hasGrown = true;
    }
  }

  private call(call: Call, flow: Flow): void {
    const callee = this.module.of(call.ref);
    const { varying, isCalledDivergently } = callee;
    const given = call.operands.map((operand) => this.sources[operand.id]);
    given.forEach((sources, index) => {
      if (sources & this.varying) callee.varying |= parameterBit(index);
    });
    callee.isCalledDivergently ||= this.isCalledDivergently || (flow.sources & this.varying) !== 0;
    this.module.hasGrown ||= callee.varying !== varying || callee.isCalledDivergently !== isCalledDivergently;

    const outputs: readonly Value[] = call.type.kind === "void" ? call.results : [call, ...call.results];
    outputs.forEach((output, position) => {
      const inCallee = callee.returned[position] ?? 0;
      const passed = given.filter((_, index) => inCallee & parameterBit(index));
      this.sources[output.id] = passed.reduce((all, sources) => all | sources, inCallee & VARYING);
    });
  }
}

/** The flags of the field that an address into a block leads to. */
function fieldFlags(address: Instruction): number {
  return stepsOf(address)[0]?.field?.flags ?? 0;
}

export function findUniformity(module: SsaModule): Uniformity {
  const facts = new ModuleFacts();
  do {
    facts.hasGrown = false;
    // Results travel from callees to callers, and arguments the other way.
    for (const subject of module.functions) facts.of(subject).solve();
    for (const subject of [...module.functions].reverse()) facts.of(subject).solve();
  } while (facts.hasGrown);

  const varies = (subject: SsaFunction, value: Value): boolean => {
    const { sources, varying } = facts.of(subject);
    return (sources[value.id] & varying) !== 0;
  };
  const divergenceAt = (subject: SsaFunction, instruction: Instruction): Value | null =>
    facts.of(subject).flows[instruction.id].conditions.find((condition) => varies(subject, condition)) ?? null;
  return { varies, divergenceAt };
}
