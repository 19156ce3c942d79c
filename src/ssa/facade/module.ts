import { type Located, NOWHERE } from "../../base/sources.ts";
import { builtInForms, builtInType, builtInVariableNames } from "../../lang/builtins/declarations.ts";
import { NAMED_TYPES } from "../../lang/named-types.ts";
import { Flag, flagKeywords, type Storage } from "../../lang/qualifiers.ts";
import { Feature } from "../../lang/requirements.ts";
import type { Stage } from "../../lang/stages.ts";
import { type Field, type StructType, structType, typeName, VOID } from "../../lang/types.ts";
import { createVariable } from "../../tree/create.ts";
import type { Variable } from "../../tree/nodes.ts";
import { factsOf, invalidate } from "../analyses/cache.ts";
import { type Lists, USES } from "../analyses/uses.ts";
import { Builder } from "../builder.ts";
import { sortFunctions } from "../calls.ts";
import { createSsaFunction, hasPrecision } from "../create.ts";
import { remove } from "../edit.ts";
import type { Instruction, SsaFunction } from "../nodes.ts";
import { forEachInstruction, isTerminator, nodesOf, stepsOf } from "../queries.ts";
import { changeFields } from "../retype.ts";
import { sweep } from "../sweep.ts";
import { printModule } from "../text/print.ts";
import { takesPrecision } from "../typing.ts";
import { BuilderHandle } from "./builder.ts";
import { checkedLayout, checkedName, requireTypes, unknownName } from "./checks.ts";
import { ControlBuilder } from "./control.ts";
import type { Handles } from "./handles.ts";
import type {
  Cursor,
  FieldDescription,
  FunctionDescription,
  IrBuilder,
  IrFunction,
  IrModule,
  IrNode,
  IrVariable,
  VariableDescription,
} from "./public.ts";

const STORAGES = ["global", "in", "out", "uniform", "buffer", "shared"];
const QUALIFIERS = new Map(
  [...flagKeywords(~Flag.const), "in", "out"].map((keyword) => [keyword, Flag[keyword as keyof typeof Flag]]),
);

export class ModuleHandle implements IrModule {
  readonly #handles: Handles;

  constructor(handles: Handles) {
    this.#handles = handles;
  }

  get stage(): Stage {
    return this.#handles.module.stage;
  }

  get variables(): IrVariable[] {
    return this.#handles.module.globals.map((variable) => this.#handles.variable(variable));
  }

  get functions(): IrFunction[] {
    return this.#handles.module.functions.map((subject) => this.#handles.function(subject));
  }

  toString(): string {
    return printModule(this.#handles.module);
  }

  get #nowhere(): Located {
    return { sources: this.#handles.module.sources, start: NOWHERE, end: NOWHERE };
  }

  #field({ name, type, precision, qualifiers = [], layout }: FieldDescription, block?: StructType): Field {
    const resolved = block ?? this.#handles.type(type);
    if (![undefined, null, "lowp", "mediump", "highp"].includes(precision))
      throw unknownName("precision", precision, []);
    let flags = 0;
    for (const keyword of qualifiers) {
      if (!QUALIFIERS.has(keyword)) throw unknownName("qualifier", keyword, QUALIFIERS.keys());
      flags |= QUALIFIERS.get(keyword) ?? 0;
    }
    const settled = hasPrecision(this.#handles.module) && takesPrecision(resolved) ? (precision ?? "highp") : null;
    const where = { start: NOWHERE, end: NOWHERE };
    return {
      name: checkedName(name),
      type: resolved,
      precision: settled,
      flags,
      layout: checkedLayout(layout),
      ...where,
    };
  }

  #variable(field: Field, storage: Storage): Variable {
    return { ...createVariable(field.name, field.type, storage, this.#nowhere), ...field };
  }

  #add(variable: Variable): IrVariable {
    this.#handles.module.globals.push(variable);
    this.#handles.changes++;
    return this.#handles.variable(variable);
  }

  variable(name: string): IrVariable {
    const known = this.variables.find((variable) => variable.name === name);
    if (known !== undefined) return known;
    const { dialect } = this.#handles.module;
    const form = builtInForms(String(name)).find(
      (each) => each.limit === undefined && dialect.offers(each.requirement),
    );
    if (form === undefined) {
      const names = [...this.variables.map((variable) => variable.name), ...builtInVariableNames()];
      throw unknownName(
        `variable in this ${dialect.name} ${dialect.stage} shader named`,
        name,
        names.filter((each) => each !== name),
      );
    }
    const variable = createVariable(name, builtInType(form, dialect), form.storage, this.#nowhere);
    return this.#add({ ...variable, precision: form.precision, flags: form.flags });
  }

  declare(description: VariableDescription): IrVariable {
    const { name, type, storage, fields } = description;
    if (!STORAGES.includes(storage)) throw unknownName("storage", storage, STORAGES);
    if (this.variables.some((variable) => variable.name === name))
      throw new TypeError(`\`${name}\` is declared already`);
    const block =
      fields &&
      structType(
        checkedName(type),
        fields.map((field) => this.#field(field)),
        "block",
      );
    const variable = this.#variable(this.#field(description, block), storage);
    const isPassed = storage === "in" || storage === "out";
    if (isPassed && !this.#handles.module.dialect.offers(Feature.modern)) variable.flags |= Flag.LegacyStorage;
    return this.#add(variable);
  }

  defineStruct(name: string, fields: readonly FieldDescription[]): void {
    if (NAMED_TYPES.has(name) || this.#handles.structs().some((struct) => struct.name === name))
      throw new TypeError(`\`${name}\` is defined already`);
    this.#handles.definedStructs.push(
      structType(
        checkedName(name),
        fields.map((field) => this.#field(field)),
      ),
    );
  }

  fieldsOf(struct: string): { name: string; type: string }[] {
    return this.#handles.struct(struct).fields.map(({ name, type }) => ({ name, type: typeName(type) }));
  }

  addField(struct: string, description: FieldDescription): void {
    const type = this.#handles.struct(struct);
    const field = this.#field(description);
    if (type.fields.some(({ name }) => name === field.name))
      throw new TypeError(`\`${struct}\` has a \`${field.name}\` already`);
    this.#changeFields(type, [...type.fields, field]);
  }

  removeField(struct: string, name: string): void {
    const type = this.#handles.struct(struct);
    const gone = type.fields.find((field) => field.name === name);
    if (gone === undefined)
      throw unknownName(
        `field of \`${struct}\` named`,
        name,
        type.fields.map((field) => field.name),
      );
    for (const subject of this.#handles.module.functions) {
      const isSelected = [...nodesOf(subject.body)].some((node) => stepsOf(node).some(({ field }) => field === gone));
      if (isSelected) throw new TypeError(`\`${subject.name}\` still uses \`${struct}.${name}\``);
    }
    this.#changeFields(
      type,
      type.fields.filter((field) => field !== gone),
    );
  }

  #changeFields(struct: StructType, fields: readonly Field[]): void {
    const handles = this.#handles;
    const { globals, functions } = handles.module;
    const variables = [...globals, ...functions.flatMap((subject) => subject.locals)];
    const retyped = changeFields(handles.module, struct, fields);
    for (const old of variables) handles.variables.pair(retyped.variable(old), handles.variable(old));
    handles.definedStructs = handles.definedStructs.map((old) => retyped.type(old) as StructType);
    handles.changes++;
  }

  defineFunction(
    description: FunctionDescription,
    build: (builder: IrBuilder, parameters: IrNode[]) => void,
  ): IrFunction {
    const handles = this.#handles;
    const { module } = handles;
    const { name, returnType = "void", precision, parameters = [] } = description;
    if (name === "main" && module.main !== null) throw new TypeError("`main` is defined already");
    const result = this.#field({ name, type: returnType, precision });
    const variables = parameters.map((parameter) => this.#variable(this.#field(parameter), "parameter"));
    const signature = { name, returnType: result.type, precision: result.precision, parameters: variables };
    const subject = createSsaFunction(module, signature, this.#nowhere);
    const builder = new Builder(module, subject);
    if (name === "main" && module.startup !== null) builder.call(module.startup, []);
    const control = new ControlBuilder(builder, handles);
    const facade = new BuilderHandle(builder, handles, control);
    build(
      facade,
      subject.body.parameters.map((parameter) => handles.node(parameter)),
    );
    if (control.goesOn() && result.type === VOID) facade.return();
    else if (builder.isOpen) throw new TypeError(`\`${name}\` must end with \`return\``);
    module.functions.push(subject);
    if (name === "main") module.main = subject;
    handles.changes++;
    return handles.function(subject);
  }

  visit(visitor: (node: IrNode, cursor: Cursor) => void): void {
    const handles = this.#handles;
    for (const subject of [...handles.module.functions]) {
      const { changes } = handles;
      const uses = factsOf(subject, USES);
      const instructions: Instruction[] = [];
      forEachInstruction(subject.body, (instruction) => instructions.push(instruction));
      try {
        for (const node of instructions) visitor(handles.node(node), this.#cursor(subject, node, uses));
      } finally {
        if (handles.changes !== changes) invalidate(subject);
      }
      if (handles.changes !== changes) sweep(subject);
    }
    sortFunctions(handles.module);
  }

  #cursor(subject: SsaFunction, node: Instruction, uses: Lists<Instruction>): Cursor {
    const handles = this.#handles;
    const builderAt = (side: "before" | "after"): IrBuilder =>
      new BuilderHandle(new Builder(handles.module, subject)[side](node), handles);
    return {
      function: handles.function(subject),
      before: builderAt("before"),
      after: builderAt("after"),
      replace(handle: IrNode): void {
        const value = handles.valueOf(handle);
        requireTypes("replace: the value", [value], [node]);
        if (value.kind !== "constant") value.name ||= node.name;
        for (const user of uses[node.id]) user.operands = user.operands.map((each) => (each === node ? value : each));
        handles.changes++;
      },
      remove(): void {
        if (isTerminator(node)) throw new TypeError(`remove: a ${node.kind} ends its region, and must stay`);
        remove(node);
        handles.changes++;
      },
    };
  }
}
