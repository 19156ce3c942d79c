// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the holes under test
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compile, link } from "../../src/api/index.ts";
import { minifySource, minifyTemplate } from "../../src/api/minify.ts";
import { renderFragment } from "../../src/api/run.ts";
import { shortestFloat } from "../../src/service/minify/numbers.ts";

const minified = (source, options) => minifySource(source, options).text;

describe("blanks and comments", () => {
  test.each([
    ["a = b - -c + +d; // why\nx /= y / *z;", "a=b- -c+ +d;x/=y/ *z;"],
    ["\n  x = 1;\n\n", "\nx=1;\n"],
    ["x; // no line end", "x;\n"],
    ["\n#version 300 es\r\nx ;", "#version 300 es\nx;"],
    ["/*! MIT */ a ; // @license X\n b; /* gone */", "/*! MIT */a;// @license X\nb; "],
    ["lo\\\nng = 0xE + 1;", "long=0xE +1;"],
    ["void f() {}\nattribute vec3 p;\nattribute vec3 q;", "void f(){}\nattribute vec3 p;attribute vec3 q;"],
    ["a  =\n\n /* one\ntwo */ __LINE__ ;", "a =\n\n\n__LINE__ ;"],
    ["a;\n/*! MIT */ #define X 1\nb;", "a;/*! MIT */\n#define X 1\nb;"],
    ["x = y - __DIST__;", "x=y- __DIST__;"],
  ])("%j", (source, expected) => {
    expect(minified(source)).toBe(expected);
  });
});

describe("directives", () => {
  test.each([
    ["#if defined( A ) && B > 0 // c\nx;\n  #  else\n#endif /* A */", "#if defined(A)&&B>0\nx;\n#else\n#endif"],
    ["#define F( a, b )   clamp( a,\\\n  0.0, b )", "#define F(a,b) clamp( a, 0.0, b )"],
    ["#define A  (1.0)\n#define B/**/(x)\n#define C", "#define A (1.0)\n#define B (x)\n#define C"],
    ["\t#include <common> // c\n#include<a>(b, c)[0..2]", " #include <common>\n#include<a>(b, c)[0..2]"],
    ["#error don't // stay\n", "#error don't // stay\n"],
  ])("%j", (source, expected) => {
    expect(minified(source)).toBe(expected);
  });

  test("three unrolls the loops that it unrolled before, and no others", () => {
    const pattern =
      /#pragma unroll_loop_start\s+for\s*\(\s*int\s+i\s*=\s*\d+\s*;\s*i\s*<\s*\d+\s*;\s*i\s*\+\+\s*\)\s*{[\s\S]+?}\s+#pragma unroll_loop_end/;
    const loop = (comment) =>
      `float f(float a) {\n#pragma unroll_loop_start\n${comment}for ( int i = 0; i < 2; i ++ ) {\n a += 1.0;\n}\n#pragma unroll_loop_end\nreturn a; }`;
    expect(minified(loop(""))).toMatch(pattern);
    expect(minified(loop("// no\n"))).not.toMatch(pattern);
  });
});

describe("numbers", () => {
  test.each([
    ["x = 0.50 * 1000.0 + 0.0001 + 1.0f + 010 + 0.0;", "x=.5*1e3+1e-4+1.f+010+0.;"],
    ["vec3(1.0, -0.0, 0.5) + max(1.0, 2.0)", "vec3(1,-0.,.5)+max(1.,2.)"],
    ["x = NUM_DIR_LIGHTS.0 * __N__.0001;", "x=NUM_DIR_LIGHTS.0*__N__.0001;"],
    ["x = PASTE(1.0, a * 2.0 * b, 0.5);", "x=PASTE(1.0,a*2.*b,0.5);"],
  ])("%s", (source, expected) => {
    expect(minified(source)).toBe(expected);
  });

  test("the shortest spelling is a float of the same value", () => {
    const holds = (text) => {
      expect(Number(shortestFloat(text))).toBe(Number(text));
      expect(shortestFloat(text)).toMatch(/[.e]/);
    };
    fc.assert(fc.property(fc.stringMatching(/^[015]{1,6}\.[015]{0,6}(e[-+]?\d)?$/), holds), { seed: 1, numRuns: 500 });
  });
});

describe("holes", () => {
  test.each([
    ["x = ${n}.0 + 1.0${e} - ${m} ;", "x= ${n}.0+1.0${e} - ${m} ;"],
    ["a;\n${lines} b ;\nc ;\nd;", "a;\n${lines} b;\nc;d;"],
    ["a;\n{{header}}\nlight{X} . b = %count% ;", "a;\n{{header}}\nlight{X} .b= %count% ;"],
  ])("%j", (source, expected) => {
    expect(minified(source)).toBe(expected);
  });

  test("a template keeps its holes, in comments and directives too", () => {
    expect(minifyTemplate(["#define N ", "\n// ", "\nx  = ", ".0 ;"]).parts).toEqual([
      "#define N ",
      "\n// ",
      "\nx= ",
      ".0;",
    ]);
  });
});

test("what the application searches for stays", () => {
  const source = "x ;\nvoid main() {\n vec4 c = vec4( d, 1.0 );\n y = 1.0; // HERE\n z ; }";
  expect(minified(source, { keep: ["vec4( d, 1.0 );", "// HERE"] })).toBe(
    "x;\nvoid main() {\nvec4 c=vec4( d, 1.0 );\ny=1.; // HERE\n z;}",
  );
  expect(minified("x = y - OFFSET;", { keep: ["OFFSET"] })).toBe("x=y- OFFSET;");
});

describe("functions", () => {
  const SPARE = "float g(float a, float b) { return a + b; }\n";
  const withSpares = (source) =>
    minified(SPARE + source, { keep: ["// HERE"] }).replace("float g(float a,float b){return a+b;}", "");

  test("a closed one gets short names that the text has declared, and loses braces", () => {
    expect(
      withSpares(
        "float f(const in float value) { float twice = g(value, value); float n = 1.0; if (twice > n) { return twice; } return n; }",
      ),
    ).toBe("float f(const float a){float b=g(a,a),n=1.;if(b>n)return b;return n;}");
  });

  test.each([
    ["an unknown name", "", "value += BIAS;"],
    ["an unknown call", "", "value = saturate(value);"],
    ["an include", "", "\n#include <chunk>\n"],
    ["a hole", "", "${more}"],
    ["a hole in a condition", "", "\n#if ${test}\n#endif\n"],
    ["a kept text before a directive", "", "// HERE\n#ifdef A\n#endif\n"],
    ["a kept text in a directive", "", "\n#ifdef A\n#endif // HERE\n"],
    ["a macro that names the local", "#define TWICE value * 2.0\n", "value = TWICE;"],
    ["a macro that may be overridden", "#ifndef K\n#define K 2.0\n#endif\n", "value *= K;"],
    ["a name declared under another condition", "#ifdef A\nfloat k;\n#endif\n", "value *= k;"],
    ["a local declared under a condition", "", "\n#ifdef A\nfloat k;\n#endif\nvalue *= k;"],
    ["braces split by a conditional", "", "\n#ifdef A\nif (true) {\n#else\n{\n#endif\n}"],
  ])("one with %s keeps its locals and braces", (_, before, statement) => {
    const text = withSpares(`${before}float f(float value) { ${statement} if (true) { return value; } }`);
    expect(text).toContain("float f(float value)");
    expect(text).toContain("{return value;}");
  });

  test("the locals of main and of chunks stay", () => {
    expect(withSpares("void main(){ float value = 1.0; }")).toBe("void main(){float value=1.;}");
    expect(withSpares("float value = 1.0; if (x) { float other = value; }")).toBe(
      "float value=1.;if(x){float other=value;}",
    );
  });

  test("no name is used that a later macro may have taken", () => {
    expect(minified("float f(float value) { return value; }")).toBe("float f(float value){return value;}");
    expect(withSpares("#include <chunk>\nfloat f(float value) { return value; }")).toContain("value");
  });

  test("shadowing and a dangling else draw what they drew", () => {
    const source = `precision highp float;
      ${SPARE} float h(float c, float d, float e) { return c; }
      float level = 0.25, a = 0.125;
      float f(float amount) {
        float total = level + a;
        { float level = level * 2.0; total += level; }
        if (amount > 1.0) { for (int i = 0; i < 1; i++) { if (amount > 5.0) { total = 9.0; } } } else { total = 7.0; }
        float first = total; float second = first + amount;
        return second;
      }
      void main() { gl_FragColor = vec4(f(2.0), f(0.0), f(6.0), 1.0); }`;
    const pixel = (text) => [
      ...renderFragment(link([compile(text, { stage: "fragment" })]), { width: 1, height: 1 }).pixels,
    ];
    expect(minified(source)).not.toContain("amount");
    expect([pixel(source), pixel(minified(source))]).toEqual(Array(2).fill([2.875, 7, 15, 1]));
  });
});

test("bad input is an error that names its place, and comes back unchanged", () => {
  expect(minifySource("a;\r\n b /* c", { name: "f.glsl" })).toMatchObject({
    ok: false,
    text: "a;\r\n b /* c",
    diagnostics: [{ code: "unclosed-comment", file: "f.glsl", line: 2, column: 4 }],
  });
  expect(() => minifySource("", { keeps: [] })).toThrow(/keeps is unknown/);
  expect(minifySource(`float f(float a) ${"{".repeat(5000)}${"}".repeat(5000)}`).ok).toBe(true);
});
