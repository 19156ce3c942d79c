import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { compile, link, preprocess } from "../../src/api/index.ts";
import * as limits from "../../src/base/limits.ts";
import { DEFAULT_LIMITS } from "../../src/lang/device.ts";
import { check, repeat, summary } from "../front/support.ts";
import { LONG_IF, LONG_SUM } from "../support/modules.ts";

const PAGE = readFileSync(new URL("../../docs/limits.md", import.meta.url), "utf8");

const inMain = (body) => `uniform float x; uniform bool b; uniform vec4 v; out float y;\nvoid main() { ${body} }`;
const doubling = (count, joint) => `#define A0 1\n${repeat(count, (n) => `#define A${n + 1} A${n}${joint}A${n}\n`)}`;

describe("nesting", () => {
  test.each([
    ["parentheses", (n) => inMain(`y = ${"(".repeat(n)}x${")".repeat(n)};`)],
    ["calls", (n) => inMain(`y = ${"sin(".repeat(n)}x${")".repeat(n)};`)],
    ["signs", (n) => inMain(`y = ${"- ".repeat(n)}x;`)],
    ["assignments", (n) => inMain(`${"y = ".repeat(n)}x;`)],
    ["conditionals", (n) => inMain(`y = ${"b ? x : ".repeat(n)}x;`)],
    ["swizzles", (n) => inMain(`y = v${".wzyx".repeat(n)}.x;`)],
    ["blocks", (n) => inMain("{".repeat(n) + "}".repeat(n))],
    ["ifs", (n) => inMain(`${"if (b) ".repeat(n)}y = x;`)],
    ["array sizes", (n) => inMain(`float a${"[1]".repeat(n)};`)],
    ["structs", (n) => `struct S0 { int a; };${repeat(n, (i) => `struct S${i + 1} { S${i} a; };`)}`],
    ["parentheses in #if", (n) => `#if ${"(".repeat(n)}1${")".repeat(n)}\n#endif`],
  ])("%s: 100 levels compile, 10,000 are one error", (_name, textOf) => {
    expect(summary(check("450", textOf(100)))).toBe("");
    expect(summary(check("450", textOf(10_000)))).toBe("nesting-limit");
  });

  test("macro calls", () => {
    const nested = (n) => summary(preprocess(`#define F(x) x\n${"F(".repeat(n)}1${")".repeat(n)}`));
    expect([nested(limits.MAX_NESTING), nested(limits.MAX_NESTING + 2)]).toEqual(["", "nesting-limit"]);
  });
});

describe("chains do not nest", () => {
  test.each([
    ["a sum of 20,000 terms", LONG_SUM],
    ["2,000 else-ifs", LONG_IF],
    [
      "5,000 functions that each call the last",
      `void f0() {}${repeat(5000, (n) => `void f${n + 1}() { f${n}(); }`)} void main() { f5000(); }`,
    ],
    [
      "5,000 macros that each name the last",
      `#define A0 1\n${repeat(5000, (n) => `#define A${n + 1} A${n}\n`)}void main() { A5000; }`,
    ],
    ["5,000 open #ifs", `${"#if 1\n".repeat(5000)}void main() {}\n${"#endif\n".repeat(5000)}`],
  ])("%s", (_name, source) => expect(summary(link([compile(source, { stage: "fragment" })]))).toBe(""));

  test("in WebGL they compile with a warning", () => {
    const inWebGl = (source) => compile(source.replace("450", "300 es\nprecision highp float;"), { stage: "fragment" });
    expect([LONG_SUM, LONG_IF].map(inWebGl).map(summary)).toEqual(["warning:too-complex", "warning:too-complex"]);
  });
});

describe("macro expansion", () => {
  test("a macro may double 12 times, but not 30", () => {
    expect(summary(check("450", `${doubling(12, "+")}float a[A12 == 4096 ? 1 : -1];`))).toBe("");
    expect(summary(check("450", `${doubling(30, "+")}int a = A30;`))).toBe("expansion-limit");
  });

  test("macros that expand to nothing count too", () => {
    expect(summary(preprocess(`${doubling(30, " ").replace("A0 1", "A0")}A30`))).toBe("expansion-limit");
  });

  test("a pasted token that doubles", () => {
    const text = `#define J(a) a ## a\n#define D(a) J(a)\n${"D(".repeat(30)}x${")".repeat(30)}`;
    expect(summary(check("450", text))).toBe("expansion-limit");
  });
});

describe("includes", () => {
  test("depth", () => {
    const nested = (depth) => {
      const include = (name) => ({ name, source: Number(name) < depth ? `#include "${Number(name) + 1}"` : "" });
      return summary(preprocess('#include "1"', { include }));
    };
    expect([nested(limits.MAX_INCLUDE_DEPTH), nested(limits.MAX_INCLUDE_DEPTH + 1)]).toEqual(["", "include-limit"]);
  });

  test("files that each include the next twice", () => {
    const include = (name) => ({ name, source: Number(name) < 40 ? `#include "${Number(name) + 1}"\n`.repeat(2) : "" });
    expect(summary(preprocess('#include "1"', { include }))).toBe("include-limit");
  });
});

describe("size", () => {
  const TOO_LONG = " ".repeat(limits.MAX_SOURCE_LENGTH + 1);

  test("of a source", () => expect(summary(preprocess(TOO_LONG))).toBe("source-limit"));

  test("of a source with its includes", () => {
    const include = (name) => ({ name, source: TOO_LONG.slice(2) });
    expect(summary(preprocess('#include "a"', { include }))).toBe("source-limit");
  });

  test("of a type", () => {
    expect(summary(check("450", `float a[${limits.MAX_TYPE_SIZE}];`))).toBe("");
    expect(summary(check("450", "mat4 a[65536][65536];"))).toBe("size-limit");
  });

  test("of constants that double", () => {
    const steps = repeat(26, (n) => `const float a${n + 1}[2]${"[2]".repeat(n)} = { a${n}, a${n} };`);
    expect(summary(check("450", `const float a0 = 1.0; ${steps}`))).toBe("size-limit");
  });

  test("of a number", () => expect(summary(check("450", `float a = 0.${"1".repeat(2000)};`))).toBe("bad-number"));
});

describe("diagnostics", () => {
  test("errors stop, and the last says so", () => {
    const { diagnostics } = check(
      "450",
      repeat(500, (n) => `int a${n} = 1.5;\n`),
    );
    expect(diagnostics).toHaveLength(limits.MAX_DIAGNOSTICS + 1);
    expect(diagnostics.at(-1).code).toBe("too-many-errors");
  });

  test("warnings stop, and the compile goes on", () => {
    const { ok, diagnostics } = check(
      "450",
      repeat(500, (n) => `int a__${n};\n`),
    );
    expect([ok, diagnostics.length]).toEqual([true, limits.MAX_DIAGNOSTICS]);
  });
});

test.each(Object.entries(limits))("docs/limits.md states %s", (_name, value) => {
  expect(PAGE).toContain(`| ${value.toLocaleString("en-US")} |`);
});

test("docs/limits.md states each device limit's default, and no other", () => {
  const rows = [...PAGE.split("## Device limits")[1].matchAll(/^\| `(.*?)` \| (.*) \|$/gm)];
  const stated = rows.flatMap(([, value, names]) => names.match(/\w+/g).map((name) => [name, JSON.parse(value)]));
  expect(Object.fromEntries(stated)).toEqual(DEFAULT_LIMITS);
});
