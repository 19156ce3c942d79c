import type { Span } from "../../base/sources.ts";
import { Feature } from "../../lang/requirements.ts";
import { INT, sameType, UINT, VOID } from "../../lang/types.ts";
import { createError } from "../../tree/create.ts";
import type { Branch, Expression, Jump, Loop, Statement, Switch, UserFunction, Variable } from "../../tree/nodes.ts";
import { isPoisoned, quoted } from "../check/checker.ts";
import { checkCondition, coerce, converts } from "../check/conversions.ts";
import { checkWholeValue } from "../check/operators.ts";
import { isSpecialized } from "../check/specialization.ts";
import { parseAttributes } from "./attributes.ts";
import { parseConditionVariable, parseDeclaration, startsDeclaration } from "./declarations.ts";
import { parseFullExpression } from "./expressions.ts";
import type { Parser } from "./parser.ts";
import { readEach, readParenthesized } from "./recovery.ts";
import { checkLoopEnds, checkLoopHeader, warnOfDepth } from "./webgl.ts";

/** Reads from `{` into the current scope, and stops at the `}`. */
export function parseUpToBrace(parser: Parser, body: Statement[]): void {
  parser.expect("{");
  parser.descend();
  if (parser.dialect.webgl && parser.at("}")) warnOfDepth(parser, parser.here(), parser.nesting);
  readEach(parser, "}", body, parseStatement);
  parser.nesting--;
}

function parseBraces(parser: Parser, body: Statement[]): Statement[] {
  parseUpToBrace(parser, body);
  parser.advance();
  return body;
}

/** The statement that a branch or a loop governs, read into the current scope. */
function parseGoverned(parser: Parser, body: Statement[]): Statement[] {
  parser.flow.branches++;
  parser.descend();
  if (parser.at("{")) parseBraces(parser, body);
  else parseStatement(parser, body);
  parser.nesting--;
  parser.flow.branches--;
  return body;
}

function parseScoped(parser: Parser, read: typeof parseGoverned, body: Statement[] = []): Statement[] {
  parser.scopes.enter();
  read(parser, body);
  parser.scopes.leave();
  return body;
}

function parseCondition(parser: Parser): Expression {
  return checkCondition(parser, parseFullExpression(parser));
}

function parseIf(parser: Parser): Statement {
  const { start } = parser;
  const branches: Branch[] = [];
  let hasElse: boolean;
  do {
    parser.advance();
    const condition = readParenthesized(parser, parseCondition) ?? createError(start, start);
    branches.push({ condition, body: parseScoped(parser, parseGoverned) });
    hasElse = parser.accept("else");
  } while (hasElse && parser.at("if"));
  const otherwise = hasElse ? parseScoped(parser, parseGoverned) : null;
  // In Chromium's tree each `else if` lies two levels below the last.
  if (parser.dialect.webgl && branches.length > 1) warnOfDepth(parser, branches[0].condition, 2 * branches.length);
  return { kind: "if", branches, otherwise, start, end: parser.previousEnd };
}

type Header = Pick<Loop, "initializer" | "conditionVariable" | "condition" | "step">;

function parseLoopCondition(parser: Parser): Header {
  let conditionVariable: Variable | null = null;
  let condition: Expression | null = null;
  if (startsDeclaration(parser) && parser.peek().kind !== "(" && parser.peek().kind !== "[") {
    [conditionVariable, condition] = parseConditionVariable(parser);
  } else if (!parser.at(";")) {
    condition = parseCondition(parser);
  }
  return { initializer: [], conditionVariable, condition, step: null };
}

function parseForHeader(parser: Parser): Header {
  const initializer: Statement[] = [];
  parseSimpleStatement(parser, initializer);
  const { conditionVariable, condition } = parseLoopCondition(parser);
  parser.expect(";");
  return { initializer, conditionVariable, condition, step: parser.at(")") ? null : parseFullExpression(parser) };
}

const NO_HEADER: Header = { initializer: [], conditionVariable: null, condition: null, step: null };

function createLoop(kind: Loop["kind"], header: Header, body: Statement[], span: Span): Loop {
  const { initializer, conditionVariable, condition, step } = header;
  return { kind, initializer, conditionVariable, condition, step, body, start: span.start, end: span.end };
}

function parseLoop(parser: Parser, kind: "for" | "while"): Statement {
  const keyword = parser.takeName();
  const body: Statement[] = [];
  // The header and the body are one scope.
  parser.scopes.enter();
  const header = readParenthesized(parser, kind === "for" ? parseForHeader : parseLoopCondition);
  const isChecked = parser.restrictsLoops && header !== null;
  const index = isChecked ? checkLoopHeader(parser, createLoop(kind, header, body, keyword)) : null;
  if (index !== null) parser.loopIndices.push(index);
  parser.flow.loops++;
  parseGoverned(parser, body);
  parser.flow.loops--;
  if (index !== null) parser.loopIndices.pop();
  parser.scopes.leave();
  const loop = createLoop(kind, header ?? NO_HEADER, body, parser.since(keyword.start));
  if (parser.dialect.webgl) checkLoopEnds(parser, loop, keyword);
  return loop;
}

function parseDo(parser: Parser): Statement {
  const keyword = parser.takeName();
  if (parser.restrictsLoops) checkLoopHeader(parser, createLoop("do", NO_HEADER, [], keyword));
  parser.flow.loops++;
  const body = parseScoped(parser, parseGoverned);
  parser.flow.loops--;
  parser.expect("while");
  parser.expect("(");
  const condition = parseCondition(parser);
  parser.expect(")");
  parser.expectSemicolon();
  return createLoop("do", { ...NO_HEADER, initializer: [], condition }, body, parser.since(keyword.start));
}

/** A switch as far as it has been read. `labels` holds each value's 32 bits, and `null` for `default`. */
interface OpenSwitch {
  readonly statement: Switch;
  readonly labels: Map<number | null, Span>;
  /** The last label, while no statement has followed it. */
  bareLabel: Span | null;
}

function parseCaseValue(parser: Parser, selector: Expression): Expression {
  const label = parseFullExpression(parser);
  if (isPoisoned(label) || isPoisoned(selector)) return createError(label.start, label.end);
  if (label.constant === null || isSpecialized(parser, label))
    return parser.poison("not-constant", label, "a `case` must be a constant expression");
  const { dialect } = parser;
  const isInteger = label.type === INT || label.type === UINT;
  // Either side may be converted, which leaves its bits as they are.
  return isInteger && converts(dialect, selector.type, label.type)
    ? label
    : coerce(parser, label, selector.type, "this `case`");
}

function parseSwitchItem(parser: Parser, open: OpenSwitch): void {
  const { cases, selector } = open.statement;
  if (!parser.at("case") && !parser.at("default")) {
    if (cases.length === 0) parser.error("bad-switch", parser.here(), "a `switch` must start with `case` or `default`");
    if (!parser.at("precision")) open.bareLabel = null;
    const body = cases.length === 0 ? [] : cases[cases.length - 1].body;
    // A lone `;` is a statement too, and the last label needs one.
    if (parser.at(";") && body.length === 0) body.push({ kind: "block", body: [], ...parser.here() });
    parseStatement(parser, body);
    return;
  }
  const keyword = parser.takeName();
  cases.push({ label: null, body: [] });
  const label = keyword.word.kind === "case" ? parseCaseValue(parser, selector) : null;
  cases[cases.length - 1].label = label;
  const span = parser.since(keyword.start);
  parser.expect(":");
  open.bareLabel = span;
  if (label !== null && label.constant === null) return;
  const key = label?.constant ? Number(label.constant[0]) | 0 : null;
  const earlier = open.labels.get(key);
  if (earlier === undefined) open.labels.set(key, span);
  else parser.error("bad-switch", span, "this label appears twice", parser.reporter.note(earlier, "it is first here"));
}

function parseSwitch(parser: Parser): Statement {
  const { start, flow } = parser;
  parser.advance();
  let selector = readParenthesized(parser, parseFullExpression) ?? createError(start, start);
  if (selector.type !== INT && selector.type !== UINT && !isPoisoned(selector)) {
    selector = parser.poison("type-mismatch", selector, `a \`switch\` takes an integer, not ${quoted(selector.type)}`);
  }
  const statement: Switch = { kind: "switch", selector, cases: [], start, end: start };
  const open: OpenSwitch = { statement, labels: new Map(), bareLabel: null };
  parser.expect("{");
  parser.scopes.enter();
  parser.descend();
  flow.switches++;
  flow.branches++;
  readEach(parser, "}", open, parseSwitchItem);
  flow.branches--;
  flow.switches--;
  parser.nesting--;
  parser.scopes.leave();
  parser.advance();
  if (open.bareLabel !== null && parser.dialect.vulkan) {
    statement.cases[statement.cases.length - 1].body.push({ kind: "break", ...open.bareLabel });
  } else if (open.bareLabel !== null) {
    parser.error("bad-switch", open.bareLabel, "the last label needs a statement after it", "add `break;`");
  }
  return { ...statement, end: parser.previousEnd };
}

function checkResult(parser: Parser, enclosing: UserFunction, value: Expression | null, span: Span): Expression | null {
  const { name, returnType } = enclosing;
  if (isPoisoned({ type: returnType }) || (value !== null && isPoisoned(value))) return value;
  if (value === null) {
    if (returnType !== VOID) parser.error("bad-return", span, `\`${name}\` must return a ${quoted(returnType)}`);
    return null;
  }
  if (returnType === VOID)
    return parser.poison("bad-return", value, `\`${name}\` is \`void\`, and cannot return a value`);
  if (sameType(value.type, returnType)) return value;
  if (converts(parser.dialect, value.type, returnType) && !parser.dialect.es) {
    parser.require(Feature.pack420, value, `converting a result to ${quoted(returnType)}`);
  }
  return coerce(parser, value, returnType, `the result of \`${name}\``);
}

function parseReturn(parser: Parser): Statement {
  const keyword = parser.takeName();
  const given = parser.at(";") ? null : parseFullExpression(parser);
  parser.expectSemicolon();
  parser.flow.hasReturned = true;
  const value = checkResult(parser, parser.function as UserFunction, given, keyword);
  return { kind: "return", value, start: keyword.start, end: parser.previousEnd };
}

function parseJump(parser: Parser, kind: Jump["kind"]): Statement {
  const keyword = parser.takeName();
  const { loops, switches } = parser.flow;
  if (kind === "discard" || kind === "demote") {
    parser.require("fragment", keyword, `\`${kind}\``);
    parser.functionsWithEffects.add(parser.function);
  } else if (loops === 0 && (kind === "continue" || switches === 0)) {
    parser.error(
      "misplaced-jump",
      keyword,
      `\`${kind}\` must be inside a loop${kind === "break" ? " or a `switch`" : ""}`,
    );
  }
  parser.expectSemicolon();
  return { kind, start: keyword.start, end: parser.previousEnd };
}

/** Reads the rest of an expression statement, whose first operand may have been read. */
export function parseExpressionStatement(parser: Parser, start: number, first?: Expression): Statement {
  const expression = parseFullExpression(parser, first);
  parser.expectSemicolon();
  if (expression.type.kind === "block") checkWholeValue(parser, expression, "using");
  return { kind: "expression", expression, start, end: parser.previousEnd };
}

function parseSimpleStatement(parser: Parser, into: Statement[]): void {
  if (startsDeclaration(parser)) parseDeclaration(parser, into);
  else if (!parser.accept(";")) into.push(parseExpressionStatement(parser, parser.start));
}

/** `null` for a declaration or an expression. */
function parseControl(parser: Parser): Statement | null {
  const { start } = parser;
  const { kind } = parser.word;
  switch (kind) {
    case "name":
    case "type":
      return null;
    case "if":
      return parseIf(parser);
    case "return":
      return parseReturn(parser);
    case "for":
    case "while":
      return parseLoop(parser, kind);
    case "do":
      return parseDo(parser);
    case "switch":
      return parseSwitch(parser);
    case "[":
      if (parser.peek().kind !== "[") return null;
      parseAttributes(parser);
      return parseControl(parser);
    case "{":
      return { kind: "block", body: parseScoped(parser, parseBraces), start, end: parser.previousEnd };
    case "break":
    case "continue":
    case "discard":
    case "demote":
      return parseJump(parser, kind);
    case "case":
    case "default":
      parser.error("bad-switch", parser.here(), `\`${kind}\` must stand directly inside a \`switch\``);
      return null;
    default:
      return null;
  }
}

function parseStatement(parser: Parser, into: Statement[]): void {
  const statement = parseControl(parser);
  if (statement === null) parseSimpleStatement(parser, into);
  else into.push(statement);
}
