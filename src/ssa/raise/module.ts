import { Feature } from "../../lang/requirements.ts";
import { BOOL, INT, typeName, VOID } from "../../lang/types.ts";
import { createExpression, createFunction, createReference, createVariable } from "../../tree/create.ts";
import type { Expression, Module, Statement, UserFunction } from "../../tree/nodes.ts";
import { visitStatements } from "../../tree/visit.ts";
import { cloneModule } from "../clone.ts";
import { constantExpression } from "../constants.ts";
import type { SsaFunction, SsaModule, Subroutine } from "../nodes.ts";
import { assignByParts } from "./arrays.ts";
import { Raising } from "./context.ts";
import { declareLocals } from "./declare.ts";
import { Globals } from "./globals.ts";
import { prepareFunction, takeInitialValues } from "./prepare.ts";
import { isAssignable } from "./rules.ts";
import { raiseRegion } from "./statements.ts";
import { declarationOf, statementOf, UNWRITTEN } from "./trees.ts";

/**
 * Raising goes in steps: `prepare` a copy of the SSA form, `plan` what is inlined, `coalesce` the rest into variables,
 * make `statements`, and `declare` the variables.
 */

function define(tree: Module, raised: UserFunction): void {
  tree.functions.push(raised);
  tree.statements.push({ kind: "function", function: raised, start: raised.start, end: raised.end });
}

function raiseSubroutine(globals: Globals, { name, index, types, layout }: Subroutine): void {
  const raised = createFunction(name, { type: INT, precision: null, flags: 0 }, [], globals.nowhere);
  raised.subroutineTypes = types.map((type) => globals.type(type));
  raised.layout = layout;
  raised.body = [{ kind: "return", value: constantExpression(INT, [index]), ...UNWRITTEN }];
  define(globals.tree, raised);
}

/** A library has no `main` to call its startup function, so the initializer of a global does. */
function callAtStartup({ tree, names, nowhere }: Globals, startup: UserFunction): void {
  const callOf = (callee: UserFunction): Expression =>
    createExpression("call", callee.returnType, "", callee, [], UNWRITTEN.start, UNWRITTEN.end);
  const start = createFunction(names.claim("start"), { type: BOOL, precision: null, flags: 0 }, [], nowhere);
  start.body = [statementOf(callOf(startup)), { kind: "return", value: constantExpression(BOOL, [1]), ...UNWRITTEN }];
  start.calls.set(startup, UNWRITTEN);
  define(tree, start);
  const started = createVariable(names.claim("started"), BOOL, "global", nowhere);
  tree.globals.push(started);
  tree.statements.push(declarationOf(started, callOf(start)));
  tree.startup.calls.set(start, UNWRITTEN);
}

/** The functions that were given one name, by the types of their parameters. */
interface Overloads {
  readonly name: string;
  readonly signatures: Set<string>;
}

/** Overloads keep their common name. */
function nameFunction(globals: Globals, subject: SsaFunction, overloads: Map<string, Overloads>): string {
  const signature = subject.parameters.map((parameter) => typeName(globals.type(parameter.type))).join();
  const known = overloads.get(subject.name);
  if (known !== undefined && !known.signatures.has(signature)) {
    known.signatures.add(signature);
    return known.name;
  }
  const name = globals.names.claim(subject.name);
  overloads.set(subject.name, { name, signatures: new Set([signature]) });
  return name;
}

function splitArrayAssignments(context: Raising, body: Statement[]): void {
  visitStatements(body, {
    enterStatement(statement, cursor) {
      const node = statement.kind === "expression" ? statement.expression : null;
      if (node?.kind !== "assign" || isAssignable(node.type, context.dialect)) return;
      cursor.insertBefore(...assignByParts(context, node.operands[0], node.operands[1]));
      cursor.remove();
    },
  });
}

/** GLSL wants a `return` in a function that gives a value, even if it always discards or never ends. */
function ensureReturn(context: Raising, body: Statement[]): void {
  const { returnType, precision } = context.subject;
  const enterStatement = ({ kind }: Statement): "stop" | undefined => (kind === "return" ? "stop" : undefined);
  if (returnType === VOID || !visitStatements(body, { enterStatement })) return;
  const value = createReference(context.createLocal({ name: "unreached", type: returnType, precision }), UNWRITTEN);
  body.push({ kind: "return", value, ...UNWRITTEN });
}

function raiseFunction(context: Raising, name: string): UserFunction {
  const { subject, globals } = context;
  const result = globals.qualify({ type: subject.returnType, precision: subject.precision, flags: 0 });
  const raised = createFunction(name, result, [...context.parameters.values()], subject);
  const body = raiseRegion(context, subject.body);
  if (!context.dialect.offers(Feature.arrayValues)) splitArrayAssignments(context, body);
  ensureReturn(context, body);
  declareLocals(context, raised, body);
  return raised;
}

/** A tree that does what a module does, and is legal in its dialect. The module is not changed. */
export function raise(original: SsaModule): Module {
  const module = cloneModule(original);
  const initialValues = takeInitialValues(module);
  for (const subject of module.functions) prepareFunction(module, subject);
  const globals = new Globals(module, initialValues);
  for (const subroutine of module.subroutines) raiseSubroutine(globals, subroutine);
  const functions = new Map<SsaFunction, UserFunction>();
  const overloads = new Map<string, Overloads>();
  const names = module.functions.map((each) =>
    each === module.main ? "main" : nameFunction(globals, each, overloads),
  );
  for (const [position, subject] of module.functions.entries()) {
    const raised = raiseFunction(new Raising(subject, globals, functions), names[position]);
    functions.set(subject, raised);
    define(globals.tree, raised);
    if (subject === module.startup && module.main === null) callAtStartup(globals, raised);
  }
  for (const variable of module.globals) globals.variable(variable);
  return globals.tree;
}
