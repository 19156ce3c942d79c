import { type Analysis, cachedAnalyses, factsOf, invalidate } from "./analyses/cache.ts";
import type { SsaFunction, SsaModule } from "./nodes.ts";

interface PassBase {
  readonly name: string;
  /** Found before the pass starts, so that they describe the code as it was, even if first read after a change. */
  readonly requires?: readonly Analysis<unknown>[];
  /** Still true after the pass has changed something. All else is forgotten. */
  readonly preserves?: readonly Analysis<unknown>[];
}

/** Changes only the function that it is given, and says whether it did. Callees are given before their callers. */
export interface FunctionPass extends PassBase {
  runOnFunction(subject: SsaFunction, module: SsaModule): boolean;
}

/** May change anything, and says whether it did. */
export interface ModulePass extends PassBase {
  runOnModule(module: SsaModule): boolean;
}

export type Pass = FunctionPass | ModulePass;

/** Wraps the run of one pass. `verifyPass` is the one for tests; it is passed in so that other builds leave it out. */
export type Supervisor = (module: SsaModule, pass: Pass, run: () => boolean) => boolean;

function prepare(subject: SsaFunction, pass: Pass): void {
  for (const analysis of pass.requires ?? []) factsOf(subject, analysis);
}

function runFunctionPass(module: SsaModule, pass: FunctionPass): boolean {
  const preserved = pass.preserves ?? [];
  let changed = false;
  for (const subject of module.functions) {
    // A callee may be among those that have changed.
    for (const analysis of changed ? cachedAnalyses(subject) : []) {
      if (analysis.readsCallees && !preserved.includes(analysis)) subject.analyses.delete(analysis);
    }
    prepare(subject, pass);
    if (pass.runOnFunction(subject, module)) {
      invalidate(subject, preserved);
      changed = true;
    }
  }
  return changed;
}

function runModulePass(module: SsaModule, pass: ModulePass): boolean {
  for (const subject of module.functions) prepare(subject, pass);
  if (!pass.runOnModule(module)) return false;
  for (const subject of module.functions) invalidate(subject, pass.preserves);
  return true;
}

/** Runs each pass once, in order, and says whether any changed the module. */
export function runPasses(module: SsaModule, passes: readonly Pass[], supervisor?: Supervisor): boolean {
  let changed = false;
  for (const pass of passes) {
    const run = (): boolean => ("runOnModule" in pass ? runModulePass(module, pass) : runFunctionPass(module, pass));
    changed = (supervisor === undefined ? run() : supervisor(module, pass, run)) || changed;
  }
  return changed;
}
