import { invalidate } from "../../ssa/analyses/cache.ts";
import type { SsaFunction, SsaModule } from "../../ssa/nodes.ts";
import type { Supervisor } from "../../ssa/passes.ts";
import { namesOf } from "../../tree/queries.ts";
import type { Goal } from "./settings.ts";

/** Changes only the function that it is given, and says whether it did. */
export type FunctionPass = (subject: SsaFunction, context: Optimizer) => boolean;
export type ModulePass = (context: Optimizer) => boolean;

/** Instructions that inlining and unrolling may add to one stage. */
const GROWTH_BUDGET = 20_000;

/** Regions around one another that a pass may make. Chromium refuses about 100, with their expressions. */
export const MAX_NESTING = 32;

/** The state of optimizing one stage. */
export class Optimizer {
  readonly module: SsaModule;
  readonly goal: Goal;
  /** No rewrite may change a bit of a result. */
  readonly exact: boolean;
  /** The names of the interface. One of them may hide a built-in function from all that follows it. */
  readonly interfaceNames: ReadonlySet<string>;
  private readonly supervisor: Supervisor | undefined;
  private budget = GROWTH_BUDGET;

  constructor(module: SsaModule, goal: Goal, exact: boolean, supervisor?: Supervisor) {
    this.module = module;
    this.goal = goal;
    this.exact = exact;
    this.supervisor = supervisor;
    this.interfaceNames = new Set(module.globals.filter(({ storage }) => storage !== "global").flatMap(namesOf));
  }

  /** Whether the stage may grow by this many instructions, which then count as added. */
  spend(instructions: number): boolean {
    if (instructions > this.budget) return false;
    this.budget -= Math.max(instructions, 0);
    return true;
  }

  run(pass: FunctionPass, subject: SsaFunction): boolean {
    if (this.supervisor !== undefined) return this.supervised(pass.name, () => pass(subject, this));
    const changed = pass(subject, this);
    if (changed) invalidate(subject);
    return changed;
  }

  runOnModule(pass: ModulePass): boolean {
    return this.supervised(pass.name, () => pass(this));
  }

  private supervised(name: string, change: () => boolean): boolean {
    const run = (): boolean => {
      const changed = change();
      for (const subject of changed ? this.module.functions : []) invalidate(subject);
      return changed;
    };
    return this.supervisor === undefined ? run() : this.supervisor(this.module, { name, runOnModule: run }, run);
  }
}
