/** Tells which diagnostics of a shader with unknown parts hold whatever those parts are. */
import type { Diagnostic } from "../../base/diagnostics.ts";
import { type Hole, STAND_IN } from "./holes.ts";
import { type Document, hasPlace } from "./mapped-text.ts";
import { directivesOf, isName, opensConditional, scan, type Token } from "./scan.ts";

type Range = readonly [start: number, end: number];

/** Faults that no declaration, macro or extension in unknown text would mend. */
const SELF_CONTAINED_CODES = new Set([
  "syntax",
  "stray-character",
  "bad-number",
  "type-mismatch",
  "bad-operands",
  "bad-constructor",
  "bad-swizzle",
  "unknown-field",
  "bad-index",
  "index-range",
  "not-assignable",
  "glslify",
  "include-cycle",
  "include-limit",
]);

/** Faults that an unknown value, or unknown text further down, may mend. */
const OPEN_ENDED_CODES = new Set([
  "missing-main",
  "missing-body",
  "empty-source",
  "unbalanced-if",
  "unclosed-comment",
  "bad-return",
  "bad-switch",
  "not-constant",
  "webgl-restriction",
]);

function overlaps(a: Range, b: Range): boolean {
  return a[0] < b[1] && b[0] < a[1];
}

export function hasBalancedBraces(tokens: readonly Token[]): boolean {
  let depth = 0;
  for (const { text } of tokens) {
    if (text === "{") depth++;
    if (text === "}" && --depth < 0) return false;
  }
  return depth === 0;
}

/** The `#if` groups whose choice of branch hangs on what is unknown. */
function doubtfulGroups(tokens: readonly Token[], holes: readonly Hole[]): Range[] {
  const firstHole = holes[0].start;
  const groups: Range[] = [];
  let start = 0;
  for (const directive of directivesOf(tokens)) {
    if (directive.depth > 0) continue;
    if (opensConditional(directive.name)) start = directive.start;
    if (directive.name === "endif" && directive.end > firstHole) {
      groups.push([Math.max(start, firstHole), directive.end]);
    }
  }
  return groups;
}

/** The insides of structs and blocks. */
function fieldLists(tokens: readonly Token[]): Range[] {
  return tokens.flatMap(({ text, end }, index): Range[] => {
    // Only there does a brace follow a name, but for `else` and `do`.
    const before = tokens[index - 1];
    if (text !== "{" || !isName(before) || /^(else|do)$/.test(before.text)) return [];
    return [[end, tokens.slice(index).find((token) => token.text === "}")?.end ?? end]];
  });
}

class Doubts {
  private readonly document: Document;
  private readonly holes: readonly Hole[];
  private readonly tokens: readonly Token[];
  private readonly groups: readonly Range[];
  /** What the doubtful groups declare, and macros that stand for something unknown. */
  private readonly names = new Set<string>();
  /** From here on, any name may have been declared. */
  private readonly openFrom: number;

  constructor(document: Document, holes: readonly Hole[]) {
    this.document = document;
    this.holes = holes;
    this.tokens = scan(document.text);
    this.groups = doubtfulGroups(this.tokens, holes);
    this.openFrom = holes.find((hole) => hole.mayDeclare)?.start ?? Number.POSITIVE_INFINITY;
    for (const [index, token] of this.tokens.entries()) {
      const before = this.tokens[index - 1];
      const isDeclared = isName(token) && isName(before) && !token.startsLine && before.text !== "return";
      if (isDeclared && this.isInGroup([token.start, token.end])) this.names.add(token.text);
    }
    for (const { name, operands } of directivesOf(this.tokens)) {
      const isUnknown = operands.some(({ text }) => text === STAND_IN || this.names.has(text));
      if (name === "define" && isUnknown) this.names.add(operands[0].text);
    }
  }

  private isInGroup(range: Range): boolean {
    return this.groups.some((group) => overlaps(group, range));
  }

  private touchesHole(range: Range | undefined): boolean {
    return range !== undefined && this.holes.some((hole) => overlaps([hole.start, hole.end], range));
  }

  /** From the end of the statement before to the end of this one; a directive is a statement of its own. */
  private statementAt(offset: number): Range {
    let start = 0;
    for (const [index, token] of this.tokens.entries()) {
      const endsDirective = token.directive !== undefined && this.tokens[index + 1]?.startsLine !== false;
      if (!endsDirective && (token.directive !== undefined || !";{}".includes(token.text))) continue;
      if (token.end > offset) return [start, token.end];
      start = token.end;
    }
    return [start, this.document.text.length + 1];
  }

  /** A hole right before a name may be a type, or a word such as `return`. */
  private namesDoubtful(range: Range): boolean {
    const isDoubtful = ({ text }: Token, index: number): boolean =>
      this.names.has(text) || (text === STAND_IN && isName(this.tokens[index + 1]));
    return this.tokens.some((token, index) => overlaps([token.start, token.end], range) && isDoubtful(token, index));
  }

  /** In an included file, a fault counts as being at the `#include`. */
  private rangeOf(diagnostic: Diagnostic): Range | undefined {
    const places = [diagnostic, ...diagnostic.notes.filter(hasPlace).reverse()];
    return places.map((place) => this.document.rangeOf(place)).find((range) => range !== undefined);
  }

  private isCertain(diagnostic: Diagnostic, range: Range): boolean {
    const { code, message, notes } = diagnostic;
    if (OPEN_ENDED_CODES.has(code) || message.includes(STAND_IN) || this.touchesHole(range)) return false;
    if (notes.some((note) => note.sourceLine?.includes(STAND_IN) && note.message.includes("expansion"))) return false;
    if (this.isInGroup(range) || this.namesDoubtful(this.statementAt(range[0]))) return false;
    if (code === "unknown-field" && fieldLists(this.tokens).some((list) => this.touchesHole(list))) return false;
    // Only an engine's chunks are named in angle brackets, and a piece does not say which engine it is for.
    if (code === "missing-include" && !diagnostic.sourceLine.includes("<")) return true;
    return range[0] < this.openFrom || SELF_CONTAINED_CODES.has(code);
  }

  filter(diagnostics: readonly Diagnostic[]): Diagnostic[] {
    const certain: Diagnostic[] = [];
    // With a brace left to a hole, we do not know what scope anything after it is in.
    const limit = hasBalancedBraces(this.tokens) ? Number.POSITIVE_INFINITY : this.openFrom;
    let doubtfulUntil = -1;
    for (const diagnostic of diagnostics) {
      const range = this.rangeOf(diagnostic);
      if (diagnostic.severity !== "error" || range === undefined || range[0] >= limit) continue;
      const statement = this.statementAt(range[0]);
      const isCertain = range[0] >= doubtfulUntil && this.isCertain(diagnostic, range);
      // If the text does not parse with our stand-ins, the parser is out of step from here on.
      if (diagnostic.code === "syntax" && (!isCertain || this.isBesideHole(statement))) break;
      if (isCertain) certain.push(diagnostic);
      else if (diagnostic.code === "undeclared" && range[0] >= this.openFrom) doubtfulUntil = statement[1];
      // The parser's recovery may have skipped what an unknown part needs.
      if (diagnostic.code === "syntax") break;
    }
    return certain;
  }

  private isBesideHole([start, end]: Range): boolean {
    // A hole of no length is the unknown text before a piece, which ends no statement of the piece.
    return this.holes.some((hole) => hole.end > hole.start && overlaps([hole.start, hole.end], [start, end]));
  }
}

/** `holes` are in the order of the text. A hole is taken to stand for whole expressions, statements or names. */
export function certainOnly(
  diagnostics: readonly Diagnostic[],
  document: Document,
  holes: readonly Hole[],
): Diagnostic[] {
  if (holes.length === 0 || diagnostics.length === 0) return [...diagnostics];
  return new Doubts(document, holes).filter(diagnostics);
}
