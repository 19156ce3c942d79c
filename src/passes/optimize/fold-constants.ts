import { convertScalar } from "../../lang/arithmetic.ts";
import { evaluateOverload } from "../../lang/builtins/functions.ts";
import { type Constant, elementOfConstant, fieldOfConstant } from "../../lang/constants.ts";
import { evaluateBinary, evaluateConstructor, evaluateUnary } from "../../lang/operators.ts";
import { hasFields, indexedLength, isNumeric, type NumericType } from "../../lang/types.ts";
import { zeroOf } from "../../ssa/constants.ts";
import type { Extract, Instruction, Value } from "../../ssa/nodes.ts";
import { constantNumber, isCopy, stepsOf } from "../../ssa/queries.ts";
import type { Rewriter } from "./rewriter.ts";
import { isOpaque } from "./values.ts";

/** Scalars in an unset value that is worth writing out as zeros. */
const MAX_ZEROS = 128;

function isKnown({ kind, type }: Value): boolean {
  return kind === "constant" || (kind === "undefined" && !isOpaque(type) && type.size <= MAX_ZEROS);
}

function extracted(node: Extract, whole: Constant): Constant {
  let part = whole;
  for (const { position, from, field } of stepsOf(node)) {
    if (hasFields(from) && field !== null) {
      part = fieldOfConstant(part, from, field);
    } else {
      const last = indexedLength(from as NumericType) - 1;
      const index = Math.max(0, Math.min(constantNumber(node.operands[position]) ?? 0, last));
      part = elementOfConstant(part, from as NumericType, index);
    }
  }
  return part;
}

function evaluate(node: Instruction, args: readonly Constant[]): Constant | null {
  const { type, operands } = node;
  switch (node.kind) {
    case "unary":
      return evaluateUnary(node.op, args[0], (type as NumericType).scalar);
    case "binary":
      return evaluateBinary(node.op, args[0], operands[0].type, args[1], operands[1].type);
    case "convert":
      return isNumeric(type) ? args[0].map((scalar) => convertScalar(scalar, type.scalar)) : null;
    case "construct":
      return evaluateConstructor(type, args, operands[0].type);
    case "swizzle":
      return node.ref.map((component) => args[0][component]);
    case "extract":
      return extracted(node, args[0]);
    case "builtin":
      return evaluateOverload(node.ref, args);
    default:
      return null;
  }
}

/** An operation on constants becomes a constant, which its users then have as an operand. */
export function foldConstants({ builder }: Rewriter, node: Instruction): Value | null {
  const { operands } = node;
  if (node.kind === "select") {
    return operands[0].kind === "constant" ? operands[operands[0].ref[0] === 0 ? 2 : 1] : null;
  }
  if (!operands.every(isKnown) || isCopy(node)) return null;
  // A part of what is unset is unset too, which costs nothing to write.
  if (node.kind === "extract" && operands[0].kind === "undefined") return builder.undefined(node.type, node.precision);
  const args = operands.map((operand) => (operand.kind === "constant" ? operand.ref : zeroOf(operand.type)));
  const value = evaluate(node, args);
  return value === null ? null : builder.constant(node.type, value);
}
