import { Flag } from "../../lang/qualifiers.ts";
import { hasFields, innermost } from "../../lang/types.ts";
import type { Expression, Module, Variable } from "../../tree/nodes.ts";
import { ArgumentError, checkKeys, oneOf, trueOrFalse, wholeNumber, wrongValue } from "../arguments.ts";
import { MOTIONS, Navigator } from "./breakpoints.ts";
import type { Evaluator } from "./evaluator.ts";
import { findText, ownFileOf } from "./files.ts";
import type { Cell } from "./history.ts";
import { cellsRead, listOrigins } from "./origins.ts";
import { isSelection } from "./parts.ts";
import type { Recording, StepSite } from "./recording.ts";
import { visibleVariables } from "./scopes.ts";
import type {
  Breakpoint,
  BreakpointCheck,
  Evaluation,
  Explanation,
  Motion,
  MoveOptions,
  Stop,
  Trace,
  TraceData,
  ValueTree,
  VariableTree,
} from "./types.ts";
import { qualifiersOf, valueTree } from "./value-trees.ts";

/** What a trace answers its questions from. */
export interface Evidence {
  /** Without probes. */
  readonly module: Module;
  readonly recording: Recording;
  readonly stepSites: readonly StepSite[];
  readonly evaluator: Evaluator;
}

function checkedBreakpoint(breakpoint: Breakpoint, path: string): Breakpoint {
  checkKeys(breakpoint, path, ["file", "line", "condition"]);
  wholeNumber(breakpoint.line, `${path}.line`, 1);
  if (typeof (breakpoint.file ?? "") !== "string") throw wrongValue(`${path}.file`, "a string", breakpoint.file);
  const { condition = "" } = breakpoint;
  if (typeof condition !== "string") throw wrongValue(`${path}.condition`, "a string", condition);
  return breakpoint;
}

function variableTrees(variable: Variable, { history }: Recording, time: number): VariableTree[] {
  const { name, storage } = variable;
  const type = history.typeOf(variable);
  const tree = valueTree(name, type, history.contents(variable, time));
  const isKeyword =
    storage !== "local" && storage !== "global" && storage !== "parameter" && !(variable.flags & Flag.out);
  const withScope = (each: ValueTree, qualifiers: readonly string[]): VariableTree => {
    const precisionAt = qualifiers.at(-1)?.endsWith("p") ? -1 : qualifiers.length;
    const all = [
      ...qualifiers.slice(0, precisionAt),
      ...(isKeyword ? [storage] : []),
      ...qualifiers.slice(precisionAt),
    ];
    return { ...each, qualifiers: all, scope: storage, isBuiltIn: (variable.flags & Flag.BuiltIn) !== 0 };
  };
  if (name !== "" || !hasFields(innermost(type))) return [withScope(tree, qualifiersOf(variable))];
  return tree.children.map((field) => withScope(field, field.qualifiers));
}

/** The methods of a `Trace`. */
class Replay implements Omit<Trace, keyof TraceData> {
  readonly #evidence: Evidence | null;

  constructor(evidence: Evidence | null) {
    this.#evidence = evidence;
  }

  #at(step: number, lowest: number = 0): Evidence {
    const count = this.#evidence?.recording.steps.length ?? 0;
    if (this.#evidence === null || count === 0) throw new ArgumentError("this trace has no steps");
    wholeNumber(step, "step", lowest, count - 1);
    return this.#evidence;
  }

  #siteAt(step: number, frame: number): StepSite {
    const stack = this.stack(step);
    return this.#at(step).recording.details[stack[wholeNumber(frame, "frame", 0, stack.length - 1)]].site;
  }

  stack(step: number): number[] {
    const { details } = this.#at(step).recording;
    const stack: number[] = [];
    for (let frame = step; frame >= 0; frame = details[frame].caller) stack.push(frame);
    return stack;
  }

  variables(step: number, frame: number = 0): VariableTree[] {
    const { module, recording } = this.#at(step);
    const { scope, returned } = this.#siteAt(step, frame);
    const trees = visibleVariables(module, scope).flatMap((variable) => variableTrees(variable, recording, step));
    if (returned === undefined) return trees;
    return [{ ...variableTrees(returned, recording, step)[0], scope: "returned" }, ...trees];
  }

  changes(step: number): ValueTree[] {
    const { history, details } = this.#at(step).recording;
    return history.describe(details[step].written).map((part) => valueTree(part.name, part.type, part));
  }

  evaluate(step: number, expression: string, frame: number = 0): Evaluation {
    if (typeof expression !== "string") throw wrongValue("expression", "a string", expression);
    const { evaluator } = this.#at(step);
    const parsed = evaluator.parse(expression, this.#siteAt(step, frame));
    const { node } = parsed;
    const outcome = node === null ? parsed : evaluator.run(node, parsed, step);
    if ("diagnostics" in outcome) return { ok: false, diagnostics: outcome.diagnostics, result: null };
    const isPlace = node !== null && (node.kind === "variable" || isSelection(node));
    const cells = isPlace ? this.#cellsRead(step, expression, frame) : [];
    const areSet = cells.length === outcome.scalars.length ? cells.map((cell) => cell.isSet) : undefined;
    return { ok: true, diagnostics: [], result: valueTree(expression, outcome.type, { ...outcome, areSet }) };
  }

  /** For an expression that has a value. */
  #cellsRead(step: number, expression: string, frame: number): Cell[] {
    const { evaluator, recording } = this.#at(step);
    const parsed = evaluator.parse(expression, this.#siteAt(step, frame));
    return cellsRead(parsed.node as Expression, recording.history, step, (index) => {
      const outcome = evaluator.run(index, parsed, step);
      return "scalars" in outcome ? Number(outcome.scalars[0]) : 0;
    });
  }

  explain(step: number, expression: string, frame: number = 0): Explanation {
    const { ok, diagnostics, result } = this.evaluate(step, expression, frame);
    if (result === null) return { ok, diagnostics, origins: [], isCut: false };
    const root = { name: expression, text: result.text, step };
    const { history } = this.#at(step).recording;
    return { ok, diagnostics, ...listOrigins(root, this.#cellsRead(step, expression, frame), history) };
  }

  move(step: number, motion: Motion, options: MoveOptions = {}): Stop {
    checkKeys(options, "options", ["backward", "breakpoints"]);
    const { backward = false, breakpoints = [] } = options;
    if (!Array.isArray(breakpoints)) throw wrongValue("breakpoints", "an array", breakpoints);
    return navigatorOf(this.#at(step, -1)).move(step, oneOf(motion, "motion", MOTIONS), {
      backward: trueOrFalse(backward, "backward"),
      breakpoints: breakpoints.map((each, index) => checkedBreakpoint(each, `breakpoints[${index}]`)),
    });
  }

  checkBreakpoint(breakpoint: Breakpoint): BreakpointCheck {
    checkedBreakpoint(breakpoint, "breakpoint");
    if (this.#evidence === null) return { line: null, message: "this trace has no steps" };
    return navigatorOf(this.#evidence).check(breakpoint);
  }

  source(file: string): string | null {
    return this.#evidence && findText(this.#evidence.module, file);
  }
}

function navigatorOf({ recording, stepSites, evaluator, module }: Evidence): Navigator {
  return new Navigator(recording, stepSites, evaluator, ownFileOf(module));
}

export function createTrace(data: TraceData, evidence: Evidence | null): Trace {
  return Object.assign(new Replay(evidence), data);
}
