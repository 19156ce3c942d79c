import type { Span } from "../../base/sources.ts";
import { Flag } from "../../lang/qualifiers.ts";
import { FLOAT, INT, innermost, type Type } from "../../lang/types.ts";
import type { Expression, Loop, Statement, Variable } from "../../tree/nodes.ts";
import { isPoisoned } from "../check/checker.ts";
import type { Parser } from "./parser.ts";

/** What WebGL asks of a shader beyond GLSL ES. */

const MAX_STRUCT_NESTING = 4;
/** Chromium refuses a tree this deep as too complex. Other browsers differ, so it is only a warning. */
const CHROMIUM_DEPTH = 256;
/** The levels of Chromium's tree around a function's statements. */
const OUTER_LEVELS = 6;
/** Scalars in a variable that is not a uniform or a constant, and in all such variables together. */
const MAX_PRIVATE_SIZE = 16383;
const MAX_TOTAL_PRIVATE_SIZE = 4 * 1024 * 1024;
export const MAX_PARAMETERS = 255;

/** What the rules below remember of a shader. */
export class WebGlRecord {
  privateSize = 0;
  /** Variables that start out `true`. */
  readonly trueVariables = new Set<Variable>();
  /** Loops with no way out but their condition, which is such a variable. */
  readonly flagLoops = new Map<Span, Variable>();
}

export function checkPrivateSize(parser: Parser, variable: Variable): void {
  if (variable.storage === "uniform" || variable.constant !== null) return;
  const record = parser.webGlRecord;
  const isFirstExcess = record.privateSize <= MAX_TOTAL_PRIVATE_SIZE;
  record.privateSize += variable.type.size;
  if (variable.type.size > MAX_PRIVATE_SIZE) {
    parser.error("webgl-restriction", variable, "in WebGL, a variable must be smaller than 64 KiB");
  } else if (isFirstExcess && record.privateSize > MAX_TOTAL_PRIVATE_SIZE) {
    parser.error("webgl-restriction", variable, "in WebGL, a shader's variables may take up 16 MiB in all");
  }
}

/** Whether these statements of a loop hold a `return`, or a `break` that is the loop's own. */
function canLeave(statements: readonly Statement[], ownsBreak: boolean): boolean {
  return statements.some((statement) => {
    if (statement.kind === "if") {
      return [...statement.branches, { body: statement.otherwise ?? [] }].some(({ body }) => canLeave(body, ownsBreak));
    }
    if (statement.kind === "switch") return statement.cases.some(({ body }) => canLeave(body, false));
    if ("body" in statement) return canLeave(statement.body, ownsBreak && statement.kind === "block");
    return statement.kind === "return" || (statement.kind === "break" && ownsBreak);
  });
}

function reportEndless(parser: Parser, keyword: Span): void {
  parser.error(
    "webgl-restriction",
    keyword,
    "this loop never ends, which WebGL refuses",
    "give it a `break` or a `return`",
  );
}

export function checkLoopEnds(parser: Parser, { condition, body }: Loop, keyword: Span): void {
  const flag =
    condition?.kind === "variable" && parser.webGlRecord.trueVariables.has(condition.ref) ? condition.ref : null;
  const isAlwaysTrue = condition === null || condition.constant?.[0] === 1;
  // After an error, the way out may be in what was skipped.
  if ((flag === null && !isAlwaysTrue) || canLeave(body, true) || parser.reporter.errorCount > 0) return;
  if (flag === null || isAlwaysTrue) reportEndless(parser, keyword);
  else parser.webGlRecord.flagLoops.set(keyword, flag);
}

/** Whether a variable ever changes is known only at the end of the shader. */
export function checkFlagLoops(parser: Parser): void {
  for (const [keyword, flag] of parser.webGlRecord.flagLoops) {
    if (!(flag.flags & Flag.Written)) reportEndless(parser, keyword);
  }
}

export function warnOfDepth(parser: Parser, span: Span, depth: number): void {
  if (depth + OUTER_LEVELS < CHROMIUM_DEPTH) return;
  const hint = "split it with temporary variables, or with early returns";
  parser.reporter.warn("too-complex", span, "Chromium may refuse this as too deeply nested", hint);
}

export function warnIfTooDeep(parser: Parser, root: Expression, tokenCount: number): void {
  if (tokenCount + parser.nesting + OUTER_LEVELS < CHROMIUM_DEPTH) return;
  let depth = 0;
  for (let level = [root]; level.length > 0; depth++) {
    level = level.flatMap((node) => (node.constant === null ? node.operands : []));
  }
  warnOfDepth(parser, root, depth + parser.nesting);
}

export function checkStructNesting(parser: Parser, fieldType: Type, span: Span): void {
  if ((parser.structDepths.get(innermost(fieldType)) ?? 0) < MAX_STRUCT_NESTING) return;
  parser.error("webgl-restriction", span, `in WebGL, structs may nest only ${MAX_STRUCT_NESTING} deep`);
}

const COMPARISONS = ["<", ">", "<=", ">=", "==", "!="];

/** Whether a node applies its operator to the index and, if it takes a second operand, to a constant. */
function worksOnIndex(node: Expression, index: Variable): boolean {
  const [subject, amount] = node.operands;
  return subject.kind === "variable" && subject.ref === index && (amount === undefined || amount.constant !== null);
}

/** Checks a loop's header against Appendix A of GLSL ES 1.00, and returns its index if it has one. */
export function checkLoopHeader(parser: Parser, loop: Loop): Variable | null {
  const refuse = (culprit: Expression | Span | null, rule: string): void => {
    if (culprit !== null && "type" in culprit && isPoisoned(culprit)) return;
    const hint = "the form is `for (int i = 0; i < 8; i++)`; to stop early, use `break`";
    parser.error("webgl-restriction", culprit ?? loop, `in WebGL, a GLSL ES 1.00 loop ${rule}`, hint);
  };
  const [first] = loop.initializer;
  const [declarator, second] = first?.kind === "declaration" ? first.declarators : [];
  if (loop.kind !== "for" || declarator === undefined || second !== undefined) {
    refuse(first ?? null, loop.kind === "for" ? "must declare one index" : "must be a `for`");
    return null;
  }
  const { variable, initializer } = declarator;
  const { condition, step } = loop;
  const isComparison = condition?.kind === "binary" && COMPARISONS.includes(condition.op);
  const isUpdate = step?.kind === "prefix" || step?.kind === "postfix" || step?.op === "+=" || step?.op === "-=";
  if (isPoisoned(variable)) return variable;
  if (variable.type !== INT && variable.type !== FLOAT) refuse(variable, "index must be an `int` or a `float`");
  else if (!initializer?.constant) refuse(initializer, "index must start at a constant");
  else if (!isComparison || loop.conditionVariable !== null || !worksOnIndex(condition, variable))
    refuse(condition, "must compare its index with a constant");
  else if (!isUpdate || !worksOnIndex(step, variable)) refuse(step, "must step its index by a constant");
  return variable;
}
