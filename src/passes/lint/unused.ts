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
const HIDES_CODE = /^[ \t]*#[ \t]*(?:if|define|include)/m;

/** Without comments; empty if the preprocessor can have left nothing of it out. */
function doubtfulCode(pieces: readonly string[]): string {
  const text = pieces.join("\n");
  return HIDES_CODE.test(text) ? text.replace(COMMENT, " ") : "";
}

function countMentions(code: string, name: string): number {
  return code.match(new RegExp(`(?<![\\w.])${name}\\b`, "g"))?.length ?? 0;
}

/** The doubtful code of a function, with what it may include, or else that of the whole shader. */
function textOf(sources: SourceTable, owner: Span | null): string {
  const file = owner && sources.regionAt(owner.start);
  if (owner === null || !(file instanceof SourceFile) || sources.regionAt(owner.end) !== file) {
    return doubtfulCode(sources.files.map(({ text }) => text));
  }
  const own = file.text.slice(owner.start - file.base, owner.end - file.base);
  const others = /#[ \t]*include/.test(own) ? sources.files.filter((other) => other.base > file.base) : [];
  return doubtfulCode([own, ...others.map(({ text }) => text)]);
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
  const texts = new Map<Span | SourceTable, string>();
  for (const [variable, { owner, mentions, isRead }] of usagesIn(module.statements)) {
    // The tree keeps no expression for an array's size, nor for a layout's value.
    const isFolded = mentions === 0 && (variable.flags & Flag.Used) !== 0;
    if (isRead || isFolded || !isCandidate(variable, !library)) continue;
    const { sources, name } = variable;
    const text = texts.get(owner ?? sources) ?? textOf(sources, owner);
    texts.set(owner ?? sources, text);
    // Another set of defines may use it.
    if (countMentions(text, name) > mentions + 1) continue;
    const fault = mentions === 0 ? "is never used" : "is set, but never read";
    linter.warn("unused-variable", variable, `\`${name}\` ${fault}`);
  }
}
