import type { ScalarKind } from "../../../lang/types.ts";
import { cannotRun } from "../contract.ts";
import { loadScalars } from "../places.ts";
import { kindOf, literal, range } from "../scalars.ts";
import { giving, type Procedure } from "./formula.ts";

/** Each invocation is a subgroup of its own, so most of these give back what they are given. */

const ownValue: Procedure = ({ values }, { operands }) => values.scalars(operands[0]);

function ofFirst(formula: (first: string) => string[]): Procedure {
  return ({ values }, { operands }) => formula(values.scalar(operands[0]));
}

const LIMITS: Partial<Readonly<Record<ScalarKind, readonly [lowest: number, highest: number]>>> = {
  int: [-(2 ** 31), 2 ** 31 - 1],
  uint: [0, 2 ** 32 - 1],
};

/** What each reduction gives of no values. */
const IDENTITIES: Readonly<Record<string, (kind: ScalarKind) => number>> = {
  Add: () => 0,
  Mul: () => 1,
  Min: (kind) => LIMITS[kind]?.[1] ?? Infinity,
  Max: (kind) => LIMITS[kind]?.[0] ?? -Infinity,
  And: () => -1,
  Or: () => 0,
  Xor: () => 0,
};

const reductions = Object.entries(IDENTITIES).flatMap(([name, identityOf]): [string, Procedure][] => {
  const identity: Procedure = (_context, { type }) =>
    range(type.size).map(() => literal(identityOf(kindOf(type)), kindOf(type)));
  const whole = ["", "Inclusive", "Clustered"].map((kind): [string, Procedure] => [`subgroup${kind}${name}`, ownValue]);
  return [...whole, [`subgroupExclusive${name}`, identity]];
});

/** Reads the value of another lane of the quad. */
function fromQuad(otherLane: (operand: string) => string): Procedure {
  return ({ hasQuads, memory, values, segments, writer }, node) => {
    if (!hasQuads)
      throw cannotRun(node, `\`${node.ref.name}\` needs the quads of a fragment shader or a derivative group`);
    const place = memory.allocate(node.type);
    values.store(place, values.peek(node.operands[0]));
    segments.wait();
    const lane = otherLane(node.operands.length > 1 ? values.scalar(node.operands[1]) : "");
    return loadScalars(writer, { ...place, laneStart: `(${lane}) * heapSize + ` });
  };
}

const lowestBit = ofFirst((ballot) => [`${ballot} & 1`]);
const findBit = ofFirst((ballot) => [`(${ballot} & 1) - 1`]);
const SHUFFLES = "Broadcast BroadcastFirst Shuffle ShuffleXor ShuffleUp ShuffleDown All Any".split(" ");

export const SUBGROUP_PROCEDURES: Readonly<Record<string, Procedure>> = {
  ...Object.fromEntries(reductions),
  ...Object.fromEntries(SHUFFLES.map((name) => [`subgroup${name}`, ownValue])),
  subgroupElect: giving("true"),
  subgroupAllEqual: giving("true"),
  subgroupBallot: ofFirst((vote) => [`${vote} ? 1 : 0`, "0", "0", "0"]),
  subgroupInverseBallot: ofFirst((ballot) => [`(${ballot} & 1) !== 0`]),
  subgroupBallotBitExtract: ({ values }, { operands: [ballot, bit] }) => [
    `${values.scalar(bit)} === 0 && (${values.scalar(ballot)} & 1) !== 0`,
  ],
  subgroupBallotBitCount: lowestBit,
  subgroupBallotInclusiveBitCount: lowestBit,
  subgroupBallotExclusiveBitCount: giving("0"),
  subgroupBallotFindLSB: findBit,
  subgroupBallotFindMSB: findBit,
  subgroupQuadBroadcast: fromQuad((id) => `lane & ~3 | ${id} & 3`),
  subgroupQuadSwapHorizontal: fromQuad(() => "lane ^ 1"),
  subgroupQuadSwapVertical: fromQuad(() => "lane ^ 2"),
  subgroupQuadSwapDiagonal: fromQuad(() => "lane ^ 3"),

  anyInvocation: ownValue,
  allInvocations: ownValue,
  allInvocationsEqual: giving("true"),
  ballot: ofFirst((vote) => [`${vote} ? 1n : 0n`]),
  readInvocation: ownValue,
  readFirstInvocation: ownValue,
};
