import { createDiagnostic, type Diagnostic, Halt, Reporter } from "../../base/diagnostics.ts";
import { type Located, SourceTable } from "../../base/sources.ts";
import type { Binding } from "../../front/check/scopes.ts";
import { parseExpression } from "../../front/glsl/expressions.ts";
import { Parser, SyntaxFault } from "../../front/glsl/parser.ts";
import { Preprocessor } from "../../front/preprocess/preprocessor.ts";
import { type Dialect, type Environment, versionText } from "../../lang/dialect.ts";
import { hasFields, VOID } from "../../lang/types.ts";
import { calleesFirst } from "../../ssa/calls.ts";
import { Cloner } from "../../tree/clone.ts";
import type { Expression, Module, UserFunction, Variable } from "../../tree/nodes.ts";
import { findExpression, rootVariable, writesOperand } from "../../tree/queries.ts";
import { visitStatements } from "../../tree/visit.ts";
import { macrosAt } from "./macros.ts";
import { UNWRITTEN } from "./probe-nodes.ts";
import { type Scope, visibleVariables } from "./scopes.ts";

/** Reads an expression as if it stood at some place of a shader. */

export interface ExpressionPlace extends Located {
  readonly scope: Scope;
}

export interface ParsedExpression {
  /** `null` if there are errors. */
  readonly node: Expression | null;
  readonly diagnostics: Diagnostic[];
  /** All that it calls, at any depth; callees first. */
  readonly callees: readonly UserFunction[];
  /** Makes an error about the whole expression. */
  refuse(message: string): Diagnostic[];
}

const ACTING_BUILT_INS = /^(Emit|End|barrier|imageStore|imageAtomic|atomicCounter.|clock)|Interlock/;

function acts(node: Expression, mayWrite: (variable: Variable | null) => boolean): boolean {
  if (node.kind === "subroutineCall") return true;
  if (node.kind === "builtin" && ACTING_BUILT_INS.test(node.ref.operation)) return true;
  return node.operands.some((operand, index) => writesOperand(node, index) && !mayWrite(rootVariable(operand)));
}

function actsOutside({ body }: UserFunction): boolean {
  const isOwn = (variable: Variable | null): boolean => /^(local|parameter)$/.test(variable?.storage ?? "");
  const stopIf = (condition: boolean): "stop" | undefined => (condition ? "stop" : undefined);
  return !visitStatements(body ?? [], {
    enterStatement: ({ kind }) => stopIf(kind === "discard" || kind === "demote"),
    enterExpression: (node) => stopIf(acts(node, isOwn)),
  });
}

function objection(node: Expression, callees: readonly UserFunction[]): string | undefined {
  if (node.type === VOID) return "this has no value";
  if (findExpression(node, (inner) => acts(inner, () => false))) return "an expression here may not change anything";
  const missing = callees.find(({ body }) => body === null);
  if (missing !== undefined) return `\`${missing.name}\` has no body`;
  const acting = callees.find(actsOutside);
  return acting && `\`${acting.name}\` changes something outside itself, so it cannot be called here`;
}

/** The checker marks the variables that it meets, so it gets copies. Gives the original of each. */
function declareAll(parser: Parser, module: Module, scope: Scope): Map<Variable, Variable> {
  const bind = (name: string): Binding => parser.scopes.bind(parser.preprocessor.words.get(name), UNWRITTEN);
  for (const statement of module.statements) {
    if (statement.kind === "declaration" && statement.struct?.name) bind(statement.struct.name).type = statement.struct;
  }
  for (const name of new Set(module.functions.map((each) => each.name))) {
    bind(name).functions = module.functions.filter((each) => each.name === name);
  }
  const originals = new Map<Variable, Variable>();
  // Globals first, since a local may hide the field of a block.
  for (const original of visibleVariables(module, scope).reverse()) {
    const variable = { ...original, highestIndices: null };
    originals.set(variable, original);
    if (variable.name !== "") bind(variable.name).variable = variable;
    for (const field of variable.name === "" && hasFields(variable.type) ? variable.type.fields : []) {
      const binding = bind(field.name);
      binding.variable = variable;
      binding.field = field;
    }
  }
  return originals;
}

interface Language {
  readonly version: string;
  readonly env: Environment;
  readonly requested: Dialect["requested"];
}

/** It converts `int` to `float`, and has nearly every function. */
const LENIENT: Language = { version: "460 compatibility", env: "gl", requested: new Map() };

function parseIn(language: Language, text: string, module: Module, scope: Scope, macros: string): ParsedExpression {
  const { stage, device } = module.dialect;
  const sources = new SourceTable();
  const reporter = new Reporter(sources);
  const header = `#version ${language.version}\n`;
  const file = sources.addFile("<expression>", header + text);
  const whole = { sources, start: header.length, end: header.length + text.length };
  const refuse = (message: string): Diagnostic[] => [createDiagnostic("error", "bad-expression", whole, message)];
  file.renumber(2, { shift: -1, fileName: file.name, fileNumber: 0 });
  try {
    const options = { stage, env: language.env, device, definitions: macros, include: undefined };
    const preprocessor = new Preprocessor(file, reporter, options);
    for (const name of language.requested.keys()) preprocessor.dialect.setBehavior(name.slice(3), "enable");
    const parser = new Parser(preprocessor);
    const originals = declareAll(parser, module, scope);
    parser.advance();
    if (parser.at("end")) return { node: null, diagnostics: refuse("the expression is empty"), callees: [], refuse };
    const parsed = parseExpression(parser);
    if (!parser.at("end")) parser.unexpected("the end of the expression");
    if (reporter.errorCount === 0) {
      const node = new Cloner({ variable: (variable) => originals.get(variable) }).expression(parsed);
      const callees = calleesFirst(parser.module.startup.calls.keys(), (caller) => caller.calls.keys());
      const message = objection(node, callees);
      return { node: message ? null : node, diagnostics: message ? refuse(message) : [], callees, refuse };
    }
  } catch (error) {
    if (!(error instanceof Halt || error instanceof SyntaxFault)) throw error;
  }
  const diagnostics = reporter.diagnostics.filter(({ severity }) => severity === "error");
  return { node: null, diagnostics, callees: [], refuse };
}

export function parseAt(text: string, module: Module, place: ExpressionPlace): ParsedExpression {
  const { version, env, requested } = module.dialect;
  const macros = macrosAt(place, module.dialect);
  const oneLine = text.replace(/[\r\n]/g, " ");
  const parsed = parseIn({ version: versionText(version), env, requested }, oneLine, module, place.scope, macros);
  if (parsed.node !== null) return parsed;
  const lenient = parseIn(LENIENT, oneLine, module, place.scope, macros);
  return lenient.node === null ? parsed : lenient;
}
