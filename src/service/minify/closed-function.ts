import { MAX_NESTING } from "../../base/limits.ts";
import { continuesConditional, opensConditional } from "../../front/tokens/directives.ts";
import type { Facts } from "./facts.ts";
import { hasUnknownText, type Piece } from "./pieces.ts";
import { isBuiltInFunction, isKeyword, isQualifier } from "./vocabulary.ts";

/**
 * Reads a function to see whether it is closed: all in this text, and with no name whose meaning is given later.
 * Nothing outside can see the locals of such a function, or put more statements in place of one.
 */

/** Thrown when the function turns out not to be closed, or not to be understood. */
class NotClosed {}

export interface ClosedFunction {
  /** By name: every mention of the locals that have it. */
  readonly locals: Map<string, Piece[]>;
  /** The names that it uses and does not declare. */
  readonly outerNames: Set<string>;
  /** Changes of punctuation that leave it the same function. */
  readonly edits: [piece: Piece, text: string][];
}

interface Statement {
  readonly kind: "declaration" | "directive" | "other";
  /** An `else` after it would belong to an `if` inside it. */
  readonly wantsElse: boolean;
  /** Of a declaration: its qualifiers and type. */
  readonly type?: readonly Piece[];
}

const OTHER: Statement = { kind: "other", wantsElse: false };

function spelling(pieces: readonly Piece[] | undefined): string | undefined {
  return pieces?.map(({ text }) => text).join(" ");
}

class FunctionReader {
  readonly result: ClosedFunction = { locals: new Map(), outerNames: new Set(), edits: [] };
  private readonly pieces: readonly Piece[];
  private readonly facts: Facts;
  private readonly scopes: Set<string>[] = [];
  private index: number;

  constructor(pieces: readonly Piece[], start: number, facts: Facts) {
    this.pieces = pieces;
    this.index = start;
    this.facts = facts;
  }

  private get next(): Piece {
    return this.pieces[this.index];
  }

  private take(expected?: string): Piece {
    const piece = this.next;
    const isPlain = piece.kind === "name" || piece.kind === "number" || piece.kind === "punctuation";
    const isRedefined = this.facts.mayBeMacro(piece.text) && !this.facts.has(piece.text, "macro");
    if (!isPlain || piece.isKept || piece.isGapKept || isRedefined) throw new NotClosed();
    if (expected !== undefined && piece.text !== expected) throw new NotClosed();
    this.index++;
    return piece;
  }

  private takeDirective(): void {
    const { directive, isKept, isGapKept } = this.next;
    if (directive === undefined || hasUnknownText(directive) || isKept || isGapKept) throw new NotClosed();
    this.index++;
  }

  private takeIf(text: string): boolean {
    if (this.next.text !== text) return false;
    this.take();
    return true;
  }

  private scoped<Result>(read: () => Result): Result {
    if (this.scopes.push(new Set()) > MAX_NESTING) throw new NotClosed();
    const result = read();
    this.scopes.pop();
    return result;
  }

  /** From the opening parenthesis to the closing brace. */
  readFunction(): void {
    this.scoped(() => {
      this.take("(");
      while (!this.takeIf(")")) {
        this.readType();
        if (this.next.kind === "name") this.readDeclarator();
        this.takeIf(",");
      }
      this.readBlock();
    });
  }

  private mention(piece: Piece): void {
    const mentions = this.result.locals.get(piece.text) ?? [];
    mentions.push(piece);
    this.result.locals.set(piece.text, mentions);
  }

  private use(piece: Piece): void {
    const { facts } = this;
    const name = piece.text;
    // Two names in a row declare something of a type that we do not know.
    if (this.next.kind === "name") throw new NotClosed();
    const isCalled = this.next.text === "(";
    if (!isCalled && this.scopes.some((scope) => scope.has(name))) {
      this.mention(piece);
      return;
    }
    const isKnown = isCalled ? isBuiltInFunction(name) || facts.has(name, "function") : facts.has(name, "variable");
    const isFixed = isKeyword(name) || name.startsWith("gl_") || facts.has(name, "struct") || facts.has(name, "macro");
    if (!isKnown && !isFixed) throw new NotClosed();
    this.result.outerNames.add(name);
  }

  /** Reads up to one of `stops` outside brackets. */
  private readExpression(...stops: string[]): void {
    let depth = 0;
    let previous = "";
    while (depth > 0 || !stops.includes(this.next.text)) {
      const piece = this.take();
      if (piece.text === "(" || piece.text === "[") depth++;
      else if (piece.text === ")" || piece.text === "]") depth--;
      if (depth < 0 || /^[;{}#]/.test(piece.text)) throw new NotClosed();
      if (piece.kind === "name" && previous !== ".") this.use(piece);
      previous = piece.text;
    }
  }

  private readSizes(): void {
    while (this.takeIf("[")) {
      this.readExpression("]");
      this.take();
    }
  }

  private readType(): Piece[] {
    const start = this.index;
    while (isQualifier(this.next.text)) this.take();
    const { text } = this.take();
    if (!this.facts.isType(text)) throw new NotClosed();
    this.result.outerNames.add(text);
    this.readSizes();
    return this.pieces.slice(start, this.index);
  }

  /** A name is in scope only after its initializer. */
  private readDeclarator(): void {
    const name = this.take();
    if (name.kind !== "name" || isKeyword(name.text) || this.facts.mayBeMacro(name.text)) throw new NotClosed();
    this.readSizes();
    if (this.takeIf("=")) this.readExpression(",", ";");
    this.mention(name);
    this.scopes[this.scopes.length - 1].add(name.text);
  }

  private readSimpleStatement(): Statement {
    const { text } = this.next;
    const declares = isQualifier(text) || (this.facts.isType(text) && this.pieces[this.index + 1].text !== "(");
    const type = declares ? this.readType() : undefined;
    if (type === undefined) this.readExpression(";");
    else {
      do this.readDeclarator();
      while (this.takeIf(","));
    }
    this.take(";");
    return type === undefined ? OTHER : { kind: "declaration", wantsElse: false, type };
  }

  private readCondition(): void {
    this.take("(");
    this.readExpression(")");
    this.take();
  }

  /** Each group must hold whole statements. What it declares is not known to exist after it. */
  private readConditional(): void {
    while (this.next.directive?.name !== "endif") {
      this.takeDirective();
      this.scoped(() => this.readStatements());
    }
    this.takeDirective();
  }

  private readStatements(): Statement[] {
    const statements: Statement[] = [];
    for (;;) {
      const { text, directive } = this.next;
      const endsGroup = directive !== undefined && (directive.name === "endif" || continuesConditional(directive));
      if (text === "}" || endsGroup) return statements;
      if (directive !== undefined && opensConditional(directive)) {
        this.readConditional();
        statements.push({ kind: "directive", wantsElse: false });
        continue;
      }
      const lastPiece = this.pieces[this.index - 1];
      const statement = this.readStatement();
      if (statement.type !== undefined) this.mergeDeclarations(statements.at(-1), lastPiece, statement.type);
      statements.push(statement);
    }
  }

  private mergeDeclarations(previous: Statement | undefined, semicolon: Piece, type: readonly Piece[]): void {
    if (spelling(previous?.type) !== spelling(type) || type.some(({ text }) => text === "[")) return;
    this.result.edits.push([semicolon, ","], ...type.map((piece): [Piece, string] => [piece, ""]));
  }

  private readBlock(): Statement[] {
    this.take("{");
    const statements = this.scoped(() => this.readStatements());
    this.take("}");
    return statements;
  }

  /** The body of a branch or a loop, which needs no braces around one statement. */
  private readBody(): Statement {
    const opening = this.next;
    if (opening.text !== "{") return { ...OTHER, wantsElse: this.scoped(() => this.readStatement()).wantsElse };
    const [only, ...others] = this.readBlock();
    if (only?.kind !== "other" || others.length > 0 || (only.wantsElse && this.next.text === "else")) return OTHER;
    this.result.edits.push([opening, ""], [this.pieces[this.index - 1], ""]);
    return only;
  }

  private readIf(): Statement {
    // A chain of `else if` does not nest.
    do {
      this.readCondition();
      this.readBody();
      if (!this.takeIf("else")) return { kind: "other", wantsElse: true };
    } while (this.takeIf("if"));
    return this.readBody();
  }

  private readFor(): Statement {
    this.take("(");
    this.readSimpleStatement();
    this.readExpression(";");
    this.take();
    this.readExpression(")");
    this.take();
    return this.readBody();
  }

  private readStatement(): Statement {
    if (this.next.text === "{") {
      this.readBlock();
      return OTHER;
    }
    if (this.takeIf("if")) return this.readIf();
    if (this.takeIf("for")) return this.scoped(() => this.readFor());
    if (this.takeIf("while")) {
      this.readCondition();
      return this.readBody();
    }
    // What is rare is not worth the risk.
    if (/^(do|switch|else|struct)$/.test(this.next.text)) throw new NotClosed();
    if (!this.takeIf("return")) return this.readSimpleStatement();
    this.readExpression(";");
    this.take();
    return OTHER;
  }
}

/** `start` is the index of the parenthesis before the parameters. */
export function readClosedFunction(pieces: readonly Piece[], start: number, facts: Facts): ClosedFunction | undefined {
  const reader = new FunctionReader(pieces, start, facts);
  try {
    reader.readFunction();
    return reader.result;
  } catch (error) {
    if (error instanceof NotClosed) return undefined;
    throw error;
  }
}
