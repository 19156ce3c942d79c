import { slotCount } from "../../back/js/contract.ts";
import { createProbe, type ProbeShape } from "../../back/js/probes.ts";
import { NOWHERE, type SourceTable, type Span } from "../../base/sources.ts";
import type { Constant } from "../../lang/constants.ts";
import { BOOL, INT, Trait, type Type, VOID } from "../../lang/types.ts";
import { createExpression, createLiteral, createReference, createVariable } from "../../tree/create.ts";
import type { Declarator, Expression, Module, Statement, Variable } from "../../tree/nodes.ts";
import { leavesOf } from "../bindings/places.ts";
import { SlotPlace } from "../bindings/slots.ts";

/** Makes the nodes that a debugger adds to a copy of the tree. */

export const UNWRITTEN: Span = { start: NOWHERE, end: NOWHERE };

export const ALWAYS: Expression = createLiteral(BOOL, [1], null, UNWRITTEN);

export function probeNode(operands: Expression[], shape: ProbeShape): Expression {
  const types = operands.map(({ type }) => type);
  const probe = createProbe(types, shape);
  const { start, end } = shape.passesOn ? operands[0] : UNWRITTEN;
  const node = createExpression("builtin", probe.result, "", probe, operands, start, end);
  if (shape.passesOn) node.precision = operands[0].precision;
  return node;
}

/** `first, second` */
export function sequence(first: Expression, second: Expression): Expression {
  const node = createExpression("binary", second.type, ",", null, [first, second], second.start, second.end);
  node.precision = second.precision;
  return node;
}

/** Runs `node` and then the rest, and has the value of `node`. */
export function followedBy(node: Expression, rest: readonly Expression[]): Expression {
  if (node.type === VOID) return rest.reduce(sequence, node);
  return rest.length === 0 ? node : probeNode([node, ...rest], { site: -1, lanes: "none", passesOn: true });
}

export function asStatement(expression: Expression): Statement {
  return { kind: "expression", expression, ...UNWRITTEN };
}

export function reference(variable: Variable): Expression {
  return createReference(variable, UNWRITTEN);
}

/** A global that no source can name. */
export function addHiddenGlobal(module: Module, type: Type, sources: SourceTable = module.sources): Variable {
  const variable = createVariable("hidden value", type, "global", { sources, ...UNWRITTEN });
  variable.precision = "highp";
  module.globals.push(variable);
  return variable;
}

/** Makes an expression run among the initializers of globals, and so before `main`. */
export function atStartup(module: Module, expression: Expression): Declarator {
  const initializer = sequence(expression, createLiteral(INT, [0], null, UNWRITTEN));
  return { variable: addHiddenGlobal(module, INT), initializer };
}

export function runFirst(module: Module, expressions: readonly Expression[]): void {
  const declarators = expressions.map((expression) => atStartup(module, expression));
  module.statements.unshift({ kind: "declaration", struct: null, declarators, ...UNWRITTEN });
}

export function slotsFor(types: readonly Type[]): number {
  return types.reduce((sum, type) => sum + slotCount(type), 0);
}

/** The values that a probe has shown. */
export function readShown(types: readonly Type[], shown: Float64Array): Constant[] {
  let slot = 0;
  return types.map((type) => {
    const first = slot;
    slot += slotCount(type);
    if (type.traits & Trait.Wide) return leavesOf(new SlotPlace(type, shown, first)).flatMap((leaf) => leaf.read());
    const scalars: number[] = [];
    for (let at = first; at < slot; at++) scalars.push(shown[at]);
    return scalars;
  });
}
