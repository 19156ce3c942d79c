import { type NumericType, VOID } from "../../../lang/types.ts";
import type { BinaryOp, BuiltIn, Value } from "../../../ssa/nodes.ts";
import type { Id } from "../assembler.ts";
import type { FunctionWriter } from "../function-writer.ts";
import { Glsl, Op } from "../opcodes.ts";
import { always, byColumn, COMPONENT_OPS, type Variants, variantFor, widened } from "../operators.ts";
import { argumentIds, type BuiltInWriter, direct, type WriterTable } from "./table.ts";

/** The functions of their arguments alone. */

const MINIMUM: Variants = [Glsl.FMin, Glsl.SMin, Glsl.UMin];
const MAXIMUM: Variants = [Glsl.FMax, Glsl.SMax, Glsl.UMax];
const CLAMP: Variants = [Glsl.FClamp, Glsl.SClamp, Glsl.UClamp];

/** SPIR-V lets no scalar stand for a vector. */
function widenedIds(writer: FunctionWriter, node: BuiltIn): Id[] {
  return node.operands.map((operand) => widened(writer, writer.operand(operand), node.type.rows));
}

function extended(instruction: number): BuiltInWriter {
  return (writer, node) => writer.extended(instruction, node.type, argumentIds(writer, node));
}

function byComponent(variants: Variants): BuiltInWriter {
  return (writer, node) =>
    writer.extended(variantFor(node.operands[0].type, variants), node.type, widenedIds(writer, node));
}

function comparison(op: BinaryOp): BuiltInWriter {
  return (writer, node) =>
    writer.emit(variantFor(node.operands[0].type, COMPONENT_OPS[op]), node.type, argumentIds(writer, node));
}

/** For an instruction that gives a struct of two: the call's value and its `out` argument, or two `out` arguments. */
function pair(op: number, instruction?: number): BuiltInWriter {
  return (writer, node) => {
    const { types, assembler } = writer.context;
    // `umulExtended` has the high bits first.
    const results: Value[] = node.type === VOID ? [...node.results].reverse() : [node, ...node.results];
    const prefix = instruction === undefined ? [] : [assembler.glslInstructions, instruction];
    const both = writer.emitTyped(op, types.tuple(results.map(({ type }) => type)), [
      ...prefix,
      ...argumentIds(writer, node),
    ]);
    for (const [index, result] of results.entries()) {
      writer.defineNew(result, writer.emitTyped(Op.CompositeExtract, types.of(result.type), [both, index]));
    }
    return null;
  };
}

function mix(writer: FunctionWriter, node: BuiltIn): Id {
  const [x, y, weight] = widenedIds(writer, node);
  if (node.operands[2].type.scalar === "bool") return writer.emit(Op.Select, node.type, [weight, y, x]);
  return writer.extended(Glsl.FMix, node.type, [x, y, weight]);
}

function ofThree(choice: "min" | "max" | "mid"): BuiltInWriter {
  return (writer, node) => {
    const [x, y, z] = argumentIds(writer, node);
    const apply = (variants: Variants, ...ids: Id[]): Id =>
      writer.extended(variantFor(node.type, variants), node.type, ids);
    if (choice === "mid") return apply(CLAMP, z, apply(MINIMUM, x, y), apply(MAXIMUM, x, y));
    const variants = choice === "min" ? MINIMUM : MAXIMUM;
    return apply(variants, apply(variants, x, y), z);
  };
}

function each(names: string, write: BuiltInWriter): WriterTable {
  return names.split(" ").map((name) => [name, write]);
}

/** The functions that `GLSL.std.450` has under the same name, but for its capitals. */
const SAME_NAMES = `radians degrees sin cos tan asin acos sinh cosh tanh asinh acosh atanh pow exp log exp2 log2 sqrt
  inversesqrt floor ceil trunc round roundEven fract fma ldexp length distance cross normalize faceforward reflect
  refract determinant packSnorm4x8 packUnorm4x8 packSnorm2x16 packUnorm2x16 packHalf2x16 packDouble2x32
  unpackSnorm4x8 unpackUnorm4x8 unpackSnorm2x16 unpackUnorm2x16 unpackHalf2x16 unpackDouble2x32`.split(/\s+/);

const INSTRUCTIONS = new Map(Object.entries(Glsl).map(([name, number]) => [name.toLowerCase(), number]));

export const MATH_WRITERS: WriterTable = [
  ...SAME_NAMES.map((name) => [name, extended(INSTRUCTIONS.get(name.toLowerCase()) as number)] as const),
  ["truncate", extended(Glsl.Trunc)],
  ["inverse", extended(Glsl.MatrixInverse)],
  ["atan", (writer, node) => extended(node.operands.length === 1 ? Glsl.Atan : Glsl.Atan2)(writer, node)],
  ["abs", byComponent([Glsl.FAbs, Glsl.SAbs, Glsl.SAbs])],
  ["sign", byComponent([Glsl.FSign, Glsl.SSign, Glsl.SSign])],
  ["min", byComponent(MINIMUM)],
  ["max", byComponent(MAXIMUM)],
  ["clamp", byComponent(CLAMP)],
  ["step", byComponent(always(Glsl.Step))],
  ["smoothstep", byComponent(always(Glsl.SmoothStep))],
  ["findLSB", extended(Glsl.FindILsb)],
  ["findMSB", byComponent([Glsl.FindSMsb, Glsl.FindSMsb, Glsl.FindUMsb])],
  ["mix", mix],
  ["min3", ofThree("min")],
  ["max3", ofThree("max")],
  ["mid3", ofThree("mid")],
  ["mod", (writer, node) => writer.emit(Op.FMod, node.type, widenedIds(writer, node))],
  ["dot", (writer, node) => direct(node.operands[0].type.kind === "scalar" ? Op.FMul : Op.Dot)(writer, node)],
  [
    "matrixCompMult",
    (writer, node) =>
      byColumn(
        writer,
        Op.FMul,
        node.type as NumericType,
        node.operands.map((operand) => writer.operand(operand)),
      ),
  ],
  ["outerProduct", direct(Op.OuterProduct)],
  ["transpose", direct(Op.Transpose)],
  ["isnan", direct(Op.IsNan)],
  ["isinf", direct(Op.IsInf)],
  ["any", direct(Op.Any)],
  ["all", direct(Op.All)],
  ["not", direct(Op.LogicalNot)],
  ["lessThan", comparison("<")],
  ["lessThanEqual", comparison("<=")],
  ["greaterThan", comparison(">")],
  ["greaterThanEqual", comparison(">=")],
  ["equal", comparison("==")],
  ["notEqual", comparison("!=")],
  ["modf", pair(Op.ExtInst, Glsl.ModfStruct)],
  ["frexp", pair(Op.ExtInst, Glsl.FrexpStruct)],
  ["uaddCarry", pair(Op.IAddCarry)],
  ["usubBorrow", pair(Op.ISubBorrow)],
  ["umulExtended", pair(Op.UMulExtended)],
  ["imulExtended", pair(Op.SMulExtended)],
  [
    "bitfieldExtract",
    (writer, node) => direct(node.type.scalar === "int" ? Op.BitFieldSExtract : Op.BitFieldUExtract)(writer, node),
  ],
  ["bitfieldInsert", direct(Op.BitFieldInsert)],
  ["bitfieldReverse", direct(Op.BitReverse)],
  ["bitCount", direct(Op.BitCount)],
  ...each("floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat", direct(Op.Bitcast)),
  ...each("doubleBitsToInt64 doubleBitsToUint64 int64BitsToDouble uint64BitsToDouble", direct(Op.Bitcast)),
  ...each("packInt2x32 packUint2x32 unpackInt2x32 unpackUint2x32", direct(Op.Bitcast)),
  // Since GLSL 4.40 this is their definition.
  ...each("noise1 noise2 noise3 noise4", (writer, node) => writer.context.constants.zero(node.type)),
];
