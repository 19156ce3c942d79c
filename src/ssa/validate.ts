import { sameType, Trait, typeName, VOID } from "../lang/types.ts";
import type { Variable } from "../tree/nodes.ts";
import { hasPrecision } from "./create.ts";
import {
  type Control,
  type Instruction,
  type Jump,
  MAX_REGION_DEPTH,
  type Region,
  type SsaFunction,
  type SsaModule,
  type Value,
} from "./nodes.ts";
import { isControl, isCopiedIn, isJump, isTerminator, joinsFedBy, takesAddress } from "./queries.ts";
import { checkTypes, mismatch } from "./validate-types.ts";

/** A broken rule of `nodes.ts`. */
export class InvalidSsa extends Error {
  readonly function: SsaFunction | null;
  readonly node: Value | null;

  constructor(problem: string, subject: SsaFunction | null, node: Value | null) {
    const what = node === null ? "" : `${node.kind}${node.name && ` \`${node.name}\``}: `;
    super(`${subject === null ? "" : `in \`${subject.name}\`, `}${what}${problem}`);
    this.name = "InvalidSsa";
    this.function = subject;
    this.node = node;
  }
}

const CONTROL_REGIONS = { if: 2, loop: 2 } as const;

function wantsAddress(user: Instruction, index: number): boolean {
  if (user.kind === "builtin") return takesAddress(user.ref, index);
  return index === 0 && (user.kind === "load" || user.kind === "store" || user.kind === "length");
}

class FunctionValidator {
  private readonly module: SsaModule;
  private readonly subject: SsaFunction;
  private readonly globals: ReadonlySet<Variable>;
  private readonly locals: ReadonlySet<Variable>;
  /** The functions that come before this one. */
  private readonly callable: ReadonlySet<SsaFunction>;
  private readonly byId = new Map<number, Value>();
  private readonly visible = new Set<Value>();
  /** The regions around the instruction at hand, innermost last. */
  private readonly regions: Region[] = [];

  constructor(module: SsaModule, subject: SsaFunction, globals: Set<Variable>, callable: Set<SsaFunction>) {
    this.module = module;
    this.subject = subject;
    this.globals = globals;
    this.locals = new Set(subject.locals);
    this.callable = callable;
  }

  private require(holds: boolean, node: Value | null, problem: string): void {
    if (!holds) throw new InvalidSsa(problem, this.subject, node);
  }

  private report(node: Value | null, problem: string | null): void {
    if (problem !== null) throw new InvalidSsa(problem, this.subject, node);
  }

  run(): void {
    const { body, parameters, locals } = this.subject;
    const types = parameters.filter(isCopiedIn).map((parameter) => parameter.type);
    this.report(null, mismatch("the parameters of the body", body.parameters, types));
    this.require(body.owner === null, null, "the body has an owner");
    for (const local of locals) this.require(local.storage === "local", null, `\`${local.name}\` is not a local`);
    this.hide(this.region(body));
  }

  private register(node: Value): void {
    const known = this.byId.get(node.id);
    const isFresh = known === undefined || (known === node && node.kind === "constant");
    this.require(isFresh && node.id < this.subject.nextId, node, "it stands twice, or belongs to another function");
    this.require(node.precision === null || hasPrecision(this.module), node, "this dialect has no precisions");
    this.byId.set(node.id, node);
  }

  private hide(values: readonly Value[]): void {
    for (const value of values) this.visible.delete(value);
  }

  /** Leaves the region's parameters visible, and gives them. */
  private region(region: Region): readonly Value[] {
    this.regions.push(region);
    this.require(this.regions.length <= MAX_REGION_DEPTH, region.owner, "regions are nested too deeply");
    for (const parameter of region.parameters) {
      this.register(parameter);
      this.require(parameter.region === region, parameter, "it names another region as its own");
      this.visible.add(parameter);
    }
    const defined: Value[] = [];
    let previous: Instruction | null = null;
    for (let instruction = region.first; instruction !== null; instruction = instruction.next) {
      this.require(
        instruction.region === region && instruction.previous === previous,
        instruction,
        "its links are broken",
      );
      this.require(previous === null || !isTerminator(previous), instruction, "it follows a terminator");
      this.instruction(instruction);
      for (const value of [instruction, ...instruction.results]) {
        this.visible.add(value);
        defined.push(value);
      }
      previous = instruction;
    }
    this.require(region.last === previous, previous, "its region names another as the last");
    this.require(previous !== null && isTerminator(previous), region.owner, "a region does not end with a terminator");
    this.hide(defined);
    this.regions.pop();
    return region.parameters;
  }

  private operand(user: Instruction, operand: Value, index: number): void {
    const which = `operand ${index + 1}`;
    if (operand.kind === "constant") {
      this.register(operand);
      const isPlain = (operand.type.traits & (Trait.Opaque | Trait.Unsized)) === 0;
      this.require(
        isPlain && operand.ref.length === operand.type.size,
        user,
        `${which} is no ${typeName(operand.type)}`,
      );
    } else {
      this.require(this.visible.has(operand), user, `${which} is not visible here`);
    }
    this.require(operand.type !== VOID, user, `${which} is not a value`);
    const isWanted = wantsAddress(user, index);
    this.require(
      (operand.kind === "address") === isWanted,
      user,
      `${which} must ${isWanted ? "" : "not "}be an address`,
    );
  }

  private instruction(node: Instruction): void {
    this.register(node);
    node.operands.forEach((operand, index) => {
      this.operand(node, operand, index);
    });
    for (const result of node.results) {
      this.register(result);
      this.require(result.ref === node, node, "one of its results belongs to another instruction");
    }
    if (node.kind === "address") {
      const isDeclared = this.globals.has(node.ref) || this.locals.has(node.ref);
      this.require(isDeclared, node, `\`${node.ref.name}\` is neither a global nor a local of this function`);
    } else if (node.kind === "call") {
      this.require(
        this.callable.has(node.ref),
        node,
        `\`${node.ref.name}\` does not come before its caller in the module`,
      );
    } else if (node.kind === "discard" || node.kind === "demote") {
      this.require(this.module.stage === "fragment", node, "only a fragment shader has it");
    }
    this.report(node, checkTypes(node, this.subject));
    if (isJump(node)) this.jump(node);
    else if (node.kind === "if" || node.kind === "loop" || node.kind === "switch") this.control(node);
    else this.require(!isControl(node), node, "it cannot have regions");
  }

  private handOver(node: Instruction, ownOperands: number): void {
    const types = joinsFedBy(node).map((join) => join.type);
    this.report(node, mismatch("the values that it hands on", node.operands.slice(ownOperands), types));
  }

  private control(node: Control): void {
    const count = node.kind === "switch" ? node.ref.length : CONTROL_REGIONS[node.kind];
    const isOwn = node.regions.every((region) => region.owner === node);
    this.require(node.regions.length === count && isOwn, node, `it must have ${count} regions of its own`);
    const joins = [...node.results, ...node.regions.flatMap((region) => region.parameters)];
    for (const join of joins) {
      const isAllowed = (join.type.traits & Trait.Opaque) === 0 || this.module.dialect.holds("ARB_bindless_texture");
      this.require(isAllowed && join.type !== VOID, join, `a join cannot be a ${typeName(join.type)}`);
    }
    if (node.kind === "if") {
      this.require(joins.length === node.results.length, node, "its regions cannot have parameters");
    }
    this.handOver(node, node.kind === "loop" ? 0 : 1);
    for (const region of node.regions) {
      const parameters = this.region(region);
      if (node.kind !== "loop") this.hide(parameters);
    }
    this.hide(joins);
  }

  /** The region through which a jump leaves its target. */
  private regionLeftBy({ kind }: Jump): Region | undefined {
    for (let index = this.regions.length - 1; index >= 0; index--) {
      const region = this.regions[index];
      const owner = region.owner?.kind;
      const passes = (kind === "break" && owner === "if") || (kind === "continue" && owner !== "loop");
      if (!passes) return region;
    }
    return undefined;
  }

  private jump(node: Jump): void {
    const target = node.ref;
    const region = this.regionLeftBy(node);
    const position = region === undefined ? -1 : target.regions.indexOf(region);
    const fits = {
      yield: target.kind === "if",
      break: target.kind !== "if",
      continue: target.kind === "loop" && position === 0,
      repeat: target.kind === "loop" && position === 1,
      fallthrough: target.kind === "switch" && position < target.regions.length - 1,
    };
    this.require(position >= 0 && fits[node.kind], node, "it cannot reach its target from here");
    this.handOver(node, 0);
  }
}

function validateEntry(module: SsaModule, entry: SsaFunction | null): void {
  if (entry === null) return;
  if (!module.functions.includes(entry)) throw new InvalidSsa("it is not among the module's functions", entry, null);
  if (entry.parameters.length > 0 || !sameType(entry.returnType, VOID)) {
    throw new InvalidSsa("an entry takes nothing and returns nothing", entry, null);
  }
}

/** Throws an `InvalidSsa` for the first rule that a module breaks. */
export function validate(module: SsaModule): void {
  const globals = new Set(module.globals);
  if (globals.size < module.globals.length) throw new InvalidSsa("a global is listed twice", null, null);
  const callable = new Set<SsaFunction>();
  for (const subject of module.functions) {
    if (callable.has(subject)) throw new InvalidSsa("it is listed twice", subject, null);
    new FunctionValidator(module, subject, globals, callable).run();
    callable.add(subject);
  }
  validateEntry(module, module.main);
  validateEntry(module, module.startup);
}
