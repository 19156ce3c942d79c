/** The controls of the uniforms. */
import { type Control, PATTERNS, type Setting } from "../model.ts";
import { button, chooseFiles, element, fill, options, prose } from "./dom.ts";
import { complain } from "./notice.ts";
import { readTexture } from "./open-files.ts";
import { hexColor, shortNumber } from "./text.ts";

const OWN_PICTURE = "Your picture";
const SLIDER_STEPS = 1000;

/** The numbers of one control, and a way to change some of them. */
interface Numbers {
  readonly control: Control;
  readonly values: readonly number[];
  set(start: number, ...values: number[]): void;
}

function labelOf({ name, initial, kind }: Control, index: number): string {
  if (initial.length === 1) return name;
  return kind === "matrix" ? `${name}, number ${index + 1}` : `${name}.${"xyzw"[index]}`;
}

function numberBox({ control, values, set }: Numbers, index: number): HTMLInputElement {
  const step = control.kind === "integer" ? 1 : "any";
  const min = control.type.startsWith("u") ? 0 : undefined;
  const value = shortNumber(values[index]);
  const box = element("input", { type: "number", step, min, value, "aria-label": labelOf(control, index) });
  box.addEventListener("input", () => box.value !== "" && box.checkValidity() && set(index, box.valueAsNumber));
  return box;
}

function slider(numbers: Numbers, index: number): HTMLElement {
  const { control, values, set } = numbers;
  const [min, max] = control.range;
  const step = control.kind === "integer" ? 1 : (max - min) / SLIDER_STEPS;
  const label = labelOf(control, index);
  const range = element("input", { type: "range", min, max, step, value: values[index], "aria-label": label });
  const box = numberBox(numbers, index);
  range.addEventListener("input", () => {
    box.value = shortNumber(range.valueAsNumber);
    set(index, box.valueAsNumber);
  });
  box.addEventListener("input", () => {
    range.value = box.value;
  });
  return element("div", { class: "slider" }, range, box);
}

function checkbox({ control, values, set }: Numbers, index: number): HTMLElement {
  const label = labelOf(control, index);
  const box = element("input", { type: "checkbox", checked: values[index] !== 0, "aria-label": label });
  box.addEventListener("input", () => set(index, Number(box.checked)));
  return box;
}

function colorWell({ control, values, set }: Numbers): HTMLElement {
  const well = element("input", { type: "color", value: hexColor(values), "aria-label": control.name });
  const text = element("code", {}, well.value);
  well.addEventListener("input", () => {
    text.textContent = well.value;
    set(0, ...[1, 3, 5].map((at) => Number.parseInt(well.value.slice(at, at + 2), 16) / 255));
  });
  return element("div", { class: "row" }, well, text);
}

/** Columns stand side by side, as in mathematics. */
function matrixGrid(numbers: Numbers): HTMLElement {
  const grid = element("div", { class: "matrix" }, ...numbers.values.map((_, index) => numberBox(numbers, index)));
  grid.style.gridTemplateRows = `repeat(${numbers.control.type.at(-1)}, auto)`;
  return grid;
}

function inputsFor(numbers: Numbers): HTMLElement[] {
  const { control, values } = numbers;
  if (control.kind === "matrix") return [matrixGrid(numbers)];
  if (control.kind === "color") return [colorWell(numbers), ...values.slice(3).map(() => slider(numbers, 3))];
  if (control.kind !== "bool") return values.map((_, index) => slider(numbers, index));
  return [element("div", { class: "row" }, ...values.map((_, index) => checkbox(numbers, index)))];
}

export class UniformsPanel {
  readonly root = element("div", { class: "uniforms" });
  private readonly onChange: () => void;
  private readonly settings: Map<string, Setting>;
  private controls: readonly Control[] = [];
  private automatic: readonly string[] = [];

  /** It writes to `settings`, and then calls `onChange`. */
  constructor(settings: Map<string, Setting>, onChange: () => void) {
    this.settings = settings;
    this.onChange = onChange;
  }

  show(controls: readonly Control[], automatic: readonly string[]): void {
    // A new initial value in the source wins over an old setting.
    for (const old of this.controls) {
      const current = controls.find(({ key }) => key === old.key);
      if (current !== undefined && String(current.initial) !== String(old.initial)) this.settings.delete(old.key);
    }
    this.controls = controls;
    this.automatic = automatic;
    this.draw();
  }

  clear(): void {
    this.controls = [];
    fill(this.root);
  }

  private set(key: string, setting: Setting): void {
    this.settings.set(key, setting);
    this.onChange();
  }

  private reset(): void {
    this.settings.clear();
    this.draw();
    this.onChange();
  }

  private draw(): void {
    const hint = "Declare a uniform, such as `uniform float speed; // 0..4 = 1`, and it gets a control here.";
    const automatic = this.automatic.map((name) => `\`${name}\``).join(", ");
    const hasControls = this.controls.length > 0;
    fill(
      this.root,
      ...this.controls.map((control) => this.rowOf(control)),
      !hasControls && element("p", { class: "hint" }, prose(hint)),
      element(
        "footer",
        {},
        prose(automatic && `Set for you: ${automatic}`),
        hasControls && button({ "data-key": "reset" }, () => this.reset(), "Reset"),
      ),
    );
  }

  private rowOf(control: Control): HTMLElement {
    const label = element("div", { class: "label" }, control.name, element("small", {}, control.type));
    const inputs = control.kind === "texture" ? [this.texturePicker(control)] : inputsFor(this.numbersOf(control));
    return element("div", { class: "uniform" }, label, element("div", { class: "inputs" }, ...inputs));
  }

  private numbersOf(control: Control): Numbers {
    const setting = this.settings.get(control.key);
    const isSound = Array.isArray(setting) && setting.length === control.initial.length;
    const values: number[] = [...(isSound ? setting : control.initial)];
    const set = (start: number, ...changed: number[]): void => {
      values.splice(start, changed.length, ...changed);
      this.set(control.key, [...values]);
    };
    return { control, values, set };
  }

  private texturePicker({ key, name }: Control): HTMLElement {
    const setting = this.settings.get(key) ?? PATTERNS[0];
    const isPattern = typeof setting === "string";
    const select = element("select", { "aria-label": name }, ...options(PATTERNS));
    if (!isPattern) select.append(element("option", { disabled: true }, OWN_PICTURE));
    select.value = isPattern ? setting : OWN_PICTURE;
    select.addEventListener("change", () => this.set(key, PATTERNS[select.selectedIndex]));
    const load = async (file: File): Promise<void> => {
      this.set(key, await readTexture(file));
      this.draw();
    };
    const choose = (): void =>
      chooseFiles("image/*", ([file]) => load(file).catch(complain(`Cannot use ${file.name}`)));
    return element("div", { class: "row" }, select, button({ "data-key": key }, choose, "Choose a picture…"));
  }
}
