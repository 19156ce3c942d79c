import type { Span } from "../../../base/sources.ts";
import { builtInOverloads } from "../../../lang/builtins/functions.ts";
import { sameType } from "../../../lang/types.ts";
import { createExpression } from "../../../tree/create.ts";
import type { Expression, Module, Statement, UserFunction } from "../../../tree/nodes.ts";
import { findExpression, findMain } from "../../../tree/queries.ts";
import { visitStatements } from "../../../tree/visit.ts";

/** A call of the built-in that takes exactly these arguments, in whatever dialect. */
export function builtInCall(name: string, args: Expression[], { start, end }: Span): Expression {
  const overload = builtInOverloads(name).find(
    ({ parameters }) =>
      parameters.length === args.length && parameters.every((type, index) => sameType(type, args[index].type)),
  );
  if (overload === undefined) throw new Error(`no \`${name}\` takes these arguments`);
  return createExpression("builtin", overload.result, "", overload, args, start, end);
}

function emitsVertex(statement: Statement): boolean {
  const isEmit = (node: Expression): boolean => node.kind === "builtin" && node.ref.name.startsWith("Emit");
  return statement.kind === "expression" && findExpression(statement.expression, isEmit) !== null;
}

/** Puts statements wherever a stage hands on its outputs: at the ends of `main`, or before each vertex that it emits. */
export function beforeHandingOn(module: Module, make: (owner: UserFunction) => Statement[]): void {
  const main = findMain(module);
  const emits = module.stage === "geometry";
  visitStatements(module.statements, {
    enterStatement(statement, cursor) {
      const handsOn = emits ? emitsVertex(statement) : statement.kind === "return" && cursor.function === main;
      if (handsOn && cursor.function !== null) cursor.insertBefore(...make(cursor.function));
    },
  });
  if (!emits && main?.body && main.body.at(-1)?.kind !== "return") main.body.push(...make(main));
}
