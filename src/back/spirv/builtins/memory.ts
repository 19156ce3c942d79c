import { numericType, type TextureType, Trait, type Type, UINT } from "../../../lang/types.ts";
import type { Address, BuiltIn } from "../../../ssa/nodes.ts";
import type { Id } from "../assembler.ts";
import { Capability, ImageOperand, Scope, StorageClass } from "../enums.ts";
import type { FunctionWriter } from "../function-writer.ts";
import { handleAddress, loadHandle, pointerTo } from "../memory.ts";
import { Op } from "../opcodes.ts";
import { always, type Variants, variantFor } from "../operators.ts";
import { argumentIds, type BuiltInWriter, type WriterTable } from "./table.ts";

/** Images and atomic operations. */

const ATOMICS: readonly (readonly [name: string, Variants])[] = [
  ["Add", [Op.AtomicFAddEXT, Op.AtomicIAdd, Op.AtomicIAdd]],
  ["Subtract", always(Op.AtomicISub)],
  ["Min", [Op.AtomicSMin, Op.AtomicSMin, Op.AtomicUMin]],
  ["Max", [Op.AtomicSMax, Op.AtomicSMax, Op.AtomicUMax]],
  ["And", always(Op.AtomicAnd)],
  ["Or", always(Op.AtomicOr)],
  ["Xor", always(Op.AtomicXor)],
  ["Exchange", always(Op.AtomicExchange)],
  ["CompSwap", always(Op.AtomicCompareExchange)],
];

/** GLSL's atomics order nothing but themselves. `values` are in GLSL's order. */
function atomic(writer: FunctionWriter, op: number, type: Type, pointer: Id, values: readonly Id[]): Id {
  const { assembler, constants } = writer.context;
  if (op === Op.AtomicFAddEXT) assembler.require(Capability.AtomicFloat32AddEXT);
  if (type.traits & Trait.Wide) assembler.require(Capability.Int64Atomics);
  const relaxed = constants.uint(0);
  const rest = op === Op.AtomicCompareExchange ? [relaxed, values[1], values[0]] : values;
  return writer.emit(op, type, [pointer, constants.uint(Scope.Device), relaxed, ...rest]);
}

function handlePointer(writer: FunctionWriter, node: BuiltIn): Id {
  const address = handleAddress(writer, node.operands[0]);
  return address === null ? 0 : pointerTo(writer, address).id;
}

function onMemory(variants: Variants): BuiltInWriter {
  return (writer, node) => {
    const pointer = pointerTo(writer, node.operands[0] as Address).id;
    return atomic(writer, variantFor(node.type, variants), node.type, pointer, argumentIds(writer, node, 1));
  };
}

function onCounter(op: number): BuiltInWriter {
  return (writer, node) => {
    if (node.operands.length > 1) writer.context.assembler.require(Capability.AtomicStorageOps);
    const before = atomic(writer, op, UINT, handlePointer(writer, node), argumentIds(writer, node, 1));
    return op === Op.AtomicIDecrement ? writer.emit(Op.ISub, UINT, [before, writer.context.constants.uint(1)]) : before;
  };
}

function isMultisampled(node: BuiltIn): boolean {
  return (node.operands[0].type as TextureType).shape.multisampled;
}

function formatOf(writer: FunctionWriter, node: BuiltIn): string | undefined {
  return handleAddress(writer, node.operands[0])?.ref.layout.format;
}

function onImage(variants: Variants): BuiltInWriter {
  return (writer, node) => {
    const { types, constants } = writer.context;
    if (!formatOf(writer, node)?.startsWith("r32")) {
      writer.context.refuse(
        `in SPIR-V, \`${node.ref.name}\` needs an image with the format \`r32i\`, \`r32ui\` or \`r32f\``,
      );
    }
    const [coordinate, ...values] = argumentIds(writer, node, 1);
    const sample = isMultisampled(node) ? (values.shift() as Id) : constants.uint(0);
    const pointerType = types.pointer(StorageClass.Image, types.of(node.type));
    const texel = writer.emitTyped(Op.ImageTexelPointer, pointerType, [
      handlePointer(writer, node),
      coordinate,
      sample,
    ]);
    return atomic(writer, variantFor(node.type, variants), node.type, texel, values);
  };
}

function sampleOption(node: BuiltIn, sample: Id): number[] {
  return isMultisampled(node) ? [ImageOperand.Sample, sample] : [];
}

function imageLoad(writer: FunctionWriter, node: BuiltIn): Id {
  if (formatOf(writer, node) === undefined) writer.context.assembler.require(Capability.StorageImageReadWithoutFormat);
  const [coordinate, sample] = argumentIds(writer, node, 1);
  return writer.emit(Op.ImageRead, node.type, [
    loadHandle(writer, node.operands[0]),
    coordinate,
    ...sampleOption(node, sample),
  ]);
}

function imageStore(writer: FunctionWriter, node: BuiltIn): null {
  if (formatOf(writer, node) === undefined) writer.context.assembler.require(Capability.StorageImageWriteWithoutFormat);
  const ids = argumentIds(writer, node, 1);
  writer.body.add(Op.ImageWrite, [
    loadHandle(writer, node.operands[0]),
    ids[0],
    ids[ids.length - 1],
    ...sampleOption(node, ids[1]),
  ]);
  return null;
}

function subpassLoad(writer: FunctionWriter, node: BuiltIn): Id {
  const here = writer.context.constants.filled(numericType("int", 2), 0);
  const [sample] = argumentIds(writer, node, 1);
  return writer.emit(Op.ImageRead, node.type, [
    loadHandle(writer, node.operands[0]),
    here,
    ...sampleOption(node, sample),
  ]);
}

function query(op: number): BuiltInWriter {
  return (writer, node) => {
    writer.context.assembler.require(Capability.ImageQuery);
    return writer.emit(op, node.type, [loadHandle(writer, node.operands[0])]);
  };
}

export const MEMORY_WRITERS: WriterTable = [
  ...ATOMICS.flatMap(
    ([name, variants]): WriterTable => [
      [`atomic${name}`, onMemory(variants)],
      [`imageAtomic${name}`, onImage(variants)],
      [`atomicCounter${name}`, onCounter(variantFor(UINT, variants))],
    ],
  ),
  ["atomicCounter", onCounter(Op.AtomicLoad)],
  ["atomicCounterIncrement", onCounter(Op.AtomicIIncrement)],
  ["atomicCounterDecrement", onCounter(Op.AtomicIDecrement)],
  ["imageLoad", imageLoad],
  ["imageStore", imageStore],
  ["imageSize", query(Op.ImageQuerySize)],
  ["imageSamples", query(Op.ImageQuerySamples)],
  ["subpassLoad", subpassLoad],
];
