/** The live picture: its clock, its inputs, and what it watches. */
import type { Diagnostic } from "../../../src/api/index.ts";
import type { Inputs, Project, Setting, WatchPoint } from "../../model.ts";
import type { Summary } from "../../worker/language.ts";
import { button, element, fill, options, prose } from "../dom.ts";
import type { Edit } from "../editor/editor.ts";
import { iconButton } from "../icons.ts";
import { messageOf } from "../notice.ts";
import { Remote } from "../remote.ts";
import { count } from "../text.ts";
import { coalesced } from "../timing.ts";
import { type Frame, findNaN } from "./frame.ts";
import { scaleOf, tableOf, titleOf } from "./legend.ts";
import { type Job, Renderer } from "./renderer.ts";
import { type Pixel, Screen } from "./screen.ts";

export interface PreviewListener {
  onPick(pixel: Pixel): void;
  /** The inputs have changed, other than by the running clock. */
  onInputs(): void;
  /** The clock has started, or the size has changed, so a traced pixel is no longer the one that shows. */
  onMoveOn(): void;
  onRunError(error: Diagnostic | null): void;
}

const SIZES = ["640 × 360", "320 × 180", "1280 × 720", "512 × 512"];

export class Preview {
  /** Those of the uniforms' controls. After a change, call `redraw`. */
  readonly settings = new Map<string, Setting>();
  readonly screen: Screen;
  private readonly listener: PreviewListener;
  private readonly renderer: Renderer;
  private readonly tableWorker = new Remote();
  private readonly watchTitle = element("span", { class: "title" });
  private readonly watchScale = element("span");
  private readonly watchBar: HTMLElement;
  private readonly table = element("div", { class: "watch-table", tabindex: 0, hidden: true });
  private readonly message = element("div", { class: "message", role: "status" });
  private readonly nanButton = button({ class: "nan", hidden: true }, () => this.pickNaN());
  private readonly progress = element("span", { class: "progress" });
  private readonly playSlot = element("span");
  private readonly clock = element("span", { class: "row" });
  private readonly timeBox = element("input", { type: "number", step: "any", "aria-label": "Time in seconds" });
  private readonly sizeMenu = element("select", { "aria-label": "Size of the picture" });
  private readonly mediumpBox = element("input", { type: "checkbox" });
  private readonly showTable = coalesced(() => this.fillTable());
  private shown: { project: Project; summary: Summary } | null = null;
  private frame: Frame | null = null;
  private point: WatchPoint | null = null;
  private isOutdated = false;
  private mouse = [0, 0, 0, 0];
  private time = 0;
  /** When the clock last moved; `null` while it is paused. */
  private tickedAt: number | null = null;

  constructor(root: HTMLElement, listener: PreviewListener) {
    this.listener = listener;
    this.renderer = new Renderer({
      onFrame: (frame, job) => this.onFrame(frame, job),
      onFault: (fault, job) => this.onFault(fault, job),
    });
    this.screen = new Screen({
      onPick: (pixel) => listener.onPick(pixel),
      onDrag: (mouse) => {
        this.mouse = mouse;
        this.onInputs();
      },
    });
    const closeWatch = (): void => {
      this.watch(null);
      this.screen.root.focus();
    };
    const close = iconButton("close", "Back to the colours", closeWatch, "Esc");
    this.watchBar = element("div", { class: "watch-bar", hidden: true }, this.watchTitle, this.watchScale, close);
    const overlays = [this.table, this.watchBar, this.nanButton, this.progress, this.message, this.screen.readout];
    fill(root, element("div", { class: "stage" }, this.screen.root, ...overlays), this.createBar());
    root.addEventListener("keydown", ({ key }) => key === "Escape" && this.point !== null && closeWatch());
    this.screen.root.addEventListener("keydown", (event) => {
      if (event.key !== " ") return;
      event.preventDefault();
      this.setPlaying(this.tickedAt === null);
    });
  }

  get inputs(): Inputs {
    const [width, height] = this.sizeMenu.value.split("×").map(Number);
    const { time, mouse, settings } = this;
    return { width, height, time, mouse, mediump: this.mediumpBox.checked ? 16 : 32, settings: new Map(settings) };
  }

  /** Starts afresh, for a project that has yet to be compiled. */
  reset({ capture }: Project): void {
    this.shown = null;
    this.frame = null;
    this.mouse = [0, 0, 0, 0];
    this.nanButton.hidden = true;
    fill(this.progress);
    this.renderer.forgetSpeed();
    this.screen.clear();
    fill(this.sizeMenu, ...options(capture === null ? SIZES : [`${capture.width} × ${capture.height}`]));
    this.screen.resize(this.inputs.width, this.inputs.height);
    this.setTime(0);
    this.watch(null);
    this.setPlaying(!matchMedia("(prefers-reduced-motion)").matches);
  }

  /** A project that does not compile leaves the last picture. */
  show(project: Project, summary: Summary): void {
    this.isOutdated = !summary.ok;
    if (summary.ok) this.shown = { project, summary };
    this.clock.hidden = !this.shown?.summary.isAnimated;
    this.say(null);
    if (!summary.ok) return;
    this.progress.textContent = "Drawing…";
    this.redraw();
  }

  watch(point: WatchPoint | null): void {
    this.point = point;
    this.watchBar.hidden = point === null;
    this.table.hidden = true;
    fill(this.watchTitle, point && titleOf(point));
    fill(this.watchScale, point && "Drawing…");
    this.redraw();
  }

  followEdit({ file, moveLine }: Edit): void {
    if (this.point?.file === file) this.point = { ...this.point, line: moveLine(this.point.line), column: undefined };
  }

  setPlaying(isPlaying: boolean): void {
    if (this.playSlot.hasChildNodes() && isPlaying === (this.tickedAt !== null)) return;
    this.tickedAt = isPlaying ? performance.now() : null;
    const toggle = iconButton(isPlaying ? "pause" : "play", isPlaying ? "Pause" : "Play", () =>
      this.setPlaying(!isPlaying),
    );
    toggle.dataset.key = "play";
    fill(this.playSlot, toggle);
    if (!this.shown?.summary.isAnimated) return;
    if (isPlaying) this.listener.onMoveOn();
    this.redraw();
  }

  redraw(): void {
    if (this.shown === null) return;
    const { project, summary } = this.shown;
    const isInVertex = project.files.some(({ name, stage }) => name === this.point?.file && stage === "vertex");
    const isMoving = this.tickedAt !== null && summary.isAnimated;
    const point = isInVertex ? null : this.point;
    this.renderer.request({ project, inputs: this.inputs, point, canShrink: summary.canShrink, isMoving });
    if (isInVertex) this.showTable();
  }

  private createBar(): HTMLElement {
    const rewind = (): void => {
      this.setTime(0);
      this.onInputs();
    };
    this.timeBox.onfocus = () => this.setPlaying(false);
    this.timeBox.oninput = () => {
      this.time = this.timeBox.valueAsNumber || 0;
      this.onInputs();
    };
    this.mediumpBox.onchange = () => this.onInputs();
    this.sizeMenu.onchange = () => {
      this.listener.onMoveOn();
      this.screen.resize(this.inputs.width, this.inputs.height);
      this.redraw();
    };
    fill(this.clock, this.playSlot, iconButton("rewind", "Rewind", rewind), element("label", {}, this.timeBox, "s"));
    const title = "Give mediump and lowp floats 16 bits, as phones do";
    const mediump = element("label", { class: "mediump", title }, this.mediumpBox, "16-bit mediump");
    return element("div", { class: "transport" }, this.clock, mediump, this.sizeMenu);
  }

  private onInputs(): void {
    this.redraw();
    this.listener.onInputs();
  }

  private setTime(seconds: number): void {
    this.timeBox.value = seconds.toFixed(2);
    this.time = seconds;
  }

  private tick(): void {
    if (this.tickedAt === null || !this.shown?.summary.isAnimated) return;
    const now = performance.now();
    // A hidden tab, or a shader that did not run, must not make the clock jump.
    this.setTime(this.time + Math.min((now - this.tickedAt) / 1000, 1));
    this.tickedAt = now;
    this.redraw();
  }

  private say(message: string | null): void {
    const outdated = this.shown === null ? "The shader has errors." : "The last version without errors";
    const text = message ?? (this.isOutdated ? outdated : null);
    this.message.classList.toggle("aside", message === null && this.shown !== null);
    fill(this.message, text !== null && prose(text));
  }

  private onFrame(frame: Frame, { project, point, isMoving, inputs }: Job): void {
    if (project !== this.shown?.project) return;
    this.frame = frame;
    this.screen.show(frame);
    this.say(null);
    this.listener.onRunError(null);
    const share = (inputs.width * inputs.height) / (frame.image.width * frame.image.height);
    this.progress.textContent = share > 1 ? `${frame.image.width} × ${frame.image.height}` : "";
    this.nanButton.hidden = frame.nanCount === 0;
    this.nanButton.textContent = `NaN in ${count(Math.round(frame.nanCount * share), "pixel")}: trace one`;
    if (point !== null) {
      fill(this.watchTitle, titleOf(point, frame.kind));
      fill(this.watchScale, scaleOf(frame));
    }
    if (isMoving) requestAnimationFrame(() => this.tick());
  }

  private onFault(fault: Diagnostic | string, { project, point }: Job): void {
    if (project !== this.shown?.project) return;
    this.screen.clear();
    this.nanButton.hidden = true;
    fill(this.progress);
    fill(this.watchScale);
    this.say(`There is no picture: ${typeof fault === "string" ? fault : fault.message}.`);
    if (point === null && typeof fault !== "string") this.listener.onRunError(fault);
  }

  private pickNaN(): void {
    if (this.frame !== null) this.listener.onPick(this.screen.pixelAt(...findNaN(this.frame)));
  }

  private async fillTable(): Promise<void> {
    const { shown, point } = this;
    if (shown === null || point === null) return;
    const result = await this.tableWorker.call(shown.project, "watchRows", this.inputs, point).catch(messageOf);
    if (point !== this.point) return;
    this.table.hidden = false;
    fill(this.watchScale);
    const failure = typeof result === "string";
    fill(this.table, failure ? prose(`There is no table: ${result}.`) : tableOf(result.rows, result.count));
  }
}
