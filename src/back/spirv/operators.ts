import { BOOL, isNumeric, type NumericType, numericType, Trait, type Type } from "../../lang/types.ts";
import type { BinaryOp, UnaryOp } from "../../ssa/nodes.ts";
import type { Id } from "./assembler.ts";
import { partTypes } from "./constants.ts";
import type { ModuleContext } from "./context.ts";
import { Op } from "./opcodes.ts";

/** GLSL's operators, conversions and constructors, in a function or in a specialization constant. */

export interface Operand {
  readonly id: Id;
  readonly type: Type;
}

export interface Sink {
  readonly context: ModuleContext;
  /** It makes specialization constants, which have fewer instructions to choose from. */
  readonly isConstant: boolean;
  emit(op: number, type: Type, operands: readonly number[]): Id;
}

/** The form of an instruction for floats, signed integers, unsigned integers and booleans. */
export type Variants = readonly [floating: number, signed: number, unsigned: number, logical?: number];

export function variantFor(type: Type, [floating, signed, unsigned, logical = unsigned]: Variants): number {
  if (type.traits & Trait.Floating) return floating;
  if (type.scalar === "bool") return logical;
  return isSigned(type) ? signed : unsigned;
}

function isSigned(type: Type): boolean {
  return type.scalar === "int" || type.scalar === "int64";
}

export function always(op: number): Variants {
  return [op, op, op];
}

export const COMPONENT_OPS: Readonly<Record<BinaryOp, Variants>> = {
  "+": [Op.FAdd, Op.IAdd, Op.IAdd],
  "-": [Op.FSub, Op.ISub, Op.ISub],
  "*": [Op.FMul, Op.IMul, Op.IMul],
  "/": [Op.FDiv, Op.SDiv, Op.UDiv],
  "%": [Op.FMod, Op.SRem, Op.UMod],
  "<<": always(Op.ShiftLeftLogical),
  ">>": [Op.ShiftRightLogical, Op.ShiftRightArithmetic, Op.ShiftRightLogical],
  "&": always(Op.BitwiseAnd),
  "|": always(Op.BitwiseOr),
  "^": always(Op.BitwiseXor),
  "<": [Op.FOrdLessThan, Op.SLessThan, Op.ULessThan],
  ">": [Op.FOrdGreaterThan, Op.SGreaterThan, Op.UGreaterThan],
  "<=": [Op.FOrdLessThanEqual, Op.SLessThanEqual, Op.ULessThanEqual],
  ">=": [Op.FOrdGreaterThanEqual, Op.SGreaterThanEqual, Op.UGreaterThanEqual],
  "==": [Op.FOrdEqual, Op.IEqual, Op.IEqual, Op.LogicalEqual],
  "!=": [Op.FUnordNotEqual, Op.INotEqual, Op.INotEqual, Op.LogicalNotEqual],
  "&&": always(Op.LogicalAnd),
  "||": always(Op.LogicalOr),
  "^^": always(Op.LogicalNotEqual),
};

/** The fields, elements, columns or components of a composite. */
export function partsOf(sink: Sink, whole: Operand): Operand[] {
  if (whole.type.kind === "array" && whole.type.specializedLength !== null) {
    sink.context.refuse("an array whose length is a specialization constant can only be used element by element here");
  }
  return partTypes(whole.type).map((type, index) => ({
    id: sink.emit(Op.CompositeExtract, type, [whole.id, index]),
    type,
  }));
}

export function compose(sink: Sink, type: Type, parts: readonly Id[]): Id {
  const { constants } = sink.context;
  // Only a vector can be made of fewer parts than it has, and a constant one cannot.
  const isConstant = (type.kind !== "vector" || parts.length === type.rows) && parts.every((id) => constants.has(id));
  if (!isConstant) return sink.emit(Op.CompositeConstruct, type, parts);
  const isSpecialized = parts.some((id) => sink.context.specializations.has(id));
  if (isSpecialized) return sink.context.specializations.emit(Op.CompositeConstruct, type, parts);
  return constants.shared(Op.ConstantComposite, type, parts);
}

/** A scalar repeated to fill `rows` components; anything else as it is. */
export function widened(sink: Sink, { id, type }: Operand, rows: number): Id {
  if (type.kind !== "scalar" || rows === 1) return id;
  return compose(sink, numericType(type.scalar, rows), new Array<Id>(rows).fill(id));
}

export function swizzle(sink: Sink, vector: Operand, components: readonly number[]): Id {
  const type = numericType(vector.type.scalar ?? "float", components.length);
  if (vector.type.kind === "scalar") return widened(sink, vector, components.length);
  if (components.length === 1) return sink.emit(Op.CompositeExtract, type, [vector.id, components[0]]);
  const isWhole = type === vector.type && components.every((component, index) => component === index);
  return isWhole ? vector.id : sink.emit(Op.VectorShuffle, type, [vector.id, vector.id, ...components]);
}

/** Does to each column of matrices, or to each column and a scalar, what `op` does to two vectors. */
export function byColumn(sink: Sink, op: number, type: NumericType, operands: readonly Operand[]): Id {
  const columnType = numericType(type.scalar, type.rows);
  const columns = operands.map((operand) => {
    if (operand.type.kind === "matrix") return partsOf(sink, operand).map(({ id }) => id);
    return new Array<Id>(type.columns).fill(widened(sink, operand, type.rows));
  });
  const results = columns[0].map((_, index) => {
    const args = columns.map((each) => each[index]);
    return sink.emit(op, columnType, args);
  });
  return compose(sink, type, results);
}

export function unary(sink: Sink, op: UnaryOp, operand: Operand): Id {
  const { id, type } = operand;
  if (type.kind === "matrix") return byColumn(sink, Op.FNegate, type, [operand]);
  if (op === "-") return sink.emit(type.traits & Trait.Floating ? Op.FNegate : Op.SNegate, type, [id]);
  return sink.emit(op === "!" ? Op.LogicalNot : Op.Not, type, [id]);
}

function equality(sink: Sink, op: "==" | "!=", left: Operand, right: Operand): Id {
  const { type } = left;
  if (type.kind === "scalar" || (type.kind === "vector" && !sink.isConstant)) {
    const each = sink.emit(variantFor(type, COMPONENT_OPS[op]), numericType("bool", type.rows), [left.id, right.id]);
    return type.kind === "scalar" ? each : sink.emit(op === "==" ? Op.All : Op.Any, BOOL, [each]);
  }
  const rightParts = partsOf(sink, right);
  return partsOf(sink, left)
    .map((part, index) => equality(sink, op, part, rightParts[index]))
    .reduce((all, each) => sink.emit(op === "==" ? Op.LogicalAnd : Op.LogicalOr, BOOL, [all, each]));
}

/** For floats, and not two scalars or two vectors. */
function product(sink: Sink, type: Type, left: Operand, right: Operand): Id {
  if (left.type.kind === "scalar") return product(sink, type, right, left);
  const isMatrix = left.type.kind === "matrix";
  let op: number = isMatrix ? Op.MatrixTimesMatrix : Op.VectorTimesMatrix;
  if (right.type.kind === "scalar") op = isMatrix ? Op.MatrixTimesScalar : Op.VectorTimesScalar;
  else if (right.type.kind === "vector") op = Op.MatrixTimesVector;
  return sink.emit(op, type, [left.id, right.id]);
}

export function binary(sink: Sink, op: BinaryOp, type: Type, left: Operand, right: Operand): Id {
  if (op === "==" || op === "!=") return equality(sink, op, left, right);
  const isByComponent = left.type.kind === right.type.kind && left.type.kind !== "matrix";
  if (op === "*" && type.traits & Trait.Floating && !isByComponent) return product(sink, type, left, right);
  const instruction = variantFor(left.type, COMPONENT_OPS[op]);
  if (type.kind === "matrix") return byColumn(sink, instruction, type, [left, right]);
  return sink.emit(instruction, type, [widened(sink, left, type.rows), widened(sink, right, type.rows)]);
}

function changeSign(sink: Sink, type: NumericType, id: Id): Id {
  if (sink.isConstant) return sink.emit(Op.IAdd, type, [id, sink.context.constants.filled(type, 0)]);
  return sink.emit(Op.Bitcast, type, [id]);
}

function convertInteger(sink: Sink, type: NumericType, { id, type: from }: Operand): Id {
  const isWide = (type.traits & Trait.Wide) !== 0;
  if (isWide === ((from.traits & Trait.Wide) !== 0)) return changeSign(sink, type, id);
  if (isSigned(from)) return sink.emit(Op.SConvert, type, [id]);
  const unsigned = numericType(isWide ? "uint64" : "uint", type.rows);
  const resized = sink.emit(Op.UConvert, unsigned, [id]);
  return type === unsigned ? resized : changeSign(sink, type, resized);
}

/** To the same shape with another kind of scalar. */
export function convert(sink: Sink, type: NumericType, operand: Operand): Id {
  const { constants } = sink.context;
  const { id } = operand;
  const from = operand.type as NumericType;
  if (from.scalar === type.scalar) return id;
  if (type.kind === "matrix") return byColumn(sink, Op.FConvert, type, [operand]);
  if (from.scalar === "bool")
    return sink.emit(Op.Select, type, [id, constants.filled(type, 1), constants.filled(type, 0)]);
  if (type.scalar === "bool")
    return sink.emit(variantFor(from, COMPONENT_OPS["!="]), type, [id, constants.filled(from, 0)]);
  if (from.traits & Trait.Floating)
    return sink.emit(variantFor(type, [Op.FConvert, Op.ConvertFToS, Op.ConvertFToU]), type, [id]);
  if (type.traits & Trait.Floating) return sink.emit(isSigned(from) ? Op.ConvertSToF : Op.ConvertUToF, type, [id]);
  return convertInteger(sink, type, operand);
}

export function scalarsOf(sink: Sink, operand: Operand): Operand[] {
  if (operand.type.kind === "scalar") return [operand];
  return partsOf(sink, operand).flatMap((part) => scalarsOf(sink, part));
}

function matrixOf(sink: Sink, type: NumericType, scalarAt: (column: number, row: number) => Id): Id {
  const columns = partTypes(type).map((columnType, column) => {
    const scalars = Array.from({ length: type.rows }, (_, row) => scalarAt(column, row));
    return compose(sink, columnType, scalars);
  });
  return compose(sink, type, columns);
}

function resizeMatrix(sink: Sink, type: NumericType, source: Operand): Id {
  const { constants } = sink.context;
  const { rows, columns } = source.type;
  if (type.rows <= rows && type.columns <= columns) {
    const kept = [0, 1, 2, 3].slice(0, type.rows);
    const shortened = partsOf(sink, source)
      .slice(0, type.columns)
      .map((column) => swizzle(sink, column, kept));
    return compose(sink, type, shortened);
  }
  const scalars = scalarsOf(sink, source);
  return matrixOf(sink, type, (column, row) => {
    if (column < columns && row < rows) return scalars[column * rows + row].id;
    return constants.filled(numericType(type.scalar), Number(column === row));
  });
}

function constructMatrix(sink: Sink, type: NumericType, parts: readonly Operand[]): Id {
  const [first] = parts;
  if (first.type.kind === "matrix") return resizeMatrix(sink, type, first);
  if (parts.length === 1 && first.type.kind === "scalar") {
    const zero = sink.context.constants.zero(first.type);
    return matrixOf(sink, type, (column, row) => (column === row ? first.id : zero));
  }
  const ids = parts.map(({ id }) => id);
  if (parts.every((part) => part.type.rows === type.rows)) return compose(sink, type, ids);
  const scalars = parts.flatMap((part) => scalarsOf(sink, part));
  return matrixOf(sink, type, (column, row) => scalars[column * type.rows + row].id);
}

/** Takes the parts that a `construct` of the SSA form takes. */
export function construct(sink: Sink, type: Type, parts: readonly Operand[]): Id {
  if (type.kind === "matrix") return constructMatrix(sink, type, parts);
  if (isNumeric(type) && parts.length === 1) return widened(sink, parts[0], type.rows);
  const ids = parts.map(({ id }) => id);
  return compose(sink, type, ids);
}
