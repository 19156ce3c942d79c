import type { Diagnostic } from "../../src/api/index.ts";
import { button, element, prose } from "./dom.ts";

export interface ProblemRow extends Pick<Diagnostic, "severity" | "message"> {
  readonly place: string;
  readonly notes?: readonly string[];
}

/** One line in a list of diagnostics or findings. */
export function problemRow({ severity, message, place, notes = [] }: ProblemRow, onClick: () => void): HTMLElement {
  return button(
    { class: `problem ${severity}`, "data-key": `${place} ${message}` },
    onClick,
    element("span", { class: "dot", role: "img", "aria-label": severity }),
    element("span", {}, prose(message), ...notes.map((note) => element("small", {}, prose(note)))),
    element("span", { class: "place" }, place),
  );
}

/** The notes that need no place to make sense. */
export function hintsOf({ notes }: Diagnostic): string[] {
  return notes.filter(({ line }) => line === undefined).map(({ message }) => message);
}

export function diagnosticRow(diagnostic: Diagnostic, onReveal: (diagnostic: Diagnostic) => void): HTMLElement {
  const place = `${diagnostic.file}:${diagnostic.line}`;
  return problemRow({ ...diagnostic, place, notes: hintsOf(diagnostic) }, () => onReveal(diagnostic));
}
