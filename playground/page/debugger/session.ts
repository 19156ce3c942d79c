/** The debugger's state: what is traced, and where in it we stand. The trace itself stays in a worker. */
import type { Breakpoint, Invocation, Motion } from "../../../src/api/debug.ts";
import type { Inputs, Project, WatchPoint } from "../../model.ts";
import type { Moment, TraceSummary } from "../../worker/debugging.ts";
import { messageOf } from "../notice.ts";
import { Remote, type Result } from "../remote.ts";
import { coalesced } from "../timing.ts";

/** All that the panel shows of one step. */
export interface View extends Moment {
  readonly trace: TraceSummary;
  readonly step: number;
  readonly frame: number;
  readonly expressions: readonly string[];
  readonly breakpoints: readonly Required<Breakpoint>[];
  /** Whether the user has just come here, so that the editor should follow. */
  readonly hasMoved: boolean;
}

export interface SessionHost {
  breakpoints(): Required<Breakpoint>[];
  onView(view: View): void;
  onFailure(message: string): void;
}

interface Subject {
  readonly project: Project;
  readonly inputs: Inputs;
  readonly invocation: Invocation;
}

/** A new trace opens at its first breakpoint, or else at its first NaN, or else at its start. */
type Arrival = "open" | { readonly motion: Motion; readonly backward: boolean };

export class Session {
  readonly refresh = coalesced((isStale) => this.update(isStale));
  private readonly host: SessionHost;
  private readonly remote = new Remote();
  private subject: Subject | null = null;
  private traced: { subject: Subject; trace: TraceSummary } | null = null;
  private arrivals: Arrival[] = [];
  private expressions: readonly string[] = [];
  private step = 0;
  private frame = 0;
  private hasMoved = false;

  constructor(host: SessionHost) {
    this.host = host;
  }

  start(project: Project, inputs: Inputs, invocation: Invocation): void {
    this.arrivals = ["open"];
    this.setSubject({ project, inputs, invocation });
  }

  /** Traces the same invocation after a change, and stays at the same step. */
  retrace(project: Project, inputs: Inputs): void {
    if (this.subject !== null) this.setSubject({ ...this.subject, project, inputs });
  }

  stop(): void {
    this.arrivals = [];
    this.setSubject(null);
  }

  move(motion: Motion, backward: boolean): void {
    this.arrivals.push({ motion, backward });
    this.refresh();
  }

  goTo(step: number, frame: number = 0): void {
    this.step = step;
    this.frame = frame;
    this.hasMoved = true;
    this.refresh();
  }

  setExpressions(expressions: readonly string[]): void {
    this.expressions = [...new Set(expressions)];
    this.refresh();
  }

  explain({ step, frame }: View, expression: string): Promise<Result<"explain">> {
    return this.remote.call(this.project, "explain", step, frame, expression);
  }

  watchPoint({ step, frame }: View, expression: string, when: "before" | "after"): Promise<WatchPoint> {
    return this.remote.call(this.project, "watchPointAt", step, frame, expression, when);
  }

  private get project(): Project {
    return (this.subject as Subject).project;
  }

  private setSubject(subject: Subject | null): void {
    this.subject = subject;
    this.remote.abandon();
    this.refresh();
  }

  private async update(isStale: () => boolean): Promise<void> {
    const { subject } = this;
    if (subject === null) return;
    try {
      const trace = await this.traceOf(subject);
      if (subject !== this.subject) return;
      for (const arrival of this.arrivals.splice(0)) this.goTo(await this.stepAfter(arrival, subject, trace));
      if (isStale()) return;
      const view = await this.viewOf(subject, trace);
      if (subject === this.subject) this.host.onView(view);
    } catch (error) {
      this.traced = null;
      if (subject === this.subject) this.host.onFailure(messageOf(error));
    }
  }

  private async traceOf(subject: Subject): Promise<TraceSummary> {
    if (this.traced?.subject === subject) return this.traced.trace;
    const trace = await this.remote.call(subject.project, "startTrace", subject.inputs, subject.invocation);
    if (trace.ownSteps.length === 0) {
      const error = trace.diagnostics.find(({ severity }) => severity === "error");
      throw new Error(error?.message ?? "no statement of the shader ran");
    }
    this.traced = { subject, trace };
    this.frame = 0;
    return trace;
  }

  private async stepAfter(arrival: Arrival, { project }: Subject, trace: TraceSummary): Promise<number> {
    const breakpoints = this.host.breakpoints();
    if (arrival !== "open") {
      return this.remote.call(project, "move", this.step, arrival.motion, arrival.backward, breakpoints);
    }
    if (breakpoints.length > 0) return this.remote.call(project, "move", -1, "continue", false, breakpoints);
    return trace.firstNonFinite?.step ?? 0;
  }

  private async viewOf({ project }: Subject, trace: TraceSummary): Promise<View> {
    const { ownSteps } = trace;
    const step = ownSteps.find((each) => each >= this.step) ?? ownSteps[ownSteps.length - 1];
    const { frame, expressions, hasMoved } = this;
    const breakpoints = this.host.breakpoints();
    this.step = step;
    this.hasMoved = false;
    const moment = await this.remote.call(project, "inspect", step, frame, expressions, breakpoints);
    return { ...moment, trace, step, frame, expressions, breakpoints, hasMoved };
  }
}
