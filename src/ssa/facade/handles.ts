import { NOWHERE } from "../../base/sources.ts";
import { NAMED_TYPES } from "../../lang/named-types.ts";
import { arrayType, hasFields, innermost, type StructType, type Type, typeName, UNSIZED } from "../../lang/types.ts";
import type { Variable } from "../../tree/nodes.ts";
import type { Builder } from "../builder.ts";
import { remove } from "../edit.ts";
import type { Instruction, SsaFunction, SsaModule, Value } from "../nodes.ts";
import { addressOf, isTerminator, nodesOf, stepsOf } from "../queries.ts";
import { checkTypes } from "../validate-types.ts";
import { unknownName } from "./checks.ts";
import type { IrFunction, IrNode, IrVariable, PathStep } from "./public.ts";

/** What `tepui/ir` shows of the SSA form. Handles keep the nodes to themselves, so that their shape can change. */

class NodeHandle implements IrNode {
  readonly #node: Value;
  readonly #handles: Handles;

  constructor(node: Value, handles: Handles) {
    this.#node = node;
    this.#handles = handles;
  }

  get kind(): IrNode["kind"] {
    return this.#node.kind;
  }

  get type(): string {
    return typeName(this.#node.type);
  }

  get precision(): IrNode["precision"] {
    return this.#node.precision;
  }

  get name(): string {
    return this.#node.name;
  }

  get operands(): IrNode[] {
    return this.#node.operands.map((operand) => this.#handles.node(operand));
  }

  get results(): IrNode[] {
    return this.#node.results.map((result) => this.#handles.node(result));
  }

  get operation(): string {
    const node = this.#node;
    if (node.kind === "call" || node.kind === "builtin") return node.ref.name;
    const hasComponents = node.kind === "swizzle" || node.kind === "insert" || node.kind === "store";
    return hasComponents ? (node.ref ?? []).map((component) => "xyzw"[component]).join("") : node.op;
  }

  get value(): (number | bigint)[] | null {
    return this.#node.kind === "constant" ? [...this.#node.ref] : null;
  }

  /** The node that has the path. */
  get #selector(): Value {
    const node = this.#node;
    return node.kind === "load" || node.kind === "store" || node.kind === "length" ? addressOf(node) : node;
  }

  get variable(): IrVariable | null {
    const selector = this.#selector;
    return selector.kind === "address" ? this.#handles.variable(selector.ref) : null;
  }

  get path(): PathStep[] {
    const selector = this.#selector;
    return stepsOf(selector).map(({ position, field }) => {
      const index = selector.operands[position];
      return field?.name ?? (index.kind === "constant" ? Number(index.ref[0]) : this.#handles.node(index));
    });
  }

  get field(): string | null {
    const last = stepsOf(this.#selector)
      .filter(({ field }) => field !== null)
      .pop();
    return last === undefined ? null : `${last.from.name}.${last.field?.name}`;
  }

  get location(): IrNode["location"] {
    if (this.#node.start === NOWHERE) return null;
    const { file, line, column } = this.#node.sources.locate(this.#node);
    return { file, line, column };
  }
}

/** Pairs things with their handles, both ways. */
class Registry<Thing extends object, Handle extends object> {
  private readonly handles = new WeakMap<Thing, Handle>();
  private readonly things = new WeakMap<object, Thing>();

  handleOf(thing: Thing, create: () => Handle): Handle {
    return this.handles.get(thing) ?? this.pair(thing, create());
  }

  thingOf(handle: unknown): Thing | undefined {
    return typeof handle === "object" && handle !== null ? this.things.get(handle) : undefined;
  }

  pair(thing: Thing, handle: Handle): Handle {
    this.handles.set(thing, handle);
    this.things.set(handle, thing);
    return handle;
  }
}

/** The handles of one module, and the types that its user can name. */
export class Handles {
  readonly module: SsaModule;
  /** Counts the changes made through handles. */
  changes = 0;
  /** Those that the user defined, which nothing may use yet. */
  definedStructs: StructType[] = [];
  readonly nodes = new Registry<Value, IrNode>();
  readonly variables = new Registry<Variable, IrVariable>();
  readonly functions = new Registry<SsaFunction, IrFunction>();

  constructor(module: SsaModule) {
    this.module = module;
  }

  node(node: Value): IrNode {
    return this.nodes.handleOf(node, () => new NodeHandle(node, this));
  }

  variable(variable: Variable): IrVariable {
    const { name, type } = variable;
    // Nothing addresses a parameter.
    const storage = variable.storage as IrVariable["storage"];
    return this.variables.handleOf(variable, () =>
      Object.freeze({ name: name || type.name, type: typeName(type), storage }),
    );
  }

  function(subject: SsaFunction): IrFunction {
    const { name, returnType } = subject;
    return this.functions.handleOf(subject, () => Object.freeze({ name, returnType: typeName(returnType) }));
  }

  valueOf(handle: unknown): Value {
    const value = this.nodes.thingOf(handle);
    if (value === undefined) throw new TypeError("an operand must be a node of this module");
    return value;
  }

  valuesOf(nodes: unknown): Value[] {
    if (!Array.isArray(nodes)) throw new TypeError("values must come as an array of nodes");
    return nodes.map((node) => this.valueOf(node));
  }

  /** Accepts an instruction that `builder` has just made, or takes it out again and throws. */
  checked<Node extends Instruction>(node: Node, builder: Builder): Node {
    this.changes++;
    const { previous } = node;
    const isLate = previous !== null && isTerminator(previous);
    const problem = isLate ? `nothing can follow a \`${previous.kind}\`` : checkTypes(node, builder.function);
    if (problem === null) return node;
    remove(node);
    throw new TypeError(`${node.kind}: ${problem}`);
  }

  variableOf(handle: unknown): Variable {
    const variable = this.variables.thingOf(handle);
    if (variable === undefined) throw new TypeError("the variable must be one of this module");
    return variable;
  }

  /** Every struct and block that the module has. */
  structs(): StructType[] {
    const { globals, functions } = this.module;
    const typed = [...globals, ...functions.flatMap((each) => [...each.parameters, ...nodesOf(each.body)])];
    const types = new Set<Type>([...this.definedStructs, ...typed.map(({ type }) => innermost(type))]);
    for (const type of types) {
      for (const field of hasFields(type) ? type.fields : []) types.add(innermost(field.type));
    }
    return [...types].filter(hasFields);
  }

  struct(name: string): StructType {
    const all = this.structs();
    const [struct, second] = all.filter((each) => each.name === name);
    if (second !== undefined) throw new TypeError(`several structs are named \`${name}\``);
    if (struct !== undefined) return struct;
    throw unknownName("type", name, [...all.map((each) => each.name), ...NAMED_TYPES.keys()]);
  }

  /** From GLSL's spelling: `vec3`, `Light[4]`, `float[]`. */
  type(text: string): Type {
    const [, name, dimensions] = /^(\w+)((?:\[(?:[1-9]\d{0,6})?\])*)$/.exec(String(text)) ?? [];
    if (name === undefined) throw new TypeError(`\`${String(text)}\` is not a type such as \`vec3\` or \`float[4]\``);
    const lengths = (dimensions.match(/\[\d*\]/g) ?? []).map((brackets) => Number(brackets.slice(1, -1)) || UNSIZED);
    return lengths.reduceRight<Type>(
      (element, length) => arrayType(element, length),
      NAMED_TYPES.get(name) ?? this.struct(name),
    );
  }
}
