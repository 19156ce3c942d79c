/** The text that an expression of a script gives, as far as the script itself tells, and where each part is written. */
import { MAX_SOURCE_LENGTH } from "../../base/limits.ts";
import { copyOf, type Document, type Piece } from "./mapped-text.ts";
import { HOLE } from "./scan.ts";
import { childOf, type Expression, nameOf, type Script, type SyntaxNode, type Template } from "./syntax.ts";

const ESCAPE_OR_RETURN = /\\(?:u\{([\da-f]+)\}|u([\da-f]{4})|x([\da-f]{2})|(\r\n|[\s\S]))|\r\n?/gi;
const ESCAPED = new Map(Object.entries({ n: "\n", r: "\r", t: "\t", b: "\b", f: "\f", v: "\v", 0: "\0" }));

function meaningOf([written, braced, unit, byte, character]: RegExpExecArray): string {
  if (written.startsWith("\r")) return "\n";
  if (character === undefined) {
    return String.fromCodePoint(Math.min(Number.parseInt(braced ?? unit ?? byte, 16), 0x10ffff));
  }
  return /^[\r\n\u2028\u2029]/.test(character) ? "" : (ESCAPED.get(character) ?? character);
}

/** The inside of a string or a template, as JavaScript reads it. */
export function cook(script: Document, start: number, end: number, isRaw = false): Piece[] {
  const pieces: Piece[] = [];
  let copied = start;
  for (const match of script.text.slice(start, end).matchAll(isRaw ? /\r\n?/g : ESCAPE_OR_RETURN)) {
    const at = start + match.index;
    pieces.push(copyOf(script, copied, at));
    copied = at + match[0].length;
    pieces.push({ text: meaningOf(match), origin: script, start: at, end: copied });
  }
  return [...pieces, copyOf(script, copied, end)];
}

export function rangeOf(node: SyntaxNode): [start: number, end: number] {
  return [node.start ?? 0, node.end ?? 0];
}

/** Wrappers that only speak of types. */
export const TRANSPARENT_TYPES: ReadonlySet<string> = new Set([
  "TSAsExpression",
  "TSSatisfiesExpression",
  "TSNonNullExpression",
  "TSTypeAssertion",
]);

const ARITHMETIC = new Map<string, (left: number, right: number) => number>([
  ["+", (left, right) => left + right],
  ["-", (left, right) => left - right],
  ["*", (left, right) => left * right],
  ["/", (left, right) => left / right],
]);

/** Constants may refer to each other in a circle, or double each other's length. Past these bounds, they are unknown. */
const MAX_DEPTH = 100;
const MAX_STEPS = 20_000;

type Value = number | Piece[] | undefined;

export class Evaluator {
  private readonly document: Document;
  private readonly script: Script;
  private steps = 0;
  private length = 0;

  constructor(document: Document, script: Script) {
    this.document = document;
    this.script = script;
  }

  /** An unknown part is one `HOLE`. */
  textOf(node: Expression, [start, end] = rangeOf(node), depth = 0): Piece[] {
    return this.asText(this.valueOf(node, depth + 1), start, end);
  }

  private asText(value: Value, start: number, end: number): Piece[] {
    return Array.isArray(value) ? value : [{ text: `${value ?? HOLE}`, origin: this.document, start, end }];
  }

  private cook(start: number, end: number, isRaw?: boolean): Piece[] {
    this.length += end - start;
    return cook(this.document, start, end, isRaw);
  }

  private isRawTag(tag: SyntaxNode | undefined): boolean {
    const meant = tag?.type === "Identifier" ? this.script.constants.get(nameOf(tag) ?? "") : tag;
    return nameOf(childOf(meant, "object")) === "String" && nameOf(meant) === "raw";
  }

  /** The texts around a template's holes. */
  partsOf(template: Template): Piece[][] {
    const isRaw = this.isRawTag(childOf(this.script.parentOf(template), "tag"));
    return template.quasis.map((quasi) => this.cook(...rangeOf(quasi), isRaw));
  }

  private templateText(template: Template, depth: number): Piece[] {
    const { quasis, expressions } = template;
    return this.partsOf(template).flatMap((part, index) => {
      if (index === expressions.length) return part;
      const hole: [number, number] = [rangeOf(quasis[index])[1], rangeOf(quasis[index + 1])[0]];
      return [...part, ...this.textOf(expressions[index] as Expression, hole, depth)];
    });
  }

  private valueOf(node: Expression | undefined, depth: number): Value {
    if (node === undefined || depth > MAX_DEPTH) return undefined;
    if (++this.steps > MAX_STEPS || this.length > MAX_SOURCE_LENGTH) return undefined;
    const inner = (child: SyntaxNode | undefined): Value => this.valueOf(child as Expression | undefined, depth + 1);
    const [start, end] = rangeOf(node);
    switch (node.type) {
      case "NumericLiteral":
        return node.value;
      case "StringLiteral":
        return this.cook(start + 1, end - 1);
      case "TemplateLiteral":
        return this.templateText(node, depth);
      case "TaggedTemplateExpression":
        return nameOf(node.tag) === "glsl" || this.isRawTag(node.tag) ? inner(node.quasi) : undefined;
      case "Identifier":
        return inner(this.script.constants.get(node.name));
      case "UnaryExpression": {
        const operand = inner(node.argument);
        return node.operator === "-" && typeof operand === "number" ? -operand : undefined;
      }
      case "BinaryExpression": {
        const [left, right] = [inner(node.left), inner(node.right)];
        if (typeof left === "number" && typeof right === "number") return ARITHMETIC.get(node.operator)?.(left, right);
        if (node.operator !== "+" || !(Array.isArray(left) || Array.isArray(right))) return undefined;
        return [...this.asText(left, ...rangeOf(node.left)), ...this.asText(right, ...rangeOf(node.right))];
      }
      case "CallExpression": {
        if (nameOf(node.callee) !== "toFixed") return undefined;
        const [number, digits] = [inner(childOf(node.callee, "object")), inner(node.arguments[0])];
        if (typeof number !== "number" || typeof digits !== "number" || !(digits >= 0 && digits <= 100)) {
          return undefined;
        }
        return [{ text: number.toFixed(digits), origin: this.document, start, end }];
      }
      default:
        return TRANSPARENT_TYPES.has(node.type) ? inner(childOf(node, "expression")) : undefined;
    }
  }
}
