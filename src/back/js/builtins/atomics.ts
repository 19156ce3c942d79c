import type { ScalarKind } from "../../../lang/types.ts";
import type { BuiltIn } from "../../../ssa/nodes.ts";
import { addressOf } from "../../../ssa/queries.ts";
import { resolveAddress } from "../access.ts";
import { type Context, unlessHelper } from "../context.ts";
import { readScalar, writeScalar } from "../places.ts";
import { arithmetic, kindOf, wrap } from "../scalars.ts";
import type { Procedure, Vector } from "./formula.ts";
import { maximum, minimum } from "./math.ts";
import { shapeOf, sizeResult, TEXEL, texelAddress } from "./textures.ts";

/** Atomics, counters and images. Invocations take turns, so a read and then a write is atomic. */

type Update = (old: string, operands: Vector, kind: ScalarKind) => string;

const UPDATES: Readonly<Record<string, Update>> = {
  Add: (old, [x], kind) => arithmetic("+", old, x, kind),
  Subtract: (old, [x], kind) => arithmetic("-", old, x, kind),
  Increment: (old) => `${old} + 1`,
  Decrement: (old) => `${old} - 1`,
  Min: (old, [x]) => minimum(old, x),
  Max: (old, [x]) => maximum(old, x),
  And: (old, [x], kind) => arithmetic("&", old, x, kind),
  Or: (old, [x], kind) => arithmetic("|", old, x, kind),
  Xor: (old, [x], kind) => arithmetic("^", old, x, kind),
  Exchange: (_old, [x]) => x,
  CompSwap: (old, [expected, x]) => `${old} === ${expected} ? ${x} : ${old}`,
};

/** The code for the new value. `first` is the index of the first operand that goes into it. */
function updated({ values }: Context, node: BuiltIn, old: string, first: number): string {
  const update = UPDATES[node.ref.operation.replace(/^(atomicCounter|imageAtomic|atomic)/, "")];
  const operands = node.operands.slice(first).map((operand) => values.scalar(operand));
  return update(old, operands, kindOf(node.type));
}

export const writeMemoryAtomic: Procedure = (context, node) => {
  const { writer } = context;
  const place = resolveAddress(context, addressOf(node));
  const old = writer.constant(readScalar(place));
  unlessHelper(context, () => writer.line(writeScalar(place, updated(context, node, old, 1))));
  return [old];
};

export const writeCounterCall: Procedure = (context, node) => {
  const { writer, values } = context;
  const { operation } = node.ref;
  const counter = writer.constant(`counters[${values.scalar(node.operands[0])}] ?? NO_COUNTER`);
  const old = writer.constant(`${counter}[0] ?? 0`);
  if (operation === "atomicCounter") return [old];
  unlessHelper(context, () => writer.line(`${counter}[0] = ${updated(context, node, old, 1)};`));
  return [operation === "atomicCounterDecrement" ? `${old} - 1` : old];
};

export const writeImageCall: Procedure = (context, node) => {
  const { writer, values } = context;
  const { operands, ref } = node;
  const shape = shapeOf(node);
  const image = writer.constant(`images[${values.scalar(operands[0])}] ?? UNBOUND`);
  if (ref.operation === "imageSamples") return [`${image}.sampleCount`];
  if (ref.operation === "imageSize") {
    writer.line(`${image}.size(request);`);
    return sizeResult(shape);
  }
  const sample = shape.multisampled ? values.scalar(operands[2]) : "0";
  const args = `request, ${texelAddress(values.scalars(operands[1]), shape)}, ${sample}`;
  const firstData = shape.multisampled ? 3 : 2;
  const store = (channels: Vector): void =>
    unlessHelper(context, () => {
      for (const [index, channel] of channels.entries()) writer.line(`${TEXEL[index]} = ${channel};`);
      writer.line(`${image}.store(${args});`);
    });
  if (ref.operation === "imageStore") {
    store(values.scalars(operands[firstData]));
    return [];
  }
  writer.line(`${image}.load(${args});`);
  if (ref.operation === "imageLoad") return TEXEL;
  const old = writer.constant(wrap(TEXEL[0], kindOf(node.type)));
  store([updated(context, node, old, firstData)]);
  return [old];
};
