import { expect, test } from "vitest";
import { compile, link } from "../../src/api/index.ts";
import { statistics } from "../../src/api/verify.ts";

function counts(body, before = "") {
  const source = `#version 450\nuniform sampler2D map; in vec4 a; flat in int n; out vec4 o;\n${before}\nvoid main() { ${body} }`;
  const { arithmetic, texture, flow } = statistics(link([compile(source, { stage: "fragment" })])).fragment;
  return [arithmetic, texture, flow];
}

test.each([
  ["o = a.wzyx;", [0, 0, 0]],
  ["o = vec4(1.0 + 2.0);", [1, 0, 0]],
  ["const float k = 2.0; o = a * k + -a;", [3, 0, 0]],
  ["o = vec4(a.xy, 0.0, 1.0);", [1, 0, 0]],
  ["o = vec4(n, a.yzw); o += n;", [3, 0, 0]],
  ["o = normalize(texture(map, a.xy));", [1, 1, 0]],
  ["o = n > 0 ? a : a.yxwz;", [2, 0, 0]],
  ["if (n > 0) discard; else if (n < 0) return;", [2, 1, 3]],
  ["for (int i = 0; i < n; i++) o += a;", [4, 0, 2]],
  ["while (true) { if (n > 0) break; }", [1, 0, 2]],
  ["switch (n) { case 0: case 1: o = a; default: break; }", [0, 0, 2]],
])("%s", (body, expected) => {
  expect(counts(body)).toEqual(expected);
});

test("a function counts at each call, and not at all without one", () => {
  const functions = "vec4 twice(vec4 v) { return v + v; } vec4 unused() { return a * a; }";
  expect(counts("o = twice(twice(a));", functions)).toEqual([2, 0, 2]);
});

test("calls that double forty times are counted at once", () => {
  const chain = Array.from({ length: 40 }, (_, at) => `void f${at + 1}() { f${at}(); f${at}(); }`);
  expect(counts("f40();", `void f0() { o += a; } ${chain.join("\n")}`)).toEqual([2 ** 40, 0, 0]);
});

test("a failed program has no stages, and anything else is refused", () => {
  expect(statistics(link([compile("void main() { x; }", { stage: "vertex" })]))).toEqual({});
  expect(() => statistics({})).toThrow("statistics: program must be a result of link()");
});
