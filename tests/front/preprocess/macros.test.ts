import { describe, expect, test } from "vitest";
import { preprocess } from "../../../src/api/index.ts";
import { summary, tokensOf, withVersion } from "../support.ts";

describe("expansion", () => {
  test.each([
    ["an object-like macro", "#define A 1 + 2\nA * A", "1 + 2 * 1 + 2"],
    ["an empty macro", "#define A\n[A]", "[ ]"],
    ["a space before the parenthesis", "#define A (x)\nA", "( x )"],
    ["a comment before the parenthesis", "#define A/**/(x)\nA", "( x )"],
    ["a name with no call", "#define F(x) x\nF + F(1)", "F + 1"],
    ["no parameters", "#define F() 1\nF() F ( )", "1 1"],
    ["empty arguments", "#define F(a, b) [a|b]\nF(,) F(1,)", "[ | ] [ 1 | ]"],
    ["commas in parentheses", "#define F(a, b) b a\nF((1, 2), g(3, 4))", "g ( 3 , 4 ) ( 1 , 2 )"],
    ["a call over several lines", "#define F(a, b) a b\nF\n(\n1,\n2\n)", "1 2"],
    ["a call in an argument", "#define F(x) (x)\nF(F(F(1)))", "( ( ( 1 ) ) )"],
    ["late binding", "#define A B\n#define B 1\nA\n#undef B\n#define B 2\nA", "1 2"],
    ["a macro that names itself", "#define A A + 1\nA", "A + 1"],
    ["macros that name each other", "#define A B a\n#define B A b\nA B", "A b a B a b"],
    ["a frozen name in an argument", "#define A x A\n#define ID(y) y\nID(ID(A))", "x A"],
    ["a call completed by the source", "#define G F\n#define F(x) [x]\nG(1)", "[ 1 ]"],
    ["a macro as an argument", "#define CALL(f) f(2)\n#define F(x) x x\nCALL(F)", "2 2"],
    ["a comma out of a macro", "#define P 1, 2\n#define G(a, b) b a\n#define F(x) G(x)\nF(P)", "2 1"],
    ["a parenthesis out of a macro", "#define L (\n#define F(x) x\nF L 1)", "F ( 1 )"],
    ["a parameter that hides a macro", "#define x 9\n#define F(x) x\nF(1)", "1"],
    ["a keyword as a macro", "#define float int\nfloat", "int"],
    ["tokens that must stay apart", "#define M -\n#define E\n-M +E+", "- - + +"],
    ["a continued line", "#define A 1 \\\n 2\nA", "1 2"],
    ["a continued name", "#define AB 1\nA\\\nB", "1"],
    ["a continued comment", "1 // \\\n2\n3", "1 3"],
    ["a comment over lines in a directive", "#define A 1 /*\n*/ 2\nA", "1 2"],
    ["a directive after a comment", "/* c */ # /* c */ define A 1\nA", "1"],
    ["an empty directive", "#\n1", "1"],
    ["the names of Object's members", "#define constructor 1\nconstructor toString __proto__", "1 toString __proto__"],
    ["the same definition twice", "#define A(x) x  +  1\n#define A(x) x /**/ + 1\nA(2)", "2 + 1"],
  ])("%s", (_name, text, expected) => expect(tokensOf(withVersion("450", text))).toBe(expected));

  test("rescans a result together with the tokens after it, but never itself", () => {
    const text =
      "#define n 2\n#define f(a) f(n * (a))\n#define g f\n#define z z[0]\n#define t(a) a\nf(f(z)) t(t(g)(0) + t)(1)";
    expect(tokensOf(withVersion("450", text))).toBe("f ( 2 * ( f ( 2 * ( z [ 0 ] ) ) ) ) f ( 2 * ( 0 ) ) + t ( 1 )");
  });
});

describe("pasting", () => {
  const JOIN = "#define J(a, b) a ## b\n#define X(a, b) J(a, b)\n#define N 3\n";
  test.each([
    ["J(vec, 3)", "vec3"],
    ["J(1, 2) J(1, u) J(1., 5)", "12 1u 1.5"],
    ["J(+, =) J(<, <)", "+= <<"],
    ["J(vec, N) X(vec, N)", "vecN vec3"],
    ["J(, a) J(b, ) [J(,)]", "a b [ ]"],
    ["J(a b, c d)", "a bc d"],
    ["#define ab 7\nJ(a, b)", "7"],
    ["#define T(a, b, c) a ## b ## c\nT(x, y, z) T(x, , z) T(, , z)", "xyz xz z"],
    ["#define O a ## b\nO", "ab"],
    ["X(v, __LINE__)", "v5"],
  ])("%j gives %s", (text, expected) => expect(tokensOf(withVersion("450", JOIN + text))).toBe(expected));
});

describe("predefined macros", () => {
  test.each([
    ["100", "__VERSION__ GL_ES GL_core_profile", "100 1 GL_core_profile"],
    ["300 es", "__VERSION__ GL_ES GL_FRAGMENT_PRECISION_HIGH", "300 1 1"],
    ["140", "GL_ES GL_core_profile", "GL_ES GL_core_profile"],
    ["150", "GL_core_profile GL_compatibility_profile", "1 GL_compatibility_profile"],
    ["330 compatibility", "GL_compatibility_profile", "1"],
    ["450", "VULKAN GL_ARB_gpu_shader5 GL_OES_texture_3D", "VULKAN 1 GL_OES_texture_3D"],
    ["450", "__LINE__ __FILE__\n__LINE__", "2 0 3"],
    ["450", "#define L __LINE__\n\nL", "4"],
    ["450", "#define A \\\n1\n__LINE__", "4"],
  ])("%s: %j", (version, text, expected) => expect(tokensOf(withVersion(version, text))).toBe(expected));

  test("VULKAN is 100 in the vulkan environment", () => {
    expect(tokensOf("#version 450\nVULKAN", { env: "vulkan" })).toBe("100");
  });
});

describe("defines", () => {
  test.each([
    [{ A: true }, "A", "1"],
    [{ A: false, B: undefined }, "A B", "A B"],
    [{ A: 0, B: 1.5, C: "x + y", D: "" }, "A B C D", "0 1.5 x + y"],
    [{ "SQUARE(x)": "x * x" }, "SQUARE(2)", "2 * 2"],
    [{ A: "B", B: 2 }, "A", "2"],
    [{ A: 1 }, "#undef A\nA", "A"],
    [{ A: 1, B: 2 }, "__LINE__", "1"],
    [{ A: 1 }, "#version 300 es\nA __LINE__", "1 2"],
    [{ A: "1 // note", B: 2 }, "A B", "1 2"],
  ])("%j in %j", (defines, source, expected) => expect(tokensOf(source, { defines })).toBe(expected));
});

describe("mistakes", () => {
  test.each([
    ["#define", "syntax"],
    ["#define 1 2", "syntax"],
    ["#define F(a,) a", "syntax"],
    ["#define F(a b) a", "syntax"],
    ["#define F(a, a) a", "redefinition"],
    ["#define F(...) 1", "syntax"],
    ["#define S(a) #a", "syntax"],
    ["#define A 1\n#define A 2", "redefinition"],
    ["#define A 1+2\n#define A 1 + 2", "redefinition"],
    ["#define F(a) a\n#define F(b) b", "redefinition"],
    ["#define GL_MINE 1", "reserved-name"],
    ["#define __LINE__ 1", "reserved-name"],
    ["#undef __VERSION__", "reserved-name"],
    ["#define defined 1", "reserved-name"],
    ["#define A__B 1", "warning:reserved-name"],
    ["#undef A B", "syntax"],
    ["#define F(a) a\nF(1, 2)", "macro-arguments"],
    ["#define F(a, b) a\nF(1)", "macro-arguments"],
    ["#define F() 1\nF(1)", "macro-arguments"],
    ["#define F(a) a\nF(1", "macro-arguments"],
    ["#define A ## b", "bad-paste"],
    ["#define A b ##", "bad-paste"],
    ["#define J(a, b) a ## b\nJ(+, x)", "bad-paste"],
    ["#defin A", "unknown-directive"],
    ["#error stop", "error-directive"],
    ["/* open", "unclosed-comment"],
  ])("%j → %s", (text, expected) => expect(summary(preprocess(withVersion("450", text)))).toBe(expected));
});
