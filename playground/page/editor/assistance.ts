/** Diagnostics, hover and completion, from `tepui/service` in a worker. */
import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { type EditorState, type Extension, Prec, type TransactionSpec } from "@codemirror/state";
import { type EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
import type { Diagnostic } from "../../../src/api/index.ts";
import type { Completion, Hover, Position } from "../../../src/api/service.ts";
import type { WatchPoint } from "../../model.ts";
import { button, element, prose } from "../dom.ts";
import { hintsOf } from "../problems.ts";
import { positionOf, rangeOf } from "./places.ts";

export interface Assistant {
  hover(at: Position): Promise<Hover | undefined>;
  completions(at: Position): Promise<Completion[]>;
  watch(point: WatchPoint): void;
}

/** Part of a name, a `#`, or a dot that is not in a number. */
const START_OF_NAME = /(\b[A-Za-z_]\w*\.?|[)\]]\.|#)$/;

export function markDiagnostics(state: EditorState, diagnostics: readonly Diagnostic[]): TransactionSpec {
  const marks = diagnostics.map((diagnostic) => {
    const message = [diagnostic.message, ...hintsOf(diagnostic)].join("\n");
    const { severity } = diagnostic;
    return { ...rangeOf(state.doc, diagnostic), severity, message, renderMessage: () => prose(message) };
  });
  return setDiagnostics(state, marks);
}

/** A field is watched with what stands before it, as in `ray.origin`. */
function watchPointOf({ doc }: EditorState, file: string, from: number, to: number): WatchPoint {
  const before = doc.sliceString(Math.max(doc.lineAt(from).from, from - 200), from);
  const owner = /(?:\w+(?:\[\w+\])*\.)*$/.exec(before)?.[0] ?? "";
  return { ...positionOf(doc, file, from), expression: owner + doc.sliceString(from, to) };
}

export function assistance(file: string, assistant: Assistant): Extension {
  const complete = async (context: CompletionContext): Promise<CompletionResult | null> => {
    const { state, pos, explicit } = context;
    const isAsked = explicit || context.matchBefore(START_OF_NAME) !== null;
    if (!isAsked || syntaxTree(state).resolveInner(pos, -1).name === "comment") return null;
    const found = await assistant.completions(positionOf(state.doc, file, pos));
    return {
      from: context.matchBefore(/\w+/)?.from ?? pos,
      // The service puts the nearest names first.
      options: found.map(({ name, detail }, index) => ({ label: name, detail, boost: -index / found.length })),
      validFor: /^\w*$/,
    };
  };

  const hover = async ({ state }: EditorView, offset: number): Promise<Tooltip | null> => {
    const found = await assistant.hover(positionOf(state.doc, file, offset));
    if (found === undefined) return null;
    const { from, to } = rangeOf(state.doc, found.location);
    const isValue = state.sliceDoc(to, to + 1) !== "(" && !/^(struct|#)/.test(found.code);
    const watch = (): void => assistant.watch(watchPointOf(state, file, from, to));
    const dom = element(
      "div",
      { class: "hover" },
      element("pre", {}, found.code),
      found.documentation !== "" && element("p", {}, prose(found.documentation)),
      isValue && button({}, watch, "Show as a picture"),
    );
    return { pos: from, end: to, above: true, create: () => ({ dom }) };
  };

  const watchSelection = ({ state }: EditorView): boolean => {
    const { main } = state.selection;
    const range = main.empty ? state.wordAt(main.head) : main;
    if (range !== null) assistant.watch(watchPointOf(state, file, range.from, range.to));
    return true;
  };

  return [
    autocompletion({ override: [complete], icons: false }),
    hoverTooltip(hover, { hideOnChange: true }),
    Prec.high(keymap.of(["Ctrl-Enter", "Meta-Enter"].map((key) => ({ key, run: watchSelection })))),
  ];
}
