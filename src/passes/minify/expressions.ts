import { shortestDecimal } from "../../lang/decimals.ts";
import { BINARY_PRECEDENCE, isMatrixProduct } from "../../lang/operators.ts";
import { INT, isNumeric } from "../../lang/types.ts";
import { createExpression, createLiteral, createSwizzle } from "../../tree/create.ts";
import type { Binary, Construct, Expression, Literal, Module } from "../../tree/nodes.ts";
import { hasEffects } from "../../tree/queries.ts";
import { visitStatements } from "../../tree/visit.ts";

/** The shortest ways to write the same expression. None changes what is computed, or at which precision. */

/** `.5`, `2.`, `1e-4`: for a finite float that is not negative. */
export function shortestFloatText(value: number): string {
  const decimal = shortestDecimal(value);
  const [mantissa, power] = decimal.toExponential().split("e");
  const digits = mantissa.replace(".", "");
  const scientific = `${digits}e${Number(power) - digits.length + 1}`;
  const usual = `${decimal}`;
  const plain = usual.includes(".") ? usual.replace(/^0/, "") : `${usual}.`;
  return usual.includes("e") || scientific.length < plain.length ? scientific : plain;
}

function numberOf(node: Expression): number | null {
  return node.kind === "literal" && node.type.name === "float" ? Number(node.constant?.[0]) : null;
}

function isNegative(value: number): boolean {
  return value < 0 || Object.is(value, -0);
}

function shortenLiteral(node: Literal): Expression {
  // To a preprocessor, `0xE+1` may be one number.
  if (/^0x.*e$/i.test(node.ref ?? "")) node.ref = null;
  const value = numberOf(node);
  if (value === null || !Number.isFinite(value)) return node;
  const magnitude = createLiteral(node.type, [Math.abs(value)], shortestFloatText(Math.abs(value)), node);
  if (!isNegative(value)) return magnitude;
  return createExpression("unary", node.type, "-", null, [magnitude], node.start, node.end);
}

/** Larger ones are as short in scientific notation, and might not fit a `mediump int`. */
const MAX_INTEGER_FOR_FLOAT = 999;

/** A constructor converts its arguments itself. */
function shortenArgument(node: Expression): Expression {
  if (node.kind === "unary" && node.op === "-" && (numberOf(node.operands[0]) ?? 0) !== 0) {
    node.operands[0] = shortenArgument(node.operands[0]);
    return node;
  }
  const value = numberOf(node);
  const isWhole = value !== null && Number.isInteger(value) && value <= MAX_INTEGER_FOR_FLOAT;
  return isWhole ? createLiteral(INT, [value], null, node) : node;
}

function shortenConstructor(node: Construct): void {
  if (!isNumeric(node.type) || node.op !== "") return;
  node.operands = node.operands.map((operand) => {
    const [inner] = operand.operands;
    const converts =
      operand.kind === "construct" && operand.operands.length === 1 && operand.type.size === inner.type.size;
    const isNeedless =
      converts && operand.type.scalar === node.type.scalar && inner.type.columns === 1 && operand.type.columns === 1;
    return isNeedless ? inner : shortenArgument(operand);
  });
  // The last argument may have components to spare.
  const last = node.operands[node.operands.length - 1];
  const isPrefix = last.kind === "swizzle" && last.ref.components.every((component, index) => component === index);
  const fills = node.operands.reduce((sum, { type }) => sum + type.size, 0) === node.type.size;
  if (isPrefix && fills && node.type.kind !== "matrix") node.operands[node.operands.length - 1] = last.operands[0];
}

function shortenBinary(node: Binary): Expression {
  const { op, type, start, end } = node;
  const [left, right] = node.operands;
  if ((op === "+" || op === "-") && right.kind === "unary" && right.op === "-") {
    return createExpression("binary", type, op === "+" ? "-" : "+", null, [left, right.operands[0]], start, end);
  }
  // `a * (b / c)` is `b / c * a`, with the same operations on the same values.
  const commutes = op === "+" || (op === "*" && !isMatrixProduct(left.type, right.type));
  const isLevel = (side: Expression): boolean =>
    side.kind === "binary" && BINARY_PRECEDENCE[side.op] === BINARY_PRECEDENCE[op];
  if (commutes && isLevel(right) && !isLevel(left) && !hasEffects(node)) node.operands = [right, left];
  return node;
}

export function shortenExpressions(module: Module): void {
  visitStatements(module.statements, {
    leaveExpression(node, cursor) {
      if (node.kind === "literal") cursor.replace(shortenLiteral(node));
      else if (node.kind === "binary") cursor.replace(shortenBinary(node));
      else if (node.kind === "construct") shortenConstructor(node);
      else if (node.kind === "swizzle") node.ref = createSwizzle(node.ref.components);
    },
  });
}
