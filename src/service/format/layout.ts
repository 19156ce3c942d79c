import type { Atom } from "./atoms.ts";
import { alignTables } from "./tables.ts";

/** Puts planned atoms on lines, and breaks those that are too long. */

export interface Style {
  /** Columns to a level. */
  readonly indent: number;
  readonly usesTabs: boolean;
  readonly width: number;
  readonly lineEnd: string;
}

interface Line {
  /** Line ends before it. */
  readonly breaks: number;
  readonly margin: number;
  readonly code: string;
  /** The `//` comment that follows its code. */
  readonly comment: string;
  padding: number;
}

/** Deeper code is indented no further, so that the output stays in proportion to the input. */
const WIDEST_MARGIN = 160;

function marginOf({ indentation }: Atom, style: Style): number {
  const { anchor, levels, alignWith } = indentation;
  const isAligned = alignWith?.breaks === 0 && alignWith.kind !== "line-comment" && !style.usesTabs;
  if (isAligned && alignWith.column <= style.width / 2) return alignWith.column;
  return Math.min((anchor?.margin ?? 0) + levels * style.indent, WIDEST_MARGIN);
}

/** Places the atoms of the line that begins at `start`, and gives the index after its last. */
function fillLine(atoms: readonly Atom[], start: number, style: Style): number {
  const margin = marginOf(atoms[start], style);
  // A break near the start of a line gains little.
  const earliest = margin + (style.width - margin) / 4;
  let column = margin;
  let best: number | undefined;
  let leastCost = Number.POSITIVE_INFINITY;
  for (let index = start; index < atoms.length; index++) {
    const atom = atoms[index];
    if (index > start && atom.breaks > 0) return index;
    const cost = index > start && column > Math.max(earliest, margin + style.indent) ? atom.breakCost : undefined;
    if (cost !== undefined && cost <= leastCost) [best, leastCost] = [index, cost];
    atom.margin = margin;
    atom.column = index > start && atom.hasSpace ? column + 1 : column;
    column = atom.column + atom.text.length;
    if (column > style.width && best !== undefined && !atom.kind.endsWith("comment")) {
      atoms[best].breaks = 1;
      return best;
    }
  }
  return atoms.length;
}

function lineOf(atoms: readonly Atom[]): Line {
  const last = atoms[atoms.length - 1];
  const comment = atoms.length > 1 && last.kind === "line-comment" ? last.text : "";
  const code = atoms
    .slice(0, comment === "" ? atoms.length : -1)
    .map(({ hasSpace, padding, text }, index) => " ".repeat(hasSpace && index > 0 ? padding + 1 : padding) + text)
    .join("");
  return { breaks: atoms[0].breaks, margin: atoms[0].margin, code, comment, padding: 1 };
}

const WIDEST_PADDING = 32;

function lengthOf({ margin, code }: Line): number {
  return margin + code.length;
}

/** Lines up the comments that end neighbouring lines. */
function alignComments(lines: readonly Line[], { usesTabs }: Style): void {
  for (let start = 0, end = 0; start < lines.length; start = end) {
    const continues = ({ comment, breaks, margin }: Line): boolean =>
      comment !== "" && breaks === 1 && (!usesTabs || margin === lines[start].margin);
    end = start + 1;
    while (lines[start].comment !== "" && end < lines.length && continues(lines[end])) end++;
    const run = lines.slice(start, end);
    const longest = run.reduce((length, line) => Math.max(length, lengthOf(line)), 0);
    if (run.some((line) => longest - lengthOf(line) > WIDEST_PADDING)) continue;
    for (const line of run) line.padding = longest - lengthOf(line) + 1;
  }
}

export function layOut(atoms: readonly Atom[], style: Style): string {
  const filled: Atom[][] = [];
  for (let start = 0; start < atoms.length; ) {
    const end = fillLine(atoms, start, style);
    filled.push(atoms.slice(start, end));
    start = end;
  }
  alignTables(atoms);
  const lines = filled.map(lineOf);
  alignComments(lines, style);
  const texts = lines.map(({ breaks, margin, code, comment, padding }) => {
    const indentation = style.usesTabs ? "\t".repeat(margin / style.indent) : " ".repeat(margin);
    return style.lineEnd.repeat(breaks) + indentation + code + (comment === "" ? "" : " ".repeat(padding) + comment);
  });
  return texts.join("") + (lines.length === 0 ? "" : style.lineEnd);
}
