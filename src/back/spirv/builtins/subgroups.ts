import { numericType } from "../../../lang/types.ts";
import type { BuiltIn } from "../../../ssa/nodes.ts";
import type { Id } from "../assembler.ts";
import { Capability, GroupOperation, Scope, Semantics } from "../enums.ts";
import type { FunctionWriter } from "../function-writer.ts";
import { Op } from "../opcodes.ts";
import { always, swizzle, type Variants, variantFor } from "../operators.ts";
import { ALL_MEMORY, controlBarrier, memoryBarrier } from "./pipeline.ts";
import { argumentIds, type BuiltInWriter, direct, type WriterTable } from "./table.ts";

const { GroupNonUniformVote: Vote, GroupNonUniformBallot: Ballot, GroupNonUniformQuad: Quad } = Capability;
const { Reduce, InclusiveScan, ExclusiveScan, ClusteredReduce } = GroupOperation;

function needingSubgroups(write: BuiltInWriter): BuiltInWriter {
  return (writer, node) => {
    writer.context.requireVersion(3, `\`${node.ref.name}\``);
    writer.context.assembler.require(Capability.GroupNonUniform);
    return write(writer, node);
  };
}

function group(op: number | Variants, capability: number, operation?: number): BuiltInWriter {
  const variants = typeof op === "number" ? always(op) : op;
  return (writer, node) => {
    const { assembler, constants } = writer.context;
    assembler.require(capability);
    const leading = operation === undefined ? [] : [operation];
    return writer.emit(variantFor(node.type, variants), node.type, [
      constants.uint(Scope.Subgroup),
      ...leading,
      ...argumentIds(writer, node),
    ]);
  };
}

function quadSwap(direction: number): BuiltInWriter {
  return (writer, node) => {
    const { assembler, constants } = writer.context;
    assembler.require(Quad);
    const operands = [constants.uint(Scope.Subgroup), ...argumentIds(writer, node), constants.uint(direction)];
    return writer.emit(Op.GroupNonUniformQuadSwap, node.type, operands);
  };
}

function onBits(bitwise: number, logical: number): Variants {
  return [bitwise, bitwise, bitwise, logical];
}

const REDUCTIONS: readonly (readonly [name: string, Variants])[] = [
  ["Add", [Op.GroupNonUniformFAdd, Op.GroupNonUniformIAdd, Op.GroupNonUniformIAdd]],
  ["Mul", [Op.GroupNonUniformFMul, Op.GroupNonUniformIMul, Op.GroupNonUniformIMul]],
  ["Min", [Op.GroupNonUniformFMin, Op.GroupNonUniformSMin, Op.GroupNonUniformUMin]],
  ["Max", [Op.GroupNonUniformFMax, Op.GroupNonUniformSMax, Op.GroupNonUniformUMax]],
  ["And", onBits(Op.GroupNonUniformBitwiseAnd, Op.GroupNonUniformLogicalAnd)],
  ["Or", onBits(Op.GroupNonUniformBitwiseOr, Op.GroupNonUniformLogicalOr)],
  ["Xor", onBits(Op.GroupNonUniformBitwiseXor, Op.GroupNonUniformLogicalXor)],
];

/** By name without `subgroup`. */
const KHRONOS_WRITERS: WriterTable = [
  ["Elect", group(Op.GroupNonUniformElect, Capability.GroupNonUniform)],
  ["Barrier", (writer) => controlBarrier(writer, Scope.Subgroup, Scope.Subgroup, ALL_MEMORY)],
  ["MemoryBarrier", memoryBarrier(Scope.Subgroup, ALL_MEMORY)],
  ["MemoryBarrierBuffer", memoryBarrier(Scope.Subgroup, Semantics.UniformMemory)],
  ["MemoryBarrierImage", memoryBarrier(Scope.Subgroup, Semantics.ImageMemory)],
  ["MemoryBarrierShared", memoryBarrier(Scope.Subgroup, Semantics.WorkgroupMemory)],
  ["All", group(Op.GroupNonUniformAll, Vote)],
  ["Any", group(Op.GroupNonUniformAny, Vote)],
  ["AllEqual", group(Op.GroupNonUniformAllEqual, Vote)],
  ["Broadcast", group(Op.GroupNonUniformBroadcast, Ballot)],
  ["BroadcastFirst", group(Op.GroupNonUniformBroadcastFirst, Ballot)],
  ["Ballot", group(Op.GroupNonUniformBallot, Ballot)],
  ["InverseBallot", group(Op.GroupNonUniformInverseBallot, Ballot)],
  ["BallotBitExtract", group(Op.GroupNonUniformBallotBitExtract, Ballot)],
  ["BallotBitCount", group(Op.GroupNonUniformBallotBitCount, Ballot, Reduce)],
  ["BallotInclusiveBitCount", group(Op.GroupNonUniformBallotBitCount, Ballot, InclusiveScan)],
  ["BallotExclusiveBitCount", group(Op.GroupNonUniformBallotBitCount, Ballot, ExclusiveScan)],
  ["BallotFindLSB", group(Op.GroupNonUniformBallotFindLSB, Ballot)],
  ["BallotFindMSB", group(Op.GroupNonUniformBallotFindMSB, Ballot)],
  ["Shuffle", group(Op.GroupNonUniformShuffle, Capability.GroupNonUniformShuffle)],
  ["ShuffleXor", group(Op.GroupNonUniformShuffleXor, Capability.GroupNonUniformShuffle)],
  ["ShuffleUp", group(Op.GroupNonUniformShuffleUp, Capability.GroupNonUniformShuffleRelative)],
  ["ShuffleDown", group(Op.GroupNonUniformShuffleDown, Capability.GroupNonUniformShuffleRelative)],
  ["QuadBroadcast", group(Op.GroupNonUniformQuadBroadcast, Quad)],
  ["QuadSwapHorizontal", quadSwap(0)],
  ["QuadSwapVertical", quadSwap(1)],
  ["QuadSwapDiagonal", quadSwap(2)],
  ...REDUCTIONS.flatMap(
    ([name, variants]): WriterTable => [
      [name, group(variants, Capability.GroupNonUniformArithmetic, Reduce)],
      [`Inclusive${name}`, group(variants, Capability.GroupNonUniformArithmetic, InclusiveScan)],
      [`Exclusive${name}`, group(variants, Capability.GroupNonUniformArithmetic, ExclusiveScan)],
      [`Clustered${name}`, group(variants, Capability.GroupNonUniformClustered, ClusteredReduce)],
    ],
  ),
];

/** `ballotARB` gives the first two of SPIR-V's four words. */
function ballot(writer: FunctionWriter, node: BuiltIn): Id {
  const type = numericType("uint", 4);
  writer.context.assembler.require(Capability.SubgroupBallotKHR);
  const id = writer.emit(Op.SubgroupBallotKHR, type, argumentIds(writer, node));
  return writer.emit(Op.Bitcast, node.type, [swizzle(writer, { id, type }, [0, 1])]);
}

export const SUBGROUP_WRITERS: WriterTable = [
  ...KHRONOS_WRITERS.map(([name, write]) => [`subgroup${name}`, needingSubgroups(write)] as const),
  ["anyInvocation", direct(Op.SubgroupAnyKHR, Capability.SubgroupVoteKHR)],
  ["allInvocations", direct(Op.SubgroupAllKHR, Capability.SubgroupVoteKHR)],
  ["allInvocationsEqual", direct(Op.SubgroupAllEqualKHR, Capability.SubgroupVoteKHR)],
  ["ballot", ballot],
  ["readInvocation", direct(Op.SubgroupReadInvocationKHR, Capability.SubgroupBallotKHR)],
  ["readFirstInvocation", direct(Op.SubgroupFirstInvocationKHR, Capability.SubgroupBallotKHR)],
];
