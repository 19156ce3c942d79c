import { BOOL, isNumeric } from "../../lang/types.ts";
import { createExpression } from "../../tree/create.ts";
import type { Expression, If, Module, Statement } from "../../tree/nodes.ts";
import { visitStatements } from "../../tree/visit.ts";
import { mergeDeclarations } from "./declarations.ts";

/** The shortest forms of statements. */

/** Each comma or `&&` is a level of the tree, of which Chromium allows only so many. */
const MAX_JOINED = 8;

function joined(op: "," | "&&", left: Expression, right: Expression): Expression {
  return createExpression("binary", op === "," ? right.type : BOOL, op, null, [left, right], left.start, right.end);
}

/** `{ a; b; }` is `a, b;`. WebGL has no comma on arrays or on `void`. */
function joinByCommas(body: Statement[]): void {
  const parts = body.flatMap((statement) => (statement.kind === "expression" ? statement.expression : []));
  if (parts.length < body.length || parts.length < 2 || parts.length > MAX_JOINED) return;
  if (!parts.every(({ type }) => isNumeric(type))) return;
  const expression = parts.reduce((left, right) => joined(",", left, right));
  body.splice(0, body.length, { kind: "expression", expression, start: expression.start, end: expression.end });
}

function isPlainIf(statement: Statement): statement is If {
  return statement.kind === "if" && statement.branches.length === 1 && statement.otherwise === null;
}

/** `if (a) if (b)` is `if (a && b)`. */
function joinConditions(outer: If): void {
  const [branch] = outer.branches;
  const [inner] = branch.body;
  if (!isPlainIf(outer) || branch.body.length !== 1 || !isPlainIf(inner)) return;
  branch.condition = joined("&&", branch.condition, inner.branches[0].condition);
  branch.body.splice(0, 1, ...inner.branches[0].body);
}

export function shortenStatements(module: Module, canReorder: boolean): void {
  const shortenBody = (body: Statement[]): void => {
    mergeDeclarations(body, module, canReorder);
    joinByCommas(body);
  };
  mergeDeclarations(module.statements, module, canReorder);
  visitStatements(module.statements, {
    leaveStatement(statement) {
      if (statement.kind === "function") {
        mergeDeclarations(statement.function.body ?? [], module, canReorder);
      } else if (statement.kind === "if") {
        for (const { body } of statement.branches) shortenBody(body);
        shortenBody(statement.otherwise ?? []);
        joinConditions(statement);
      } else if ("body" in statement) {
        shortenBody(statement.body);
      }
    },
  });
}
