import { button } from "./dom.ts";

const SVG = "http://www.w3.org/2000/svg";

/** Strokes on a grid of 16 by 16. */
const PATHS = {
  play: "M4.5 2.5v11l9-5.5z",
  pause: "M5 3v10M11 3v10",
  rewind: "M2.5 2.5v4h4M2.9 6.5A5.3 5.3 0 1 1 3 10.2",
  close: "M4 4l8 8M12 4l-8 8",
  open: "M6 4l4 4-4 4",
  toEnd: "M3 3v10l7-5zM13 3v10",
  toStart: "M13 3v10L6 8zM3 3v10",
  over: "M2 9a6.2 6.2 0 0 1 11.5-2M13.8 3v4.3H9.5M8 12.5h.01",
  back: "M14 9A6.2 6.2 0 0 0 2.5 7M2.2 3v4.3h4.3M8 12.5h.01",
  into: "M8 2v7.5M4.5 6.5L8 10l3.5-3.5M8 13.5h.01",
  out: "M8 10V2.5M4.5 5.5L8 2l3.5 3.5M8 13.5h.01",
  origins: "M5 5.5A3 3 0 1 1 9.3 8.2Q8 8.8 8 10M8 13.2h.01",
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): SVGElement {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return svg;
}

export function iconButton(name: IconName, label: string, onClick: () => void, shortcut?: string): HTMLButtonElement {
  const title = shortcut === undefined ? label : `${label} (${shortcut})`;
  return button({ class: "icon", "aria-label": label, "data-key": label, title }, onClick, icon(name));
}
