import { element } from "./dom.ts";

const [LEAST, MOST, STEP] = [20, 85, 2];

/** Puts a handle after `pane`, which sets its share of the parent by dragging or by the arrow keys. */
export function addSplitter(pane: HTMLElement, direction: "row" | "column", label: string, initial: number): void {
  const handle = element("div", {
    class: `splitter ${direction}-splitter`,
    role: "separator",
    tabindex: 0,
    "aria-label": label,
    "aria-orientation": direction === "row" ? "vertical" : "horizontal",
  });
  let percent = initial;
  const resize = (wanted: number): void => {
    percent = Math.min(Math.max(wanted, LEAST), MOST);
    pane.style.setProperty("--share", `${percent}%`);
    handle.ariaValueNow = percent.toFixed();
  };
  handle.onpointerdown = (event) => {
    event.preventDefault();
    handle.setPointerCapture(event.pointerId);
  };
  handle.onpointermove = ({ pointerId, clientX, clientY }) => {
    if (!handle.hasPointerCapture(pointerId)) return;
    const { left, top, width, height } = (pane.parentElement as HTMLElement).getBoundingClientRect();
    resize(100 * (direction === "row" ? (clientX - left) / width : (clientY - top) / height));
  };
  handle.onkeydown = ({ key }) => {
    const change = { ArrowLeft: -STEP, ArrowUp: -STEP, ArrowRight: STEP, ArrowDown: STEP }[key];
    resize(percent + (change ?? 0));
  };
  resize(initial);
  pane.after(handle);
}
