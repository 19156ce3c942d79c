/** Holds the project, and passes what happens in one panel on to the others. */
import type { Invocation } from "../../src/api/debug.ts";
import type { Diagnostic } from "../../src/api/index.ts";
import type { Project, Setting } from "../model.ts";
import type { Summary } from "../worker/language.ts";
import { DebuggerPanel } from "./debugger/panel.ts";
import { byId, element, fill } from "./dom.ts";
import { type Edit, Editor } from "./editor/editor.ts";
import { complain } from "./notice.ts";
import { OutputsPanel } from "./outputs.ts";
import { Preview } from "./picture/preview.ts";
import type { Pixel } from "./picture/screen.ts";
import { Remote } from "./remote.ts";
import { Tabs } from "./tabs.ts";
import { count, duration } from "./text.ts";
import { coalesced, debounced } from "./timing.ts";
import { UniformsPanel } from "./uniforms.ts";

const TYPING_MILLISECONDS = 200;

export class Workbench {
  project: Project = { files: [], capture: null };
  readonly language = new Remote();
  private readonly onChange: () => void;
  private readonly editor: Editor;
  private readonly outputs: OutputsPanel;
  private readonly preview: Preview;
  private readonly uniforms: UniformsPanel;
  private readonly debugger: DebuggerPanel;
  private readonly inspector: Tabs;
  private readonly compile = coalesced(() => this.summarize().catch(complain("Cannot compile")));
  private readonly compileSoon = debounced(TYPING_MILLISECONDS, this.compile);
  /** The latest project that compiled. */
  private runnable: Project | null = null;
  private diagnostics: readonly Diagnostic[] = [];
  private runError: Diagnostic | null = null;

  /** `onChange` hears of each change to what a link holds. */
  constructor(onChange: () => void) {
    this.onChange = onChange;
    this.editor = this.createEditor();
    this.outputs = new OutputsPanel(byId("outputs"), (diagnostic) => this.editor.select(diagnostic));
    this.preview = new Preview(byId("preview"), {
      onPick: (pixel) => this.trace({ pixel }),
      onInputs: () => this.retrace(),
      onMoveOn: () => this.debugger.stop(),
      onRunError: (error) => this.onRunError(error),
    });
    this.uniforms = new UniformsPanel(this.preview.settings, () => {
      this.preview.redraw();
      this.retrace();
      onChange();
    });
    this.debugger = this.createDebugger();
    this.inspector = this.createInspector();
    this.language
      .call(this.project, "listOutputs")
      .then((outputs) => this.outputs.setOutputs(outputs), complain("Cannot start"));
  }

  get settings(): ReadonlyMap<string, Setting> {
    return this.preview.settings;
  }

  open(project: Project, settings: ReadonlyMap<string, Setting> = new Map()): void {
    this.project = project;
    this.runnable = null;
    this.preview.settings.clear();
    for (const [key, setting] of settings) this.preview.settings.set(key, setting);
    this.editor.open(project.files);
    this.uniforms.clear();
    this.preview.reset(project);
    this.debugger.reset(project.files.length > 1);
    this.inspector.select("Uniforms");
    this.language.abandon();
    this.compile();
  }

  private createEditor(): Editor {
    return new Editor(byId("source"), {
      // Help that fails is only missing.
      hover: (at) => this.language.call(this.project, "hover", at).catch(() => undefined),
      completions: (at) => this.language.call(this.project, "completions", at).catch(() => []),
      format: (source) => this.language.call(this.project, "format", source),
      watch: (point) => this.preview.watch(point),
      onEdit: (edit) => this.onEdit(edit),
      onSwitch: () => this.showOutputs(),
      onBreakpoints: () => this.debugger.session.refresh(),
    });
  }

  private createDebugger(): DebuggerPanel {
    return new DebuggerPanel({
      breakpoints: () => this.editor.breakpoints(),
      setBreakpoint: (file, line, condition) => this.editor.setBreakpoint(file, line, condition),
      showStep: (mark, reveal) => this.editor.showStep(mark, reveal),
      watch: (point) => this.preview.watch(point),
      trace: (invocation) => this.trace(invocation ?? { pixel: this.preview.screen.pixelAt(0.5, 0.5) }),
      onStop: () => this.preview.screen.mark(null),
    });
  }

  private createInspector(): Tabs {
    const panel = element("div", { class: "panel" }, this.uniforms.root, this.debugger.root);
    const tabs = new Tabs("Inspector", panel, (name) => {
      this.uniforms.root.hidden = name !== "Uniforms";
      this.debugger.root.hidden = name !== "Debugger";
    });
    tabs.setNames(["Uniforms", "Debugger"]);
    const hint = element("span", { class: "status" }, "Click a pixel to step through it");
    fill(byId("inspector"), element("header", {}, tabs.list, hint), panel);
    return tabs;
  }

  private onEdit(edit: Edit): void {
    const files = this.project.files.map((file) => (file.name === edit.file ? { ...file, source: edit.source } : file));
    this.project = { ...this.project, files };
    this.preview.followEdit(edit);
    this.compileSoon();
    this.onChange();
  }

  private async summarize(): Promise<void> {
    const { project } = this;
    try {
      const summary = await this.language.call(project, "summarize");
      if (project === this.project) this.onCompiled(summary);
    } catch (error) {
      if (project === this.project) throw error;
    }
  }

  private onCompiled(summary: Summary): void {
    this.diagnostics = summary.diagnostics;
    this.runError = null;
    this.showDiagnostics();
    const errors = summary.diagnostics.filter(({ severity }) => severity === "error");
    if (summary.ok) {
      this.runnable = this.project;
      this.editor.showStatus(`Compiled in ${duration(summary.milliseconds)}`, "ok");
      this.uniforms.show(summary.controls, summary.automatic);
      this.retrace();
    } else {
      this.editor.showStatus(count(errors.length, "error"), "error");
    }
    this.preview.show(this.project, summary);
    this.showOutputs();
  }

  private onRunError(error: Diagnostic | null): void {
    if (error === this.runError || this.runnable !== this.project) return;
    this.runError = error;
    this.showDiagnostics();
  }

  private showDiagnostics(): void {
    const all = this.runError === null ? this.diagnostics : [this.runError, ...this.diagnostics];
    this.editor.showDiagnostics(all);
    this.outputs.showProblems(all);
  }

  private showOutputs(): void {
    const file = this.project.files.find(({ name }) => name === this.editor.file);
    if (file !== undefined) this.outputs.show(this.project, file);
  }

  private trace(invocation: Invocation): void {
    if (this.runnable === null) return;
    this.preview.setPlaying(false);
    this.preview.screen.mark((invocation.pixel as Pixel | undefined) ?? null);
    this.inspector.select("Debugger");
    this.debugger.showBusy();
    this.debugger.session.start(this.runnable, this.preview.inputs, invocation);
  }

  private retrace(): void {
    if (this.runnable !== null) this.debugger.session.retrace(this.runnable, this.preview.inputs);
  }
}
