/** The debugger's panel. */
import type { Breakpoint, Invocation, Motion, VariableTree } from "../../../src/api/debug.ts";
import type { WatchPoint } from "../../model.ts";
import { button, type Child, element, fill, prose } from "../dom.ts";
import type { StepMark } from "../editor/current-step.ts";
import { type IconName, iconButton } from "../icons.ts";
import { complain } from "../notice.ts";
import type { Result } from "../remote.ts";
import { breakpointRows, callStack, decisionOf, findingRows, headline, originRows, section } from "./sections.ts";
import { Session, type View } from "./session.ts";
import { type ValueActions, valueRows, valueText } from "./values.ts";

export interface DebuggerHost {
  breakpoints(): Required<Breakpoint>[];
  setBreakpoint(file: string, line: number, condition: string | null): void;
  showStep(mark: StepMark | null, reveal: boolean): void;
  watch(point: WatchPoint): void;
  /** Without an invocation, the pixel in the middle. */
  trace(invocation?: Invocation): void;
  onStop(): void;
}

const MOVES: readonly (readonly [IconName, label: string, shortcut: string, Motion, backward: boolean])[] = [
  ["toStart", "Run back", "Shift+F8", "continue", true],
  ["back", "Step back", "F7", "over", true],
  ["over", "Step over", "F10", "over", false],
  ["into", "Step into", "F11", "into", false],
  ["out", "Step out", "Shift+F11", "out", false],
  ["toEnd", "Run on", "F8", "continue", false],
];

const GROUPS: readonly (readonly [title: string, scopes: readonly VariableTree["scope"][]])[] = [
  ["Returns", ["returned"]],
  ["Locals", ["local", "parameter"]],
  ["Inputs and outputs", ["in", "out"]],
  ["Globals", ["global", "shared", "buffer"]],
  ["Uniforms", ["uniform"]],
];

export class DebuggerPanel {
  readonly root = element("div", { class: "debugger" });
  readonly session: Session;
  private readonly host: DebuggerHost;
  private readonly title = element("div", { class: "headline" });
  private readonly timeline = element("input", { type: "range", min: 0, "aria-label": "Step" });
  private readonly position = element("output", { class: "position" });
  private readonly lists = element("div", { class: "lists" });
  private readonly active: readonly HTMLElement[];
  private readonly unfolded = new Set<string>();
  private view: View | null = null;
  private explained: { expression: string; result: Result<"explain"> } | null = null;
  private hasVertexStage = false;

  constructor(host: DebuggerHost) {
    this.host = host;
    this.session = new Session({
      breakpoints: () => host.breakpoints(),
      onView: (view) => this.show(view),
      onFailure: (message) => this.showStart(`${message[0].toUpperCase()}${message.slice(1)}.`),
    });
    const moves = MOVES.map(([name, label, shortcut, motion, backward]) =>
      iconButton(name, label, () => this.session.move(motion, backward), shortcut),
    );
    const toolbar = element("div", { class: "toolbar" }, ...moves, this.timeline, this.position);
    this.timeline.oninput = () => this.session.goTo(this.view?.trace.ownSteps[this.timeline.valueAsNumber] ?? 0);
    this.active = [toolbar, this.title, this.lists, this.createExpressionBox()];
    window.addEventListener("keydown", (event) => this.onKey(event));
  }

  /** For another project. */
  reset(hasVertexStage: boolean): void {
    this.hasVertexStage = hasVertexStage;
    this.session.setExpressions([]);
    this.stop();
  }

  stop(): void {
    this.session.stop();
    this.showStart("Click a pixel of the picture to step through it, forward and backward.");
    this.host.onStop();
  }

  /** Until the first view of a new trace arrives. */
  showBusy(): void {
    this.explained = null;
    this.root.ariaBusy = "true";
  }

  private showStart(message: string): void {
    this.view = null;
    this.root.ariaBusy = null;
    this.host.showStep(null, false);
    const vertex = element("input", { type: "number", min: 0, value: 0, "aria-label": "Vertex" });
    const traceVertex = (): void => this.host.trace({ vertex: vertex.valueAsNumber });
    const choices = element(
      "div",
      { class: "row" },
      button({ "data-key": "Step over" }, () => this.host.trace(), "Trace the middle pixel"),
      this.hasVertexStage && element("span", { class: "row" }, button({}, traceVertex, "Trace vertex"), vertex),
    );
    fill(this.root, element("div", { class: "start" }, element("p", {}, prose(message)), choices));
  }

  private createExpressionBox(): HTMLElement {
    const placeholder = "Evaluate a GLSL expression";
    const box = element("input", { type: "text", placeholder, "aria-label": placeholder, spellcheck: "false" });
    box.addEventListener("keydown", ({ key }) => {
      if (key !== "Enter" || box.value.trim() === "") return;
      this.session.setExpressions([...(this.view?.expressions ?? []), box.value.trim()]);
      this.lists.scrollTop = 0;
      box.value = "";
    });
    return element("div", { class: "evaluate" }, box);
  }

  private onKey(event: KeyboardEvent): void {
    const pressed = `${event.shiftKey ? "Shift+" : ""}${event.key}`;
    const move = MOVES.find(([, , shortcut]) => shortcut === pressed);
    if (move === undefined || this.view === null) return;
    event.preventDefault();
    const [, , , motion, backward] = move;
    this.session.move(motion, backward);
  }

  private show(view: View): void {
    if (this.view === null) fill(this.root, ...this.active);
    if (view.trace !== this.view?.trace) {
      this.explained = null;
      fill(
        this.title,
        ...headline(view.trace),
        iconButton("close", "Stop debugging", () => this.stop()),
      );
    }
    this.view = view;
    this.root.ariaBusy = null;
    const { ownSteps } = view.trace;
    const index = ownSteps.indexOf(view.step);
    this.timeline.max = String(ownSteps.length - 1);
    this.timeline.value = String(index);
    this.position.textContent = `${index + 1} / ${ownSteps.length}`;
    const location = view.stack[view.frame];
    const written = view.changes.map((change) => `${change.name} = ${valueText(change)}`);
    this.host.showStep({ location, remark: decisionOf(location) || written.slice(0, 3).join("; ") }, view.hasMoved);
    this.draw(view);
  }

  private draw(view: View): void {
    const goTo = (step: number): void => this.session.goTo(step);
    const before = this.actions(view, "before");
    const after = { ...this.actions(view, "after"), onExplain: undefined };
    // The latest locals are the likeliest to matter.
    const locals = view.variables.filter(({ scope }) => scope === "local").reverse();
    const variables = [...locals, ...view.variables.filter(({ scope }) => scope !== "local")];
    const variableRows = (scopes: readonly string[]): HTMLElement[] =>
      variables
        .filter(({ scope }) => scopes.includes(scope))
        .flatMap((variable) => valueRows(variable, variable.scope === "returned" ? null : variable.name, before));
    const stack = callStack(view, (frame) => this.session.goTo(view.step, frame));
    fill(
      this.lists,
      ...findingRows(view.trace, goTo),
      element("div", { class: "whereabouts" }, stack, this.controlWatchButton(view)),
      this.originsSection(view),
      section("Expressions", this.expressionRows(view, before)),
      section(
        "This step writes",
        view.changes.slice(0, 8).flatMap((change) => valueRows(change, change.name, after)),
      ),
      ...GROUPS.map(([title, scopes]) => section(title, variableRows(scopes))),
      section("Breakpoints", breakpointRows(view, this.host.setBreakpoint)),
    );
  }

  private actions(view: View, when: "before" | "after"): ValueActions {
    return {
      unfolded: this.unfolded,
      onUnfold: () => this.draw(view),
      onWatch: (expression) => {
        this.session
          .watchPoint(view, expression, when)
          .then(this.host.watch, complain(`Cannot show \`${expression}\``));
      },
      onExplain: (expression) => {
        this.explain(view, expression).catch(complain(`Cannot follow \`${expression}\``));
      },
    };
  }

  private async explain(view: View, expression: string): Promise<void> {
    const result = await this.session.explain(view, expression);
    if (this.view?.trace !== view.trace) return;
    this.explained = { expression, result };
    this.draw(this.view);
    this.lists.scrollTop = 0;
  }

  private originsSection(view: View): Child {
    if (this.explained === null) return null;
    const { expression, result } = this.explained;
    const close = iconButton("close", "Close the origins", () => {
      this.explained = null;
      this.draw(view);
    });
    const rows = originRows(result, (step) => this.session.goTo(step));
    return section(prose(`Where \`${expression}\` came from`), rows, close);
  }

  private controlWatchButton({ stack, frame }: View): Child {
    const { kind, file, line, column } = stack[frame];
    if (kind !== "branch" && kind !== "loop") return null;
    const label = kind === "loop" ? "Show the rounds of each pixel" : "Show which pixels go this way";
    return button({ class: "link", "data-key": "control" }, () => this.host.watch({ file, line, column }), label);
  }

  private expressionRows({ expressions, results }: View, actions: ValueActions): HTMLElement[] {
    return expressions.flatMap((expression, index) => {
      const result = results[index];
      const remove = (): void => this.session.setExpressions(expressions.filter((each) => each !== expression));
      const name = element("span", { class: "name" }, expression);
      const failed = (why: string): HTMLElement =>
        element("div", { class: "variable" }, element("span", { class: "fold" }), name, prose(why));
      const rows = typeof result === "string" ? [failed(result)] : valueRows(result, expression, actions);
      rows[0].append(iconButton("close", `Remove ${expression}`, remove));
      return rows;
    });
  }
}
