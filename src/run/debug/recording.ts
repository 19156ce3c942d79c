import { range } from "../../back/js/scalars.ts";
import type { Excerpt } from "../../base/diagnostics.ts";
import { type Expansion, type Located, NOWHERE, SourceFile, type Span } from "../../base/sources.ts";
import type { Constant } from "../../lang/constants.ts";
import type { Variable } from "../../tree/nodes.ts";
import { excerptOf } from "./files.ts";
import type { Hazard } from "./hazards.ts";
import { type Cell, History, isSet, NO_CELLS } from "./history.ts";
import type { Sources } from "./provenance.ts";
import type { Scope } from "./scopes.ts";
import type { Finding, Step, TraceData } from "./types.ts";

/** A place in the code where a step can be. */
export interface StepSite extends Located {
  readonly kind: Step["kind"];
  readonly functionName: string;
  readonly scope: Scope;
  /** At an `exit`: what stands for the function's value. */
  readonly returned?: Variable;
}

export interface StepDetail {
  readonly site: StepSite;
  /** The step that made the call, or -1. */
  readonly caller: number;
  written: readonly Cell[];
}

/** What a write does to scalars that were never set. */
export type Blanks = "fills" | "copies" | "makes";

type Mutable<Thing> = { -readonly [Key in keyof Thing]: Thing[Key] };

interface StepPlace {
  readonly excerpt: Excerpt;
  readonly macro: Step["macro"];
}

const CELLS_PER_STEP = 20;
const LEAST_CELL_BUDGET = 2_000_000;

/** A macro's arguments stand where it is used, so one end of a statement is enough. */
function macroAt({ kind, sources, start, end }: StepSite): Step["macro"] {
  const inMacro = [start, end].filter((position) => !(sources.regionAt(position) instanceof SourceFile));
  if (inMacro.length < (kind === "statement" ? 1 : 2)) return undefined;
  const [position] = inMacro;
  const { macro: name, bodyStart, base } = sources.regionAt(position) as Expansion;
  const inBody = position + bodyStart - base;
  return { name, ...sources.locate({ start: inBody, end: inBody }) };
}

/** The steps of one invocation, with all that they wrote and all that was found in them. */
export class Recording {
  readonly steps: Mutable<Step>[] = [];
  readonly details: StepDetail[] = [];
  readonly history = new History();
  readonly findings: Mutable<Finding>[] = [];
  /** `null` while it goes on. */
  outcome: TraceData["outcome"] | null = null;
  /** The numbers in all the values larger than a matrix that were worked on, which take as long as writing them. */
  largeValueSize = 0;
  /** The step that each function under way is in, the innermost last. */
  private readonly frames: number[] = [-1];
  private readonly stepBudget: number;
  private readonly places = new Map<StepSite, StepPlace>();
  private readonly reported = new Map<string, { finding: Mutable<Finding>; latestStep: number }>();

  constructor(stepBudget: number) {
    this.stepBudget = stepBudget;
  }

  get currentStep(): number {
    return this.frames[this.frames.length - 1];
  }

  get cellBudget(): number {
    return Math.max(CELLS_PER_STEP * this.stepBudget, LEAST_CELL_BUDGET);
  }

  get hasTooManyNumbers(): boolean {
    return this.history.cellCount + this.largeValueSize > this.cellBudget;
  }

  private placeOf(site: StepSite): StepPlace {
    const place = this.places.get(site) ?? { excerpt: excerptOf(site.sources, site), macro: macroAt(site) };
    this.places.set(site, place);
    return place;
  }

  addStep(site: StepSite, round?: number): void {
    if (this.steps.length >= this.stepBudget || this.hasTooManyNumbers) this.outcome = "cut";
    if (this.outcome !== null) return;
    const { excerpt, macro } = this.placeOf(site);
    const depth = this.frames.length - 1;
    // An object that a spread has made is slow to add to.
    const step: Mutable<Step> = Object.assign({ kind: site.kind, function: site.functionName, depth }, excerpt);
    if (macro !== undefined) step.macro = macro;
    if (round !== undefined) step.round = round;
    this.frames[depth] = this.steps.push(step) - 1;
    this.details.push({ site, caller: this.frames[depth - 1] ?? -1, written: NO_CELLS });
  }

  /** The caller's step makes the arguments, but they are listed among the changes of the callee's first. */
  enterFunction(site: StepSite, writeArguments: () => void): void {
    const caller = this.details[this.currentStep];
    const before = caller.written;
    caller.written = NO_CELLS;
    writeArguments();
    const args = caller.written;
    caller.written = before;
    this.frames.push(this.currentStep);
    this.addStep(site);
    if (this.outcome === null) this.details[this.currentStep].written = args;
  }

  leaveFunction(): void {
    this.frames.pop();
  }

  write(variable: Variable, offsets: readonly number[] | null, scalars: Constant, from: Sources, blanks: Blanks): void {
    const write = { variable, step: this.currentStep, time: this.steps.length };
    const cells = (offsets ?? range(scalars.length)).map((offset, index): Cell => {
      const sources = from[index] ?? NO_CELLS;
      const hasValue = blanks === "fills" || (blanks === "copies" && sources.every(isSet));
      return { write, offset, value: scalars[index], isSet: hasValue, sources };
    });
    for (const cell of cells) this.history.add(cell);
    const detail = this.details[this.currentStep];
    if (blanks !== "makes") detail.written = detail.written.concat(cells);
  }

  /** Notes what other invocations have left in a buffer or a shared variable. */
  observe(variable: Variable, offsets: readonly number[], scalars: Constant, time: number): void {
    const { history } = this;
    const latest = offsets.map((offset) => history.cell(variable, offset));
    const write = { variable, step: null, time: latest.reduce((most, cell) => Math.max(most, cell.write.time), time) };
    for (const [index, { offset, value }] of latest.entries()) {
      if (Object.is(value, scalars[index])) continue;
      history.add({ write, offset, value: scalars[index], isSet: true, sources: NO_CELLS });
    }
  }

  /** A span with no table of its own lies in the current step. */
  report(hazards: readonly Hazard[], where: Span | Located): void {
    if (where.start === NOWHERE || this.outcome !== null) return;
    const step = this.currentStep;
    for (const { code, operation, message } of hazards) {
      const { sources } = "sources" in where ? where : this.details[step].site;
      const key = `${code} ${where.start} ${where.end} ${sources.files[0].name}`;
      const earlier = this.reported.get(key);
      if (earlier === undefined) {
        const finding = { code, message: message(), operation, ...excerptOf(sources, where), step, count: 1 };
        this.findings.push(finding);
        this.reported.set(key, { finding, latestStep: step });
      } else if (earlier.latestStep !== step) {
        earlier.finding.count++;
        earlier.latestStep = step;
      }
    }
  }
}
