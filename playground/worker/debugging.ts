/** Holds the latest trace, and answers the page's questions about it. */
import {
  type Breakpoint,
  type Explanation,
  type Invocation,
  type Motion,
  type Step,
  type Trace,
  type TraceData,
  trace,
  type ValueTree,
  type VariableTree,
} from "../../src/api/debug.ts";
import type { Reflection } from "../../src/api/index.ts";
import type { Inputs, WatchPoint } from "../model.ts";
import type { Build } from "./build.ts";
import { sceneOf } from "./scene.ts";

export interface TraceSummary extends Omit<TraceData, "steps"> {
  /** The steps in the user's files. Those of the `main` around a Shadertoy shader are never shown. */
  readonly ownSteps: Uint32Array;
}

export interface Moment {
  /** The step, and then those of its callers. */
  readonly stack: readonly Step[];
  readonly variables: readonly VariableTree[];
  readonly changes: readonly ValueTree[];
  /** For each expression, its value or why it has none. */
  readonly results: readonly (ValueTree | string)[];
  /** For each breakpoint, why it can never stop. */
  readonly breakpointFaults: readonly (string | undefined)[];
}

let latest: { readonly build: Build; readonly traced: Trace; readonly ownSteps: Uint32Array } | undefined;

function latestOf(build: Build): NonNullable<typeof latest> {
  if (latest?.build !== build) throw new Error("the trace was lost; choose the pixel again");
  return latest;
}

function isOwn({ project }: Build, { file }: Step): boolean {
  return project.files.some(({ name }) => name === file);
}

export function startTrace(build: Build, inputs: Inputs, invocation: Invocation): TraceSummary {
  const traced = trace(build.program, { ...sceneOf(build, inputs), ...invocation });
  const { steps, ...data } = traced;
  const ownSteps = Uint32Array.from(steps.keys()).filter((index) => isOwn(build, steps[index]));
  latest = { build, traced, ownSteps };
  return { ...data, ownSteps };
}

export function move(build: Build, from: number, motion: Motion, backward: boolean, breakpoints: Breakpoint[]): number {
  const { traced, ownSteps } = latestOf(build);
  const { step } = traced.move(from, motion, { backward, breakpoints });
  if (backward) return ownSteps.findLast((each) => each <= step) ?? ownSteps[0];
  return ownSteps.find((each) => each >= step) ?? ownSteps[ownSteps.length - 1];
}

/** Leaves out what Shadertoy's frame or the debugger has declared, and the shader does not use. */
function isOfInterest({ project, program }: Build, { name, scope, isBuiltIn }: VariableTree): boolean {
  if (isBuiltIn) return name === "gl_FragCoord" || project.files.some(({ source }) => source.includes(name));
  const isUnused = (uniform: Reflection["uniforms"][number]): boolean =>
    !uniform.active && uniform.name.replace(/\[0\]$/, "") === name;
  return !name.startsWith("tepui_") && !(scope === "uniform" && program.reflection.uniforms.some(isUnused));
}

export function inspect(
  build: Build,
  step: number,
  frame: number,
  expressions: readonly string[],
  breakpoints: readonly Breakpoint[],
): Moment {
  const { traced } = latestOf(build);
  const stack = traced.stack(step).map((index) => traced.steps[index]);
  return {
    stack: stack.filter((each) => isOwn(build, each)),
    variables: traced.variables(step, frame).filter((variable) => isOfInterest(build, variable)),
    changes: frame === 0 ? traced.changes(step) : [],
    results: expressions.map((expression) => {
      const { result, diagnostics } = traced.evaluate(step, expression, frame);
      return result ?? diagnostics[0].message;
    }),
    breakpointFaults: breakpoints.map((breakpoint) => traced.checkBreakpoint(breakpoint).message),
  };
}

/** `lines` has the line of each origin's step. */
export function explain(
  build: Build,
  step: number,
  frame: number,
  expression: string,
): Explanation & { lines: (number | null)[] } {
  const { traced } = latestOf(build);
  const explanation = traced.explain(step, expression, frame);
  const lines = explanation.origins.map((origin) => {
    const writer = origin.step === null ? undefined : traced.steps[origin.step];
    return writer !== undefined && isOwn(build, writer) ? writer.line : null;
  });
  return { ...explanation, lines };
}

/**
 * A step shows values from before its statement, but a watch reads them after it, and a `return` never reaches the
 * last brace. In both cases the statement before gives the picture of the value that is shown.
 */
function stepToWatch(traced: Trace, index: number, expression: string): number {
  const previous = traced.move(index, "over", { backward: true }).step;
  const [step, before] = [traced.steps[index], traced.steps[previous]];
  if (before.kind !== "statement" || before.depth !== step.depth) return index;
  if (step.kind === "exit")
    return /^(return|discard)\b/.test(before.sourceLine.slice(before.column - 1)) ? previous : index;
  const rootOf = (name: string): string => name.replace(/\W.*/, "");
  const isWritten = traced.changes(index).some(({ name }) => rootOf(name) === rootOf(expression));
  return isWritten && before.column === step.column ? previous : index;
}

/** Where to watch, so that the traced invocation has the value of this step, in this round or call. */
export function watchPointAt(
  build: Build,
  step: number,
  frame: number,
  expression: string,
  when: "before" | "after",
): WatchPoint {
  const { traced } = latestOf(build);
  const shown = traced.stack(step)[frame];
  const index = when === "before" ? stepToWatch(traced, shown, expression) : shown;
  const { file, line, column, kind, taken } = traced.steps[index];
  const point = { file, line, column, expression };
  const isHere = (each: Step): boolean =>
    each.line === line && each.column === column && each.kind === kind && (kind !== "loop" || each.taken === true);
  if ((kind === "loop" && !taken) || traced.steps.filter(isHere).length === 1) return point;
  return { ...point, hit: traced.steps.slice(0, index + 1).filter(isHere).length };
}
