import fc from "fast-check";
import { expect, test } from "vitest";
import { ExpressionPrinter } from "../../../src/back/glsl/expressions.ts";
import { scalarPhrase } from "../../../src/back/glsl/literals.ts";
import { bitsToDouble, bitsToFloat } from "../../../src/lang/arithmetic.ts";
import { numericType } from "../../../src/lang/types.ts";
import { dumpExpression } from "../../../src/tree/dump.ts";
import { moduleOf } from "../../support/modules.ts";

const PRELUDE = `#version 450
#extension GL_ARB_gpu_shader_int64 : enable
int a, b, c, list[4]; bool p, q; int f(int x, int y) { return x; }`;
const { dialect } = moduleOf(PRELUDE);
const parse = (text) => moduleOf(`${PRELUDE} void main() { ${text}; }`).functions.at(-1).body[0].expression;
const print = (node) => new ExpressionPrinter(dialect).text(node);

test.each([
  ["(a + b) + c", "a + b + c"],
  ["a + (b + c)", "a + (b + c)"],
  ["((a + b) * c) - (a * b)", "(a + b) * c - a * b"],
  ["-(-a)", "- -a"],
  ["-(--a) + (+(++b))", "- --a + + ++b"],
  ["(a++) + (-(b--))", "a++ + -b--"],
  ["(-a).x + -(a.x)", "(-a).x + -a.x"],
  ["f((a, b), (c = 1))", "f((a, b), c = 1)"],
  ["list[(a, b)]", "list[a, b]"],
  ["a = (b = (p ? b : c))", "a = b = p ? b : c"],
  ["(p ? q : p) ? (a, b) : (q ? a : b)", "(p ? q : p) ? a, b : q ? a : b"],
  ["(p = q) ? a : b", "(p = q) ? a : b"],
  ["(1.0).xx + (1e-3).x + (0x1F).x", "(1.0).xx + (1e-3).x + (0x1F).x"],
  ["1.0 * (a + 017)", "1.0 * (a + 017)"],
  ["(int[](a, b)).length()", "int[2](a, b).length()"],
])("%s prints as %s", (source, expected) => {
  expect(print(parse(source))).toBe(expected);
});

/** Well-typed expressions with every operator in parentheses. */
const { integer } = fc.letrec((tie) => {
  const shape = (template, ...parts) =>
    fc.tuple(...parts).map((texts) => `(${template.replace(/@/g, () => texts.shift())})`);
  const either = (...choices) => fc.oneof({ maxDepth: 4, depthIdentifier: "depth", depthSize: "xlarge" }, ...choices);
  const [int, bool, target] = [tie("integer"), tie("boolean"), fc.constantFrom("a", "b", "list[c]")];
  return {
    integer: either(
      fc.constantFrom("a", "b", "c", "1"),
      shape("@ @ @", int, fc.constantFrom("+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", ","), int),
      shape("@ @", fc.constantFrom("-", "+", "~"), int),
      shape("@ @", fc.constantFrom("--", "++"), target),
      shape("@ @", target, fc.constantFrom("--", "++")),
      shape("@ @ @", target, fc.constantFrom("=", "+=", "<<="), int),
      shape("@ ? @ : @", bool, int, int),
      shape("f(@, @)", int, int),
      shape("(@).x", int),
    ),
    boolean: either(
      fc.constantFrom("p", "q"),
      shape("@ @ @", int, fc.constantFrom("<", ">=", "==", "!="), int),
      shape("@ @ @", bool, fc.constantFrom("&&", "||", "^^", "==", ","), bool),
      shape("@ ? @ : @", bool, bool, bool),
      shape("p = @", bool),
      shape("!@", bool),
    ),
  };
});

function parsesTo(text, dump) {
  try {
    return dumpExpression(parse(text)) === dump;
  } catch {
    return false;
  }
}

/** The text without each of its pairs of grouping parentheses in turn. */
function withOnePairLess(text) {
  const open = [];
  const variants = [];
  for (const [index, character] of [...text].entries()) {
    if (character === "(") open.push(index);
    const start = character === ")" ? open.pop() : undefined;
    if (start === undefined || text[start - 1] === "f") continue;
    variants.push(`${text.slice(0, start)}${text.slice(start + 1, index)}${text.slice(index + 1)}`);
  }
  return variants;
}

test("a random expression reads back as the same tree, and needs every parenthesis that it has", () => {
  const property = fc.property(integer, (source) => {
    const tree = parse(source);
    const [text, dump] = [print(tree), dumpExpression(tree)];
    expect(dumpExpression(parse(text))).toBe(dump);
    expect(withOnePairLess(text).filter((variant) => parsesTo(variant, dump))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ["float", Math.fround(0.1), "0.1"],
  ["float", 100, "100.0"],
  ["float", 1e10, "1e10"],
  ["float", 16777216, "16777216.0"],
  ["float", 2 ** -149, "1e-45"],
  ["float", bitsToFloat(0x7f7fffff), "3.4028235e38"],
  ["float", -0, "-0.0"],
  ["float", -Infinity, "uintBitsToFloat(0xFF800000u)"],
  ["float", Number.NaN, "uintBitsToFloat(0x7FC00000u)"],
  ["double", 0.1, "0.1lf"],
  ["double", Infinity, "packDouble2x32(uvec2(0u, 0x7FF00000u))"],
  ["int", -(2 ** 31), "-2147483647 - 1"],
  ["uint", 2 ** 32 - 1, "4294967295u"],
  ["int64", -(2n ** 63n), "-9223372036854775807l - 1l"],
  ["uint64", 2n ** 64n - 1n, "18446744073709551615ul"],
  ["bool", 1, "true"],
])("the %s %s is written %s", (kind, value, expected) => {
  const { text } = scalarPhrase(value, kind, dialect);
  expect(text).toBe(expected);
  expect(parse(text).constant).toEqual([value]);
});

test("GLSL ES 1.00 gets infinity and NaN by division", () => {
  const old = moduleOf("void main() {}").dialect;
  const texts = [Infinity, -Infinity, Number.NaN].map((value) => scalarPhrase(value, "float", old).text);
  expect(texts).toEqual(["1.0 / 0.0", "-1.0 / 0.0", "0.0 / 0.0"]);
});

test.each([
  ["float", fc.integer({ min: 0, max: 2 ** 32 - 1 }).map(bitsToFloat)],
  ["double", fc.bigInt({ min: 0n, max: 2n ** 64n - 1n }).map(bitsToDouble)],
  ["int", fc.integer()],
  ["int64", fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n })],
])("any %s reads back to the same bits", (kind, values) => {
  const property = fc.property(values, (value) => {
    const node = parse(scalarPhrase(value, kind, dialect).text);
    expect(node.type).toBe(numericType(kind));
    expect(node.constant).toEqual([value]);
  });
  fc.assert(property, { seed: 2, numRuns: 500 });
});
