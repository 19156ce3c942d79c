/** Marks the step at which the debugger stands, with a remark after its line. */
import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import type { Location } from "../../../src/api/service.ts";
import { element } from "../dom.ts";
import { rangeOf } from "./places.ts";

export interface StepMark {
  readonly location: Location;
  readonly remark: string;
}

class Remark extends WidgetType {
  private readonly text: string;

  constructor(text: string) {
    super();
    this.text = text;
  }

  toDOM(): HTMLElement {
    return element("span", { class: "cm-step-remark" }, this.text);
  }
}

function decorate(doc: Text, { location, remark }: StepMark): DecorationSet {
  const { from, to } = rangeOf(doc, location);
  const ranges = [Decoration.line({ class: "cm-step-line" }).range(doc.lineAt(from).from)];
  if (to > from) ranges.push(Decoration.mark({ class: "cm-step" }).range(from, to));
  if (remark !== "") ranges.push(Decoration.widget({ widget: new Remark(remark), side: 1 }).range(doc.lineAt(to).to));
  return Decoration.set(ranges, true);
}

export const setStepMark = StateEffect.define<StepMark | null>();

export const currentStep = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(old, { changes, effects, newDoc }) {
    const effect = effects.find((each) => each.is(setStepMark));
    if (effect === undefined) return old.map(changes);
    return effect.value === null ? Decoration.none : decorate(newDoc, effect.value);
  },
  provide: (field) => EditorView.decorations.from(field),
});
