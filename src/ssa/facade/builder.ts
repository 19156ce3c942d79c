import { convertScalar } from "../../lang/arithmetic.ts";
import { builtInFunctionNames, builtInOverloads } from "../../lang/builtins/functions.ts";
import { BINARY_PRECEDENCE } from "../../lang/operators.ts";
import { higherPrecision } from "../../lang/qualifiers.ts";
import { BOOL, hasFields, Trait, type Type, typeName } from "../../lang/types.ts";
import type { Builder } from "../builder.ts";
import { scalarKinds } from "../constants.ts";
import { remove } from "../edit.ts";
import type { Address, BinaryOp, Control, Instruction, Jump, Region, UnaryOp, Value } from "../nodes.ts";
import { isInstruction, stepType } from "../queries.ts";
import { findOverload, offeredPrecision } from "../typing.ts";
import { checkTypes, mismatch } from "../validate-types.ts";
import { type Handles, type IrFunction, type IrNode, type IrVariable, type PathStep, unknownName } from "./handles.ts";

/** Builds one region, and gives the values that leave it. */
export type Arm = () => readonly IrNode[] | undefined;

export interface LoopParts {
  /** Asked before each round. */
  readonly test: (values: IrNode[]) => IrNode;
  /** Gives the values after the round; if it gives nothing, they stay. */
  readonly body: (values: IrNode[]) => readonly IrNode[] | undefined;
  /** The same, as the third part of a `for`. WebGL 1 wants the counter advanced here. */
  readonly step?: (values: IrNode[]) => readonly IrNode[];
}

/** Adds instructions at a cursor. Operands that do not fit are a `TypeError` at once. */
export class IrBuilder {
  readonly #builder: Builder;
  readonly #handles: Handles;

  constructor(builder: Builder, handles: Handles) {
    this.#builder = builder;
    this.#handles = handles;
  }

  #values(nodes: readonly IrNode[]): Value[] {
    if (!Array.isArray(nodes)) throw new TypeError("values must come as an array of nodes");
    return nodes.map((node) => this.#handles.valueOf(node));
  }

  #checked(node: Value): IrNode {
    this.#handles.changes++;
    const problem = isInstruction(node) ? checkTypes(node, this.#builder.function) : null;
    if (problem === null) return this.#handles.node(node);
    remove(node as Instruction);
    throw new TypeError(`${node.kind}: ${problem}`);
  }

  #path(whole: Type, steps: readonly PathStep[]): Value[] {
    let type = whole;
    return steps.map((step) => {
      const isIndexed = type.kind === "array" || type.kind === "matrix" || type.kind === "vector";
      const names = hasFields(type) ? type.fields.map((field) => field.name) : [];
      let index: Value;
      if (isIndexed && typeof step !== "string") {
        index = Number.isInteger(step) ? this.#builder.int(step as number) : this.#handles.valueOf(step);
      } else if (names.includes(step as string)) {
        index = this.#builder.int(names.indexOf(step as string));
      } else {
        throw unknownName(`part of ${typeName(type)} named`, step, names);
      }
      type = stepType(type, index);
      return index;
    });
  }

  /** From its scalars, flat: matrices by column, arrays and structs in order. */
  constant(type: string, ...scalars: (number | bigint | boolean)[]): IrNode {
    const resolved = this.#handles.type(type);
    const isPlain = (resolved.traits & (Trait.Opaque | Trait.Unsized)) === 0;
    const areScalars = scalars.every((scalar) => ["number", "bigint", "boolean"].includes(typeof scalar));
    if (!isPlain || scalars.length !== resolved.size || scalars.length === 0 || !areScalars) {
      throw new TypeError(`constant: these ${scalars.length} values do not make a ${type}`);
    }
    const kinds = scalarKinds(resolved);
    const value = scalars.map((scalar, index) =>
      convertScalar(typeof scalar === "boolean" ? +scalar : scalar, kinds[index]),
    );
    return this.#handles.node(this.#builder.constant(resolved, value));
  }

  unary(operator: UnaryOp, operand: IrNode): IrNode {
    return this.#checked(this.#builder.unary(operator, this.#handles.valueOf(operand)));
  }

  /** Both sides are evaluated, even for `&&` and `||`. Nothing converts by itself. */
  binary(operator: BinaryOp, left: IrNode, right: IrNode): IrNode {
    const operators = Object.keys(BINARY_PRECEDENCE).filter((each) => each !== ",");
    if (!operators.includes(operator)) throw unknownName("operator", operator, []);
    return this.#checked(this.#builder.binary(operator, this.#handles.valueOf(left), this.#handles.valueOf(right)));
  }

  select(condition: IrNode, whenTrue: IrNode, whenFalse: IrNode): IrNode {
    const [test, first, second] = this.#values([condition, whenTrue, whenFalse]);
    return this.#checked(this.#builder.select(test, first, second));
  }

  convert(type: string, value: IrNode): IrNode {
    return this.#checked(this.#builder.convert(this.#handles.type(type), this.#handles.valueOf(value)));
  }

  construct(type: string, ...parts: IrNode[]): IrNode {
    return this.#checked(this.#builder.construct(this.#handles.type(type), this.#values(parts)));
  }

  swizzle(vector: IrNode, letters: string): IrNode {
    if (!/^[xyzw]{1,4}$/.test(letters)) throw new TypeError("swizzle: letters must be one to four of `xyzw`");
    const components = [...letters].map((letter) => "xyzw".indexOf(letter));
    return this.#checked(this.#builder.swizzle(this.#handles.valueOf(vector), components));
  }

  extract(composite: IrNode, path: readonly PathStep[]): IrNode {
    const whole = this.#handles.valueOf(composite);
    return this.#checked(this.#builder.extract(whole, this.#path(whole.type, path)));
  }

  /** A copy of `composite` with one part replaced. */
  insert(composite: IrNode, path: readonly (string | number)[], part: IrNode): IrNode {
    const whole = this.#handles.valueOf(composite);
    return this.#checked(this.#builder.insert(whole, this.#handles.valueOf(part), this.#path(whole.type, path)));
  }

  /** Only the first argument of an atomic function or of `interpolateAt…` needs one. */
  address(variable: IrVariable, path: readonly PathStep[] = []): IrNode {
    const own = this.#handles.variableOf(variable);
    return this.#checked(this.#builder.address(own, this.#path(own.type, path)));
  }

  load(variable: IrVariable, path: readonly PathStep[] = []): IrNode {
    const address = this.#handles.valueOf(this.address(variable, path));
    return this.#checked(this.#builder.load(address as Address));
  }

  store(variable: IrVariable, value: IrNode, path: readonly PathStep[] = []): IrNode {
    const address = this.#handles.valueOf(this.address(variable, path));
    return this.#checked(this.#builder.store(address as Address, this.#handles.valueOf(value)));
  }

  /** Calls a function of the module, or a built-in by its name. `out` arguments are left out, and come as `results`. */
  call(callee: IrFunction | string, ...args: IrNode[]): IrNode {
    const values = this.#values(args);
    if (typeof callee !== "string") {
      const subject = this.#handles.functions.thingOf(callee);
      if (subject === undefined) throw new TypeError("call: the function must be one of this module");
      return this.#checked(this.#builder.call(subject, values));
    }
    if (builtInOverloads(callee).length === 0) throw unknownName("built-in function", callee, builtInFunctionNames());
    const types = values.map((value) => value.type);
    const overload = findOverload(callee, types, this.#builder.module.dialect);
    if (overload === undefined)
      throw new TypeError(`call: \`${callee}\` does not take (${types.map(typeName).join(", ")})`);
    return this.#checked(this.#builder.builtIn(overload, values));
  }

  /** Builds into a region of `control`; gives the jump that ends it, unless a `return` or `discard` did. */
  #fill(region: Region, kind: Jump["kind"], build: () => Value[]): Jump | null {
    const builder = this.#builder;
    const { region: outer, next } = builder;
    builder.atEnd(region);
    try {
      const values = build();
      return builder.isOpen ? builder.jump(kind, region.owner as Control, values) : null;
    } finally {
      builder.region = outer;
      builder.next = next;
    }
  }

  #require(what: string, values: readonly Value[], types: readonly Type[]): void {
    const problem = mismatch(what, values, types);
    if (problem !== null) throw new TypeError(problem);
  }

  /** Gives what the side that ran gave. */
  if(condition: IrNode, whenTrue: Arm, whenFalse: Arm = () => []): IrNode[] {
    const branch = this.#handles.valueOf(this.#checked(this.#builder.if(this.#handles.valueOf(condition)))) as Control;
    const ends = [whenTrue, whenFalse].flatMap(
      (arm, index) => this.#fill(branch.regions[index], "yield", () => this.#values(arm() ?? [])) ?? [],
    );
    const [first = [], second = first] = ends.map((jump) => jump.operands);
    this.#require(
      "if: the values of the second side",
      second,
      first.map((value) => value.type),
    );
    return first.map(({ type }, index) => {
      const precision = higherPrecision(offeredPrecision(first[index]), offeredPrecision(second[index]));
      return this.#handles.node(this.#builder.result(branch, { type, precision, name: "" }));
    });
  }

  /** Carries values from round to round, and gives those at which the test failed. */
  loop(initial: readonly IrNode[], { test, body, step }: LoopParts): IrNode[] {
    const builder = this.#builder;
    const firstValues = this.#values(initial);
    const loop = builder.loop();
    loop.operands = firstValues;
    const [start, continuing] = loop.regions;
    const parameters = firstValues.map((value) =>
      builder.parameter(start, { ...value, precision: offeredPrecision(value) }),
    );
    const apply = (part: LoopParts["body"] | undefined, values: Value[]): Value[] => {
      const given = part?.(values.map((value) => this.#handles.node(value)));
      const next = given === undefined ? values : this.#values(given);
      this.#require(
        "loop: the next values",
        next,
        parameters.map((parameter) => parameter.type),
      );
      return next;
    };
    let carried: Value[] = parameters;
    this.#fill(start, "continue", () => {
      const condition = this.#handles.valueOf(test(parameters.map((value) => this.#handles.node(value))));
      this.#require("loop: the test", [condition], [BOOL]);
      const branch = builder.if(condition);
      this.#fill(branch.regions[0], "yield", () => []);
      this.#fill(branch.regions[1], "yield", () => builder.jump("break", loop, [...parameters]).operands);
      const next = apply(body, parameters);
      carried = parameters.map((own, index) => (next[index] === own ? own : builder.parameter(continuing, own)));
      return next.filter((value, index) => value !== parameters[index]);
    });
    this.#fill(continuing, "repeat", () => [...apply(step, carried)]);
    this.#handles.changes++;
    return parameters.map((parameter) => this.#handles.node(builder.result(loop, parameter)));
  }

  /** The value, if the function has one, and then that of each `out` parameter. */
  return(...values: IrNode[]): void {
    this.#checked(this.#builder.return(this.#values(values)));
  }

  discard(): void {
    this.#checked(this.#builder.stop("discard"));
  }
}
