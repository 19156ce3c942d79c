/** Breakpoints live in the editor's state, so that they move with their lines. */
import { type EditorState, type Extension, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { type BlockInfo, type EditorView, GutterMarker, gutter, keymap, lineNumbers } from "@codemirror/view";

class Marker extends GutterMarker {
  override elementClass = "cm-breakpoint";
  readonly condition: string;

  constructor(condition: string) {
    super();
    this.condition = condition;
  }
}

/** A `condition` of `null` clears the breakpoint. */
export const setBreakpoint = StateEffect.define<{ line: number; condition: string | null }>();

const markers = StateField.define<RangeSet<Marker>>({
  create: () => RangeSet.empty,
  update(old, { changes, effects, newDoc }) {
    let set = old.map(changes);
    for (const effect of effects) {
      if (!effect.is(setBreakpoint)) continue;
      const { line, condition } = effect.value;
      const add = condition === null ? [] : [new Marker(condition).range(newDoc.line(line).from)];
      set = set.update({ filter: (from) => newDoc.lineAt(from).number !== line, add });
    }
    return set;
  },
});

/** Conditions by line. */
export function breakpointsOf(state: EditorState): Map<number, string> {
  const found = new Map<number, string>();
  state.field(markers).between(0, state.doc.length, (from, _, { condition }) => {
    found.set(state.doc.lineAt(from).number, condition);
  });
  return found;
}

function toggle(view: EditorView, offset: number): boolean {
  const line = view.state.doc.lineAt(offset).number;
  view.dispatch({ effects: setBreakpoint.of({ line, condition: breakpointsOf(view.state).has(line) ? null : "" }) });
  return true;
}

const domEventHandlers = { mousedown: (view: EditorView, { from }: BlockInfo): boolean => toggle(view, from) };

/** With the line numbers, since a click on one sets a breakpoint too. */
export const breakpointGutter: Extension = [
  markers,
  gutter({ class: "cm-breakpoints", markers: ({ state }) => state.field(markers), domEventHandlers }),
  lineNumbers({ domEventHandlers }),
  keymap.of([{ key: "F9", run: (view) => toggle(view, view.state.selection.main.head) }]),
];
