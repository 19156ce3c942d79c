import { SourceFile, type SourceTable, type Span } from "../../base/sources.ts";
import { Flag } from "../../lang/qualifiers.ts";
import type { Expression, Statement, Variable } from "../../tree/nodes.ts";
import { rootVariable } from "../../tree/queries.ts";
import { type Cursor, visitStatements } from "../../tree/visit.ts";
import { isInOwnFile, type Linter } from "./linter.ts";

/** How the compiled code names a variable. */
interface Usage {
  /** The function that declares it; `null` for a global. */
  readonly owner: Span | null;
  mentions: number;
  /** An `out` argument counts as read, since the call needs it. */
  isRead: boolean;
}

/** The variable that a statement such as `x.y += 1.0;` changes, and does nothing else with. */
function changedBy(statement: Statement | null): Variable | null {
  if (statement?.kind !== "expression") return null;
  const { kind, operands } = statement.expression;
  return kind === "assign" || kind === "prefix" || kind === "postfix" ? rootVariable(operands[0] as Expression) : null;
}

function usagesIn(statements: Statement[]): Map<Variable, Usage> {
  const usages = new Map<Variable, Usage>();
  let owner: Span | null = null;
  visitStatements(statements, {
    enterStatement(statement, cursor) {
      if (cursor.function === null) owner = statement.kind === "function" ? statement : null;
      for (const { variable } of statement.kind === "declaration" ? statement.declarators : []) {
        usages.set(variable, { owner, mentions: 0, isRead: false });
      }
    },
    enterExpression(node: Expression, { isWritten, statement }: Cursor) {
      const usage = node.kind === "variable" ? usages.get(node.ref) : undefined;
      if (usage === undefined) return;
      usage.mentions++;
      usage.isRead ||= !isWritten || changedBy(statement) !== node.ref;
    },
  });
  return usages;
}

const COMMENT = /\/\/.*|\/\*[\s\S]*?\*\//g;
const WORD = /(?<![\w.])[A-Za-z_]\w*/g;
const HIDES_CODE = /^[ \t]*#[ \t]*(?:if|define|include)/m;

/** A stretch of source text, with all that it includes. */
class Text {
  /** Whether the preprocessor may have left something of it out. */
  readonly mayHideCode: boolean;
  readonly wordCounts = new Map<string, number>();

  constructor(pieces: readonly string[]) {
    const code = pieces.join("\n").replace(COMMENT, " ");
    this.mayHideCode = HIDES_CODE.test(code);
    if (!this.mayHideCode) return;
    for (const [word] of code.matchAll(WORD)) this.wordCounts.set(word, (this.wordCounts.get(word) ?? 0) + 1);
  }
}

/** The text of a function, or else that of the whole shader. */
function textOf(sources: SourceTable, owner: Span | null): Text {
  const file = owner && sources.regionAt(owner.start);
  if (owner === null || !(file instanceof SourceFile) || sources.regionAt(owner.end) !== file) {
    return new Text(sources.files.map(({ text }) => text));
  }
  const own = file.text.slice(owner.start - file.base, owner.end - file.base);
  const others = /#[ \t]*include/.test(own) ? sources.files.filter((other) => other.base > file.base) : [];
  return new Text([own, ...others.map(({ text }) => text)]);
}

function isCandidate(variable: Variable, isWholeShader: boolean): boolean {
  const { storage, flags, sources, start } = variable;
  const isPrivateGlobal = storage === "global" && !(flags & (Flag.const | Flag.BuiltIn));
  if (storage !== "local" && !(isPrivateGlobal && isWholeShader)) return false;
  // What a macro declares may be needed by its other uses.
  return !variable.name.startsWith("_") && sources.regionAt(start) instanceof SourceFile && isInOwnFile(variable);
}

export function checkUnusedVariables(linter: Linter): void {
  const { module, library } = linter.stage;
  const texts = new Map<Span | SourceTable, Text>();
  for (const [variable, { owner, mentions, isRead }] of usagesIn(module.statements)) {
    // The tree keeps no expression for an array's size, nor for a layout's value.
    const isFolded = mentions === 0 && (variable.flags & Flag.Used) !== 0;
    if (isRead || isFolded || !isCandidate(variable, !library)) continue;
    const { sources, name } = variable;
    const text = texts.get(owner ?? sources) ?? textOf(sources, owner);
    texts.set(owner ?? sources, text);
    // Another set of defines may use it.
    if (text.mayHideCode && (text.wordCounts.get(name) ?? 0) > mentions + 1) continue;
    const fault = mentions === 0 ? "is never used" : "is set, but never read";
    linter.warn("unused-variable", variable, `\`${name}\` ${fault}`);
  }
}
