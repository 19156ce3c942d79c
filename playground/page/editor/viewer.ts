/** Shows an output, however long it is. */
import { defaultKeymap } from "@codemirror/commands";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { highlighting } from "./highlight.ts";

export function createViewer(): EditorView {
  return new EditorView();
}

/** The text keeps its scroll position while `label` stays the same. */
export function showInViewer(view: EditorView, text: string, label: string): void {
  if (view.contentDOM.ariaLabel === label) {
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
    return;
  }
  const extensions = [
    highlighting,
    lineNumbers(),
    keymap.of([...defaultKeymap, ...searchKeymap]),
    EditorState.readOnly.of(true),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": label }),
  ];
  view.setState(EditorState.create({ doc: text, extensions }));
  view.scrollDOM.scrollTop = 0;
}
