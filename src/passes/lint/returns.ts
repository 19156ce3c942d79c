import { typeName, VOID } from "../../lang/types.ts";
import type { If, Loop, Statement, Switch } from "../../tree/nodes.ts";
import type { Linter } from "./linter.ts";

/** The ways in which control can leave a statement, other than by leaving the function. */
const ENDS = 1;
const BREAKS = 2;
const CONTINUES = 4;

function exitsOfIf({ branches, otherwise }: If): number {
  let exits = 0;
  for (const { condition, body } of branches) {
    const known = condition.constant?.[0];
    if (known !== 0) exits |= exitsOfList(body);
    if (known === 1) return exits;
  }
  return exits | exitsOfList(otherwise ?? []);
}

function exitsOfLoop({ kind, condition, body }: Loop): number {
  const exits = exitsOfList(body);
  const isTested = kind !== "do" || (exits & (ENDS | CONTINUES)) !== 0;
  const canFail = condition !== null && condition.constant?.[0] !== 1;
  return exits & BREAKS || (isTested && canFail) ? ENDS : 0;
}

function exitsOfSwitch({ cases }: Switch): number {
  const each = cases.map(({ body }) => exitsOfList(body));
  const all = each.reduce((a, b) => a | b, 0);
  const hasDefault = cases.some(({ label }) => label === null);
  const ends = !hasDefault || all & BREAKS || each[each.length - 1] & ENDS;
  return (all & CONTINUES) | (ends ? ENDS : 0);
}

function exitsOf(statement: Statement): number {
  switch (statement.kind) {
    case "return":
    case "discard":
      return 0;
    case "break":
      return BREAKS;
    case "continue":
      return CONTINUES;
    case "block":
      return exitsOfList(statement.body);
    case "if":
      return exitsOfIf(statement);
    case "for":
    case "while":
    case "do":
      return exitsOfLoop(statement);
    case "switch":
      return exitsOfSwitch(statement);
    default:
      return ENDS;
  }
}

function exitsOfList(statements: readonly Statement[]): number {
  let exits = ENDS;
  for (const statement of statements) {
    if (exits & ENDS) exits = (exits & ~ENDS) | exitsOf(statement);
  }
  return exits;
}

export function checkReturns(linter: Linter): void {
  for (const subject of linter.functions) {
    if (subject.returnType === VOID || !(exitsOfList(subject.body ?? []) & ENDS)) continue;
    const message = `\`${subject.name}\` can reach its end without returning a \`${typeName(subject.returnType)}\``;
    linter.warn("missing-return", subject, message, "its result is then undefined; end it with a `return`");
  }
}
