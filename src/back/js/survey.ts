import type { Overload } from "../../lang/overloads.ts";
import type { Type } from "../../lang/types.ts";
import { calleesFirst, calleesOf } from "../../ssa/calls.ts";
import type { Instruction, Region, SsaFunction, Value } from "../../ssa/nodes.ts";
import { addressOf, forEachInstruction } from "../../ssa/queries.ts";
import type { Variable } from "../../tree/nodes.ts";
import { isLarge } from "./places.ts";

/** What the generator must know of the code before it writes any. */

export interface Usage {
  /** All that the entry reaches, callees first. */
  readonly functions: readonly SsaFunction[];
  readonly variables: ReadonlySet<Variable>;
  readonly builtIns: readonly Overload[];
  readonly hasSideEffects: boolean;
}

const WRITES_OUTSIDE = /^(imageStore|imageAtomic|atomicCounter.|clock)/;

function writesOutside(instruction: Instruction): boolean {
  const isBuiltIn = instruction.kind === "builtin";
  if (isBuiltIn && WRITES_OUTSIDE.test(instruction.ref.operation)) return true;
  const writes = isBuiltIn ? instruction.ref.modes[0] === "atomic" : instruction.kind === "store";
  return writes && addressOf(instruction).ref.storage === "buffer";
}

export function surveyUsage(roots: readonly SsaFunction[]): Usage {
  const functions = calleesFirst(roots, calleesOf);
  const variables = new Set<Variable>();
  const builtIns = new Set<Overload>();
  let hasSideEffects = false;
  for (const { body } of functions) {
    forEachInstruction(body, (instruction) => {
      if (instruction.kind === "address") variables.add(instruction.ref);
      if (instruction.kind === "builtin") builtIns.add(instruction.ref);
      hasSideEffects ||= writesOutside(instruction);
    });
  }
  return { functions, variables, builtIns: [...builtIns], hasSideEffects };
}

export function isDerivative(overload: Overload): boolean {
  return /^(dFd|fwidth)/.test(overload.operation);
}

/** Whether a texture function works out its level from the neighbouring invocations. */
export function choosesLevel({ texture }: Overload): boolean {
  if (texture === null) return false;
  if (texture.action === "queryLod") return true;
  return texture.action === "sample" && !texture.roles.includes("lod") && !texture.roles.includes("dPdx");
}

/** Of a function, or of an `if`, `loop` or `switch` with all that it holds. */
interface Cost {
  /** About the number of statements that it becomes. */
  weight: number;
  /** Somewhere in it, invocations wait for each other. */
  waits: boolean;
  /** Calls that it would make if every branch ran once. */
  calls: number;
}

/** Engines do not optimize a function that is too long (V8: 60 KB of bytecode), so heavier code is cut up. */
const HEAVIEST_FUNCTION = 700;
const HEAVIEST_INLINED = 400;
const MOST_UNCOUNTED_CALLS = 2 ** 20;

function weightOfType(type: Type): number {
  return isLarge(type) ? 2 : type.size;
}

function weightOfAll(values: readonly Value[]): number {
  return values.reduce((sum, value) => sum + weightOfType(value.type), 0);
}

function ownWeight(instruction: Instruction): number {
  const size = weightOfType(instruction.type);
  switch (instruction.kind) {
    case "address":
    case "construct":
    case "extract":
    case "insert":
    case "swizzle":
    case "undefined":
      return 0.25;
    case "load":
    case "unary":
    case "convert":
      return size;
    case "store":
      return weightOfType(instruction.operands[1].type);
    case "binary": {
      const [left, right] = instruction.operands;
      const isSquare = left.type.kind === "matrix" && right.type.kind === "matrix";
      return Math.max(weightOfType(left.type), weightOfType(right.type)) * (isSquare ? right.type.rows : 1);
    }
    case "builtin":
      if (instruction.ref.texture !== null) return 16;
      if (/^(a?(sin|cos|tan)h?|pow|(exp|log)2?)$/.test(instruction.ref.operation)) return 10 * size;
      return instruction.ref.operation === "inverse" ? size * size : size + weightOfAll(instruction.operands) / 2;
    default:
      return 1 + size + weightOfAll(instruction.operands) + weightOfAll(instruction.results);
  }
}

/** Decides which functions are inlined, and which code is cut into segments (see `segments.ts`). */
export class Plan {
  private readonly costs = new Map<SsaFunction | Instruction, Cost>();
  private readonly isWait: (overload: Overload) => boolean;
  /** Calls multiply so fast that they could hang with no loop, so each is charged to the loop budget. */
  readonly countsCalls: boolean;

  constructor(functions: readonly SsaFunction[], isWait: (overload: Overload) => boolean) {
    this.isWait = isWait;
    for (const subject of functions) this.costs.set(subject, this.costOf([subject.body]));
    this.countsCalls = functions.some((subject) => (this.costs.get(subject)?.calls ?? 0) > MOST_UNCOUNTED_CALLS);
  }

  private costOf(regions: readonly Region[]): Cost {
    const cost = { weight: 0, waits: false, calls: 0 };
    for (const region of regions) {
      for (let instruction = region.first; instruction !== null; instruction = instruction.next) {
        cost.weight += ownWeight(instruction);
        if (instruction.kind === "builtin") cost.waits ||= this.isWait(instruction.ref);
        if (instruction.regions.length > 0) this.costs.set(instruction, this.costOf(instruction.regions));
        const inner = this.costs.get(instruction.kind === "call" ? instruction.ref : instruction);
        if (inner === undefined) continue;
        if (instruction.kind !== "call" || this.isInlined(instruction.ref)) cost.weight += inner.weight;
        cost.waits ||= inner.waits;
        cost.calls += inner.calls + Number(instruction.kind === "call");
      }
    }
    return cost;
  }

  waits(subject: SsaFunction | Instruction): boolean {
    return this.costs.get(subject)?.waits ?? false;
  }

  isSegmented(subject: SsaFunction | Instruction): boolean {
    const cost = this.costs.get(subject);
    return cost !== undefined && (cost.waits || cost.weight > HEAVIEST_FUNCTION);
  }

  isInlined(subject: SsaFunction): boolean {
    const cost = this.costs.get(subject);
    return cost !== undefined && !cost.waits && cost.weight <= HEAVIEST_INLINED;
  }
}
