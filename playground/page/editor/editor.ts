/** The source editor: a tab and a CodeMirror state to each file. */
import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, type TransactionSpec } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, keymap, type ViewUpdate } from "@codemirror/view";
import type { Breakpoint } from "../../../src/api/debug.ts";
import type { Diagnostic } from "../../../src/api/index.ts";
import type { Location } from "../../../src/api/service.ts";
import type { ShaderFile } from "../../model.ts";
import { button, element, fill } from "../dom.ts";
import { complain } from "../notice.ts";
import { Tabs } from "../tabs.ts";
import { type Assistant, assistance, markDiagnostics } from "./assistance.ts";
import { breakpointGutter, breakpointsOf, setBreakpoint } from "./breakpoints.ts";
import { currentStep, type StepMark, setStepMark } from "./current-step.ts";
import { highlighting } from "./highlight.ts";
import { offsetOf, rangeOf } from "./places.ts";

export interface Edit {
  readonly file: string;
  readonly source: string;
  /** Where a line of the old text now is. */
  moveLine(line: number): number;
}

export interface EditorHost extends Assistant {
  format(source: string): Promise<string>;
  onEdit(edit: Edit): void;
  onSwitch(): void;
  onBreakpoints(): void;
}

const BASICS: Extension = [
  highlighting,
  breakpointGutter,
  currentStep,
  history(),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  highlightActiveLineGutter(),
  highlightSelectionMatches(),
  keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
  keymap.of([{ key: "Tab", run: acceptCompletion }, indentWithTab]),
];

export class Editor {
  private readonly host: EditorHost;
  private readonly view = new EditorView();
  private readonly status = element("span", { class: "status", role: "status" });
  private readonly tabs: Tabs;
  private readonly states = new Map<string, EditorState>();

  constructor(root: HTMLElement, host: EditorHost) {
    this.host = host;
    const panel = element("div", { class: "panel" }, this.view.dom);
    this.tabs = new Tabs("Files", panel, (name) => this.switchTo(name));
    const format = button({ class: "quiet" }, () => this.format().catch(complain("Cannot format")), "Format");
    fill(root, element("header", {}, this.tabs.list, this.status, format), panel);
  }

  get file(): string {
    return this.tabs.selected;
  }

  open(files: readonly ShaderFile[]): void {
    this.states.clear();
    for (const { name, source } of files) {
      const extensions = [
        BASICS,
        assistance(name, this.host),
        EditorView.contentAttributes.of({ "aria-label": "Shader source" }),
        EditorView.updateListener.of((update) => this.onUpdate(name, update)),
      ];
      this.states.set(name, EditorState.create({ doc: source, extensions }));
    }
    this.tabs.setNames([...this.states.keys()]);
    this.view.scrollDOM.scrollTo(0, 0);
  }

  showStatus(text: string, severity: "ok" | "error"): void {
    this.status.className = `status ${severity}`;
    fill(this.status, element("span", { class: "dot" }), text);
  }

  showDiagnostics(diagnostics: readonly Diagnostic[]): void {
    for (const [name, state] of this.states) {
      const own = diagnostics.filter(({ file }) => file === name);
      this.update(name, markDiagnostics(state, own));
    }
  }

  /** With `reveal`, it also goes there, but takes neither the focus nor the cursor. */
  showStep(mark: StepMark | null, reveal: boolean): void {
    for (const name of this.states.keys()) {
      this.update(name, { effects: setStepMark.of(mark?.location.file === name ? mark : null) });
    }
    if (mark === null || !reveal || !this.showFile(mark.location.file)) return;
    const { from } = rangeOf(this.view.state.doc, mark.location);
    const { top, bottom } = this.view.lineBlockAt(from);
    // Only the editor scrolls. On a narrow page, `scrollIntoView` would take the debugger's buttons out of sight.
    const { scrollDOM } = this.view;
    const isInSight = top > scrollDOM.scrollTop && bottom + 40 < scrollDOM.scrollTop + scrollDOM.clientHeight;
    if (!isInSight) scrollDOM.scrollTop = top - scrollDOM.clientHeight / 2;
  }

  select(location: Location): void {
    if (!this.showFile(location.file)) return;
    const { from, to } = rangeOf(this.view.state.doc, location);
    this.view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    this.view.focus();
  }

  breakpoints(): Required<Breakpoint>[] {
    return [...this.states].flatMap(([file, state]) =>
      [...breakpointsOf(state)].map(([line, condition]) => ({ file, line, condition })),
    );
  }

  setBreakpoint(file: string, line: number, condition: string | null): void {
    this.update(file, { effects: setBreakpoint.of({ line, condition }) });
    this.host.onBreakpoints();
  }

  private showFile(name: string): boolean {
    if (name !== this.file && this.states.has(name)) this.tabs.select(name);
    return name === this.file;
  }

  private switchTo(name: string): void {
    const state = this.states.get(name) as EditorState;
    if (state === this.view.state) return;
    this.view.setState(state);
    this.host.onSwitch();
  }

  private update(name: string, change: TransactionSpec): void {
    const state = this.states.get(name) as EditorState;
    if (name === this.file) this.view.dispatch(change);
    else this.states.set(name, state.update(change).state);
  }

  private onUpdate(file: string, { state, startState, changes, docChanged, transactions }: ViewUpdate): void {
    this.states.set(file, state);
    if (transactions.some(({ effects }) => effects.some((effect) => effect.is(setBreakpoint)))) {
      this.host.onBreakpoints();
    }
    if (!docChanged) return;
    const moveLine = (line: number): number =>
      state.doc.lineAt(changes.mapPos(offsetOf(startState.doc, line, 1), 1)).number;
    this.host.onEdit({ file, source: state.doc.toString(), moveLine });
  }

  private async format(): Promise<void> {
    const { doc } = this.view.state;
    const insert = await this.host.format(doc.toString());
    if (this.view.state.doc !== doc || insert === doc.toString()) return;
    this.view.dispatch({ changes: { from: 0, to: doc.length, insert } });
  }
}
