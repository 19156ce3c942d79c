import type { Operation, OperationTable } from "./signatures.ts";

/** The functions of the `KHR_shader_subgroup` extensions. Their names are written here without `subgroup`. */

const ANY = "F I U B D: ";
const SAME = `${ANY}gen*(gen*)`;
const FROM_INVOCATION = `${ANY}gen*(gen*, uint)`;
const FROM_FIXED_INVOCATION = `${ANY}gen*(gen*, const uint)`;

type Row = readonly [extension: string, names: string, signature: string];

function reductions(extension: string, prefixes: readonly string[], extraParameter: string): Row[] {
  return prefixes.flatMap((prefix): Row[] => [
    [extension, "Add Mul Min Max".replace(/\w+/g, `${prefix}$&`), `F I U D: gen*(gen*${extraParameter})`],
    [extension, "And Or Xor".replace(/\w+/g, `${prefix}$&`), `I U B: gen*(gen*${extraParameter})`],
  ]);
}

const ROWS: readonly Row[] = [
  ["basic", "Elect", "bool()"],
  ["basic", "Barrier MemoryBarrier MemoryBarrierBuffer MemoryBarrierImage", "void()"],
  ["basic, compute", "MemoryBarrierShared", "void()"],
  ["vote", "All Any", "bool(bool)"],
  ["vote", "AllEqual", `${ANY}bool(gen*)`],
  ["ballot", "Broadcast", FROM_FIXED_INVOCATION],
  ["ballot", "BroadcastFirst", SAME],
  ["ballot", "Ballot", "uvec4(bool)"],
  ["ballot", "InverseBallot", "bool(uvec4)"],
  ["ballot", "BallotBitExtract", "bool(uvec4, uint)"],
  [
    "ballot",
    "BallotBitCount BallotInclusiveBitCount BallotExclusiveBitCount BallotFindLSB BallotFindMSB",
    "uint(uvec4)",
  ],
  ["shuffle", "Shuffle ShuffleXor", FROM_INVOCATION],
  ["shuffle_relative", "ShuffleUp ShuffleDown", FROM_INVOCATION],
  ["quad", "QuadBroadcast", FROM_FIXED_INVOCATION],
  ["quad", "QuadSwapHorizontal QuadSwapVertical QuadSwapDiagonal", SAME],
  ...reductions("arithmetic", ["", "Inclusive", "Exclusive"], ""),
  ...reductions("clustered", ["Clustered"], ", const uint"),
];

export const SUBGROUP_FUNCTIONS: OperationTable = Object.fromEntries(
  ROWS.flatMap(([extension, names, signature]) => {
    const forms = { [`KHR_shader_subgroup_${extension}`]: signature };
    const operation: Operation = { forms, precision: signature.includes("gen*(") ? "first" : "highp" };
    return names.split(" ").map((name) => [`subgroup${name}`, operation]);
  }),
);
