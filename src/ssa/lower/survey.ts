import { Trait } from "../../lang/types.ts";
import type { Expression, Statement, Variable } from "../../tree/nodes.ts";
import { rootVariable } from "../../tree/queries.ts";
import { visitStatements } from "../../tree/visit.ts";
import { dependsOnSpecialization } from "../specializations.ts";

/** What lowering must know of a function's variables before it meets them. */
export interface Survey {
  /** Variables that must stay in memory, whatever their size. */
  readonly addressed: ReadonlySet<Variable>;
  /** The variables that each loop and switch assigns, at any depth. */
  readonly assigned: ReadonlyMap<Statement, ReadonlySet<Variable>>;
}

function carriesVariables({ kind }: Statement): boolean {
  return kind === "for" || kind === "while" || kind === "do" || kind === "switch";
}

/** The variables whose scope is a whole loop or switch. They are declared before it, and assigned inside. */
export function variablesDeclaredBy(node: Statement): Variable[] {
  if (node.kind === "for" || node.kind === "while") return node.conditionVariable ? [node.conditionVariable] : [];
  if (node.kind !== "switch") return [];
  const declarations = node.cases.flatMap(({ body }) => body.filter((statement) => statement.kind === "declaration"));
  return declarations.flatMap(({ declarators }) => declarators.map(({ variable }) => variable));
}

export function survey(body: Statement[], hasSpecializations: boolean): Survey {
  const addressed = new Set<Variable>();
  const assigned = new Map<Statement, Set<Variable>>();
  const enclosing: Set<Variable>[] = [];
  const isFixed = (index: Expression): boolean =>
    index.constant !== null && !(hasSpecializations && dependsOnSpecialization(index));

  visitStatements(body, {
    enterStatement(statement) {
      if (carriesVariables(statement)) enclosing.push(new Set(variablesDeclaredBy(statement)));
    },
    leaveStatement(statement) {
      const variables = carriesVariables(statement) ? enclosing.pop() : undefined;
      if (variables === undefined) return;
      assigned.set(statement, variables);
      for (const variable of variables) enclosing.at(-1)?.add(variable);
    },
    enterExpression(node, cursor) {
      if (node.kind === "variable" && cursor.isWritten) {
        enclosing.at(-1)?.add(node.ref);
        // Only bindless handles can be assigned. In memory, they never need a join.
        if ((node.type.traits & Trait.Opaque) !== 0) addressed.add(node.ref);
      } else if (node.kind === "index" && !isFixed(node.operands[1])) {
        const root = rootVariable(node);
        if (root === null || (root.type.traits & Trait.Opaque) !== 0) return;
        if (cursor.isWritten || node.operands[0].type.kind === "array") addressed.add(root);
      }
    },
  });
  return { addressed, assigned };
}
