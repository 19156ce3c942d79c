import { Trait } from "../../lang/types.ts";
import type { Expression, Index, Loop, Statement, Switch, Variable } from "../../tree/nodes.ts";
import { rootVariable, writesOperand } from "../../tree/queries.ts";
import { dependsOnSpecialization } from "../specializations.ts";

/** What lowering must know of a function's variables before it meets them. */
export interface Survey {
  /** Variables that must stay in memory, whatever their size. */
  readonly addressed: ReadonlySet<Variable>;
  /** The variables that each loop and switch assigns, at any depth. */
  readonly assigned: ReadonlyMap<Statement, ReadonlySet<Variable>>;
}

/** The variables whose scope is a whole loop or switch. They are declared before it, and assigned inside. */
export function variablesDeclaredBy(node: Statement): Variable[] {
  if (node.kind === "for" || node.kind === "while") return node.conditionVariable ? [node.conditionVariable] : [];
  if (node.kind !== "switch") return [];
  const declarations = node.cases.flatMap(({ body }) => body.filter((statement) => statement.kind === "declaration"));
  return declarations.flatMap(({ declarators }) => declarators.map(({ variable }) => variable));
}

/** It walks by itself, since the general visitor would cost a quarter of lowering. */
class Surveyor implements Survey {
  readonly addressed = new Set<Variable>();
  readonly assigned = new Map<Statement, Set<Variable>>();
  private readonly hasSpecializations: boolean;
  /** What the innermost loop or switch assigns. */
  private enclosing: Set<Variable> | null = null;

  constructor(hasSpecializations: boolean) {
    this.hasSpecializations = hasSpecializations;
  }

  list(statements: readonly Statement[]): void {
    for (const statement of statements) this.statement(statement);
  }

  private statement(node: Statement): void {
    switch (node.kind) {
      case "declaration":
        for (const { initializer } of node.declarators) this.expression(initializer, false);
        break;
      case "expression":
        this.expression(node.expression, false);
        break;
      case "return":
        this.expression(node.value, false);
        break;
      case "block":
        this.list(node.body);
        break;
      case "if":
        for (const { condition, body } of node.branches) {
          this.expression(condition, false);
          this.list(body);
        }
        if (node.otherwise !== null) this.list(node.otherwise);
        break;
      case "for":
      case "while":
      case "do":
      case "switch":
        this.carrier(node);
        break;
    }
  }

  private carrier(node: Loop | Switch): void {
    const outer = this.enclosing;
    const variables = new Set(variablesDeclaredBy(node));
    this.enclosing = variables;
    if (node.kind === "switch") {
      this.expression(node.selector, false);
      for (const { body } of node.cases) this.list(body);
    } else {
      this.list(node.initializer);
      this.expression(node.condition, false);
      this.expression(node.step, false);
      this.list(node.body);
    }
    this.assigned.set(node, variables);
    for (const variable of variables) outer?.add(variable);
    this.enclosing = outer;
  }

  /** Chains lean left, so the first operand is followed by a loop. */
  private expression(root: Expression | null, isRootWritten: boolean): void {
    let node = root;
    let isWritten = isRootWritten;
    while (node !== null) {
      const operands: readonly Expression[] = node.operands;
      if (node.kind === "variable" && isWritten) this.noteWrite(node.ref);
      else if (node.kind === "index") this.noteIndex(node, isWritten);
      if (operands.length === 0) return;
      for (let index = 1; index < operands.length; index++)
        this.expression(operands[index], writesOperand(node, index));
      const selectsPart = node.kind === "index" || node.kind === "member" || node.kind === "swizzle";
      if (!selectsPart) isWritten = writesOperand(node, 0);
      node = operands[0];
    }
  }

  private noteWrite(variable: Variable): void {
    this.enclosing?.add(variable);
    // Only bindless handles can be assigned. In memory, they never need a join.
    if ((variable.type.traits & Trait.Opaque) !== 0) this.addressed.add(variable);
  }

  private noteIndex(node: Index, isWritten: boolean): void {
    const [base, index] = node.operands;
    if (index.constant !== null && !(this.hasSpecializations && dependsOnSpecialization(index))) return;
    const root = rootVariable(node);
    if (root === null || (root.type.traits & Trait.Opaque) !== 0) return;
    if (isWritten || base.type.kind === "array") this.addressed.add(root);
  }
}

export function survey(body: readonly Statement[], hasSpecializations: boolean): Survey {
  const surveyor = new Surveyor(hasSpecializations);
  surveyor.list(body);
  return surveyor;
}
