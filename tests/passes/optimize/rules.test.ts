import { describe, expect, test } from "vitest";
import { callFunction } from "../../../src/api/run.ts";
import { Optimizer } from "../../../src/passes/optimize/context.ts";
import { removeDeadCode } from "../../../src/passes/optimize/dead-code.ts";
import { parsePattern } from "../../../src/passes/optimize/patterns.ts";
import { EXACT_RULES, INEXACT_RULES } from "../../../src/passes/optimize/rules.ts";
import { simplify } from "../../../src/passes/optimize/simplify.ts";
import { verifyPass } from "../../../src/ssa/verify.ts";
import { build, functionsText, glslOf, lowered } from "../../ssa/support.ts";

const TYPES = {
  float: ["float", "vec2"],
  integer: ["int", "ivec2"],
  number: ["float", "ivec2"],
  bool: ["bool"],
  any: ["vec2", "int"],
};
const ORDINARY = [0.25, 0.7, 1.5, 3];
const SPECIAL = [0, -0, 1, -2.5, 1e38, 1e-38, Infinity, -Infinity, Number.NaN];
const INTEGERS = [0, 1, -7, 2 ** 31 - 1, -(2 ** 31)];

function glslFor({ head, kind, operands }, type) {
  if (kind === "number") return `${type}(${head})`;
  if (kind === "constant") return `${type}(${head === "#j" ? 3 : 5})`;
  const args = operands.map((operand) => glslFor(operand, type));
  if (kind === "variable") return head;
  if (head === "?") return `(${args[0]} ? ${args[1]} : ${args[2]})`;
  if (head !== "neg" && /^\w/.test(head)) return `${head}(${args})`;
  return args.length === 1 ? `(${head.replace("neg", "-")}${args[0]})` : `(${args.join(` ${head} `)})`;
}

function sourceFor(side, from, type) {
  const result = from.startsWith("!") ? "bool" : /^(dot|sqrt \(dot)/.test(from) ? "float" : type;
  const body = glslFor(parsePattern(side), side === "0" ? result : type);
  return `#version 450\n${result} f(${type} a, ${type} b, bool p) { return ${body}; }`;
}

function simplified(source, exact) {
  const module = lowered(source);
  const context = new Optimizer(module, "speed", exact, verifyPass);
  for (const pass of [simplify, removeDeadCode]) context.run(pass, module.functions[0]);
  return module;
}

function valuesOf(source, type, floats) {
  const program = build(source);
  const scalars = type === "bool" ? [false, true] : type.startsWith("i") ? INTEGERS : floats;
  const values = scalars.map((scalar, index) => (type.endsWith("2") ? [scalar, scalars.at(index - 1)] : scalar));
  const pairs = values.flatMap((a) => values.map((b) => [a, b]));
  return pairs.flatMap((pair, index) => callFunction(program, "f", [...pair, index % 2 === 0]).value);
}

const instances = (rules) =>
  rules.flatMap(([domain, from, to]) =>
    (/^! \([<>]/.test(from) ? ["int"] : TYPES[domain]).map((type) => [from, to, type]),
  );

describe.each(instances(EXACT_RULES))("exact: %s is %s, for %s", (from, to, type) => {
  test("the rule fires, and both sides and the output give the same bits", () => {
    const [left, right] = [from, to].map((side) => sourceFor(side, from, type));
    const output = simplified(left, true);
    expect(functionsText(output)).toBe(functionsText(simplified(right, true)));
    const expected = valuesOf(left, type, SPECIAL);
    expect(valuesOf(right, type, SPECIAL)).toEqual(expected);
    expect(valuesOf(glslOf(output), type, SPECIAL)).toEqual(expected);
  });
});

describe.each(instances(INEXACT_RULES))("inexact: %s is %s, for %s", (from, to, type) => {
  test("the rule fires unless exactness is asked for, and both sides are close", () => {
    const [left, right] = [from, to].map((side) => sourceFor(side, from, type));
    const result = functionsText(simplified(right, false));
    expect(functionsText(simplified(left, false))).toBe(result);
    expect(functionsText(simplified(left, true))).not.toBe(result);
    const close = valuesOf(left, type, ORDINARY).map((value) => expect.closeTo(value, 5));
    expect(valuesOf(right, type, ORDINARY)).toEqual(close);
  });
});

test("a rule for booleans leaves a choice between numbers alone", () => {
  const source = "#version 450\nfloat f(float a, float b, bool p) { return p ? 0.0 : 1.0; }";
  expect(valuesOf(glslOf(simplified(source, false)), "float", [1, 2])).toEqual([0, 1, 0, 1]);
});

test("factors are not joined into one that a mediump float cannot hold", () => {
  const source = "#version 450\nfloat f(float a) { return a * 0.001 * 0.001; }";
  expect(glslOf(simplified(source, false))).toContain("a * 0.001 * 0.001");
});
