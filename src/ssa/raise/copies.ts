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
 * Writes copies that happen all at once as one after another. They keep their order, but one whose target a later one
 * still reads waits until the end: in a temporary, if what it reads itself is overwritten by then.
 */
export function sequence(copies: readonly Copy[], statements: Statement[]): void {
  const reads = copies.map(({ source }) => (copies.length > 1 ? [...variablesRead(source)] : []));
  const targets = new Set(copies.map(({ target }) => target));
  const lastReaders = new Map(reads.flatMap((variables, position) => variables.map((each) => [each, position])));
  const waiting: Copy[] = [];
  for (const [position, copy] of copies.entries()) {
    const { target } = copy;
    const readsOtherTarget = reads[position].some((variable) => variable !== target && targets.has(variable));
    if ((lastReaders.get(target) ?? -1) <= position) statements.push(assign(copy));
    else waiting.push(readsOtherTarget ? { target, source: setAside(copy, statements) } : copy);
  }
  for (const copy of waiting) statements.push(assign(copy));
}
