import { atLevel, type Phrase, phrase } from "../text/precedence.ts";

/** WGSL's operators. Unlike C's, most of them cannot be mixed without parentheses. */

export const Binds = {
  bitwise: 1,
  logical: 2,
  comparison: 3,
  shift: 4,
  sum: 5,
  product: 6,
  prefix: 15,
  postfix: 16,
} as const;

/** What a binary operator gives, with its parts, so that `x = x + y` can become `x += y`. */
export interface Operation extends Phrase {
  readonly left: string;
  readonly operator: string;
  readonly right: string;
}

function levelOf(operator: string): number {
  switch (operator) {
    case "*":
    case "/":
    case "%":
      return Binds.product;
    case "+":
    case "-":
      return Binds.sum;
    case "<<":
    case ">>":
      return Binds.shift;
    case "&&":
    case "||":
      return Binds.logical;
    case "&":
    case "|":
    case "^":
      return Binds.bitwise;
    default:
      return Binds.comparison;
  }
}

/** The loosest operand that each level takes on its right. */
const OPERAND_LEVELS = [0, Binds.prefix, Binds.comparison, Binds.sum, Binds.prefix, Binds.product, Binds.prefix];

export function isOperation(inner: Phrase): inner is Operation {
  return "operator" in inner;
}

export function infix(left: Phrase, operator: string, right: Phrase): Operation {
  const level = levelOf(operator);
  const least = OPERAND_LEVELS[level];
  const isChain =
    level >= Binds.sum
      ? left.level === level
      : level <= Binds.logical && isOperation(left) && left.operator === operator;
  const text = `${isChain ? left.text : atLevel(left, least)} ${operator} ${atLevel(right, least)}`;
  return { text, level, left: left.text, operator, right: right.text };
}

export function prefix(operator: string, operand: Phrase): Phrase {
  return phrase(operator + atLevel(operand, Binds.postfix), Binds.prefix);
}

export function postfix(operand: Phrase, suffix: string): Phrase {
  return phrase(atLevel(operand, Binds.postfix) + suffix);
}

export function call(name: string, args: readonly Phrase[]): Phrase {
  let list = "";
  for (const { text, level } of args) {
    // `f(a < b, c > d)` would read as a template.
    const argument = args.length > 1 && level <= Binds.comparison && text.includes(" < ") ? `(${text})` : text;
    list = list === "" ? argument : `${list}, ${argument}`;
  }
  return phrase(`${name}(${list})`);
}

export function letters(components: readonly number[]): string {
  let text = ".";
  for (const component of components) text += "xyzw"[component];
  return text;
}

/** The components from `first` up to, but without, `end`. */
export function lettersBetween(first: number, end: number): string {
  return `.${"xyzw".slice(first, end)}`;
}
