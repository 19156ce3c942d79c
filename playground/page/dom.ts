/** Makes elements. A string always becomes a text node, so nothing from a shader is ever read as HTML. */

export type Child = Node | string | false | null | undefined;
type Attributes = Readonly<Record<string, string | number | boolean | undefined>>;

function present(children: readonly Child[]): (Node | string)[] {
  return children.filter((child) => typeof child === "string" || child instanceof Node);
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) made.setAttribute(name, value === true ? "" : String(value));
  }
  made.append(...present(children));
  return made;
}

export function button(attributes: Attributes, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const made = element("button", { type: "button", ...attributes }, ...children);
  made.addEventListener("click", () => onClick());
  return made;
}

export function options(labels: readonly string[]): HTMLOptionElement[] {
  return labels.map((label) => element("option", {}, label));
}

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

/** Replaces the children. If one had the focus, it goes to the new element that has the same `data-key`. */
export function fill(parent: HTMLElement, ...children: Child[]): void {
  const focused = document.activeElement;
  const key = parent.contains(focused) ? focused?.getAttribute("data-key") : null;
  parent.replaceChildren(...present(children));
  if (key) parent.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

/** A message, with what stands in backticks as code. */
export function prose(message: string): HTMLElement {
  const parts = message.split("`").map((part, index) => (index % 2 === 0 ? part : element("code", {}, part)));
  return element("span", { class: "prose" }, ...parts);
}

export function chooseFiles(accept: string, onChosen: (files: File[]) => void): void {
  const input = element("input", { type: "file", accept, multiple: accept === "" });
  input.addEventListener("change", () => onChosen([...(input.files ?? [])]));
  input.click();
}
