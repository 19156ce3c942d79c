/** Finds the marked templates of a script that does not parse, as while it is being typed. */
import type { Document, Piece } from "./mapped-text.ts";
import { HOLE } from "./scan.ts";
import { cook } from "./values.ts";

export interface LooseTemplate {
  readonly start: number;
  readonly end: number;
  readonly pieces: readonly Piece[];
  /** Of the variable or the property that holds it. */
  readonly name: string | undefined;
}

const MARK = /(?:(?<![\w$`])glsl|\/\*\*?\s*glsl\s*\*\/)\s*`/gi;
const COMMENT_LINE = /^\s*(?:\/\/|\*)/;

/** The offset after the `}` that closes a `${`. */
function holeEnd(code: string, start: number): number | undefined {
  const braces = /[{}]/g;
  braces.lastIndex = start;
  let depth = 0;
  for (let brace = braces.exec(code); brace !== null; brace = braces.exec(code)) {
    depth += brace[0] === "{" ? 1 : -1;
    if (depth === 0) return braces.lastIndex;
  }
  return undefined;
}

function readTemplate(script: Document, start: number): Omit<LooseTemplate, "name"> | undefined {
  const stops = /\\[\s\S]|\$\{|`/g;
  const parts: Piece[][] = [];
  let copied = start;
  stops.lastIndex = start;
  for (let stop = stops.exec(script.text); stop !== null; stop = stops.exec(script.text)) {
    if (stop[0].startsWith("\\")) continue;
    parts.push(cook(script, copied, stop.index));
    if (stop[0] === "`") return { start, end: stop.index, pieces: parts.flat() };
    const end = holeEnd(script.text, stop.index);
    if (end === undefined) break;
    parts.push([{ text: HOLE, origin: script, start: stop.index, end }]);
    copied = end;
    stops.lastIndex = end;
  }
  return undefined;
}

export function looseTemplates(script: Document): LooseTemplate[] {
  const templates: LooseTemplate[] = [];
  for (const mark of script.text.matchAll(MARK)) {
    if (mark.index <= (templates.at(-1)?.end ?? -1)) continue;
    const [line, column] = script.placeAt(mark.index);
    const before = script.lineText(line).slice(Math.max(column - 200, 0), column - 1);
    if (COMMENT_LINE.test(before)) continue;
    const template = readTemplate(script, mark.index + mark[0].length);
    // With no end to this one, any later backtick is out of step.
    if (template === undefined) break;
    templates.push({ ...template, name: /(\w+)(?:\s*:\s*string)?\s*[=:]\s*$/.exec(before)?.[1] });
  }
  return templates;
}
