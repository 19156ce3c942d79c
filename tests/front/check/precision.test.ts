import { describe, expect, test } from "vitest";
import { dumpExpression } from "../../../src/tree/dump.ts";
import { expressionOf, verdicts } from "../support.ts";

const GLOBALS = `precision mediump float;
  lowp float l; float m; highp float h; lowp int li; highp int hi; lowp vec4 lv; lowp float la[2]; bool b;
  struct S { lowp float low; highp float high; } s;
  uniform sampler2D plain; uniform highp sampler2D fine;
  lowp float low(highp float x) { return x; }`;

describe("the precision of an expression", () => {
  test.each([
    ["l + m", "mediump"],
    ["l * h", "highp"],
    ["l * 2.0", "lowp"],
    ["-l", "lowp"],
    ["1.0 + 2.0", null],
    ["l < h", null],
    ["l = h", "lowp"],
    ["b ? l : h", "highp"],
    ["h > 0.0 ? l : l", "lowp"],
    ["(h, l)", "lowp"],
    ["li << hi", "lowp"],
    ["la[hi]", "lowp"],
    ["lv.xy", "lowp"],
    ["s.low", "lowp"],
    ["vec2(l, h)", "highp"],
    ["float(li)", "lowp"],
    ["low(h)", "lowp"],
    ["sin(l)", "lowp"],
    ["mix(l, l, h)", "highp"],
    ["texture(plain, vec2(h))", "lowp"],
    ["texture(fine, vec2(l))", "highp"],
    ["textureSize(plain, 0)", "highp"],
    ["floatBitsToInt(l)", "highp"],
    ["packHalf2x16(lv.xy)", "highp"],
    ["unpackHalf2x16(uint(hi))", "mediump"],
    ["bitCount(hi)", "lowp"],
    ["bitfieldExtract(li, hi, hi)", "lowp"],
    ["gl_FragCoord", "highp"],
    ["gl_PointCoord", "mediump"],
  ])("%s is %s", (text, expected) => {
    expect(expressionOf("310 es", GLOBALS, text, "fragment").precision).toBe(expected);
  });

  test("is each operation's own", () => {
    expect(dumpExpression(expressionOf("310 es", GLOBALS, "l * l + h", "fragment"))).toBe(
      "(+ highp float (* lowp float l l) h)",
    );
  });
});

describe("default precision", () => {
  test.each([
    ["vertex", "float x", "highp"],
    ["vertex", "int x", "highp"],
    ["fragment", "int x", "mediump"],
    ["fragment", "precision lowp int; uvec2 x", "lowp"],
    ["vertex", "precision lowp float; precision mediump float; mat2 x", "mediump"],
    ["vertex", "{ precision lowp float; } float x", "highp"],
    ["vertex", "float x; precision lowp float", "highp"],
  ])("%s: %s → %s", (stage, declarations, expected) => {
    expect(expressionOf("300 es", "", `${declarations}; x`, stage).precision).toBe(expected);
  });

  verdicts("300 es", { stage: "fragment" }, [
    ["float a; vec2 b; float f(float c) { return c; }", "missing-precision"],
    ["struct S { float a; };", "missing-precision"],
    ["void f() { precision lowp float; } float a;", "missing-precision"],
    ["uniform sampler3D t;", "missing-precision"],
    ["uniform sampler2D t; uniform samplerCube c; bool b; int i;"],
    ["out lowp vec4 c; void main() { c = vec4(1.0) * 0.5; }"],
    ["precision highp vec2;", "bad-precision"],
    ["precision highp uint;", "bad-precision"],
    ["highp bool b;", "bad-precision"],
    ["struct S { int a; }; highp S s;", "bad-precision"],
  ]);
  verdicts("330", { stage: "fragment" }, [["float a; lowp float b; precision highp float;"]]);
});
