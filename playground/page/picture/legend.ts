/** What a watch shows, in words, as a colour scale, or for vertices as a table. */
import type { WatchRow } from "../../../src/api/debug.ts";
import type { WatchPoint } from "../../model.ts";
import { element, prose } from "../dom.ts";
import { count, shortened, shortNumber } from "../text.ts";
import type { Frame } from "./frame.ts";

export function titleOf({ expression, line, hit }: WatchPoint, kind?: Frame["kind"]): HTMLElement {
  if (expression !== undefined) return prose(`\`${expression}\` at line ${line}${hit ? `, pass ${hit}` : ""}`);
  return prose(`${kind === "loop" ? "Rounds of the loop" : "The branch"} at line ${line}`);
}

export function scaleOf({ kind, components, range }: Frame): HTMLElement {
  const [low, high] = kind === "branch" ? ["never", "always"] : range.map(shortNumber);
  const ramp = element("span", { class: `ramp ${kind === "value" && components > 1 ? "vector" : kind}` });
  return element("span", { class: "scale" }, low, ramp, high);
}

export function tableOf(rows: readonly WatchRow[], total: number): HTMLElement {
  const row = (cell: "th" | "td", texts: readonly string[]): HTMLElement =>
    element("tr", {}, ...texts.map((text) => element(cell, {}, text)));
  return element(
    "table",
    {},
    total > rows.length && element("caption", {}, `The first ${rows.length} of ${count(total, "row")}`),
    row("th", ["Vertex", "Instance", "Value"]),
    ...rows.map(({ invocation, text, value }) =>
      row("td", [`${invocation.vertex}`, `${invocation.instance}`, value === null ? "not reached" : shortened(text)]),
    ),
  );
}
