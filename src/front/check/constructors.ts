import type { Span } from "../../base/sources.ts";
import { countOf } from "../../base/words.ts";
import type { Constant } from "../../lang/constants.ts";
import { evaluateConstructor } from "../../lang/operators.ts";
import { higherPrecision } from "../../lang/qualifiers.ts";
import { Feature } from "../../lang/requirements.ts";
import {
  type ArrayType,
  arrayType,
  indexedLength,
  indexedType,
  isNumeric,
  isTexture,
  type NumericType,
  numericType,
  type TextureType,
  Trait,
  type Type,
  UNSIZED,
} from "../../lang/types.ts";
import { createError, createExpression } from "../../tree/create.ts";
import type { Expression } from "../../tree/nodes.ts";
import { type Checker, isPoisoned, quoted } from "./checker.ts";
import { coerce } from "./conversions.ts";
import { isHandle } from "./targets.ts";

/** The values of all the arguments; `null` unless every one is constant. */
export function constantsOf(args: readonly Expression[]): Constant[] | null {
  for (const argument of args) {
    if (argument.constant === null) return null;
  }
  return args.map((argument) => argument.constant as Constant);
}

function construct(checker: Checker, type: Type, form: "" | "{}", args: Expression[], span: Span): Expression {
  const node = createExpression("construct", type, form, null, args, span.start, span.end);
  if (type.traits & (Trait.Bool | Trait.Struct)) node.precision = null;
  else for (const argument of args) node.precision = higherPrecision(node.precision, argument.precision);
  const values = type.traits & Trait.Opaque ? null : constantsOf(args);
  if (values !== null) {
    if (!isNumeric(type)) checker.spendOnConstant(type, span);
    node.constant = evaluateConstructor(type, values, args[0].type);
  }
  return node;
}

/** Fills in the lengths that `declared` leaves open from the type of a value. */
export function withLengthsOf(declared: Type, actual: Type): Type {
  if (declared.kind !== "array" || actual.kind !== "array" || !(declared.traits & Trait.Unsized)) return declared;
  const sized = declared.length === UNSIZED ? actual : declared;
  return arrayType(withLengthsOf(declared.element, actual.element), sized.length, sized.specializedLength);
}

function sizedBy(type: ArrayType, args: readonly Expression[]): Type {
  return withLengthsOf(type, arrayType(args[0].type, args.length));
}

/** The type of each part, in a constructor of an array or a struct or in an initializer list. */
export function partType(type: Type, index: number): Type | undefined {
  if (type.kind === "struct") return type.fields[index]?.type;
  return type.kind === "array" || type.kind === "matrix" || type.kind === "vector" ? indexedType(type) : undefined;
}

/** Builds a value with one argument for each of its parts. */
export function checkParts(
  checker: Checker,
  written: Type,
  form: "" | "{}",
  args: Expression[],
  span: Span,
): Expression {
  if (isPoisoned({ type: written }) || args.some(isPoisoned)) return createError(span.start, span.end);
  if (args.length === 0)
    return checker.poison("bad-constructor", span, `${quoted(written)} cannot be made from nothing`);
  const type = written.kind === "array" ? sizedBy(written, args) : written;
  if (partType(type, 0) === undefined || isHandle(checker, { type })) {
    return checker.poison("bad-constructor", span, `${quoted(type)} cannot be made from a list of values`);
  }
  const count = type.kind === "struct" ? type.fields.length : indexedLength(type as ArrayType | NumericType);
  if (args.length !== count) {
    return checker.poison(
      "bad-constructor",
      span,
      `${quoted(type)} takes ${countOf(count, "value")}, not ${args.length}`,
    );
  }
  const parts = args.map((argument, index) => {
    const subject = type.kind === "struct" ? `the field \`${type.fields[index].name}\`` : "each element";
    return coerce(checker, argument, partType(type, index) as Type, subject);
  });
  if (type.traits & Trait.Unsized) checker.error("array-size", span, `${quoted(type)} needs a size`);
  return parts.some(isPoisoned) ? createError(span.start, span.end) : construct(checker, type, form, parts, span);
}

const HANDLE_BITS = numericType("uint", 2);

function isBindlessCast(checker: Checker, handle: Type, bits: Type): boolean {
  return bits === HANDLE_BITS && isTexture(handle) && checker.dialect.offers(Feature.bindless);
}

function checkNumeric(checker: Checker, type: NumericType, args: Expression[], span: Span): Expression {
  let count = 0;
  for (const argument of args) {
    if (!isNumeric(argument.type) || argument.type.traits === 0 || type.traits === 0) {
      if (isPoisoned(argument)) return createError(span.start, span.end);
      if (args.length === 1 && isBindlessCast(checker, argument.type, type))
        return construct(checker, type, "", args, span);
      return checker.poison(
        "bad-constructor",
        argument,
        `${quoted(type)} cannot be made from ${quoted(argument.type)}`,
      );
    }
    if (count >= type.size) {
      return checker.poison("bad-constructor", argument, `${quoted(type)} is already full before this argument`);
    }
    if (type.kind === "matrix" && argument.type.kind === "matrix") {
      if (args.length > 1)
        return checker.poison("bad-constructor", argument, "a matrix made from a matrix takes nothing else");
      checker.require(Feature.matrixFromMatrix, span, "making a matrix from a matrix");
      count = type.size;
    }
    count += argument.type.size;
  }
  if ((count < type.size && count !== 1) || count === 0) {
    return checker.poison(
      "bad-constructor",
      span,
      `${quoted(type)} needs ${countOf(type.size, "component")}, not ${count}`,
    );
  }
  return construct(checker, type, "", args, span);
}

/** Vulkan's `sampler2D(texture, sampler)`, or a bindless handle from its bits. */
function checkHandle(checker: Checker, type: TextureType, args: Expression[], span: Span): Expression {
  if (args.some(isPoisoned)) return createError(span.start, span.end);
  if (args.length === 1 && isBindlessCast(checker, type, args[0].type)) return construct(checker, type, "", args, span);
  if (!checker.dialect.vulkan || type.kind !== "sampler") {
    return checker.poison("bad-constructor", span, `${quoted(type)} has no constructor`);
  }
  const texture = type.name.replace("sampler", "texture").replace("Shadow", "");
  if (args.length !== 2 || args[0].type.name !== texture || args[1].type.kind !== "samplerState") {
    return checker.poison("bad-constructor", span, `${quoted(type)} is made from a \`${texture}\` and a \`sampler\``);
  }
  const node = construct(checker, type, "", args, span);
  node.precision = args[0].precision;
  return node;
}

export function checkConstructor(checker: Checker, type: Type, args: Expression[], span: Span): Expression {
  if (isNumeric(type)) return checkNumeric(checker, type, args, span);
  if (isTexture(type)) return checkHandle(checker, type, args, span);
  return checkParts(checker, type, "", args, span);
}
