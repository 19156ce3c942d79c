import { button, element, fill } from "./dom.ts";

/** A row of tabs for one panel, whose owner shows what is selected. */
export class Tabs {
  readonly list: HTMLElement;
  selected = "";
  private readonly panel: HTMLElement;
  private readonly onSelect: (name: string) => void;
  private buttons = new Map<string, HTMLButtonElement>();

  constructor(label: string, panel: HTMLElement, onSelect: (name: string) => void) {
    this.list = element("div", { class: "tabs", role: "tablist", "aria-label": label });
    this.list.addEventListener("keydown", (event) => this.onKey(event));
    this.panel = panel;
    this.onSelect = onSelect;
    panel.role = "tabpanel";
  }

  /** The selection stays if its name does. */
  setNames(names: readonly string[]): void {
    const tab = (name: string): HTMLButtonElement => button({ role: "tab" }, () => this.select(name), name);
    this.buttons = new Map(names.map((name) => [name, tab(name)]));
    fill(this.list, ...this.buttons.values());
    this.select(this.buttons.has(this.selected) ? this.selected : names[0]);
  }

  select(name: string): void {
    this.selected = name;
    this.panel.ariaLabel = name;
    for (const [each, tab] of this.buttons) {
      tab.ariaSelected = String(each === name);
      tab.tabIndex = each === name ? 0 : -1;
    }
    this.onSelect(name);
  }

  setBadge(name: string, amount: number, severity: string): void {
    const tab = this.buttons.get(name);
    if (tab) fill(tab, name, amount > 0 && element("span", { class: `badge ${severity}` }, String(amount)));
  }

  private onKey(event: KeyboardEvent): void {
    const names = [...this.buttons.keys()];
    const at = names.indexOf(this.selected);
    const wanted = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    this.select(names[(wanted + names.length) % names.length]);
    this.buttons.get(this.selected)?.focus();
  }
}
