import type { Stage } from "../../lang/stages.ts";

/** The types of `tepui/ir`. They are spelled out, so that no change to the SSA form changes them unnoticed. */

export type IrPrecision = "lowp" | "mediump" | "highp";

export interface IrVariable {
  /** For a block with no instance name, the block's own. */
  readonly name: string;
  readonly type: string;
  readonly storage: VariableDescription["storage"] | "local";
}

export interface IrFunction {
  readonly name: string;
  readonly returnType: string;
}

/** A field's name, a constant index, or a value that is an index. */
export type PathStep = string | number | IrNode;

type ValueKind = "constant" | "parameter" | "result" | "undefined";
type OperationKind = "unary" | "binary" | "select" | "convert" | "construct" | "swizzle" | "extract" | "insert";
type EffectKind = "address" | "load" | "store" | "length" | "call" | "builtin" | "demote";
type ControlKind = "if" | "loop" | "switch";
type EndKind = "yield" | "break" | "continue" | "repeat" | "fallthrough" | "return" | "discard" | "unreachable";

export interface IrNode {
  readonly kind: ValueKind | OperationKind | EffectKind | ControlKind | EndKind;
  /** As GLSL spells it: `vec3`, `Light[4]`; `void` for what is not a value. */
  readonly type: string;
  /** `null` where it has no meaning. */
  readonly precision: IrPrecision | null;
  /** The author's name for the value, or empty. */
  readonly name: string;
  readonly operands: readonly IrNode[];
  /** What an `if`, `loop` or `switch` gives, and the `out` arguments of a call. */
  readonly results: readonly IrNode[];
  /** An operator, the name of a called function, or the letters of a swizzle; otherwise empty. */
  readonly operation: string;
  /** The scalars of a constant, flat. */
  readonly value: readonly (number | bigint)[] | null;
  /** What an `address`, `load`, `store` or `length` works on. */
  readonly variable: IrVariable | null;
  /** The way to the part that one of those, an `extract` or an `insert` works on. */
  readonly path: readonly PathStep[];
  /** The last field on that way, with its struct: `Light.color`. */
  readonly field: string | null;
  /** In the source; `null` for what was built. */
  readonly location: { readonly file: string; readonly line: number; readonly column: number } | null;
}

/** Builds one region, and gives the values that leave it. */
// biome-ignore lint/suspicious/noConfusingVoidType: so that `() => builder.break()` is an arm
export type Arm = () => readonly IrNode[] | void;

export interface LoopParts {
  /** Asked before each round. */
  readonly test: (values: IrNode[]) => IrNode;
  /** Gives the values after the round; if it gives nothing, they stay. */
  readonly body: (values: IrNode[]) => ReturnType<Arm>;
  /** The same, as the third part of a `for`. WebGL 1 wants the counter advanced here. */
  readonly step?: (values: IrNode[]) => readonly IrNode[];
}

export interface SwitchCase {
  readonly labels: readonly number[];
  readonly body: Arm;
}

type Arithmetic = "+" | "-" | "*" | "/" | "%" | "<<" | ">>" | "&" | "|" | "^";
export type BinaryOperator = Arithmetic | "<" | ">" | "<=" | ">=" | "==" | "!=" | "&&" | "||" | "^^";
export type UnaryOperator = "-" | "!" | "~";

/** Adds instructions at a cursor. Operands that do not fit are a `TypeError` at once. */
export interface IrBuilder {
  /** From its scalars, flat: matrices by column, arrays and structs in order. */
  constant(type: string, ...scalars: (number | bigint | boolean)[]): IrNode;
  unary(operator: UnaryOperator, operand: IrNode): IrNode;
  /** Both sides are evaluated, even for `&&` and `||`. Nothing converts by itself. */
  binary(operator: BinaryOperator, left: IrNode, right: IrNode): IrNode;
  select(condition: IrNode, whenTrue: IrNode, whenFalse: IrNode): IrNode;
  convert(type: string, value: IrNode): IrNode;
  construct(type: string, ...parts: IrNode[]): IrNode;
  swizzle(vector: IrNode, letters: string): IrNode;
  extract(composite: IrNode, path: readonly PathStep[]): IrNode;
  /** A copy of `composite` with one part replaced. */
  insert(composite: IrNode, path: readonly (string | number)[], part: IrNode): IrNode;
  /** Only the first argument of an atomic function or of `interpolateAt…` needs one. */
  address(variable: IrVariable, path?: readonly PathStep[]): IrNode;
  load(variable: IrVariable, path?: readonly PathStep[]): IrNode;
  store(variable: IrVariable, value: IrNode, path?: readonly PathStep[]): IrNode;
  /** Calls a function of the module, or a built-in by its name. `out` arguments are left out, and come as `results`. */
  call(callee: IrFunction | string, ...args: IrNode[]): IrNode;
  /** Gives what the side that ran gave. */
  if(condition: IrNode, whenTrue: Arm, whenFalse?: Arm): IrNode[];
  /** Gives what the case that ran gave. No case falls into the next. */
  switch(selector: IrNode, cases: readonly SwitchCase[], otherwise?: Arm): IrNode[];
  /** Carries values from round to round, and gives those at which the test failed. */
  loop(initial: readonly IrNode[], parts: LoopParts): IrNode[];
  /** Leaves the innermost loop or switch, which gives `values`. With none, a loop gives those that the round began with. */
  break(...values: IrNode[]): void;
  /** Ends the round of the innermost loop, as if its body had given `values`. */
  continue(...values: IrNode[]): void;
  /** The value, if the function has one, and then that of each `out` parameter. */
  return(...values: IrNode[]): void;
  discard(): void;
}

/** Such as `{ location: 0 }`, `{ push_constant: true }` or `{ packing: "std430" }`. */
export type LayoutDescription = Readonly<Record<string, number | string | true>>;

export interface FieldDescription {
  readonly name: string;
  readonly type: string;
  /** In GLSL ES, `highp` by default. */
  readonly precision?: IrPrecision | null;
  /** Keywords such as `flat` or `readonly`; for a parameter, `in` and `out`. */
  readonly qualifiers?: readonly string[];
  readonly layout?: LayoutDescription;
}

export interface VariableDescription extends FieldDescription {
  readonly storage: "global" | "in" | "out" | "uniform" | "buffer" | "shared";
  /** Makes it an interface block, whose name is `type`. */
  readonly fields?: readonly FieldDescription[];
}

export interface FunctionDescription {
  readonly name: string;
  readonly returnType?: string;
  readonly precision?: IrPrecision | null;
  readonly parameters?: readonly FieldDescription[];
}

/** Where a visit is. It serves only during the call that it is given to. */
export interface Cursor {
  readonly function: IrFunction;
  /** Builders for just before and just after the node. What they add is not visited. */
  readonly before: IrBuilder;
  readonly after: IrBuilder;
  /** Whatever used the node when the visit began uses `value` instead. */
  replace(value: IrNode): void;
  /** For a node that nothing uses. */
  remove(): void;
}

/** One stage in SSA form. */
export interface IrModule {
  readonly stage: Stage;
  readonly variables: IrVariable[];
  readonly functions: IrFunction[];
  /** The text form. */
  toString(): string;
  /** A global variable, or a built-in one such as `gl_Position`. */
  variable(name: string): IrVariable;
  declare(description: VariableDescription): IrVariable;
  defineStruct(name: string, fields: readonly FieldDescription[]): void;
  /** Of a struct or a block. */
  fieldsOf(struct: string): { name: string; type: string }[];
  /** Adds a last field. It is zero wherever the shader makes the struct. */
  addField(struct: string, description: FieldDescription): void;
  /** Removes a field that nothing selects any more. */
  removeField(struct: string, name: string): void;
  /** `build` gets the parameters that are copied in. A function that returns nothing need not end with `return`. */
  defineFunction(
    description: FunctionDescription,
    build: (builder: IrBuilder, parameters: IrNode[]) => void,
  ): IrFunction;
  /** Calls `visitor` on each instruction, outer before inner. Afterwards, values that nothing uses are dropped. */
  visit(visitor: (node: IrNode, cursor: Cursor) => void): void;
}
