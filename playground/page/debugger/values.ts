/** Variables as rows that unfold. */
import type { ValueTree } from "../../../src/api/debug.ts";
import { button, type Child, element } from "../dom.ts";
import { icon, iconButton } from "../icons.ts";
import { hexColor, shortened } from "../text.ts";

export interface ValueActions {
  /** The expressions of the rows that are unfolded. */
  readonly unfolded: Set<string>;
  onUnfold(): void;
  onWatch(expression: string): void;
  onExplain?(expression: string): void;
}

const NUMERIC_TYPE = /^(bool|u?int|float|double|[biud]?vec\d|d?mat\d(x\d)?)$/;

export function swatch(channels: readonly number[]): HTMLElement {
  const made = element("span", { class: "swatch" });
  made.style.background = hexColor(channels);
  return made;
}

function swatchOf({ type, value, isSet }: ValueTree): Child {
  const channels = /^vec[34]$/.test(type) && isSet ? (value as number[]) : [];
  return channels.length > 0 && channels.every((channel) => channel >= 0 && channel <= 1.25) && swatch(channels);
}

/** The type has a column of its own, so a vector needs no constructor. */
export function valueText({ text, type, isSet, children }: ValueTree): string {
  if (!isSet && !children.some((child) => child.isSet)) return "not set";
  return shortened(text.startsWith(`${type}(`) ? text.slice(type.length) : text);
}

function expressionOf(parent: string, { name }: ValueTree): string {
  const owner = /^[\w.[\]]+$/.test(parent) ? parent : `(${parent})`;
  return name.startsWith("[") ? owner + name : `${owner}.${name}`;
}

function foldButton(expression: string, { unfolded, onUnfold }: ValueActions): HTMLElement {
  const toggle = (): void => {
    if (!unfolded.delete(expression)) unfolded.add(expression);
    onUnfold();
  };
  const label = `Parts of ${expression}`;
  const state = String(unfolded.has(expression));
  return button(
    { class: "fold", "aria-label": label, "aria-expanded": state, "data-key": label },
    toggle,
    icon("open"),
  );
}

/** `expression` names the value in GLSL; it is `null` for one that has no name. */
export function valueRows(
  tree: ValueTree,
  expression: string | null,
  actions: ValueActions,
  depth: number = 0,
): HTMLElement[] {
  const { name, type, text, qualifiers, children, isSet } = tree;
  const { onWatch, onExplain, unfolded } = actions;
  const hasName = expression !== null;
  const attributes = { class: "name", title: `Show ${expression} as a picture`, "data-key": `watch ${expression}` };
  const isAbnormal = /\b(NaN|Infinity)\b/.test(text);
  const row = element(
    "div",
    { class: "variable" },
    hasName && children.length > 0 ? foldButton(expression, actions) : element("span", { class: "fold" }),
    hasName && NUMERIC_TYPE.test(type)
      ? button(attributes, () => onWatch(expression), name)
      : element("span", { class: "name" }, name),
    element(
      "span",
      { class: `value${isAbnormal ? " abnormal" : ""}${isSet ? "" : " unset"}`, title: text },
      swatchOf(tree),
      valueText(tree),
    ),
    element("span", { class: "type", title: [...qualifiers, type].join(" ") }, type),
    hasName && onExplain
      ? iconButton("origins", `Where ${expression} came from`, () => onExplain(expression))
      : element("span", { class: "icon" }),
  );
  row.style.setProperty("--depth", String(depth));
  if (!hasName || !unfolded.has(expression)) return [row];
  return [row, ...children.flatMap((child) => valueRows(child, expressionOf(expression, child), actions, depth + 1))];
}
