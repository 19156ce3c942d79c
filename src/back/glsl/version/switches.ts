import { BOOL, INT, type Type } from "../../../lang/types.ts";
import { constantExpression } from "../../../ssa/constants.ts";
import {
  binaryOf,
  declarationOf,
  ifOf,
  jumpOf,
  loopOf,
  negationOf,
  plainAssignmentOf,
} from "../../../ssa/raise/trees.ts";
import { createExpression, createReference, createVariable } from "../../../tree/create.ts";
import type { Expression, Statement, Switch, SwitchCase, Variable } from "../../../tree/nodes.ts";
import { visitStatements } from "../../../tree/visit.ts";
import { change, type Translation } from "./context.ts";
import { fullPrecision } from "./copy.ts";

/** `switch` for the versions that have none: a chain of `if`s or, where cases fall or break early, a loop of one round. */

interface Group {
  /** `null` stands for `default`. */
  readonly labels: (Expression | null)[];
  readonly body: Statement[];
}

function groupsOf(cases: readonly SwitchCase[]): Group[] {
  const groups: Group[] = [];
  for (const { label, body } of cases) {
    if (groups.at(-1)?.body.length !== 0) groups.push({ labels: [], body: [] });
    groups[groups.length - 1].labels.push(label);
    groups[groups.length - 1].body.push(...body);
  }
  return groups;
}

/** Calls `action` on each jump of this kind that leaves the statements, and puts what it gives in its place. */
function forEachOwnJump(
  body: Statement[],
  kind: "break" | "continue",
  action: (jump: Statement) => Statement[] | null,
): void {
  visitStatements(body, {
    enterStatement(statement, cursor) {
      if (statement.kind === "for" || statement.kind === "while" || statement.kind === "do") return "skip";
      const replacement = statement.kind === kind ? action(statement) : null;
      if (replacement === null) return undefined;
      cursor.insertBefore(...replacement);
      cursor.remove();
      return undefined;
    },
  });
}

/** The body without the `break` that ends it; `null` if it may fall through, or break elsewhere. */
function closedBody(body: readonly Statement[], isLast: boolean): Statement[] | null {
  const last = body.at(-1);
  if (body.length === 1 && last?.kind === "block") return closedBody(last.body, isLast);
  if (!isLast && !["break", "continue", "return", "discard"].includes(last?.kind ?? "")) return null;
  const rest = body.slice(0, last?.kind === "break" ? -1 : undefined);
  let breaks = false;
  forEachOwnJump(rest, "break", () => {
    breaks = true;
    return null;
  });
  return breaks ? null : rest;
}

class SwitchRewriter {
  private readonly translation: Translation;
  private readonly node: Switch;
  private readonly groups: Group[];
  private readonly number: number;
  private readonly selector: Variable;

  constructor(translation: Translation, node: Switch, number: number) {
    this.translation = translation;
    this.node = node;
    this.groups = groupsOf(node.cases);
    this.number = number;
    this.selector = this.local("selector", node.selector.type);
  }

  private local(name: string, type: Type): Variable {
    const { translation } = this;
    const variable = createVariable(`tepui_${name}${this.number}`, type, "local", translation.locate(this.node, null));
    if (type !== BOOL && translation.bare.es)
      variable.precision = this.node.selector.precision ?? fullPrecision(translation);
    return variable;
  }

  private read(variable: Variable): Expression {
    return createReference(variable, this.node);
  }

  private matchesAny(labels: readonly (Expression | null)[]): Expression {
    const tests = labels.flatMap((label) =>
      label === null ? [] : binaryOf(BOOL, "==", this.read(this.selector), label),
    );
    return tests.length === 0
      ? constantExpression(BOOL, [0])
      : tests.reduce((all, test) => binaryOf(BOOL, "||", all, test));
  }

  private chain(bodies: readonly Statement[][]): Statement[] {
    const { groups, node } = this;
    const isDefault = ({ labels }: Group): boolean => labels.includes(null);
    const branches = groups.flatMap((group, index) =>
      isDefault(group) ? [] : { condition: this.matchesAny(group.labels), body: bodies[index] },
    );
    const otherwise = bodies[groups.findIndex(isDefault)] ?? null;
    return branches.length === 0
      ? (otherwise ?? [])
      : [{ kind: "if", branches, otherwise, start: node.start, end: node.end }];
  }

  private loop(): Statement[] {
    const { groups, node } = this;
    const [round, isEntered, continues] = [
      this.local("round", INT),
      this.local("entered", BOOL),
      this.local("continues", BOOL),
    ];
    const set = (flag: Variable): Statement => plainAssignmentOf(this.read(flag), constantExpression(BOOL, [1]));
    const body = groups.map((group) => {
      const others = groups.filter((other) => other !== group).flatMap(({ labels }) => labels);
      const matches = group.labels.includes(null) ? negationOf(this.matchesAny(others)) : this.matchesAny(group.labels);
      return ifOf(binaryOf(BOOL, "||", this.read(isEntered), matches), [set(isEntered), ...group.body], []);
    });
    let hasContinue = false;
    forEachOwnJump(body, "continue", (jump) => {
      hasContinue = true;
      return [set(continues), jumpOf("break", jump)];
    });
    const header = {
      initializer: [declarationOf(round, constantExpression(INT, [0]))],
      condition: binaryOf(BOOL, "<", this.read(round), constantExpression(INT, [1])),
      step: createExpression("postfix", INT, "++", null, [this.read(round)], node.start, node.end),
    };
    const flags = (hasContinue ? [isEntered, continues] : [isEntered]).map((flag) =>
      declarationOf(flag, constantExpression(BOOL, [0])),
    );
    const after = hasContinue ? [ifOf(this.read(continues), [jumpOf("continue", node)], [])] : [];
    return [...flags, loopOf("for", body, header, node), ...after];
  }

  /** The cases share a scope, which their new bodies do not. So what they declare moves before them, under a new name. */
  private hoistDeclarations(): Statement[] {
    const hoisted: Statement[] = [];
    for (const { body } of this.groups.slice(0, -1)) {
      const statements = body.splice(0).flatMap((statement) => {
        if (statement.kind !== "declaration") return [statement];
        return statement.declarators.flatMap(({ variable, initializer }) => {
          change(variable, { name: `tepui_${hoisted.length}${variable.name}${this.number}`.replace(/__+/g, "_") });
          const isConstant = variable.constant !== null;
          hoisted.push(declarationOf(variable, isConstant ? initializer : null));
          return initializer === null || isConstant ? [] : plainAssignmentOf(this.read(variable), initializer);
        });
      });
      body.push(...statements);
    }
    return hoisted;
  }

  rewritten(): Statement {
    const { groups, node } = this;
    const declarations = [declarationOf(this.selector, node.selector), ...this.hoistDeclarations()];
    const bodies = groups
      .map(({ body }, index) => closedBody(body, index === groups.length - 1))
      .filter((body) => body !== null);
    const choice = bodies.length === groups.length ? this.chain(bodies) : this.loop();
    return { kind: "block", body: [...declarations, ...choice], start: node.start, end: node.end };
  }
}

export function rewriteSwitches(translation: Translation): void {
  let count = 0;
  visitStatements(translation.module.statements, {
    leaveStatement(statement, cursor) {
      if (statement.kind !== "switch") return;
      cursor.insertBefore(new SwitchRewriter(translation, statement, count++).rewritten());
      cursor.remove();
    },
  });
}
