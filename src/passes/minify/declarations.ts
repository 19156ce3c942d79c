import { builtInOverloads } from "../../lang/builtins/functions.ts";
import { Flag } from "../../lang/qualifiers.ts";
import { FLOAT, innermost, isNumeric, Trait, type Type } from "../../lang/types.ts";
import type { Declaration, Module, Statement, Variable } from "../../tree/nodes.ts";

/** Fewer and shorter declarations. */

const UNWRITTEN_FLAGS = Flag.Used | Flag.Written | Flag.DynamicallyIndexed | Flag.DeviceDependent;

function hasLayout({ layout }: Variable): boolean {
  return Object.values(layout).some((value) => value !== undefined);
}

/** Equal for declarations that can be written as one; `null` for one that must stand alone. */
function kindOf(statement: Statement): string | null {
  if (statement.kind !== "declaration" || statement.struct !== null || statement.declarators.length === 0) return null;
  const [{ variable }] = statement.declarators;
  const base = innermost(variable.type);
  if (base.kind === "block" || base.name === "" || hasLayout(variable) || (variable.flags & Flag.BuiltIn) !== 0)
    return null;
  return `${variable.storage} ${variable.flags & ~UNWRITTEN_FLAGS} ${variable.precision} ${base.name}`;
}

function canMoveUp({ declarators }: Declaration, { stage }: Module): boolean {
  return declarators.every(({ variable: { storage, name, type }, initializer }) => {
    // A driver numbers attributes and outputs in their order.
    const isOrdered = storage === (stage === "vertex" ? "in" : stage === "fragment" ? "out" : "");
    const isSpecialized = type.kind === "array" && type.specializedLength !== null;
    return initializer === null && !isOrdered && !isSpecialized && builtInOverloads(name).length === 0;
  });
}

/**
 * Joins neighbours of one kind. In a tree whose names are all distinct or still to be chosen, `canReorder` also moves
 * a declaration with no initializer up to an earlier one.
 */
export function mergeDeclarations(statements: Statement[], module: Module, canReorder: boolean): void {
  const firstOfKind = new Map<string | null, Declaration>();
  let previousKind: string | null = null;
  for (const statement of statements.splice(0)) {
    const kind = kindOf(statement);
    let host: Statement | undefined;
    if (kind !== null && statement.kind === "declaration") {
      if (kind === previousKind) host = statements.at(-1);
      else if (canReorder && canMoveUp(statement, module)) host = firstOfKind.get(kind);
      if (host?.kind === "declaration") host.declarators.push(...statement.declarators);
      else firstOfKind.set(kind, statement);
    }
    if (host !== undefined) continue;
    statements.push(statement);
    previousKind = kind;
  }
}

function precisionClass(type: Type): Type | "int" {
  const base = innermost(type);
  if (!isNumeric(base)) return base;
  return (base.traits & Trait.Integer) !== 0 ? "int" : base.scalar === "bool" ? base : FLOAT;
}

/** Drops the `precision` statements that say what holds anyway, or that no declaration needs. */
export function dropNeedlessPrecisions(module: Module, declaredTypes: Iterable<Type>): void {
  const needed = new Set([...declaredTypes].map(precisionClass));
  const isFragment = module.stage === "fragment";
  for (const statement of module.statements.splice(0)) {
    if (statement.kind === "precision" && isNumeric(statement.type)) {
      const usual = !isFragment ? "highp" : statement.type === FLOAT ? null : "mediump";
      if (statement.precision === usual || !needed.has(precisionClass(statement.type))) continue;
    }
    module.statements.push(statement);
  }
}

/** In GLSL ES, the only output of a fragment shader is at location 0 without saying so. */
export function dropNeedlessLocation({ stage, dialect, globals }: Module): void {
  const outputs = globals.filter(({ storage, flags }) => storage === "out" && (flags & Flag.BuiltIn) === 0);
  if (stage !== "fragment" || !dialect.es || dialect.vulkan || outputs.length !== 1) return;
  const [output] = outputs;
  const { location, ...rest } = output.layout;
  if (location === 0 && Object.values(rest).every((value) => value === undefined)) output.layout = rest;
}
