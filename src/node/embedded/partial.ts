/** Checks shaders of which a part is unknown: the templates of a script, and pieces that a script puts together. */
import type { Diagnostic } from "../../base/diagnostics.ts";
import type { Stage } from "../../lang/stages.ts";
import { certainOnly, hasBalancedBraces } from "./certain.ts";
import type { Hole } from "./holes.ts";
import { Document, edited } from "./mapped-text.ts";
import { hasMain, isName, scan, type Token } from "./scan.ts";

interface TextOptions {
  readonly stage: Stage;
  readonly library: boolean;
  readonly defines: Record<string, string>;
}

/** Checks text as if it were the file that holds it, and under that file's name. */
export type CheckText = (source: string, options: TextOptions) => readonly Diagnostic[];

export interface PartialShader {
  readonly text: string;
  readonly holes: readonly Hole[];
  readonly stage: Stage | undefined;
  readonly defines: Record<string, string>;
  /** Unknown text may come before it. */
  readonly isOpen: boolean;
}

const TEXT_BEFORE: Hole = { start: 0, end: 0, mayDeclare: true };
const GLOBAL_WORDS = new Set(["uniform", "attribute", "varying", "in", "out", "flat", "layout", "precision"]);

/** Whether a piece belongs outside any function, inside one, or is too small a part to tell. */
export function scopeOf(tokens: readonly Token[]): "global" | "function" | undefined {
  const code = tokens.filter((token) => token.directive === undefined);
  if (!hasBalancedBraces(code)) return undefined;
  let depth = 0;
  for (const [index, token] of code.entries()) {
    if ("{(".includes(token.text)) depth++;
    if ("})".includes(token.text)) depth--;
    const isFunction = isName(token) && isName(code[index + 1]) && code[index + 2]?.text === "(";
    if (depth === 0 && (GLOBAL_WORDS.has(token.text) || (isFunction && !/^(return|else)$/.test(token.text)))) {
      return /^[;}]$/.test(code[code.length - 1].text) ? "global" : undefined;
    }
  }
  const continuesOther = /^(else|case|default|\W)$/.test(code[0]?.text ?? "") && code[0].text !== "{";
  return /^[;}]$/.test(code.at(-1)?.text ?? "") && !continuesOther ? "function" : undefined;
}

export function placeKey({ file, line, column, code }: Diagnostic): string {
  return `${file}:${line}:${column}:${code}`;
}

/** What every reading agrees on. */
function common(readings: readonly (() => readonly Diagnostic[])[]): Diagnostic[] {
  let agreed = [...readings[0]()];
  for (const read of readings.slice(1)) {
    if (agreed.length === 0) break;
    const keys = new Set(read().map(placeKey));
    agreed = agreed.filter((diagnostic) => keys.has(placeKey(diagnostic)));
  }
  return agreed;
}

/** Reports only what is certain. Where the stage or the version is unknown, a fault must be one in each. */
export function checkPartial(shader: PartialShader, name: string, check: CheckText): Diagnostic[] {
  const { text, defines } = shader;
  const document = new Document(name, text);
  const tokens = scan(text);
  const isPiece = !hasMain(tokens);
  const scope = isPiece ? scopeOf(tokens) : "global";
  if (scope === undefined) return [];
  const hasVersion = tokens.some((token) => token.directive === "version");
  const isOpen = shader.isOpen || (isPiece && !hasVersion);
  const holes = isOpen ? [TEXT_BEFORE, ...shader.holes] : shader.holes;
  const mayGetVersion = !hasVersion && holes.some((hole) => hole.start <= (tokens[0]?.start ?? 0));

  const reading = (stage: Stage, version: string) => (): Diagnostic[] => {
    const [before, after] = scope === "function" ? ["void tepui_piece() {\n", "\n}"] : ["", ""];
    const framed = edited(document, [
      { start: 0, end: 0, text: version + before },
      { start: text.length, end: text.length, text: after },
    ]);
    const diagnostics = framed.relocate(check(framed.text, { stage, library: isPiece, defines }));
    return certainOnly(diagnostics, document, holes);
  };
  const stages: Stage[] = shader.stage === undefined ? ["fragment", "vertex"] : [shader.stage];
  const versions = mayGetVersion ? ["", "#version 300 es\n"] : [""];
  return common(stages.flatMap((stage) => versions.map((version) => reading(stage, version))));
}
