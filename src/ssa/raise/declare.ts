import { Flag } from "../../lang/qualifiers.ts";
import { innermost } from "../../lang/types.ts";
import type { Expression, Statement, UserFunction, Variable } from "../../tree/nodes.ts";
import { findExpression, namesOf, rootVariable, writesOperand } from "../../tree/queries.ts";
import type { Local, Raising } from "./context.ts";

import { Names } from "./names.ts";
import { declarationOf } from "./trees.ts";

/** A list of statements, and the variables that are to be declared in it. */
interface Scope {
  readonly parent: Scope | null;
  readonly positionInParent: number;
  /** Of the statement that the survey is in. */
  position: number;
  isOpen: boolean;
  /** By the position of the first statement that names each. */
  readonly declared: Map<number, Local[]>;
}

/** The innermost scope that holds all mentions of a variable, and its first and last statements there that do. */
interface Extent {
  scope: Scope;
  first: number;
  last: number;
}

function listsOf(statement: Statement): Statement[][] {
  switch (statement.kind) {
    case "if":
      return [
        ...statement.branches.map((branch) => branch.body),
        ...(statement.otherwise ? [statement.otherwise] : []),
      ];
    case "switch":
      return statement.cases.map((each) => each.body);
    default:
      return "body" in statement ? [statement.body] : [];
  }
}

function expressionsOf(statement: Statement): (Expression | null)[] {
  switch (statement.kind) {
    case "expression":
      return [statement.expression];
    case "if":
      return statement.branches.map((branch) => branch.condition);
    case "for":
    case "while":
    case "do":
      return [...statement.initializer.flatMap(expressionsOf), statement.condition, statement.step];
    case "switch":
      return [statement.selector];
    case "return":
      return [statement.value];
    default:
      return [];
  }
}

/** The variable that a statement assigns as a whole, without reading it. */
function assignedBy(statement: Statement | undefined): Variable | null {
  if (statement?.kind !== "expression" || statement.expression.op !== "=") return null;
  const [target, source] = statement.expression.operands;
  if (target.kind !== "variable") return null;
  return findExpression(source as Expression, (node) => node.ref === target.ref) === null ? target.ref : null;
}

/** `else { if … }` is `else if …`. */
function withFlatChain(statement: Statement): Statement {
  if (statement.kind !== "if" || statement.otherwise?.length !== 1) return statement;
  const [inner] = statement.otherwise;
  if (inner.kind !== "if") return statement;
  return { ...statement, branches: [...statement.branches, ...inner.branches], otherwise: inner.otherwise };
}

class Declarer {
  private readonly context: Raising;
  private readonly raised: UserFunction;
  private readonly names = new Names();
  private readonly scopes = new Map<Statement[], Scope>();
  private readonly extents = new Map<Variable, Extent>();
  private readonly memory: ReadonlySet<Variable>;

  constructor(context: Raising, raised: UserFunction) {
    this.context = context;
    this.raised = raised;
    this.memory = new Set(context.memory.values());
  }

  run(body: Statement[]): void {
    const { context, names } = this;
    const top = this.survey(body, null);
    for (const [variable, extent] of this.extents) {
      // A variable in memory may keep its value from one round of a loop to the next.
      while (this.memory.has(variable) && extent.scope !== top) lift(extent);
      const together = extent.scope.declared.get(extent.first) ?? [];
      together.push(variable);
      extent.scope.declared.set(extent.first, together);
      names.reserve(innermost(variable.type).name);
    }
    for (const parameter of context.parameters.values()) names.reserve(innermost(parameter.type).name);
    for (const parameter of context.parameters.values()) parameter.name = names.claim(parameter.name);
    this.rewrite(body);
  }

  private survey(statements: Statement[], parent: Scope | null): Scope {
    const positionInParent = parent?.position ?? 0;
    const scope: Scope = { parent, positionInParent, position: 0, isOpen: true, declared: new Map() };
    this.scopes.set(statements, scope);
    for (const [position, statement] of statements.entries()) {
      scope.position = position;
      for (const variable of this.context.outliving.get(statement) ?? []) this.mention(variable, scope);
      for (const root of expressionsOf(statement)) {
        if (root !== null) findExpression(root, (node) => this.notice(node, scope));
      }
      for (const inner of listsOf(statement)) this.survey(inner, scope);
    }
    scope.isOpen = false;
    return scope;
  }

  /** Records what the linker wants to know, and keeps local names from hiding any that the function needs. */
  private notice(node: Expression, scope: Scope): false {
    const { names, raised } = this;
    if (node.kind === "call" && !raised.calls.has(node.ref)) raised.calls.set(node.ref, node);
    if (node.kind === "call" || node.kind === "builtin") names.reserve(node.ref.name);
    else if (node.kind === "construct") names.reserve(innermost(node.type).name);
    else if (node.kind === "variable") this.mention(node.ref, scope);
    node.operands.forEach((operand, index) => {
      const written = writesOperand(node, index) ? rootVariable(operand) : null;
      if (written !== null) written.flags |= Flag.Written;
    });
    return false;
  }

  private mention(variable: Variable, scope: Scope): void {
    variable.flags |= Flag.Used;
    if (variable.storage === "parameter") return;
    if (variable.storage !== "local") {
      for (const name of this.raised.globals.has(variable) ? [] : namesOf(variable)) this.names.reserve(name);
      this.raised.globals.add(variable);
      return;
    }
    const extent = this.extents.get(variable) ?? { scope, first: scope.position, last: scope.position };
    while (!extent.scope.isOpen) lift(extent);
    extent.last = extent.scope.position;
    this.extents.set(variable, extent);
  }

  /** The declaration that can stand in the place of a statement that first assigns a variable. */
  private merged(statement: Statement, variable: Variable): Statement {
    const source = statement.kind === "expression" ? (statement.expression.operands[1] ?? null) : null;
    return declarationOf(variable, this.context.clearings.has(statement) ? null : source);
  }

  private rewrite(statements: Statement[]): void {
    const declared = this.scopes.get(statements)?.declared;
    const originals = statements.splice(0);
    const claimed: string[] = [];
    for (const [position, original] of originals.entries()) {
      let statement = original;
      let counter: Local | null = null;
      for (const variable of declared?.get(position) ?? []) {
        variable.name = this.names.claim(variable.name);
        const isOnlyInLoop = statement.kind === "for" && this.extents.get(variable)?.last === position;
        if (statement.kind === "for" && isOnlyInLoop && assignedBy(statement.initializer[0]) === variable) {
          statement.initializer[0] = this.merged(statement.initializer[0], variable);
          counter = variable;
          continue;
        }
        claimed.push(variable.name);
        if (assignedBy(statement) === variable) statement = this.merged(statement, variable);
        else statements.push(declarationOf(variable, null));
      }
      this.rewriteInside(statement);
      if (counter !== null) this.names.release(counter.name);
      if (!this.isNeedless(statement, statements)) statements.push(withFlatChain(statement));
    }
    for (const name of claimed) this.names.release(name);
  }

  /** An `out` parameter starts as undefined anyway. */
  private isNeedless(statement: Statement, earlier: readonly Statement[]): boolean {
    const variable = this.context.clearings.has(statement) ? assignedBy(statement) : null;
    const isAtStart = earlier === this.raised.body && earlier.every(({ kind }) => kind === "declaration");
    return variable?.storage === "parameter" && (variable.flags & Flag.in) === 0 && isAtStart;
  }

  private rewriteInside(statement: Statement): void {
    for (const inner of listsOf(statement)) {
      this.rewrite(inner);
      if (statement.kind === "switch" && inner.some(({ kind }) => kind === "declaration")) {
        inner.push({ kind: "block", body: inner.splice(0), start: statement.start, end: statement.end });
      }
    }
  }
}

function lift(extent: Extent): void {
  const { parent, positionInParent } = extent.scope;
  extent.first = positionInParent;
  extent.last = positionInParent;
  extent.scope = parent as Scope;
}

/** Declares each variable as late and as deep as it can be, under a name that hides nothing which is needed. */
export function declareLocals(context: Raising, raised: UserFunction, body: Statement[]): void {
  raised.body = body;
  new Declarer(context, raised).run(body);
}
