import { Flag } from "../../../lang/qualifiers.ts";
import { Feature } from "../../../lang/requirements.ts";
import { hasFields, INT, Trait, type Type, VOID } from "../../../lang/types.ts";
import { constantExpression, zeroOf } from "../../../ssa/constants.ts";
import {
  declarationOf,
  indexOf,
  memberOf,
  plainAssignmentOf,
  statementOf,
  UNWRITTEN,
} from "../../../ssa/raise/trees.ts";
import { cloneExpression } from "../../../tree/clone.ts";
import { createExpression, createFunction, createReference } from "../../../tree/create.ts";
import type { Declaration, Declarator, Expression, Statement, Variable } from "../../../tree/nodes.ts";
import { findExpression, findMain, hasEffects, rootVariable } from "../../../tree/queries.ts";
import { type Cursor, visitStatements } from "../../../tree/visit.ts";
import { change, type Translation } from "./context.ts";
import type { Renamer } from "./names.ts";

/** Initializers, and the values of whole arrays, which each version allows in other places. */

/** Scalars in the largest variable that is cleared by an initializer. */
const MOST_CLEARED = 1024;

function holdsArrays(type: Type): boolean {
  return (type.traits & Trait.Array) !== 0;
}

/** `target = source`, in parts where the target cannot assign arrays. */
function assignments(translation: Translation, target: Expression, source: Expression): Statement[] {
  const { type } = target;
  const isWhole = !holdsArrays(type) || translation.has(Feature.arrayValues);
  if (isWhole || hasEffects(target) || (source.kind !== "construct" && hasEffects(source)))
    return [plainAssignmentOf(target, source)];
  const count = hasFields(type) ? type.fields.length : type.kind === "array" ? type.length : 0;
  const partOf = (whole: Expression, index: number): Expression =>
    hasFields(type)
      ? memberOf(cloneExpression(whole), type.fields[index])
      : indexOf(cloneExpression(whole), constantExpression(INT, [index]));
  return Array.from({ length: count }, (_, index) =>
    assignments(
      translation,
      partOf(target, index),
      source.kind === "construct" ? source.operands[index] : partOf(source, index),
    ),
  ).flat();
}

class Initializers {
  /** What `main` must do first. */
  readonly startup: Statement[] = [];
  private readonly translation: Translation;
  private readonly renamer: Renamer;
  private readonly detached = new Set<Variable>();

  constructor(translation: Translation, renamer: Renamer) {
    this.translation = translation;
    this.renamer = renamer;
  }

  /** WebGL promises that a variable starts as zero, and nobody else does. */
  private clear(declarator: Declarator): void {
    const { source, bare } = this.translation;
    const { type, storage } = declarator.variable;
    const isOwn = storage === "local" || storage === "global";
    if (!source.webgl || bare.webgl || !isOwn || type.traits & Trait.Opaque || type.size > MOST_CLEARED) return;
    declarator.initializer ??= constantExpression(type, zeroOf(type));
  }

  private dropFromUniform(declarator: Declarator): void {
    const { translation } = this;
    if (translation.has("120, !vulkan")) return;
    const message = `${translation.targetName} cannot give the uniform \`${declarator.variable.name}\` its first value`;
    translation.report("warning", "left-to-host", declarator.variable, message, "set it from the host");
    declarator.initializer = null;
  }

  /** Takes away an initializer that the target does not allow, and gives what assigns it instead. */
  private detach(declarator: Declarator): Statement[] {
    const { translation } = this;
    const { variable, initializer } = declarator;
    if (initializer === null) return [];
    const isDetached = (node: Expression): boolean => node.kind === "variable" && this.detached.has(node.ref);
    const isConstant = initializer.constant !== null && findExpression(initializer, isDetached) === null;
    if (!isConstant && !translation.has(Feature.pack420)) variable.flags &= ~Flag.const;
    const lacksArrays = holdsArrays(variable.type) && !translation.has(Feature.arrayValues);
    // Once one has moved, those after it may depend on it.
    const mustWait = variable.storage === "global" && !isConstant && (translation.bare.es || this.startup.length > 0);
    if (!lacksArrays && !mustWait) return [];
    variable.flags &= ~Flag.const;
    declarator.initializer = null;
    this.detached.add(variable);
    // An initializer still sees what its variable is about to hide, and an assignment does not.
    const isHidden = ({ kind, ref }: Expression): boolean =>
      (kind === "variable" || kind === "call" || kind === "builtin") && ref.name === variable.name;
    if (findExpression(initializer, isHidden) !== null) change(variable, { name: this.renamer.fresh(variable.name) });
    return assignments(translation, createReference(variable, variable), initializer);
  }

  declaration(statement: Declaration, cursor: Cursor): void {
    const { declarators } = statement;
    const pieces: Statement[] = [];
    const wasConstant = declarators.some(({ variable }) => variable.flags & Flag.const);
    let hasMoved = false;
    for (const declarator of declarators) {
      const { variable } = declarator;
      this.clear(declarator);
      if (variable.storage === "uniform" && declarator.initializer !== null) this.dropFromUniform(declarator);
      const moved = this.detach(declarator);
      hasMoved ||= moved.length > 0 || (wasConstant && (variable.flags & Flag.const) === 0 && declarators.length > 1);
      pieces.push(declarationOf(variable, declarator.initializer));
      for (const each of moved) (cursor.function === null ? this.startup : pieces).push(each);
    }
    if (!hasMoved) return;
    cursor.insertBefore(...pieces);
    cursor.remove();
  }
}

/** The function comes last, since it may name any global; `main` knows it by a prototype. */
function runFirst({ module }: Translation, body: Statement[]): void {
  const main = findMain(module);
  const startup = createFunction("tepui_initialize", { type: VOID, precision: null, flags: 0 }, [], {
    ...UNWRITTEN,
    sources: module.sources,
  });
  startup.body = body;
  main?.body?.unshift(statementOf(createExpression("call", VOID, "", startup, [], main.start, main.end)));
  const definition: Statement = { kind: "function", function: startup, ...UNWRITTEN };
  const position = module.statements.findIndex((each) => each.kind === "function" && each.function === main);
  const isLast = position === module.statements.length - 1;
  if (position >= 0) module.statements.splice(position, 0, isLast ? definition : { ...definition, kind: "prototype" });
  if (!isLast) module.statements.push(definition);
}

export function adaptInitializers(translation: Translation, renamer: Renamer): void {
  const initializers = new Initializers(translation, renamer);
  visitStatements(translation.module.statements, {
    leaveStatement(statement, cursor) {
      if (statement.kind === "declaration") initializers.declaration(statement, cursor);
      const node = statement.kind === "expression" ? statement.expression : null;
      if (node?.op !== "=" || !holdsArrays(node.type) || translation.has(Feature.arrayValues)) return;
      const [target, source] = node.operands;
      // The parts of `a = T[](a[1], a[0])` cannot be assigned in turn.
      const root = rootVariable(target);
      if (source.kind === "construct" && findExpression(source, (each) => each.ref === root || each.kind === "call"))
        return;
      // Nor can those of `s[s[0].i] = t`.
      const isIndexedByRoot = (each: Expression): boolean =>
        each.kind === "index" && findExpression(each.operands[1], ({ ref }) => ref === root) !== null;
      if (findExpression(node, isIndexedByRoot) !== null) return;
      cursor.insertBefore(...assignments(translation, target, source));
      cursor.remove();
    },
  });
  if (initializers.startup.length === 0) return;
  if (findMain(translation.module) === undefined) {
    translation.refuse(
      translation.locate(initializers.startup[0], null),
      "a library has no `main` to run this initializer in",
    );
  }
  runFirst(translation, initializers.startup);
}
