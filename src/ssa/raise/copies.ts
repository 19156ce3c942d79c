import { Flag } from "../../lang/qualifiers.ts";
import { createReference } from "../../tree/create.ts";
import type { Expression, Statement, Variable } from "../../tree/nodes.ts";
import { findExpression } from "../../tree/queries.ts";
import type { Instruction, Value } from "../nodes.ts";
import { joinsFedBy } from "../queries.ts";
import type { Raising } from "./context.ts";
import { raiseValue } from "./expressions.ts";
import { assignmentOf } from "./trees.ts";

export interface Copy {
  readonly target: Variable;
  readonly source: Expression;
}

/** None if the variable holds the value already. */
export function copyOf(context: Raising, target: Variable, value: Value): Copy[] {
  const source = raiseValue(context, value);
  return source.ref === target ? [] : [{ target, source }];
}

/** The copies to the joins that an instruction feeds, but for `skipped`. */
export function copiesToJoins(context: Raising, node: Instruction, skipped: Value | null = null): Copy[] {
  const joins = joinsFedBy(node);
  const first = node.operands.length - joins.length;
  return joins.flatMap((join, index) =>
    join === skipped ? [] : copyOf(context, context.variableOf(join), node.operands[first + index]),
  );
}

export function assign({ target, source }: Copy): Statement {
  return assignmentOf(createReference(target, source), source);
}

/** Assigns the source of a copy to a new variable like its target, and gives what reads that. */
function setAside({ target, source }: Copy, statements: Statement[]): Expression {
  const flags = target.flags & (Flag.precise | Flag.ExplicitPrecision);
  const temporary: Variable = { ...target, name: "t", storage: "local", flags };
  statements.push(assign({ target: temporary, source }));
  return createReference(temporary, source);
}

function variablesRead(source: Expression): Set<Variable> {
  const read = new Set<Variable>();
  findExpression(source, (node) => {
    if (node.kind === "variable") read.add(node.ref);
    return false;
  });
  return read;
}

/**
 * Writes copies that happen all at once as one after another. They keep their order; one whose target a later one
 * still reads waits until the end, in a temporary.
 */
export function sequence(copies: readonly Copy[], statements: Statement[]): void {
  const lastReaders = new Map<Variable, number>();
  for (const [position, { source }] of copies.length > 1 ? copies.entries() : []) {
    for (const variable of variablesRead(source)) lastReaders.set(variable, position);
  }
  const waiting: Copy[] = [];
  for (const [position, copy] of copies.entries()) {
    if ((lastReaders.get(copy.target) ?? -1) <= position) statements.push(assign(copy));
    else waiting.push({ target: copy.target, source: setAside(copy, statements) });
  }
  for (const copy of waiting) statements.push(assign(copy));
}
