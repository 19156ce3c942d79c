import { BINARY_PRECEDENCE } from "../../lang/operators.ts";
import type { Binary, Expression } from "../../tree/nodes.ts";
import { leftSpine } from "../../tree/queries.ts";

/** Parentheses for the languages whose operators bind as C's do. */

/** The levels around those of `BINARY_PRECEDENCE`. Higher binds tighter. */
export const Level = {
  comma: 1,
  assignment: 2,
  conditional: 3,
  logicalOr: 4,
  prefix: 15,
  postfix: 16,
} as const;

/** Printed text, and how tightly its outermost operator binds. */
export interface Phrase {
  readonly text: string;
  readonly level: number;
}

export function phrase(text: string, level: number = Level.postfix): Phrase {
  return { text, level };
}

/** The text for a place that needs at least `level`. */
export function atLevel(inner: Phrase, level: number): string {
  return inner.level < level ? `(${inner.text})` : inner.text;
}

export function prefixed(operator: string, operand: Phrase): Phrase {
  const text = atLevel(operand, Level.prefix);
  const wouldFuse = (text[0] === "-" || text[0] === "+") && operator.endsWith(text[0]);
  return phrase(wouldFuse ? `${operator} ${text}` : operator + text, Level.prefix);
}

/** A whole chain such as `a + b - c`, which may be too long for recursion. */
export function chained(node: Binary, print: (operand: Expression) => Phrase): Phrase {
  const spine = leftSpine(node);
  let left = print(spine[0].operands[0]);
  for (const { op, operands } of spine) {
    const level = BINARY_PRECEDENCE[op];
    const separator = op === "," ? ", " : ` ${op} `;
    left = phrase(atLevel(left, level) + separator + atLevel(print(operands[1]), level + 1), level);
  }
  return left;
}
