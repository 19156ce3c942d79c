import { indexedLength, type NumericType, Trait, UNSIZED } from "../../lang/types.ts";
import { factsOf, invalidate } from "../analyses/cache.ts";
import { LOOPS } from "../analyses/loops.ts";
import { Builder } from "../builder.ts";
import { partsOfConstant, type TypedConstant } from "../constants.ts";
import type { Instruction, SsaFunction, SsaModule, Value } from "../nodes.ts";
import { constantNumber, forEachInstruction, stepsOf } from "../queries.ts";

import { countedIndexParts, flattenIndices } from "./indices.ts";
import { prepareLoopExits } from "./loop-exits.ts";
import { keepPrecision } from "./precision.ts";
import { hasOnlyCountedLoops, isAssignable } from "./rules.ts";

/** Small changes to the SSA form, after which each piece of it has a plain counterpart in GLSL. */

/** An index that was a variable may have become a constant out of range, which GLSL refuses. */
function clampIndices(builder: Builder, node: Instruction): void {
  for (const { position, from, field } of stepsOf(node)) {
    const index = constantNumber(node.operands[position]);
    if (index === null || field !== null) continue;
    const length =
      from.kind === "array" && from.specializedLength !== null ? UNSIZED : indexedLength(from as NumericType);
    const clamped = Math.max(0, Math.min(index, length === UNSIZED ? 2 ** 31 - 1 : length - 1));
    if (clamped !== index) node.operands[position] = builder.int(clamped);
  }
}

/** Makes a constant from its parts, for a dialect that has no constant arrays. */
function construct(builder: Builder, whole: TypedConstant, precision: Value["precision"]): Value {
  if ((whole.type.traits & Trait.Array) === 0) return builder.constant(whole.type, whole.value, precision);
  const parts = partsOfConstant(whole).map((part) => construct(builder, part, precision));
  return builder.construct(whole.type, parts);
}

function prepareConstants(builder: Builder, node: Instruction): void {
  node.operands.forEach((operand, index) => {
    if (operand.kind !== "constant" || (operand.type.traits & Trait.Array) === 0) return;
    if (!isAssignable(operand.type, builder.module.dialect)) {
      node.operands[index] = construct(
        builder.before(node),
        { type: operand.type, value: operand.ref },
        operand.precision,
      );
    } else if (node.kind === "extract") {
      operand.name ||= "table";
    }
  });
}

export function dropNames({ body }: SsaFunction): void {
  for (const parameter of body.parameters) parameter.name = "";
  forEachInstruction(body, (node) => {
    // Lowering names the component that `v.zyx[i]` picks, because Mesa needs it in a variable.
    if (node.kind !== "extract" || node.name !== "component") node.name = "";
    for (const result of node.results) result.name = "";
    for (const parameter of node.regions.length > 0 ? node.regions.flatMap((each) => each.parameters) : [])
      parameter.name = "";
    for (const operand of node.operands) {
      if (operand.kind === "constant" && !operand.name.startsWith("gl_")) operand.name = "";
    }
  });
}

export function prepareFunction(module: SsaModule, subject: SsaFunction): void {
  const builder = new Builder(module, subject);
  if (hasOnlyCountedLoops(module.dialect)) {
    flattenIndices(builder);
    prepareLoopExits(builder);
  }
  forEachInstruction(subject.body, (instruction) => {
    clampIndices(builder, instruction);
    prepareConstants(builder, instruction);
  });
  const loops = hasOnlyCountedLoops(module.dialect) ? [...factsOf(subject, LOOPS).values()] : [];
  const counters = loops.flatMap(({ counter }) => counter?.index ?? []);
  keepPrecision(builder, counters.length > 0 ? countedIndexParts(subject, counters) : []);
  invalidate(subject);
}
