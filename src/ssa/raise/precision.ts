import { floatToHalfBits, halfBitsToFloat } from "../../lang/arithmetic.ts";
import { higherPrecision, isHigher, type Precision } from "../../lang/qualifiers.ts";
import { FLOAT, hasFields, innermost, isNumeric, Trait } from "../../lang/types.ts";
import { nodeTable } from "../analyses/cache.ts";
import type { Builder } from "../builder.ts";
import type { Instruction, Value } from "../nodes.ts";
import { forEachInstruction, isCopy, parentOf } from "../queries.ts";
import { isShift, offeredPrecision, takesPrecision } from "../typing.ts";

/**
 * GLSL cannot say the precision of an operation: it is the highest of the operands', and a literal has none. So
 * wherever that would come out differently, an operand is first put in a variable or constant of the right precision.
 */

/** Whether a constant comes through any precision unchanged, so that it may stand beside operands of a low one. */
export function suitsAnyPrecision(value: Value, lowest: Precision): boolean {
  if (value.kind !== "constant") return false;
  const [range, steps] = lowest === "lowp" ? [1, 256] : [1024, 1];
  const isHalf = (scalar: number): boolean => lowest !== "lowp" && halfBitsToFloat(floatToHalfBits(scalar)) === scalar;
  return value.ref
    .map(Number)
    .every((each) => isHalf(each) || (Math.abs(each) <= range && Number.isInteger(each * steps)));
}

/** The positions of the operands from which GLSL works out an instruction's precision. */
function decidingOperands(node: Instruction): number[] {
  const all = node.operands.map((_, index) => index);
  switch (node.kind) {
    case "binary":
      return isShift(node.op) ? [0] : all.filter((index) => isNumeric(node.operands[index].type));
    case "unary":
    case "swizzle":
    case "select":
    case "construct":
      return all;
    case "convert":
      return isCopy(node) ? [] : all;
    case "extract":
      return hasFields(innermost(node.operands[0].type)) ? [] : [0];
    case "builtin":
      if (node.ref.precision === "highest") return all;
      return node.ref.precision === "first" ? [0] : [];
    default:
      return [];
  }
}

/** It only moves values about, so the precision of those values is enough for it. */
function isExact(node: Instruction): boolean {
  if (node.kind === "convert") return node.operands[0].type.scalar === "bool";
  return node.kind === "select" || node.kind === "construct" || node.kind === "swizzle" || node.kind === "extract";
}

function canBeCopied({ kind, type }: Value): boolean {
  return kind !== "address" && takesPrecision(type) && (type.traits & Trait.Opaque) === 0;
}

function isVisibleAt(earlier: Value, node: Instruction): boolean {
  let { region } = node;
  while (region !== null && region !== earlier.region) region = parentOf(region);
  return region !== null;
}

class PrecisionKeeper {
  private readonly builder: Builder;
  private readonly indexParts: ReadonlySet<Value>;
  /** What each value surely brings to its consumer, whether it is inlined or not; `undefined` for its own precision. */
  private readonly least: (Precision | undefined)[];
  /** The latest copy of each value, which later users may share. */
  private readonly copies = new Map<Value, Value>();

  constructor(builder: Builder, indexParts: ReadonlySet<Value>) {
    this.indexParts = indexParts;
    this.builder = builder;
    this.least = nodeTable(builder.function, undefined);
  }

  private most(value: Value): Precision {
    return value.kind === "constant" && value.name === "" ? null : offeredPrecision(value);
  }

  private leastOf(values: readonly Value[]): Precision {
    let highest: Precision = null;
    for (const value of values) {
      const least = value.name === "" ? this.least[value.id] : undefined;
      highest = higherPrecision(highest, least === undefined ? this.most(value) : least);
    }
    return highest;
  }

  private copy(node: Instruction, index: number, name: string): void {
    const operand = node.operands[index];
    const builder = this.builder.before(node);
    if (operand.kind === "constant") {
      node.operands[index] = builder.constant(operand.type, operand.ref, node.precision);
      node.operands[index].name = name;
    } else if (this.indexParts.has(node) && operand.type.scalar === "float") {
      // No variable may stand in an index of GLSL ES 1.00, but a product with a `const` one has that precision too.
      const one = builder.constant(FLOAT, [1], node.precision);
      one.name = "one";
      if (isHigher(node.precision, operand.precision)) node.operands[index] = builder.binary("*", operand, one);
    } else {
      const earlier = this.copies.get(operand);
      const serves = earlier?.precision === node.precision && earlier.precise === node.precise;
      const copy =
        serves && isVisibleAt(earlier, node) ? earlier : builder.convert(operand.type, operand, node.precision);
      copy.precise = node.precise;
      node.operands[index] = copy;
      this.copies.set(operand, copy);
    }
  }

  visit(node: Instruction): void {
    if (node.kind === "yield" && node.ref.results.length === 1) {
      // The `if` may become a `?:`.
      const { id, precision } = node.ref.results[0];
      const least = higherPrecision(this.least[id] ?? null, this.leastOf(node.operands));
      this.least[id] = isHigher(least, precision) ? precision : least;
    }
    if (node.precision === null) return;
    const deciding = decidingOperands(node);
    const positions = deciding.filter((index) => canBeCopied(node.operands[index]));
    for (const index of positions) {
      if (isHigher(this.most(node.operands[index]), node.precision)) this.copy(node, index, "");
    }
    const least = this.leastOf(positions.map((index) => node.operands[index]));
    if (isExact(node) && deciding.length > 0) {
      // A literal would be rounded to the precision of the operands beside it.
      const isAtRisk = (index: number): boolean =>
        this.leastOf([node.operands[index]]) === null && !suitsAnyPrecision(node.operands[index], least);
      const atRisk = least !== null && isHigher(node.precision, least) ? positions.find(isAtRisk) : undefined;
      if (atRisk === undefined) this.least[node.id] = least;
      else this.copy(node, atRisk, "constant");
    } else if (positions.length > 0 && isHigher(node.precision, least)) {
      this.copy(node, positions.find((index) => node.operands[index].kind === "constant") ?? positions[0], "constant");
    }
  }
}

/** `indexParts` are the operations that must stay free of variables. */
export function keepPrecision(builder: Builder, indexParts: readonly Value[]): void {
  if (!builder.hasPrecision) return;
  const keeper = new PrecisionKeeper(builder, new Set(indexParts));
  forEachInstruction(builder.function.body, (instruction) => keeper.visit(instruction));
}
