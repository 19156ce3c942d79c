import type { Located, SourceTable, Span } from "../base/sources.ts";
import type { Constant } from "../lang/constants.ts";
import type { Dialect } from "../lang/dialect.ts";
import type { BinaryOperator, UnaryOperator } from "../lang/operators.ts";
import type { Overload } from "../lang/overloads.ts";
import type { Layout, Precision, Storage } from "../lang/qualifiers.ts";
import type { Stage } from "../lang/stages.ts";
import type { ArrayType, Field, StructType, Type } from "../lang/types.ts";

/** The typed tree. It stays close to the source; `create.ts` makes its nodes. */

export interface Variable extends Located {
  /** Empty for a block with no instance name, whose fields are written bare, and for an unnamed parameter. */
  readonly name: string;
  /** For an interface block, a type of kind `block` or an array of it. */
  type: Type;
  readonly storage: Storage;
  /** After defaults are applied. */
  precision: Precision;
  /** See `Flag`. */
  flags: number;
  layout: Readonly<Layout>;
  /** The value of a constant, or the initial value of a uniform. */
  constant: Constant | null;
  /**
   * The highest constant index used on each unsized array: the variable itself (key `""`) or a field of its block
   * (the field's name). The linker sizes the arrays from these.
   */
  highestIndices: Map<string, number> | null;
}

export interface UserFunction extends Located {
  readonly name: string;
  readonly returnType: Type;
  readonly precision: Precision;
  /** `ExplicitPrecision` and `precise`, for the result. */
  readonly flags: number;
  /** Those of the definition, once there is one. */
  parameters: Variable[];
  /** `null` until it is defined, and for the signature of a subroutine type. */
  body: Statement[] | null;
  /** Each function that the body calls by name, with the first such call. */
  readonly calls: Map<UserFunction, Span>;
  /** The global variables that the body names. */
  readonly globals: Set<Variable>;
  /** The subroutine types, each of kind `subroutine`, that this function belongs to. */
  subroutineTypes: readonly Type[];
  /** `index`, for a subroutine. */
  layout: Readonly<Layout>;
  start: number;
  end: number;
}

/**
 * Every expression has these fields and no others, so that the engine sees one shape and a pass can walk `operands`
 * without knowing the kind. Operands are in the order of evaluation.
 */
interface Node<Kind, Operands extends readonly Expression[], Ref = null, Op = ""> {
  readonly kind: Kind;
  type: Type;
  /**
   * That of the result. `null` where there is none, or where only literals take part: such an expression is
   * evaluated at the precision of whatever consumes it.
   */
  precision: Precision;
  /** The folded value; set exactly when this is a constant expression. But see `Flag.Specialized`. */
  constant: Constant | null;
  readonly op: Op;
  /** What the node refers to; each kind says what that is. */
  ref: Ref;
  operands: Operands;
  start: number;
  end: number;
}

export interface Swizzle {
  /** As written: `xy`, `rgb`. */
  readonly letters: string;
  readonly components: readonly number[];
}

export type UpdateOperator = "++" | "--";
export type AssignOperator = "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "<<=" | ">>=" | "&=" | "|=" | "^=";

/** A scalar. `ref` is the author's spelling, or `null` for one that a pass made. */
export type Literal = Node<"literal", [], string | null>;
export type VariableReference = Node<"variable", [], Variable>;
export type Unary = Node<"unary", [Expression], null, UnaryOperator>;
export type Update = Node<"prefix" | "postfix", [target: Expression], null, UpdateOperator>;
/**
 * Also the comma and the logical operators. Operands have the same kind of scalar, except in a shift. A chain such
 * as `a + b + c` leans left and can be very long: walk it with a loop (see `leftSpine`), never by recursion.
 */
export type Binary = Node<"binary", [left: Expression, right: Expression], null, BinaryOperator>;
export type Assign = Node<"assign", [target: Expression, value: Expression], null, AssignOperator>;
export type Conditional = Node<"conditional", [condition: Expression, whenTrue: Expression, whenFalse: Expression]>;
/** Into an array, a matrix or a vector. */
export type Index = Node<"index", [base: Expression, index: Expression]>;
/** Of a struct or a block; `ref` is one of the base type's own `fields`. */
export type Member = Node<"member", [base: Expression], Field>;
/** Of a vector or a scalar. */
export type Swizzled = Node<"swizzle", [base: Expression], Swizzle>;
/** `.length()`; not constant for an array that is sized at link time or at run time. */
export type Length = Node<"length", [base: Expression]>;
/**
 * A constructor, or with `op` of `{}` an initializer list. The operands of a numeric constructor keep their own
 * types; those of an array, a struct or a list have exactly the types of its parts.
 */
export type Construct = Node<"construct", Expression[], null, "" | "{}">;
/** An implicit conversion to another kind of scalar; it is not written. */
export type Convert = Node<"convert", [Expression]>;
/** An `in` argument has its parameter's type. An `out` argument may differ: it is converted as it is copied out. */
export type Call = Node<"call", Expression[], UserFunction>;
export type BuiltInCall = Node<"builtin", Expression[], Overload>;
/** The first operand is the subroutine uniform, the rest are the arguments; `ref` is the type's signature. */
export type SubroutineCall = Node<"subroutineCall", Expression[], UserFunction>;
/** Stands for a mistake that was reported. A shader that compiled has none. */
export type ErrorExpression = Node<"error", []>;

export type Expression =
  | Literal
  | VariableReference
  | Unary
  | Update
  | Binary
  | Assign
  | Conditional
  | Index
  | Member
  | Swizzled
  | Length
  | Construct
  | Convert
  | Call
  | BuiltInCall
  | SubroutineCall
  | ErrorExpression;

export interface Declarator {
  readonly variable: Variable;
  initializer: Expression | null;
}

/**
 * Variables that share a base type and qualifiers, at any scope; also an interface block (one declarator) and a
 * built-in declared again. A redeclared `gl_PerVertex` block with no instance name only lists what the shader keeps:
 * expressions still refer to the plain built-in variables, such as `gl_Position`.
 */
export interface Declaration extends Span {
  readonly kind: "declaration";
  /** The struct that is defined here, with or without variables. */
  readonly struct: StructType | null;
  readonly declarators: Declarator[];
}

export interface ExpressionStatement extends Span {
  readonly kind: "expression";
  expression: Expression;
}

export interface Block extends Span {
  readonly kind: "block";
  readonly body: Statement[];
}

export interface Branch {
  condition: Expression;
  readonly body: Statement[];
}

/** A whole `if`, `else if`, …, `else` chain, flat. */
export interface If extends Span {
  readonly kind: "if";
  readonly branches: Branch[];
  readonly otherwise: Statement[] | null;
}

export interface Loop extends Span {
  readonly kind: "for" | "while" | "do";
  /** At most one declaration or expression statement; only `for` has one. */
  readonly initializer: Statement[];
  /** For `while (bool more = next())`: the variable, which takes the value of `condition` in each round. */
  readonly conditionVariable: Variable | null;
  condition: Expression | null;
  step: Expression | null;
  readonly body: Statement[];
}

/** One label and the statements up to the next, into which control falls. The cases of a switch share one scope. */
export interface SwitchCase {
  /** `null` for `default`. */
  label: Expression | null;
  readonly body: Statement[];
}

export interface Switch extends Span {
  readonly kind: "switch";
  selector: Expression;
  readonly cases: SwitchCase[];
}

export interface Return extends Span {
  readonly kind: "return";
  value: Expression | null;
}

export interface Jump extends Span {
  readonly kind: "break" | "continue" | "discard" | "demote";
}

export interface PrecisionStatement extends Span {
  readonly kind: "precision";
  readonly precision: Precision;
  readonly type: Type;
}

/** A function's definition, or a prototype. */
export interface FunctionStatement extends Span {
  readonly kind: "function" | "prototype";
  readonly function: UserFunction;
}

/** `subroutine vec4 Name(…);`: declares `type`, whose functions have this signature. */
export interface SubroutineTypeStatement extends Span {
  readonly kind: "subroutineType";
  readonly type: Type;
  readonly function: UserFunction;
}

export type Statement =
  | Declaration
  | ExpressionStatement
  | Block
  | If
  | Loop
  | Switch
  | Return
  | Jump
  | PrecisionStatement
  | FunctionStatement
  | SubroutineTypeStatement;

/** One compiled shader or, after linking, one whole stage. */
export interface Module {
  readonly stage: Stage;
  readonly dialect: Dialect;
  readonly sources: SourceTable;
  /**
   * In the order written. `invariant x;` and `precise x;` are not here: they set a flag on the variable. Nor are
   * default layouts: they are folded into the declarations that they govern, or into the layouts below.
   */
  readonly statements: Statement[];
  /** Every global variable, block and constant, with the built-in ones that the shader names. */
  readonly globals: Variable[];
  /** Every function that is declared or defined, except the signatures of subroutine types. */
  readonly functions: UserFunction[];
  /** The global variables that the initializers of globals name, and the functions that they call. */
  readonly startup: Pick<UserFunction, "calls" | "globals">;
  /** All of `layout(…) in;`. */
  readonly inputLayout: Layout;
  /** All of `layout(…) out;` that describes the stage. */
  readonly outputLayout: Layout;
  /** Where each key of those two layouts was first written, by `"in key"` or `"out key"`. */
  readonly layoutPlaces: Map<string, Located>;
  /** Each transform feedback buffer's declared stride, wherever it was declared. */
  readonly feedbackStrides: Map<number, number>;
  /** The text after each `#pragma`, but for `once`. */
  readonly pragmas: string[];
  /** `#pragma STDGL invariant(all)`, which is among `pragmas` too. */
  allOutputsInvariant: boolean;
}

export function specializedLengthOf(type: ArrayType): Expression | null {
  return type.specializedLength as Expression | null;
}
