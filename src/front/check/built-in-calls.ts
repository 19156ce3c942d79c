import type { Span } from "../../base/sources.ts";
import { evaluateOverload } from "../../lang/builtins/functions.ts";
import type { Overload, TextureCall } from "../../lang/overloads.ts";
import { Flag, higherPrecision, type Precision } from "../../lang/qualifiers.ts";
import { Feature } from "../../lang/requirements.ts";
import { Trait } from "../../lang/types.ts";
import { createExpression } from "../../tree/create.ts";
import type { Expression } from "../../tree/nodes.ts";
import { rootVariable } from "../../tree/queries.ts";
import type { Checker } from "./checker.ts";
import { constantsOf } from "./constructors.ts";
import { tryConvert } from "./conversions.ts";
import { isSpecialized } from "./specialization.ts";
import { accessFlags, checkTarget } from "./targets.ts";

/** The rules that built-in functions put on their arguments, beyond their types. */

function checkRange(checker: Checker, argument: Expression, what: string, lowest: number, highest: number): void {
  const outside = argument.constant?.find((value) => value < lowest || value > highest);
  if (outside !== undefined) {
    checker.error("bad-argument", argument, `${what} must be from ${lowest} to ${highest}, not ${outside}`);
  }
}

function checkTextureArguments(checker: Checker, call: TextureCall, args: readonly Expression[]): void {
  const { limits } = checker.dialect.device;
  for (let index = 2; index < args.length; index++) {
    const role = call.roles[index];
    const argument = args[index];
    if (role === "component") {
      checkRange(checker, argument, "the component", 0, 3);
      if (isSpecialized(checker, argument))
        checker.error("not-constant", argument, "the component cannot be specialized");
    }
    if (role !== "offset" && role !== "offsets") continue;
    if (call.action !== "gather") {
      checkRange(checker, argument, "an offset", limits.minProgramTexelOffset, limits.maxProgramTexelOffset);
    } else if (argument.constant === null && role === "offset") {
      checker.require(Feature.gpuShader5, argument, "an offset that is not constant");
    }
  }
}

const ATOMIC_FORMATS: Readonly<Record<string, string>> = { int: "r32i", uint: "r32ui", float: "r32f" };

function checkImageAccess(checker: Checker, name: string, image: Expression): void {
  const isAtomic = name.startsWith("imageAtomic");
  const flags = accessFlags(image);
  if (flags & Flag.writeonly && (isAtomic || name === "imageLoad")) {
    checker.error("bad-argument", image, `\`${name}\` reads this image, but it is \`writeonly\``);
  }
  if (flags & Flag.readonly && (isAtomic || name === "imageStore")) {
    checker.error("bad-argument", image, `\`${name}\` writes this image, but it is \`readonly\``);
  }
  const format = rootVariable(image)?.layout.format;
  const wanted = ATOMIC_FORMATS[image.type.scalar ?? ""];
  if (isAtomic && format !== undefined && format !== wanted) {
    checker.error("bad-argument", image, `\`${name}\` needs an image of format \`${wanted}\`, not \`${format}\``);
  }
}

function checkInterpolant(checker: Checker, name: string, argument: Expression): void {
  if (rootVariable(argument)?.storage !== "in") {
    checker.error("bad-argument", argument, `\`${name}\` takes an input of the shader`);
  } else if (argument.kind === "swizzle") {
    checker.require("440", argument, "interpolating a swizzle");
  } else if (argument.kind === "member" && argument.operands[0].type.kind === "struct") {
    checker.require("desktop", argument, "interpolating a field of a struct");
  }
}

function checkMode(checker: Checker, overload: Overload, index: number, argument: Expression): void {
  const { name } = overload;
  const mode = overload.modes[index];
  if (mode === "const" && argument.constant === null) {
    checker.error("not-constant", argument, `this argument of \`${name}\` must be a constant expression`);
  } else if (mode === "input") {
    checkInterpolant(checker, name, argument);
  } else if (mode === "out" || mode === "atomic") {
    const storage = rootVariable(argument)?.storage;
    if (mode === "atomic" && storage !== "buffer" && storage !== "shared") {
      checker.error("bad-argument", argument, `\`${name}\` works only on a \`buffer\` or \`shared\` variable`);
    }
    checkTarget(checker, argument);
  }
}

function resultPrecision(overload: Overload, args: readonly Expression[]): Precision {
  if ((overload.result.traits & (Trait.Integer | Trait.Floating)) === 0) return null;
  if (overload.precision === "first") return args[0].precision;
  if (overload.precision !== "highest") return overload.precision;
  let precision: Precision = null;
  for (let index = 0; index < args.length; index++) {
    if (overload.modes[index] !== "out") precision = higherPrecision(precision, args[index].precision);
  }
  return precision;
}

export function callBuiltIn(checker: Checker, overload: Overload, args: Expression[], span: Span): Expression {
  const { dialect } = checker;
  if (dialect.warns) checker.require(overload.requirement, span, `\`${overload.name}\``);
  for (let index = 0; index < args.length; index++) {
    const argument = args[index];
    const mode = overload.modes[index];
    if (mode !== "out") args[index] = tryConvert(dialect, argument, overload.parameters[index]) ?? argument;
    if (mode !== "in") checkMode(checker, overload, index, args[index]);
  }
  if (overload.texture !== null) checkTextureArguments(checker, overload.texture, args);
  else if (args.length > 0 && args[0].type.kind === "image") checkImageAccess(checker, overload.name, args[0]);
  const node = createExpression("builtin", overload.result, "", overload, args, span.start, span.end);
  node.precision = resultPrecision(overload, args);
  const values = overload.evaluate === null ? null : constantsOf(args);
  if (values === null) return node;
  const isDerivative = overload.requirement.endsWith(Feature.derivatives);
  if (dialect.offers(isDerivative ? "120 es&!webgl" : "120 es")) node.constant = evaluateOverload(overload, values);
  return node;
}
