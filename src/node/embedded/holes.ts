/** Puts something that parses in the place of each `${…}` whose value is unknown. */
import { type Document, type Edit, edited, type MappedText } from "./mapped-text.ts";
import { HOLE, isName, scan, type Token } from "./scan.ts";

/** A name that nothing declares. The checker reports that once, and then lets it pass for a value of any type. */
export const STAND_IN = "tepui_unknown";

export interface Hole {
  /** In the text with stand-ins. */
  readonly start: number;
  readonly end: number;
  /** It may declare names or define macros, which a part of an expression cannot. */
  readonly mayDeclare: boolean;
}

export interface FilledText {
  readonly mapped: MappedText;
  readonly holes: readonly Hole[];
}

const WORDS_BEFORE_VALUES = new Set(["return", "case", "else"]);

interface Neighbours {
  readonly before: Token | undefined;
  readonly after: Token | undefined;
  readonly afterNext: Token | undefined;
}

function startsStatement({ before }: Neighbours): boolean {
  return before === undefined || before.directive !== undefined || /^[;{}\ue000]$/.test(before.text);
}

/** Whole declarations or statements, or qualifiers: the text parses without them. */
function canBeLeftOut(token: Token, neighbours: Neighbours): boolean {
  const { after, afterNext } = neighbours;
  if (token.directive !== undefined || !/^\ue000+$/.test(token.text) || !startsStatement(neighbours)) return false;
  if (after === undefined || after.text === "}" || after.text.startsWith(HOLE)) return true;
  if (after.startsLine) return isName(after) || /^[#{]$/.test(after.text);
  // In `${type} name = …` it is a type.
  return isName(after) && isName(afterNext);
}

function mayDeclare(token: Token, neighbours: Neighbours, parentheses: number): boolean {
  const { before } = neighbours;
  if (token.directive === "define") return before?.text === "define";
  if (token.directive !== undefined || startsStatement(neighbours) || before === undefined) return true;
  if (isName(before)) return !WORDS_BEFORE_VALUES.has(before.text);
  // As the parameters of a function, or one more variable of a declaration.
  const mayBeParameters = /^[(,]$/.test(before.text) && neighbours.afterNext?.text === "{";
  return mayBeParameters || (before.text === "," && parentheses === 0);
}

/** Makes one token of a hole and what is written right against it, as in `${n}.0` or `light${i}`. */
function withHolesJoined(tokens: readonly Token[]): Token[] {
  const runs: Token[][] = [];
  const canJoin = ({ text }: Token): boolean => /^[\w.\ue000]/.test(text);
  for (const token of tokens) {
    const run = runs.at(-1) ?? [];
    const last = run.at(-1);
    if (last?.end === token.start && run[0].text !== "." && canJoin(last) && canJoin(token)) run.push(token);
    else runs.push([token]);
  }
  return runs.flatMap((run) => {
    const text = run.map((token) => token.text).join("");
    return text.includes(HOLE) ? { ...run[0], text, end: run[run.length - 1].end } : run;
  });
}

export function fillHoles(document: Document): FilledText {
  const tokens = document.text.includes(HOLE) ? withHolesJoined(scan(document.text)) : [];
  const edits: Edit[] = [];
  const holes: Hole[] = [];
  let shift = 0;
  let parentheses = 0;
  for (const [index, token] of tokens.entries()) {
    if (token.text === "(") parentheses++;
    if (token.text === ")") parentheses--;
    if (!token.text.includes(HOLE)) continue;
    const neighbours = { before: tokens[index - 1], after: tokens[index + 1], afterNext: tokens[index + 2] };
    const text = canBeLeftOut(token, neighbours) ? " " : STAND_IN;
    const start = token.start + shift;
    edits.push({ start: token.start, end: token.end, text });
    holes.push({ start, end: start + text.length, mayDeclare: mayDeclare(token, neighbours, parentheses) });
    shift += text.length - (token.end - token.start);
  }
  return { mapped: edited(document, edits), holes };
}
