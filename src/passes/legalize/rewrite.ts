import { VOID } from "../../lang/types.ts";
import { invalidate } from "../../ssa/analyses/cache.ts";
import { Builder } from "../../ssa/builder.ts";
import { remove, replaceValues } from "../../ssa/edit.ts";
import type { Instruction, SsaFunction, SsaModule, Value } from "../../ssa/nodes.ts";
import { forEachInstruction } from "../../ssa/queries.ts";
import { sweep } from "../../ssa/sweep.ts";
import type { Variable } from "../../tree/nodes.ts";

/** What the legalizing passes share. Each of them runs once, after the optimizer, and so keeps no analysis. */

/** The values of an instruction: itself, unless it is void, and then its results. */
export function valuesOf(node: Instruction): Value[] {
  return node.type === VOID ? node.results : [node, ...node.results];
}

/** A builder that can also put new values in the place of an instruction. */
export class Rewriter extends Builder {
  private readonly replacements = new Map<Value, Value>();
  private leavesUnused = false;

  substitute(old: Value, value: Value): void {
    value.name ||= value.kind === "constant" ? "" : old.name;
    this.replacements.set(old, value);
  }

  /** `values` are as `valuesOf` lists them. */
  replace(node: Instruction, values: readonly Value[]): void {
    for (const [index, old] of valuesOf(node).entries()) this.substitute(old, values[index]);
    remove(node);
    this.leavesUnused = true;
  }

  /** Asks for a sweep at the end. */
  abandon(): void {
    this.leavesUnused = true;
  }

  /** Builds once for each value that `index` can have, under a `switch`, and gives what the chosen build gave. */
  forEachIndex(index: Value, count: number, build: (known: number) => readonly Value[]): Value[] {
    const labels = Array.from({ length: count }, (_, known) => ({ values: [known], isDefault: known === count - 1 }));
    const choice = this.switch(index, labels);
    let values: readonly Value[] = [];
    for (const [known, region] of choice.regions.entries()) {
      this.atEnd(region);
      values = build(known);
      this.jump("break", choice, [...values]);
    }
    this.after(choice);
    return values.map(({ type, precision }) => this.result(choice, { type, precision, name: "" }));
  }

  finish(): void {
    replaceValues(this.function, this.replacements);
    if (this.function.analyses.size > 0) invalidate(this.function);
    if (this.leavesUnused) sweep(this.function);
  }
}

/** Visits every instruction of a module. Replaced values reach their users only at the end of each function. */
export function rewrite(
  module: SsaModule,
  visit: (node: Instruction, rewriter: Rewriter) => void,
  enter?: (subject: SsaFunction, rewriter: Rewriter) => void,
): void {
  for (const subject of module.functions) {
    const rewriter = new Rewriter(module, subject);
    enter?.(subject, rewriter);
    forEachInstruction(subject.body, (node) => visit(node, rewriter));
    rewriter.finish();
  }
}

/** The variables that a module's code names, each with the first address into it. */
export function usedVariables(module: SsaModule): Map<Variable, Instruction> {
  const used = new Map<Variable, Instruction>();
  for (const subject of module.functions) {
    forEachInstruction(subject.body, (node) => {
      if (node.kind === "address" && !used.has(node.ref)) used.set(node.ref, node);
    });
  }
  return used;
}

/** A field of a struct or block variable. */
export interface Member {
  readonly owner: Variable;
  readonly index: number;
}

/** Makes each access to a variable go to the field that takes its place, which must have its type. */
export function moveIntoFields(module: SsaModule, members: ReadonlyMap<Variable, Member>): void {
  if (members.size === 0) return;
  rewrite(module, (node, rewriter) => {
    if (node.kind !== "address") return;
    const member = members.get(node.ref);
    if (member === undefined) return;
    node.ref = member.owner;
    node.operands = [rewriter.int(member.index), ...node.operands];
  });
  module.globals = module.globals.filter((variable) => !members.has(variable));
}
