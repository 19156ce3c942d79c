import type { Located, Span } from "../../base/sources.ts";
import type { Expression, Module, Statement, UserFunction } from "../../tree/nodes.ts";
import type { ExpressionPlace } from "./parse-expression.ts";
import { bodiesOf, functionScope, isLoop, type Scope, scopeAfter } from "./scopes.ts";

/** Finds what stands on a line. */

/** A statement, one condition of an `if`, or the heading or the last brace of a function. */
export interface WatchPoint extends Located {
  readonly function: UserFunction;
  /** `null` for a heading or a brace. */
  readonly statement: Statement | null;
  readonly condition: Expression | null;
  /** It is at `index` in this list, with this scope. */
  readonly list: Statement[];
  readonly index: number;
  readonly scope: Scope;
  /** Statements that enclose it. */
  readonly depth: number;
}

function addPoints(points: WatchPoint[], owner: UserFunction, list: Statement[], outer: Scope, depth: number): void {
  let scope = outer;
  for (const [index, statement] of list.entries()) {
    const add = ({ start, end }: Span, condition: Expression | null = null): void => {
      points.push({
        function: owner,
        statement,
        condition,
        list,
        index,
        scope,
        depth,
        sources: owner.sources,
        start,
        end,
      });
    };
    if (statement.kind === "if") {
      for (const [position, { condition }] of statement.branches.entries()) {
        add({ start: position === 0 ? statement.start : condition.start, end: condition.end }, condition);
      }
    } else if (isLoop(statement)) {
      const heading = statement.kind === "do" ? null : (statement.step ?? statement.condition);
      add({ start: statement.start, end: heading?.end ?? statement.start });
      if (statement.kind === "do" && statement.condition !== null) add(statement.condition);
    } else if (statement.kind !== "block") {
      add({ start: statement.start, end: statement.kind === "switch" ? statement.selector.end : statement.end });
    }
    for (const [body, inner] of bodiesOf(statement, scope)) addPoints(points, owner, body, inner, depth + 1);
    scope = scopeAfter(scope, [statement]);
  }
}

export function watchPointsOf(module: Module): WatchPoint[] {
  const points: WatchPoint[] = [];
  for (const definition of module.statements) {
    if (definition.kind !== "function") continue;
    const { function: owner, end } = definition;
    const list = owner.body ?? [];
    const scope = functionScope(owner);
    const edge = { function: owner, statement: null, condition: null, list, depth: Infinity, sources: owner.sources };
    points.push({ ...edge, index: 0, scope, start: definition.start, end: owner.parameters.at(-1)?.end ?? owner.end });
    addPoints(points, owner, list, scope, 0);
    points.push({ ...edge, index: list.length, scope: scopeAfter(scope, list), start: end - 1, end });
  }
  return points;
}

export function isControl({ statement }: WatchPoint): boolean {
  return statement !== null && (isLoop(statement) || statement.kind === "if" || statement.kind === "switch");
}

/** Of those on a line, the one at the column, or else the last of the outermost. */
export function choosePoint(points: readonly WatchPoint[], line: number, column?: number): WatchPoint | undefined {
  const onLine = points.filter((point) => {
    const at = point.sources.locate(point);
    return at.line <= line && line <= at.endLine;
  });
  const isAtColumn = (point: WatchPoint): boolean => {
    const at = point.sources.locate(point);
    return (
      column !== undefined && (at.line < line || at.column <= column) && (at.endLine > line || column < at.endColumn)
    );
  };
  const least = Math.min(...onLine.map(({ depth }) => depth));
  return onLine.filter(isAtColumn).at(-1) ?? onLine.filter(({ depth }) => depth === least).at(-1);
}

/** Where a value is read, and how to put a statement or an expression there. */
export interface ValuePlace extends ExpressionPlace {
  readonly list: Statement[];
  readonly index: number;
}

/** After a declaration or an expression, at the start of each round of a loop, and before anything else. */
export function valuePlaceOf(point: WatchPoint): ValuePlace {
  const { statement, scope } = point;
  if (statement?.kind === "declaration" || statement?.kind === "expression") {
    return { ...point, index: point.index + 1, scope: scopeAfter(scope, [statement]) };
  }
  if (statement === null || !isLoop(statement)) return point;
  const [[list, inner]] = bodiesOf(statement, scope);
  return { ...point, list, index: 0, scope: inner };
}
