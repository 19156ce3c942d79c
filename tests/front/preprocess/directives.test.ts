import { describe, expect, test } from "vitest";
import { toGlsl } from "../../../src/api/glsl.ts";
import { compile, link, preprocess } from "../../../src/api/index.ts";
import { check, messages, placeOf, summary, tokensOf, verdicts, withVersion } from "../support.ts";

describe("#if", () => {
  const chosen = (condition) =>
    tokensOf(withVersion("450", `#define ONE 1\n#define F(x) x + 1\n#if ${condition}\nyes\n#else\nno\n#endif`));

  test.each([
    "1 + 2 * 3 == 7",
    "(1 + 2) * 3 == 9",
    "10 - 3 - 2 == 5",
    "7 / 2 == 3 && -7 / 2 == -3 && 7 % 4 == 3",
    "1 << 2 + 1 == 8",
    "-8 >> 1 == -4",
    "(6 & 3) == 2 && (6 | 3) == 7 && (6 ^ 3) == 5",
    "(1 | 2 ^ 3 & 4) == 3",
    "~0 == -1 && !0 == 1 && !5 == 0 && - -1 == +1",
    "(2 && 4) == 1 && (0 || 8) == 1",
    "1 || 0 && 0",
    "-1 < 0 && 1 <= 1 && 2 > 1 && 2 >= 2 && 1 != 2",
    "0x10 == 16 && 010 == 8 && 3u == 3",
    "1 || 1 / 0",
    "!(0 && 1 % 0)",
    "defined ONE && defined(ONE) && defined ( F ) && !defined TWO",
    "F(1) * 2 == 3",
    "UNKNOWN == 0",
    "__VERSION__ >= 450 && __LINE__ == 4",
  ])("%s holds", (condition) => {
    expect(chosen(condition)).toBe("yes");
    expect(chosen(`!(${condition})`)).toBe("no");
  });

  test.each([
    ["#if 0\na\n#elif 1\nb\n#elif 1\nc\n#else\nd\n#endif", "b"],
    ["#ifdef A\na\n#else\nb\n#endif\n#ifndef A\nc\n#endif", "b c"],
    ["#if 0\n#if 1\na\n#else\nb\n#endif\n#else\nc\n#endif", "c"],
    ["#if 1\na\n#elif 1 / 0\nb\n#endif", "a"],
    ["#if 0\n#error no\n#bogus\n#include <none>\n#if (\n#endif\n it's @ “fine”\n#endif\na", "a"],
    ["#if 0\n/*\n#endif\n*/\n#endif\na", "a"],
    ["#if 0\n// /*\n#endif\na", "a"],
    ["#if 0\nx \\\n#endif\n#endif\na", "a"],
    ["#if 0\n  /**/ # else\na\n#endif", "a"],
    ["#if 0\n#define A 1\n#endif\nA", "A"],
  ])("%j keeps %s", (text, expected) => expect(tokensOf(withVersion("450", text))).toBe(expected));

  verdicts("300 es", {}, [
    ["#if UNKNOWN\n#endif", "bad-condition"],
    ["#if defined(UNKNOWN) && UNKNOWN > 1\n#endif"],
    ["#if 1 / 0\n#endif", "bad-condition"],
    ["#if 1.0\n#endif", "bad-condition"],
    ["#if 4294967296\n#endif", "bad-condition"],
    ["#if\n#endif", "syntax"],
    ["#if (1\n#endif", "syntax"],
    ["#if 1 2\n#endif", "syntax"],
    ["#if 1 ? 1 : 0\n#endif", "syntax"],
    ["#if defined\n#endif", "syntax"],
    ["#ifdef\n#endif", "syntax"],
    ["#ifdef A B\n#endif", "syntax"],
    ["#if 1\n#endif A", "syntax"],
    ["#if 1", "unbalanced-if"],
    ["#if 0", "unbalanced-if"],
    ["#endif", "unbalanced-if"],
    ["#else", "unbalanced-if"],
    ["#if 0\n#else\n#else\n#endif", "unbalanced-if"],
    ["#if 0\n#else\n#elif 1\n#endif", "unbalanced-if"],
  ]);
});

describe("#line", () => {
  test.each([
    ["100", "#line 10\n__LINE__", "10"],
    ["300 es", "#line 10 7\n__LINE__ __FILE__\n__LINE__", "10 7 11"],
    ["330", "#line 10\n__LINE__", "10"],
    ["150", "#line 10\n__LINE__", "11"],
    ["450", "#line 10 7\n#line 20\n__LINE__ __FILE__", "20 7"],
    ["450", "#define N 5\n#line N * 2\n__LINE__", "10"],
    ["450", "#if 0\n#line 50\n#endif\n__LINE__", "5"],
  ])("%s: %j gives %s", (version, text, expected) => expect(tokensOf(withVersion(version, text))).toBe(expected));

  test("renumbers diagnostics, which still show the right line", () => {
    const [error] = check("450", "#line 100\n\nint a = b;", { name: "a.vert" }).diagnostics;
    expect([placeOf(error), error.sourceLine]).toEqual(["a.vert:101:9", "int a = b;"]);
  });

  test("names a file under GL_GOOGLE_cpp_style_line_directive", () => {
    const text = '#extension GL_GOOGLE_cpp_style_line_directive : require\n#line 7 "lib/b.glsl"\nint a = b;';
    expect(check("450", text).diagnostics.map(placeOf)).toEqual(["lib/b.glsl:7:9"]);
  });

  verdicts("450", {}, [
    ["#line", "syntax"],
    ["#line 1 2 3", "syntax"],
    ['#line 1 "a.glsl"', "stray-character"],
  ]);
});

describe("#version", () => {
  test.each([
    ["#version 300", undefined, "bad-version"],
    ["#version 100 es", undefined, "bad-version"],
    ["#version 450 es", undefined, "bad-version"],
    ["#version 130 core", undefined, "bad-version"],
    ["#version 200", undefined, "bad-version"],
    ["#version", undefined, "bad-version"],
    ["#version 300 es", "webgl1", "bad-version"],
    ["#version 310 es", "webgl2", "bad-version"],
    ["#version 330", "gles", "bad-version"],
    ["#version 130", "vulkan", "bad-version"],
    ["#version 450 compatibility", "vulkan", "bad-version"],
    ["#version 100", "webgl2", ""],
    ["#version 300 es", "gl", ""],
    ["  #  version 330 core // why", undefined, ""],
    ["// licence\n\n#version 330", undefined, ""],
    ["\n#version 100", undefined, ""],
    ["\n#version 300 es", undefined, "misplaced-version"],
    ["// licence\n#version 300 es", undefined, "misplaced-version"],
    ["#define A\n#version 330", undefined, "misplaced-version"],
    ["#version 330\n#version 330", undefined, "misplaced-version"],
  ])("%j in %s → %s", (head, env, expected) => {
    expect(summary(compile(`${head}\nvoid main() {}`, { stage: "vertex", env }))).toBe(expected);
  });

  test("is 100 if left out, or 110 in the gl environment", () => {
    expect([tokensOf("__VERSION__"), tokensOf("__VERSION__", { env: "gl" })]).toEqual(["100", "110"]);
  });
});

describe("#pragma and #error", () => {
  verdicts("330", {}, [
    ["#pragma optimize(off)\n#pragma debug(on)\n#pragma anything at all @"],
    ["#pragma optimize(maybe)", "warning:bad-pragma"],
    ["void f() {\n#pragma optimize(off)\n}", "bad-pragma"],
  ]);
  verdicts("300 es", { stage: "fragment" }, [["#pragma STDGL invariant(all)", "bad-pragma"]]);

  test("#error gives its text, unexpanded", () => {
    expect(messages(preprocess("#define N 1\n#error N isn't set"))).toBe("#error N isn't set");
  });

  test("preprocess keeps the directives that outlive it, and the indentation", () => {
    const source = "#version 330 core\n#extension all : warn\n#pragma debug(on)\n#define N 2\n  int a[N]; // two\n";
    expect(preprocess(source).text).toMatch(
      /^#version 330\n#extension all : warn\n#pragma debug\(on\)\n {2}int a\[ ?2 ?\];\n$/,
    );
  });
});

describe("choices that hang on the device", () => {
  const HIGH = "#ifdef GL_FRAGMENT_PRECISION_HIGH\n#endif\n";
  const DEPTH = "#if defined(GL_EXT_frag_depth)\n#endif\n";
  test.each([
    [HIGH, {}, "warning:device-assumption"],
    [HIGH + HIGH, {}, "warning:device-assumption"],
    [HIGH, { limits: { fragmentPrecisionHigh: true } }, ""],
    [`#version 300 es\n${HIGH}`, {}, ""],
    [DEPTH, {}, "warning:device-assumption"],
    [DEPTH, { extensions: [] }, ""],
    [DEPTH, { extensions: { EXT_frag_depth: true } }, ""],
    [DEPTH, { extensions: { EXT_draw_buffers: true } }, "warning:device-assumption"],
    [`#if 0\n${DEPTH}#endif\n`, {}, ""],
    ["#ifdef GL_ES\n#endif\n", {}, ""],
  ])("%j with %j → %s, in output only", (head, options, expected) => {
    const program = link([compile(`${head}void main() {}`, { stage: "fragment", ...options })]);
    expect(summary(program)).toBe("");
    expect(summary(toGlsl(program))).toBe(expected);
  });

  test("a device with no highp has neither the macro nor the qualifier", () => {
    const options = { stage: "fragment", limits: { fragmentPrecisionHigh: false } };
    expect(tokensOf("GL_FRAGMENT_PRECISION_HIGH", options)).toBe("GL_FRAGMENT_PRECISION_HIGH");
    expect(summary(check("100", "precision highp float;", options))).toBe("bad-precision");
  });
});
