import { afterAll, describe, expect, test } from "vitest";
import { chromium, closeChromium, compileInChromium } from "../../conformance/checkers/chromium.ts";
import { cloneModule } from "../../src/ssa/clone.ts";
import type { Region } from "../../src/ssa/nodes.ts";
import { instructionsOf } from "../../src/ssa/queries.ts";
import { parseModule } from "../../src/ssa/text/parse.ts";
import { printModule } from "../../src/ssa/text/print.ts";
import { testWith } from "../support/needs.ts";
import { call, ES3, glslOf, lowered } from "./support.ts";

function repeat(count: number, part: (index: number) => string, separator: string): string {
  return Array.from({ length: count }, (_, index) => part(index)).join(separator);
}

function depthOf(region: Region): number {
  const inner = instructionsOf(region).flatMap((instruction) => instruction.regions);
  return 1 + inner.reduce((deepest, each) => Math.max(deepest, depthOf(each)), 0);
}

const sum = (count: number) => `int f(int x) { return ${repeat(count, () => "x", " + ")}; }`;
const chain = (count: number) =>
  `int f(int x) { int y = -1; ${repeat(count, (at) => `if (x + 1500 <= ${at}) y = ${at};`, " else ")} return y; }`;
const conjunction = (count: number) =>
  `int f(int x) { return int(${repeat(count, (at) => `x++ < ${at + 4}`, " && ")}) + x; }`;

describe("input that is long but not deep", () => {
  test.each<[string, string, number]>([
    ["a sum of 20,000 terms", sum(20_000), 60_000],
    ["2,000 else-ifs", chain(2000), 1503],
    ["5,000 conditions joined by &&", conjunction(5000), 5004],
    [
      "20,000 assignments to one variable",
      `int f(int x) { ${repeat(20_000, () => "x += 2;", " ")} return x; }`,
      40_003,
    ],
    [
      "1,000 cases that fall through",
      `int f(int x) { switch (x) { ${repeat(1000, (at) => `case ${at}: x++;`, " ")} } return x; }`,
      1000,
    ],
  ])("%s", (_name, body, expected) => {
    const module = lowered(ES3 + body);
    expect(depthOf(module.functions[0].body)).toBeLessThan(40);
    const text = printModule(cloneModule(module));
    expect(call(glslOf(parseModule(text)), "f", [3])).toBe(expected);
  });

  test("a chain of 10,000 calls", () => {
    const functions = repeat(10_000, (at) => `void f${at + 1}() { f${at}(); }`, "\n");
    const module = lowered(`${ES3} int n; void f0() { n++; }\n${functions} void main() { f10000(); }`);
    expect(module.functions).toHaveLength(10_002);
    expect(glslOf(module)).toContain("void f10000() {\n  f9999();\n}");
  });
});

test("the deepest nesting that the front end takes stays within the limit on regions", () => {
  const levels = 390;
  const source = (count: number) =>
    `${ES3} int f(int x) { int y; ${repeat(count, () => "if (x < 0) y = 0; else if (x < 9) ", "")} y = 7; return y; }`;
  const module = lowered(source(levels));
  expect(depthOf(module.functions[0].body)).toBeGreaterThan(levels);
  expect(printModule(parseModule(printModule(module)))).toBe(printModule(module));
  expect(glslOf(module)).toContain("y = 7;");
});

afterAll(closeChromium);

testWith([chromium], "Chromium takes raised shaders whose sources are too deep for it", async () => {
  const device = { webgl: 2 as const, extensions: [] };
  for (const body of [sum(600), chain(300), conjunction(300)]) {
    const source = `${ES3}${body} uniform int u; out vec4 color; void main() { color = vec4(f(u)); }`;
    expect((await compileInChromium(device, "fragment", source)).ok).toBe(false);
    expect(await compileInChromium(device, "fragment", glslOf(lowered(source)))).toMatchObject({ ok: true });
  }
});
