import { convertScalar } from "../../lang/arithmetic.ts";
import { builtInFunctionNames, builtInOverloads } from "../../lang/builtins/functions.ts";
import { BINARY_PRECEDENCE } from "../../lang/operators.ts";
import { hasFields, Trait, type Type, typeName } from "../../lang/types.ts";
import type { Builder } from "../builder.ts";
import { scalarKinds } from "../constants.ts";
import type { Address, Instruction, Value } from "../nodes.ts";
import { stepType } from "../queries.ts";
import { findOverload } from "../typing.ts";
import { unknownName } from "./checks.ts";
import { ControlBuilder } from "./control.ts";
import type { Handles } from "./handles.ts";
import type {
  Arm,
  BinaryOperator,
  IrBuilder,
  IrFunction,
  IrNode,
  IrVariable,
  LoopParts,
  PathStep,
  SwitchCase,
  UnaryOperator,
} from "./public.ts";

const NOTHING: Arm = () => [];

export class BuilderHandle implements IrBuilder {
  readonly #builder: Builder;
  readonly #handles: Handles;
  readonly #control: ControlBuilder;

  constructor(builder: Builder, handles: Handles, control: ControlBuilder = new ControlBuilder(builder, handles)) {
    this.#builder = builder;
    this.#handles = handles;
    this.#control = control;
  }

  #checked(node: Value): IrNode {
    return this.#handles.node(this.#handles.checked(node as Instruction, this.#builder));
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

  unary(operator: UnaryOperator, operand: IrNode): IrNode {
    return this.#checked(this.#builder.unary(operator, this.#handles.valueOf(operand)));
  }

  binary(operator: BinaryOperator, left: IrNode, right: IrNode): IrNode {
    const operators = Object.keys(BINARY_PRECEDENCE).filter((each) => each !== ",");
    if (!operators.includes(operator)) throw unknownName("operator", operator, []);
    return this.#checked(this.#builder.binary(operator, this.#handles.valueOf(left), this.#handles.valueOf(right)));
  }

  select(condition: IrNode, whenTrue: IrNode, whenFalse: IrNode): IrNode {
    const [test, first, second] = this.#handles.valuesOf([condition, whenTrue, whenFalse]);
    return this.#checked(this.#builder.select(test, first, second));
  }

  convert(type: string, value: IrNode): IrNode {
    return this.#checked(this.#builder.convert(this.#handles.type(type), this.#handles.valueOf(value)));
  }

  construct(type: string, ...parts: IrNode[]): IrNode {
    return this.#checked(this.#builder.construct(this.#handles.type(type), this.#handles.valuesOf(parts)));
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

  insert(composite: IrNode, path: readonly (string | number)[], part: IrNode): IrNode {
    const whole = this.#handles.valueOf(composite);
    return this.#checked(this.#builder.insert(whole, this.#handles.valueOf(part), this.#path(whole.type, path)));
  }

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

  call(callee: IrFunction | string, ...args: IrNode[]): IrNode {
    const values = this.#handles.valuesOf(args);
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

  if(condition: IrNode, whenTrue: Arm, whenFalse: Arm = NOTHING): IrNode[] {
    return this.#control.if(this.#handles.valueOf(condition), [whenTrue, whenFalse]);
  }

  switch(selector: IrNode, cases: readonly SwitchCase[], otherwise: Arm = NOTHING): IrNode[] {
    return this.#control.switch(this.#handles.valueOf(selector), cases, otherwise);
  }

  loop(initial: readonly IrNode[], parts: LoopParts): IrNode[] {
    return this.#control.loop(this.#handles.valuesOf(initial), parts);
  }

  break(...values: IrNode[]): void {
    this.#control.jump("break", this.#handles.valuesOf(values));
  }

  continue(...values: IrNode[]): void {
    this.#control.jump("continue", this.#handles.valuesOf(values));
  }

  return(...values: IrNode[]): void {
    this.#checked(this.#builder.return(this.#handles.valuesOf(values)));
  }

  discard(): void {
    this.#checked(this.#builder.stop("discard"));
  }
}
