import type { Constant } from "../../lang/constants.ts";
import type { Layout, Precision } from "../../lang/qualifiers.ts";
import {
  BOOL,
  type Field,
  FLOAT,
  hasFields,
  INT,
  innermost,
  type Type,
  UINT,
  UNSIZED,
  VOID,
} from "../../lang/types.ts";
import { type Expression, specializedLengthOf, type Variable } from "../../tree/nodes.ts";
import { visitExpression } from "../../tree/visit.ts";
import type { ConstantValue, Control, Instruction, Region, SsaFunction, SsaModule, Value } from "../nodes.ts";
import { dependsOnSpecialization } from "../specializations.ts";
import { FLAG_WORDS, Labels, scalarsText, scalarText } from "./notation.ts";

function words(...parts: (string | null | false)[]): string {
  return parts.filter(Boolean).join(" ");
}

function layoutText(layout: Readonly<Layout>): string {
  const entries = Object.entries(layout).filter(([, value]) => value !== undefined);
  const texts = entries.map(([key, value]) => (value === true ? key : `${key} = ${value}`));
  return texts.length === 0 ? "" : `layout(${texts.join(", ")})`;
}

function componentsText(components: readonly number[] | null): string {
  return components === null ? "" : `.${components.map((component) => "xyzw"[component]).join("")}`;
}

class Printer {
  private readonly module: SsaModule;
  /** Whole items. A struct is added when it is first named, and so stands before the item that names it. */
  private readonly items: string[] = [];
  private readonly types = new Labels<Type>();
  private readonly symbols = new Labels<Variable | SsaFunction>();
  private values = new Labels<Value>();

  constructor(module: SsaModule) {
    this.module = module;
  }

  run(): string {
    const { module, items } = this;
    this.header();
    for (const variable of module.globals) items.push(this.global(variable));
    for (const { name, index, types, layout } of module.subroutines) {
      const list = types.map((type) => this.type(type)).join(", ");
      items.push(words("subroutine", name, String(index), `(${list})`, layoutText(layout)));
    }
    for (const subject of module.functions) items.push(this.function(subject));
    return `${items.join("\n")}\n`;
  }

  private header(): void {
    const { stage, dialect, settings } = this.module;
    const { items } = this;
    items.push(`shader ${stage} ${dialect.version.number} ${dialect.version.profile} ${dialect.env}`);
    for (const [name, behavior] of dialect.requested) items.push(`extension ${name} ${behavior}`);
    for (const pragma of settings.pragmas) items.push(`pragma ${JSON.stringify(pragma)}`);
    if (settings.allOutputsInvariant) items.push("invariant");
    if (layoutText(settings.inputLayout) !== "") items.push(`inputs ${layoutText(settings.inputLayout)}`);
    if (layoutText(settings.outputLayout) !== "") items.push(`outputs ${layoutText(settings.outputLayout)}`);
    for (const [buffer, stride] of settings.feedbackStrides) items.push(`stride ${buffer} ${stride}`);
  }

  private type(type: Type): string {
    if (type.kind === "array") {
      let dimensions = "";
      for (let outer: Type = type; outer.kind === "array"; outer = outer.element) {
        const length = outer.length === UNSIZED ? "" : String(outer.length);
        const specialized = specializedLengthOf(outer);
        dimensions += `[${words(length, specialized && this.specialization(specialized))}]`;
      }
      return this.type(innermost(type)) + dimensions;
    }
    if (type.kind === "subroutine") return `&${type.name}`;
    if (!hasFields(type)) return type.name;
    const isNew = !this.types.has(type);
    const label = `$${this.types.of(type, type.name)}`;
    if (isNew) {
      const fields = type.fields.map((field) => `  ${field.name}: ${this.qualified(field)}\n`);
      this.items.push(`${type.kind} ${label} {\n${fields.join("")}}`);
    }
    return label;
  }

  private qualified({ flags, layout, precision, type }: Variable | Field): string {
    const flagWords = [...FLAG_WORDS].filter(([, bit]) => (flags & bit) !== 0).map(([word]) => word);
    return words(...flagWords, layoutText(layout), precision, this.type(type));
  }

  private symbol(thing: Variable | SsaFunction): string {
    return `@${this.symbols.of(thing, thing.name)}`;
  }

  private global(variable: Variable): string {
    const { storage, constant, type } = variable;
    const initializer = this.module.specializations.get(variable);
    return words(
      `${storage} ${this.symbol(variable)}: ${this.qualified(variable)}`,
      constant && `= ${scalarsText(constant, type)}`,
      initializer !== undefined && this.specialization(initializer),
    );
  }

  /** A constant expression of the tree, in postfix order, with each step's count of operands and type. */
  private specialization(root: Expression): string {
    const steps: string[] = [];
    visitExpression(root, {
      enterExpression: (node) => {
        const isFolded = node.constant !== null && node.kind !== "binary" && !dependsOnSpecialization(node);
        if (!isFolded) return undefined;
        steps.push(this.literal(node.type, node.constant ?? []));
        return "skip";
      },
      leaveExpression: (node) => {
        if (node.kind === "variable") {
          steps.push(this.symbol(node.ref));
          return;
        }
        let detail: string = node.op === "{}" ? "" : node.op;
        if (node.kind === "swizzle") detail = componentsText(node.ref.components);
        if (node.kind === "member" || node.kind === "builtin") detail = node.ref.name;
        steps.push(words(node.kind, String(node.operands.length), this.type(node.type), detail));
      },
    });
    return `{ ${steps.join(", ")} }`;
  }

  private literal(type: Type, value: Constant): string {
    const [scalar] = value;
    if (type === BOOL) return String(scalar !== 0);
    if (type === INT) return String(scalar);
    if (type === UINT) return `${scalar}u`;
    if (type !== FLOAT || !Number.isFinite(scalar)) return this.type(type) + scalarsText(value, type);
    const digits = scalarText(scalar, "float");
    return /[.e]/.test(digits) ? digits : `${digits}.0`;
  }

  private constant({ precision, type, ref, name }: ConstantValue): string {
    return words(precision, this.literal(type, ref), name !== "" && `as ${name}`);
  }

  private value(value: Value): string {
    return value.kind === "constant" ? this.constant(value) : `%${this.values.of(value, value.name)}`;
  }

  private typed(precision: Precision, type: Type): string {
    return words(precision, this.type(type));
  }

  private definitions(values: readonly Value[]): string {
    const define = (value: Value): string =>
      words(`${this.value(value)}:`, value.precise && "precise", this.typed(value.precision, value.type));
    return values.map(define).join(", ");
  }

  private detail(instruction: Instruction): string {
    switch (instruction.kind) {
      case "swizzle":
      case "insert":
      case "store":
        return componentsText(instruction.ref);
      case "address":
      case "call":
        return this.symbol(instruction.ref);
      case "builtin":
        return instruction.ref.name;
      default:
        return instruction.op;
    }
  }

  private regionTitle(control: Control, position: number): string {
    if (control.kind === "switch") {
      const { values, isDefault } = control.ref[position];
      return words("case", ...values.map(String), isDefault && "default");
    }
    if (position === 0) return "";
    return control.kind === "if" ? "else" : "continuing";
  }

  private opening({ parameters }: Region): string {
    return parameters.length === 0 ? "{" : `(${this.definitions(parameters)}) {`;
  }

  private instructions(region: Region, indent: string, lines: string[]): void {
    for (let node = region.first; node !== null; node = node.next) {
      const defined = this.definitions(node.type === VOID ? node.results : [node, ...node.results]);
      const operands = node.operands.map((operand) => this.value(operand)).join(", ");
      let line = words(defined && `${defined} =`, node.kind, this.detail(node), operands);
      for (const [position, inner] of node.regions.entries()) {
        lines.push(indent + words(line, this.regionTitle(node as Control, position), this.opening(inner)));
        this.instructions(inner, `${indent}  `, lines);
        line = "}";
      }
      lines.push(indent + line);
    }
  }

  private function(subject: SsaFunction): string {
    this.values = new Labels();
    const parameters = subject.parameters.map((each) => `${each.name || "_"}: ${this.qualified(each)}`).join(", ");
    const role = subject === this.module.startup ? "startup" : "function";
    const result = this.typed(subject.precision, subject.returnType);
    const lines = ["", `${role} ${this.symbol(subject)}(${parameters}): ${result} ${this.opening(subject.body)}`];
    for (const local of subject.locals) lines.push(`  local ${this.symbol(local)}: ${this.qualified(local)}`);
    this.instructions(subject.body, "  ", lines);
    return `${lines.join("\n")}\n}`;
  }
}

/** The text form, which `parseModule` reads back. It leaves out source positions and the device's limits. */
export function printModule(module: SsaModule): string {
  return new Printer(module).run();
}
