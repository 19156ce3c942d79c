import { indexedLength, type NumericType, Trait, UNSIZED } from "../../lang/types.ts";
import { factsOf, invalidate } from "../analyses/cache.ts";
import { type Counter, LOOPS } from "../analyses/loops.ts";
import { Builder } from "../builder.ts";
import { partsOfConstant, type TypedConstant } from "../constants.ts";
import type { Instruction, Jump, Loop, SsaFunction, SsaModule, Value } from "../nodes.ts";
import { constantNumber, forEachInstruction, isInside, stepsOf } from "../queries.ts";
import { sweep } from "../sweep.ts";
import { flattenIndices } from "./indices.ts";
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

/**
 * The test of a counted loop goes in its header, where nothing can be copied on the way out. So each value that
 * leaves there gets a parameter of its own, which will share a variable with the result.
 */
function carryExitValues(builder: Builder, loop: Loop, exit: Jump, { index }: Counter): void {
  const [body, continuing] = loop.regions;
  const repeat = continuing.last as Jump;
  const taken = new Set<Value>([index]);
  exit.operands.forEach((value, position) => {
    const result = loop.results[position];
    const own = value.kind === "parameter" ? body.parameters.indexOf(value) : -1;
    const canShare = own >= 0 && !taken.has(value) && value.precision === result.precision;
    taken.add(value);
    if (canShare || (own < 0 && isInside(value, loop))) return;
    loop.operands.push(own < 0 ? value : loop.operands[own]);
    repeat.operands.push(own < 0 ? value : repeat.operands[own]);
    exit.operands[position] = builder.parameter(body, result);
  });
}

export function dropNames({ body }: SsaFunction): void {
  for (const parameter of body.parameters) parameter.name = "";
  forEachInstruction(body, (node) => {
    node.name = "";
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
  sweep(subject);
  if (hasOnlyCountedLoops(module.dialect)) flattenIndices(builder);
  forEachInstruction(subject.body, (instruction) => {
    clampIndices(builder, instruction);
    prepareConstants(builder, instruction);
  });
  keepPrecision(builder);
  for (const [loop, { test, counter }] of hasOnlyCountedLoops(module.dialect) ? factsOf(subject, LOOPS) : []) {
    if (test !== null && counter !== null) carryExitValues(builder, loop as Loop, test.exit, counter);
  }
  invalidate(subject);
}
