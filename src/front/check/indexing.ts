import { builtInLengthLimit } from "../../lang/builtins/declarations.ts";
import { elementOfConstant } from "../../lang/constants.ts";
import { Flag } from "../../lang/qualifiers.ts";
import { Feature, NEVER, type Requirement } from "../../lang/requirements.ts";
import { INT, indexedLength, indexedType, innermost, UINT, UNSIZED } from "../../lang/types.ts";
import { createError, createExpression } from "../../tree/create.ts";
import type { Expression, Variable } from "../../tree/nodes.ts";
import { findExpression, rootVariable } from "../../tree/queries.ts";
import { type Checker, isPoisoned, quoted } from "./checker.ts";
import { conversionHint } from "./conversions.ts";
import { isSpecialized } from "./specialization.ts";

/** Whether an unsized array ends a buffer block, and so takes its length from the buffer. */
export function isRuntimeArray(array: Expression): boolean {
  if (array.kind !== "member" || rootVariable(array)?.storage !== "buffer") return false;
  const block = array.operands[0].type;
  return block.kind === "block" && block.fields[block.fields.length - 1] === array.ref;
}

/** Records a constant index into an array that the linker will size. */
function recordIndex(checker: Checker, array: Expression, index: Expression, position: number): void {
  const variable = rootVariable(array);
  if (variable === null || isRuntimeArray(array)) return;
  const key = array.kind === "member" ? array.ref.name : "";
  variable.highestIndices ??= new Map();
  variable.highestIndices.set(key, Math.max(position, variable.highestIndices.get(key) ?? 0));
  const limit = builtInLengthLimit(key || variable.name);
  if (limit !== undefined && position >= checker.dialect.device.limits[limit]) {
    const length = checker.dialect.device.limits[limit];
    checker.error("index-range", index, `the index ${position} is out of range: \`${limit}\` is ${length}`);
  }
}

/** For an array that not every dialect lets a variable index: what it holds, and where that is allowed. */
function dynamicIndexRule(array: Expression, variable: Variable, checker: Checker): [string, Requirement] | null {
  const element = innermost(array.type);
  const { stage } = checker.dialect;
  if (element.kind === "sampler") return ["samplers", `!130&!300es ${Feature.gpuShader5} ${Feature.bindless}`];
  if (element.kind === "image") return ["images", "desktop"];
  if (element.kind === "block" && variable.storage === "uniform") return ["uniform blocks", Feature.gpuShader5];
  if (element.kind === "block" && variable.storage === "buffer") return ["buffer blocks", "desktop"];
  if (stage !== "fragment" || variable.storage !== "out" || variable.name === "gl_SampleMask") return null;
  const isBuiltIn = (variable.flags & Flag.BuiltIn) !== 0;
  return ["fragment outputs", isBuiltIn ? (checker.dialect.env === "webgl2" ? NEVER : "") : "desktop"];
}

/** Appendix A of GLSL ES 1.00: only constants and loop indices, except into a vertex shader's uniforms. */
function checkRestrictedIndex(checker: Checker, base: Expression, index: Expression): void {
  if (checker.dialect.stage === "vertex" && base.kind === "variable" && base.ref.storage === "uniform") return;
  const varies = (node: Expression): boolean =>
    node.kind === "call" ||
    (node.kind === "variable" && node.constant === null && !checker.loopIndices.includes(node.ref));
  const culprit = findExpression(index, varies);
  if (culprit === null) return;
  const message = "in WebGL, a GLSL ES 1.00 index may be made only of constants and loop indices";
  checker.error("webgl-restriction", culprit, message, "loop over the indices, or use `#version 300 es`");
}

function checkDynamicIndex(checker: Checker, base: Expression, index: Expression): void {
  if (checker.restrictsLoops) checkRestrictedIndex(checker, base, index);
  const variable = rootVariable(base);
  if (variable === null) return;
  if (base.type.kind !== "array") {
    // Chromium takes the rule for arrays of outputs to hold for their components too.
    const { env, stage } = checker.dialect;
    if (
      env === "webgl2" &&
      stage === "fragment" &&
      base.kind === "variable" &&
      variable.storage === "out" &&
      !(variable.flags & Flag.BuiltIn)
    ) {
      checker.error(
        "webgl-restriction",
        index,
        "in WebGL, an index into a fragment output must be constant",
        "work in a local variable, and assign it to the output",
      );
    }
    return;
  }
  variable.flags |= Flag.DynamicallyIndexed;
  const isOwnVertex =
    checker.dialect.stage === "tess-control" && variable.storage === "out" && base.kind === "variable";
  const isSizedLater = variable.storage === "buffer" || (isOwnVertex && !(variable.flags & Flag.patch));
  if (base.type.length === UNSIZED && !isSizedLater) {
    const hint = "declare the array with a size first";
    checker.error("array-size", index, "an array that has no size can be indexed only by a constant", hint);
    return;
  }
  const [contents, requirement] = dynamicIndexRule(base, variable, checker) ?? [];
  if (requirement === NEVER) checker.error("not-constant", index, `an index into ${contents} must be constant`);
  else if (requirement !== undefined) checker.require(requirement, index, `a variable index into ${contents}`);
}

export function checkIndex(checker: Checker, base: Expression, index: Expression, end: number): Expression {
  const { type } = base;
  if (isPoisoned(base)) return createError(base.start, end);
  if (type.kind !== "array" && type.kind !== "vector" && type.kind !== "matrix") {
    return checker.poison("bad-index", base, `${quoted(type)} cannot be indexed`);
  }
  const node = createExpression("index", indexedType(type), "", null, [base, index], base.start, end);
  node.precision = base.precision;
  if (index.type !== INT && index.type !== UINT) {
    if (isPoisoned(index)) return createError(base.start, end);
    const hint = conversionHint(checker.dialect, index, INT);
    return checker.poison("bad-index", index, `an index must be an integer, not ${quoted(index.type)}`, hint);
  }
  if (index.constant === null) {
    checkDynamicIndex(checker, base, index);
    return node;
  }
  if (isSpecialized(checker, index)) {
    // Its value is only a default, so it neither sizes the array nor is out of range.
    if (indexedLength(type) === UNSIZED) checkDynamicIndex(checker, base, index);
    return node;
  }
  const position = Number(index.constant[0]);
  const length = indexedLength(type);
  const mayGrow = type.kind === "array" && type.specializedLength !== null;
  if (position < 0 || (position >= length && length !== UNSIZED && !mayGrow)) {
    const hint =
      length === 1 && rootVariable(base)?.name === "gl_FragData" ? "for more, enable `GL_EXT_draw_buffers`" : undefined;
    return checker.poison("index-range", index, `the index ${position} is out of range for ${quoted(type)}`, hint);
  }
  if (length === UNSIZED) recordIndex(checker, base, index, position);
  if (base.constant !== null && position < length) node.constant = elementOfConstant(base.constant, type, position);
  return node;
}
