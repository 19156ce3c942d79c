import { type Constant, elementOfConstant, fieldOfConstant } from "../lang/constants.ts";
import { arrayType, type Field, hasFields, type StructType, structType, type Type } from "../lang/types.ts";
import type { Variable } from "../tree/nodes.ts";
import { invalidate } from "./analyses/cache.ts";
import { Builder } from "./builder.ts";
import { zeroOf } from "./constants.ts";
import type { Instruction, SsaFunction, SsaModule } from "./nodes.ts";
import { forEachInstruction, nodesOf, stepsOf } from "./queries.ts";

class Retyper {
  private readonly original: StructType;
  private readonly fields: readonly Field[];
  private readonly types = new Map<Type, Type>();
  private readonly variables = new Map<Variable, Variable>();

  constructor(original: StructType, replacement: StructType) {
    this.original = original;
    this.fields = replacement.fields;
    this.types.set(original, replacement);
  }

  type(old: Type): Type {
    if (old.kind === "array") {
      const element = this.type(old.element);
      return element === old.element ? old : arrayType(element, old.length, old.specializedLength);
    }
    if (!hasFields(old)) return old;
    let type = this.types.get(old);
    if (type === undefined) {
      const fields = old.fields.map((field) => ({ ...field, type: this.type(field.type) }));
      const isSame = fields.every((field, index) => field.type === old.fields[index].type);
      type = isSame ? old : structType(old.name, fields, old.kind);
      this.types.set(old, type);
    }
    return type;
  }

  private constant(type: Type, value: Constant): Constant {
    if (this.type(type) === type) return value;
    if (type.kind === "array") {
      const element = (index: number): Constant => this.constant(type.element, elementOfConstant(value, type, index));
      return Array.from({ length: type.length }, (_, index) => element(index)).flat();
    }
    const struct = type as StructType;
    return (struct === this.original ? this.fields : struct.fields).flatMap((field) =>
      struct.fields.includes(field)
        ? this.constant(field.type, fieldOfConstant(value, struct, field))
        : zeroOf(field.type),
    );
  }

  variable(old: Variable): Variable {
    const type = this.type(old.type);
    if (type === old.type) return old;
    const variable = this.variables.get(old) ?? {
      ...old,
      type,
      constant: old.constant && this.constant(old.type, old.constant),
    };
    this.variables.set(old, variable);
    return variable;
  }

  /** Goes by the old types, so it comes before any of them changes. */
  private renumber(builder: Builder, node: Instruction): void {
    const { original, fields } = this;
    for (const { position, from, field } of stepsOf(node)) {
      if (from === original && field !== null) node.operands[position] = builder.int(fields.indexOf(field));
    }
    if (node.kind !== "construct" || node.type !== original) return;
    const parts = node.operands;
    node.operands = fields.map(
      (field) => parts[original.fields.indexOf(field)] ?? builder.constant(field.type, zeroOf(field.type)),
    );
  }

  function(module: SsaModule, subject: SsaFunction): void {
    const builder = new Builder(module, subject);
    forEachInstruction(subject.body, (node) => this.renumber(builder, node));
    for (const node of nodesOf(subject.body)) {
      if (node.kind === "constant") node.ref = this.constant(node.type, node.ref);
      if (node.kind === "address") node.ref = this.variable(node.ref);
      node.type = this.type(node.type);
    }
    subject.returnType = this.type(subject.returnType);
    subject.parameters = subject.parameters.map((parameter) => this.variable(parameter));
    subject.locals = subject.locals.map((local) => this.variable(local));
    invalidate(subject);
  }
}

/**
 * Gives a struct or block another list of fields, throughout a module. Fields are the same by identity. A new one is
 * zero wherever the struct is made; one that goes must be on no path. Gives what each old variable has become.
 */
export function changeFields(
  module: SsaModule,
  original: StructType,
  fields: readonly Field[],
): { type(old: Type): Type; variable(old: Variable): Variable } {
  const retyper = new Retyper(original, structType(original.name, fields, original.kind));
  for (const subject of module.functions) retyper.function(module, subject);
  module.globals = module.globals.map((variable) => retyper.variable(variable));
  return retyper;
}
