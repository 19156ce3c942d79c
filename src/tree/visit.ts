import type { Expression, Statement, UserFunction } from "./nodes.ts";
import { writesOperand } from "./queries.ts";

/** `skip` passes over a node's children and its `leave`; `stop` ends the walk. */
export type Signal = "skip" | "stop";

// biome-ignore lint/suspicious/noConfusingVoidType: most callbacks return nothing, and only `void` allows that
type Callback<Node> = (node: Node, cursor: Cursor) => Signal | void;

/** Nodes come in the order written. A `function` statement leads into the function's body. */
export interface Visitor {
  enterStatement?: Callback<Statement>;
  leaveStatement?: Callback<Statement>;
  enterExpression?: Callback<Expression>;
  leaveExpression?: Callback<Expression>;
}

/** Where the walk is. One cursor serves a whole walk, so read it during the callback. */
export interface Cursor {
  /** The function whose definition the walk has entered. */
  readonly function: UserFunction | null;
  /** The innermost statement. */
  readonly statement: Statement | null;
  /** The expression of which the current one is an operand. */
  readonly parent: Expression | null;
  /** Inside an assignment's target or an `out` argument, but not inside an index within one. */
  readonly isWritten: boolean;
  /** Puts another expression in the current one's place. After `enter`, the walk goes on into its operands. */
  replace(expression: Expression): void;
  /** Takes the innermost statement out of its list. After `enterStatement`, the walk does not go into it. */
  remove(): void;
  /** Inserted statements are not visited. */
  insertBefore(...statements: Statement[]): void;
  insertAfter(...statements: Statement[]): void;
}

interface ExpressionFrame {
  node: Expression;
  readonly isWritten: boolean;
  nextOperand: number;
}

/** What is to become of the innermost statement; applied when the walk has left it. */
interface Edits {
  readonly before: Statement[];
  readonly after: Statement[];
  isRemoved: boolean;
}

function isWrittenOperand(frame: ExpressionFrame, index: number): boolean {
  const { node } = frame;
  const selectsPart = node.kind === "index" || node.kind === "member" || node.kind === "swizzle";
  return selectsPart ? frame.isWritten && index === 0 : writesOperand(node, index);
}

class Walk implements Cursor {
  function: UserFunction | null = null;
  statement: Statement | null = null;
  isStopped = false;
  private readonly visitor: Visitor;
  // Expressions are walked with a stack of our own, because a chain such as `a + b + c` can be very long.
  private readonly frames: ExpressionFrame[] = [];
  private edits: Edits | null = null;

  constructor(visitor: Visitor) {
    this.visitor = visitor;
  }

  get parent(): Expression | null {
    return this.frames.at(-2)?.node ?? null;
  }

  get isWritten(): boolean {
    return this.frames.at(-1)?.isWritten ?? false;
  }

  replace(expression: Expression): void {
    const frame = this.frames.at(-1);
    if (frame === undefined) throw new Error("there is no expression here to replace");
    frame.node = expression;
    const outer = this.frames.at(-2);
    if (outer !== undefined) outer.node.operands[outer.nextOperand - 1] = expression;
  }

  remove(): void {
    this.pendingEdits().isRemoved = true;
  }

  insertBefore(...statements: Statement[]): void {
    this.pendingEdits().before.push(...statements);
  }

  insertAfter(...statements: Statement[]): void {
    this.pendingEdits().after.push(...statements);
  }

  private pendingEdits(): Edits {
    if (this.statement === null) throw new Error("there is no statement here to edit");
    this.edits ??= { before: [], after: [], isRemoved: false };
    return this.edits;
  }

  /** Calls back, and says whether to go on into the node. */
  private notify<Node>(callback: Callback<Node> | undefined, node: Node): boolean {
    if (this.isStopped) return false;
    const signal = callback?.call(this.visitor, node, this);
    if (signal === "stop") this.isStopped = true;
    return signal !== "stop" && signal !== "skip";
  }

  private enterExpression(node: Expression, isWritten: boolean): ExpressionFrame {
    const frame = { node, isWritten, nextOperand: 0 };
    this.frames.push(frame);
    if (!this.notify(this.visitor.enterExpression, node)) this.frames.pop();
    return frame;
  }

  expression(root: Expression): Expression {
    const { frames, visitor } = this;
    if (visitor.enterExpression === undefined && visitor.leaveExpression === undefined) return root;
    const rootFrame = this.enterExpression(root, false);
    while (frames.length > 0) {
      const frame = frames[frames.length - 1];
      if (frame.nextOperand < frame.node.operands.length && !this.isStopped) {
        const index = frame.nextOperand++;
        this.enterExpression(frame.node.operands[index], isWrittenOperand(frame, index));
      } else {
        this.notify(visitor.leaveExpression, frame.node);
        frames.pop();
      }
    }
    return rootFrame.node;
  }

  private optional(node: Expression | null): Expression | null {
    return node && this.expression(node);
  }

  statements(list: Statement[] | null): void {
    if (list === null) return;
    const { statement: outerStatement, edits: outerEdits } = this;
    this.edits = null;
    for (let index = 0; index < list.length && !this.isStopped; index++) {
      const edits = this.editsAfterVisiting(list[index]);
      if (edits === null) continue;
      const kept = edits.isRemoved ? [] : [list[index]];
      const replacement = [...edits.before, ...kept, ...edits.after];
      list.splice(index, 1, ...replacement);
      index += replacement.length - 1;
    }
    this.statement = outerStatement;
    this.edits = outerEdits;
  }

  private editsAfterVisiting(statement: Statement): Edits | null {
    this.statement = statement;
    if (this.notify(this.visitor.enterStatement, statement) && !this.edits?.isRemoved) {
      this.children(statement);
      this.notify(this.visitor.leaveStatement, statement);
    }
    const { edits } = this;
    this.edits = null;
    return edits;
  }

  private children(statement: Statement): void {
    switch (statement.kind) {
      case "declaration":
        for (const declarator of statement.declarators) declarator.initializer = this.optional(declarator.initializer);
        break;
      case "expression":
        statement.expression = this.expression(statement.expression);
        break;
      case "block":
        this.statements(statement.body);
        break;
      case "if":
        for (const branch of statement.branches) {
          branch.condition = this.expression(branch.condition);
          this.statements(branch.body);
        }
        this.statements(statement.otherwise);
        break;
      case "for":
      case "while":
        this.statements(statement.initializer);
        statement.condition = this.optional(statement.condition);
        statement.step = this.optional(statement.step);
        this.statements(statement.body);
        break;
      case "do":
        this.statements(statement.body);
        statement.condition = this.optional(statement.condition);
        break;
      case "switch":
        statement.selector = this.expression(statement.selector);
        for (const switchCase of statement.cases) {
          switchCase.label = this.optional(switchCase.label);
          this.statements(switchCase.body);
        }
        break;
      case "return":
        statement.value = this.optional(statement.value);
        break;
      case "function":
        this.function = statement.function;
        this.statements(statement.function.body);
        this.function = null;
        break;
    }
  }
}

/** Walks a module's statements or a function's body, changing them in place. Gives `false` if the visitor stopped. */
export function visitStatements(statements: Statement[], visitor: Visitor): boolean {
  const walk = new Walk(visitor);
  walk.statements(statements);
  return !walk.isStopped;
}

/** Gives the expression that now stands in the place of `root`. */
export function visitExpression(root: Expression, visitor: Visitor): Expression {
  return new Walk(visitor).expression(root);
}
