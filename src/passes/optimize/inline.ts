import { isHigher } from "../../lang/qualifiers.ts";
import { VOID } from "../../lang/types.ts";
import { invalidate } from "../../ssa/analyses/cache.ts";
import { Builder } from "../../ssa/builder.ts";
import { callsByCallee } from "../../ssa/calls.ts";
import { Copier } from "../../ssa/clone.ts";
import { place, remove, replaceValues } from "../../ssa/edit.ts";
import type { Call, Instruction, Region, SsaFunction, SsaModule, Value } from "../../ssa/nodes.ts";
import { forEachInstruction } from "../../ssa/queries.ts";
import { isAssignable } from "../../ssa/raise/rules.ts";
import type { Variable } from "../../tree/nodes.ts";
import { MAX_NESTING, type Optimizer } from "./context.ts";
import { canGatherExits, earlyExitCount, gatherExits, returnsOf } from "./exits.ts";
import { type Extent, measure } from "./extent.ts";
import { heldAt, isOpaque } from "./values.ts";

/** For size: what the text of a call, and of a definition around its body, is worth in instructions. */
const CALL_SIZE = 1;
const DEFINITION_SIZE = 6;
/** For speed: a function this small is always inlined, and a larger one if all its copies add no more than this. */
const SMALL_SIZE = 32;
const MAX_GROWTH = 240;

/** GLSL cannot raise the precision of a sampler, except by passing it. */
function raisesSampler({ operands, ref: callee }: Call): boolean {
  return callee.body.parameters.some(
    ({ type, precision }, index) => isOpaque(type) && isHigher(precision, operands[index].precision),
  );
}

/** Puts the bodies of functions in the place of their calls. */
export class Inliner {
  private readonly context: Optimizer;
  private readonly callCounts = new Map<SsaFunction, number>();
  /** `null` for a function that stays one. */
  private readonly extents = new Map<SsaFunction, Extent | null>();
  private readonly prepared = new Set<SsaFunction>();

  constructor(context: Optimizer) {
    this.context = context;
    for (const [callee, calls] of callsByCallee(context.module)) this.callCounts.set(callee, calls.length);
  }

  /** Such a function is not worth optimizing by itself: its body will move into its only caller. */
  isCalledOnce(subject: SsaFunction): boolean {
    return this.callCounts.get(subject) === 1 && canGatherExits(subject.body, returnsOf(subject));
  }

  private pays(callee: SsaFunction, { size }: Extent): boolean {
    const calls = this.callCounts.get(callee) ?? 0;
    if (calls === 1) return true;
    if (this.context.goal === "speed") return size <= SMALL_SIZE || size * (calls - 1) <= MAX_GROWTH;
    return (size - CALL_SIZE) * calls <= size + DEFINITION_SIZE + callee.parameters.length;
  }

  /**
   * Only a parameter can be a changed copy of a struct with a sampler. And the callers may stand after a uniform that
   * has taken the name of a built-in function.
   */
  private mustStay({ body, locals }: SsaFunction): boolean {
    let must = locals.some(({ type }) => isOpaque(type));
    forEachInstruction(body, (node) => {
      must ||= node.kind === "insert" && isOpaque(node.type);
      must ||= node.kind === "builtin" && this.context.interfaceNames.has(node.ref.name);
    });
    return must;
  }

  private extentOf(callee: SsaFunction): Extent | null {
    let extent = this.extents.get(callee);
    if (extent === undefined) {
      const returns = returnsOf(callee);
      extent = measure(callee.body);
      extent.depth += earlyExitCount(callee.body, returns);
      if (!canGatherExits(callee.body, returns) || !this.pays(callee, extent) || this.mustStay(callee)) extent = null;
      this.extents.set(callee, extent);
    }
    return extent;
  }

  private accepts(call: Call, depth: number, isInLoop: boolean): boolean {
    // It would be cleared in every round, which GLSL ES 1.00 can say only element by element.
    const isCostly = ({ type }: Variable): boolean =>
      type.size > SMALL_SIZE && !isAssignable(type, this.context.module.dialect);
    if (isInLoop && call.ref.locals.some(isCostly)) return false;
    const extent = this.extentOf(call.ref);
    if (extent === null || raisesSampler(call) || (extent.depth > 0 && depth + extent.depth > MAX_NESTING))
      return false;
    return this.callCounts.get(call.ref) === 1 || this.context.spend(extent.size + 1);
  }

  private prepare(callee: SsaFunction): void {
    if (this.prepared.has(callee)) return;
    this.prepared.add(callee);
    gatherExits(new Builder(this.context.module, callee), callee.body, returnsOf(callee));
    invalidate(callee);
  }

  /** Also inlines the calls in what it inlines. */
  expand(subject: SsaFunction): boolean {
    const site = new Site(this.context.module, subject);
    const walk = (region: Region, depth: number, isInLoop: boolean): void => {
      let node = region.first;
      while (node !== null) {
        const { previous } = node;
        if (node.kind === "call" && this.accepts(node, depth, isInLoop)) {
          this.prepare(node.ref);
          site.inline(node, isInLoop);
          node = previous === null ? region.first : previous.next;
          continue;
        }
        for (const inner of node.regions) walk(inner, depth + 1, isInLoop || node.kind === "loop");
        node = node.next;
      }
    };
    walk(subject.body, 0, false);
    replaceValues(subject, site.replacements);
    return site.changed;
  }
}

/** The function that calls are inlined into. */
class Site {
  readonly replacements = new Map<Value, Value>();
  changed = false;
  private readonly builder: Builder;

  constructor(module: SsaModule, subject: SsaFunction) {
    this.builder = new Builder(module, subject);
  }

  private ownLocals(callee: SsaFunction, isInLoop: boolean): Map<Variable, Variable> {
    const { builder } = this;
    const locals = new Map(callee.locals.map((local) => [local, { ...local }]));
    for (const local of locals.values()) {
      builder.function.locals.push(local);
      // WebGL clears it at every call.
      if (isInLoop && builder.module.dialect.webgl) {
        builder.store(builder.address(local), builder.undefined(local.type, local.precision));
      }
    }
    return locals;
  }

  inline(call: Call, isInLoop: boolean): void {
    const { builder } = this;
    const { ref: callee } = call;
    const region = call.region as Region;
    builder.before(call);
    const copier = new Copier(builder.function, undefined, this.ownLocals(callee, isInLoop));
    for (const [index, parameter] of callee.body.parameters.entries()) {
      copier.substitute(parameter, heldAt(builder, call.operands[index], parameter.precision));
    }
    for (let node = callee.body.first; node !== null && node.kind !== "return"; node = node.next) {
      place(copier.instruction(node), region, call);
    }
    const end = callee.body.last as Instruction;
    if (end.kind === "return") {
      const outputs = call.type === VOID ? call.results : [call, ...call.results];
      for (const [index, output] of outputs.entries()) {
        const copy = builder.convert(output.type, copier.value(end.operands[index]), output.precision);
        copy.name = output.name;
        copy.precise = output.precise;
        this.replacements.set(output, copy);
      }
    } else {
      while (call.next !== null) remove(call.next);
    }
    remove(call);
    this.changed = true;
  }
}
