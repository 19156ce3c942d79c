import { createDiagnostic, type Diagnostic } from "../base/diagnostics.ts";
import type { Module, UserFunction } from "./nodes.ts";
import { findMain, signatureText } from "./queries.ts";

/** The functions that can run: from `main`, from the initializers of globals, or as a subroutine. */
export function reachableFunctions(module: Module): Set<UserFunction> {
  const reached = new Set(module.startup.calls.keys());
  const main = findMain(module);
  if (main !== undefined) reached.add(main);
  for (const candidate of module.functions) {
    if (candidate.subroutineTypes.length > 0) reached.add(candidate);
  }
  // A set's iterator also visits what is added on the way.
  for (const caller of reached) {
    for (const callee of caller.calls.keys()) reached.add(callee);
  }
  return reached;
}

const MOST_NAMES_IN_CYCLE = 8;

function recursionError(cycle: readonly UserFunction[]): Diagnostic {
  const first = cycle[0];
  const last = cycle[cycle.length - 1];
  const names = cycle.slice(0, MOST_NAMES_IN_CYCLE).map((member) => member.name);
  if (cycle.length > MOST_NAMES_IN_CYCLE) names.push("…");
  const call = { ...(last.calls.get(first) ?? last), sources: last.sources };
  const message = `\`${first.name}\` calls itself: ${names.join(" → ")} → ${first.name}`;
  return createDiagnostic("error", "recursion", call, message, ["GLSL has no recursion; write it as a loop"]);
}

/** An error for the first cycle of calls, reachable or not. Call chains can be long, so this does not recurse. */
export function findRecursion(module: Module): Diagnostic | null {
  const finished = new Set<UserFunction>();
  const open = new Set<UserFunction>();
  for (const root of module.functions) {
    if (root.calls.size === 0 || finished.has(root)) continue;
    const path = [{ caller: root, callees: root.calls.keys() }];
    open.add(root);
    while (path.length > 0) {
      const { caller, callees } = path[path.length - 1];
      const callee = callees.next().value;
      if (callee === undefined) {
        path.pop();
        open.delete(caller);
        finished.add(caller);
      } else if (open.has(callee)) {
        const callers = path.map((step) => step.caller);
        return recursionError(callers.slice(callers.indexOf(callee)));
      } else if (callee.calls.size > 0 && !finished.has(callee)) {
        open.add(callee);
        path.push({ caller: callee, callees: callee.calls.keys() });
      }
    }
  }
  return null;
}

/** An error for each function that has no body and is called by one of `callers` or by a global's initializer. */
export function findMissingBodies(module: Module, callers: Iterable<UserFunction>): Diagnostic[] {
  const errors = new Map<UserFunction, Diagnostic>();
  for (const { calls, sources } of [{ ...module.startup, sources: module.sources }, ...callers]) {
    for (const [callee, { start, end }] of calls) {
      if (callee.body !== null || errors.has(callee)) continue;
      const message = `\`${signatureText(callee)}\` is declared and called, but never defined`;
      errors.set(callee, createDiagnostic("error", "missing-body", { sources, start, end }, message));
    }
  }
  return [...errors.values()];
}
