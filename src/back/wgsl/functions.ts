import { Trait, VOID } from "../../lang/types.ts";
import type { SsaFunction, Value } from "../../ssa/nodes.ts";
import { isCopiedIn } from "../../ssa/queries.ts";
import type { Variable } from "../../tree/nodes.ts";
import { phrase } from "../text/precedence.ts";
import type { Globals } from "./globals.ts";
import type { Plan } from "./plan.ts";
import { Statements } from "./statements.ts";

const MAX_PARAMETERS = 255;

/** Names a parameter, and adds to `list` its declaration, or the two of a combined sampler. */
function declareParameter(printer: Statements, parameter: Variable, value: Value | undefined, list: string[]): void {
  const { names, locals, declarations, globals } = printer;
  const output = locals.ofOutputs.get(parameter);
  if (value !== undefined && parameter.type.traits & Trait.Opaque) {
    const name = names.local(parameter.name);
    locals.of(value).text = name;
    list.push(`${name}: ${globals.handleType(value)}`);
    if (parameter.type.kind !== "sampler" || !globals.isSampled(value)) return;
    printer.ownNames.set(value, names.local(`${parameter.name}_sampler`));
    list.push(`${printer.ownNames.get(value)}: ${globals.samplerType(value)}`);
    return;
  }
  const own = value && locals.of(value);
  const isChanged = output === undefined && own !== undefined && (own.isMutable || own.members > 1);
  const name = names.local(isChanged ? `${parameter.name}_in` : parameter.name);
  const type = declarations.type(parameter.type);
  printer.ownNames.set(parameter, name);
  if (output !== undefined) output.text = `(*${name})`;
  else if (own !== undefined && !isChanged) own.text = name;
  list.push(`${declarations.attributes.get(parameter) ?? ""}${name}: ${output ? `ptr<function, ${type}>` : type}`);
}

export function printFunction(globals: Globals, subject: SsaFunction, plan: Plan, attributes: string): string[] {
  const name = globals.functionName(subject);
  const printer = new Statements(globals, subject, plan);
  const { names, declarations, locals } = printer;
  // For the header, which is known last.
  printer.lines.push("");
  const inputs: Variable[] = [];
  const values = subject.body.parameters;
  const parameters: string[] = [];
  for (const parameter of subject.parameters) {
    const value = isCopiedIn(parameter) ? values[inputs.push(parameter) - 1] : undefined;
    declareParameter(printer, parameter, value, parameters);
  }
  if (parameters.length > MAX_PARAMETERS) {
    globals.refuse(subject, `functions with more than ${MAX_PARAMETERS} parameters`);
  }
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    const input = inputs[index];
    const source = locals.ofOutputs.get(input)?.text ?? printer.ownNames.get(input);
    if (source !== undefined) printer.assignLocal(locals.of(value), phrase(source));
    printer.declareLocal(locals.formerHomeOf(value));
  }
  for (const local of subject.locals) {
    printer.ownNames.set(local, names.local(local.name));
    printer.line(`var ${printer.ownNames.get(local)}: ${declarations.type(local.type)};`);
  }
  const { returnType } = subject;
  const reachesEnd = printer.region(subject.body, "return");
  if (reachesEnd && returnType !== VOID) printer.line(`return ${declarations.zero(returnType)};`);
  const returns = returnType === VOID ? "" : ` -> ${declarations.type(returnType)}`;
  names.closeScope(0);
  printer.lines[0] = `${attributes}fn ${name}(${parameters.join(", ")})${returns} {`;
  printer.lines.push("}");
  return printer.lines;
}
