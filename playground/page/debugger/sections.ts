/** The lists of the debugger's panel, other than those of variables. */
import type { Finding, Step } from "../../../src/api/debug.ts";
import type { TraceSummary } from "../../worker/debugging.ts";
import { button, type Child, element, prose } from "../dom.ts";
import { iconButton } from "../icons.ts";
import { problemRow } from "../problems.ts";
import type { Result } from "../remote.ts";
import { shortened, shortNumber } from "../text.ts";
import type { View } from "./session.ts";
import { swatch } from "./values.ts";

const MOST_ORIGINS = 40;

const OUTCOMES: Readonly<Record<TraceSummary["outcome"], string>> = {
  ended: "",
  absent: "",
  discarded: "discarded",
  hidden: "hidden by the depth test",
  cut: "cut short",
};

export function section(title: Child, rows: readonly Child[], action?: Child): Child {
  return rows.length > 0 && element("div", { class: "group" }, element("h3", {}, title, action), ...rows);
}

export function headline({ invocation, color, outcome }: TraceSummary): Child[] {
  const { pixel, vertex } = invocation;
  return [
    color && swatch(color),
    element("strong", {}, pixel ? `Pixel ${pixel.join(", ")}` : `Vertex ${vertex}`),
    color && element("code", {}, `(${color.map(shortNumber).join(", ")})`),
    OUTCOMES[outcome] !== "" && element("span", { class: "badge warning" }, OUTCOMES[outcome]),
  ];
}

/** What a branch or a loop decided. */
export function decisionOf({ kind, taken, round }: Step): string {
  if (kind === "loop") return taken ? `round ${round}` : "the loop ends";
  return taken === undefined ? "" : `${taken ? "" : "not "}taken`;
}

export function findingRows(trace: TraceSummary, goTo: (step: number) => void): HTMLElement[] {
  const { findings, firstNonFinite, diagnostics, ownSteps } = trace;
  const rowOf = ({ code, message, line, step, count }: Finding): HTMLElement => {
    const isFirst = code === firstNonFinite?.code && step === firstNonFinite.step && message === firstNonFinite.message;
    const prefix = isFirst ? `First ${code === "nan" ? "NaN" : code}: ` : "";
    const place = `line ${line}${count > 1 ? `, ${count}×` : ""}`;
    const severity = code === "nan" || code === "infinity" ? "error" : "warning";
    return problemRow({ severity, message: prefix + message, place }, () => goTo(step));
  };
  const stops = diagnostics.filter(({ code, severity }) => code === "trace-budget" || severity === "error");
  const goToEnd = (): void => goTo(ownSteps[ownSteps.length - 1]);
  return [
    ...findings.map(rowOf),
    ...stops.map(({ severity, message, line }) => problemRow({ severity, message, place: `line ${line}` }, goToEnd)),
  ];
}

export function callStack({ stack, frame }: View, onChoose: (frame: number) => void): HTMLElement {
  const crumbs = stack.map((step, index) => {
    const attributes = { "aria-current": index === frame && "step", "data-key": `frame ${index}` };
    return button(attributes, () => onChoose(index), step.function, element("small", {}, `:${step.line}`));
  });
  return element("nav", { class: "stack", "aria-label": "Call stack" }, ...crumbs.reverse());
}

export function originRows({ origins, lines, diagnostics }: Result<"explain">, goTo: (step: number) => void): Child[] {
  const rows = origins.slice(1, MOST_ORIGINS + 1).map(({ name, text, step }, index) => {
    const line = lines[index + 1];
    const parts = [
      element("code", {}, `${name} = ${shortened(text)}`),
      element("span", { class: "place" }, line === null ? "input" : `line ${line}`),
    ];
    if (step === null || line === null) return element("div", { class: "origin" }, ...parts);
    return button({ class: "origin", "data-key": `origin ${index}` }, () => goTo(step), ...parts);
  });
  const hint = (text: string): HTMLElement => element("p", { class: "hint" }, prose(text));
  if (rows.length === 0) return [hint(diagnostics[0]?.message ?? "Nothing has written it.")];
  return [...rows, origins.length > MOST_ORIGINS + 1 && hint(`These are the nearest ${MOST_ORIGINS}.`)];
}

export function breakpointRows(
  { breakpoints, breakpointFaults }: View,
  onSet: (file: string, line: number, condition: string | null) => void,
): HTMLElement[] {
  return breakpoints.map(({ file, line, condition }, index) => {
    const place = `${file}:${line}`;
    const box = element("input", {
      type: "text",
      value: condition,
      placeholder: "Condition, such as i == 3",
      "aria-label": `Condition at ${place}`,
      "data-key": place,
      spellcheck: "false",
    });
    box.addEventListener("change", () => onSet(file, line, box.value));
    const clear = iconButton("close", `Clear the breakpoint at ${place}`, () => onSet(file, line, null));
    const fault = breakpointFaults[index];
    const why = fault !== undefined && element("span", { class: "why" }, prose(fault));
    return element("div", { class: "breakpoint" }, element("code", {}, place), box, clear, why);
  });
}
