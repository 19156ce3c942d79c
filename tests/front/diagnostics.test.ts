import { describe, expect, test } from "vitest";
import { compile } from "../../src/api/index.ts";
import { check, filesOf, messages, placeOf } from "./support.ts";

const GLOBALS = `precision mediump float; uniform sampler2D t; in vec2 uv; out vec4 color; float f; int i; vec3 normal;
  struct Light { vec3 position; } light; float shade(vec3 n) { return n.x; }`;
const inMain = (body) => check("300 es", `${GLOBALS}\nvoid main() {\n${body}\n}`, { stage: "fragment" });

describe("places", () => {
  test("a diagnostic is plain data, counted from 1, and ends after its last character", () => {
    const { diagnostics } = compile("void main() {\n\tint a = missing;\n}", { stage: "vertex", name: "a.vert" });
    expect(JSON.parse(JSON.stringify(diagnostics))).toEqual([
      {
        severity: "error",
        code: "undeclared",
        message: "there is no variable `missing`",
        file: "a.vert",
        line: 2,
        column: 10,
        endLine: 2,
        endColumn: 17,
        sourceLine: "\tint a = missing;",
        notes: [],
      },
    ]);
  });

  test.each([
    ["f = 1.0 + missing * 2.0;", "missing"],
    ["f = normal.xy;", "normal.xy"],
    ["f = light.colour;", "colour"],
    ["f = normal[1 + 2];", "1 + 2"],
    ["if (f * 2.0) {}", "f * 2.0"],
    ["/* é😀 */ f = missing;", "missing"],
    ["f = \\\n  missing;", "missing"],
    ["#define ID(x) x\nf = ID(1.0 + missing);", "missing"],
    ["#define BAD(x) x + missing\nf = BAD(1.0);", "BAD(1.0)"],
  ])("%j marks %s", (body, expected) => {
    const marked = inMain(body).diagnostics.map((each) => each.sourceLine.slice(each.column - 1, each.endColumn - 1));
    expect(marked).toEqual([expected]);
  });

  test("a missing semicolon is reported on its own line", () => {
    expect(check("450", "int a = 1\n\nint b;").diagnostics.map(({ line }) => line)).toEqual([2]);
  });

  test("a redefinition points at the first", () => {
    const [error] = check("450", "int a;\nfloat a;", { name: "a" }).diagnostics;
    expect([error, ...error.notes].map(placeOf)).toEqual(["a:3:7", "a:2:5"]);
  });

  test("notes lead through macros, innermost first, and then through includes", () => {
    const include = filesOf({
      outer: '#define INNER missing\n#define OUTER 1 + INNER\n#include "inner"',
      inner: "int a = OUTER;",
    });
    const [error] = check("450", '#include "outer"', { name: "main", include }).diagnostics;
    expect([error, ...error.notes].map((each) => `${placeOf(each)} ${each.message}`)).toEqual([
      "inner:1:9 there is no variable `missing`",
      "outer:1:15 in the expansion of `INNER`",
      "outer:2:19 in the expansion of `OUTER`",
      "outer:3:1 included from here",
      "main:2:1 included from here",
    ]);
  });

  test("a fault in one of `defines` is reported at its use", () => {
    const [error] = check("450", "int a = N;", { name: "a", defines: { N: "missing" } }).diagnostics;
    expect([placeOf(error), error.notes[0].file]).toEqual(["a:2:9", "<defines>"]);
  });
});

describe("a way out", () => {
  test.each([
    ["color = texture2D(t, uv);", "did you mean `texture`?"],
    ["color = textrue(t, uv);", "did you mean `texture`?"],
    ["f = nromal.x;", "did you mean `normal`?"],
    ["f = light.postion.x;", "did you mean `position`?"],
    ["Ligth other;", "did you mean `Light`?"],
    ["f = gl_fragCoord.x;", "did you mean `gl_FragCoord`?"],
    ["float3 a;", "did you mean `vec3`?"],
    ["f = lerp(f, f, f);", "did you mean `mix`?"],
    ["f = 1;", "write `1.0`"],
    ["f = f * 2;", "write `2.0`"],
    ["f = pow(f, 2);", "write `2.0`"],
    ["f = 1f;", "write `1.0`"],
    ["f = i;", "float("],
    ["f = f % 2.0;", "mod"],
    ["normal < normal;", "lessThan"],
    ["gl_FragColor = color;", "out vec4"],
    ["shade(uv);", "shade(vec3"],
    ["cross(uv, uv);", "cross(vec3, vec3)"],
    ["#defien A", "did you mean `define`?"],
  ])("%s → %s", (body, expected) => {
    const shader = inMain(body);
    expect(shader.diagnostics).toHaveLength(1);
    expect(messages(shader)).toContain(expected);
  });

  test.each([
    ["100", "float a;", "precision mediump float;"],
    ["300", "", "#version 300 es"],
    ["100", "#extension GL_EXT_frag_dept : require", "did you mean `GL_EXT_frag_depth`?"],
    ["100", "#extension WEBGL_draw_buffers : require", "`GL_EXT_draw_buffers`"],
    ["100", "uniform sampler2D t; void main() { texture(t, vec2(0)); }", "did you mean `texture2D`?"],
    ["300 es", "varying lowp vec2 uv;", "`in`"],
    ["450", "layout(locaton = 0) out vec4 c;", "did you mean `location`?"],
  ])("%s: %s → %s", (version, text, expected) => {
    expect(messages(check(version, text, { stage: "fragment" }))).toContain(expected);
  });
});

describe("every error in one run", () => {
  test("of every kind, in order", () => {
    const shader = check(
      "300 es",
      `#bogus
      int a = 1.5;
      float b = ;
      void f() {
        a = missing;
        if (a +) { a = true; }
        a = 1
        b.z.y = 1.0 @;
      }
      void g() { break; }`,
    );
    expect(shader.diagnostics.map(({ line }) => line).join()).toMatch(/^2,3,4,6,7,7,8,(9,)+11$/);
  });
});

describe("one mistake is one error", () => {
  test.each([
    "f = sin(missing.x[0] * 2.0) + missing; missing++;",
    "color = vec4(missing(1), 1.0).xyzw; missing(2);",
    "Missing a = Missing(1); a.x = 1; f = a;",
    "float a = ; f = a;",
    "float a = 1.0 +, b = 2.0; f = a + b;",
    "float a = true; f = a;",
    "const int n = missing; float a[n]; a[2] = 1.0; switch (i) { case n: break; }",
    "float a[-1]; a[0] = 1.0;",
    "float a = 1.0\nfloat b = a; f = b;",
    "f = (1.0 + 2.0; f = 1.0;",
    "f = sin(1.0)); f = 1.0;",
    "if (f > ) { f = 1.0; } else { f = 2.0; }",
    "if f > 1.0 { f = 1.0; } else { f = 2.0; }",
    "if (f > 1.0 { f = 1.0; } f = 2.0;",
    "if (f > 1.0) f = ; else f = 2.0;",
    "for (int k = 0, k < 2, k++) { f += float(k); break; }",
    "for (k = 0; k < 2; k++) { f += float(k); }",
    "do { f++; } while (f < ); f = 1.0;",
    "switch (i) { case 0 f = 1.0; break; case 1: break; }",
    "switch (f) { case 0: break; case 1: break; }",
    "#define F(a) a\nf = F(1.0, 2.0) + 1.0;",
    "#define BAD missing\nf = BAD; f = BAD;",
    "float input = 1.0; f = input; input = f;",
    "float sample = 1.0; f = sample * sample;",
    "if (f > 1.0) { f = 1.0;",
    "f = 1.0; } f = 2.0; color = vec4(f);",
    "f = (float) i;",
    "vec3 a = { 1.0, 2.0, 3.0 }; f = a.x;",
  ])("%j", (body) => {
    const shader = inMain(body);
    expect(shader.diagnostics, messages(shader)).toHaveLength(1);
  });

  test.each([
    "struct S { int a; }\nvoid main() { S s; s.a = 1; }",
    "struct S { int a int b; }; void main() { S s = S(1, 2); s.b = s.a; }",
    "struct S { Missing a; int b; }; void main() { S s; s.a.x = s.b; }",
    "uniform B { int a int b; }; void main() { a + b; }",
    "uniform B { int a; }\nvoid main() { a; }",
    "uniform float a\nvoid main() { a; }",
    "unifrom float a; void main() { a; }",
    "uniform flaot a; void main() { a * 2.0; }",
    "int f(int a int b) { return a + b; } void main() { f(1, 2); }",
    "int f(Missing a) { return a; } void main() { f(1); }",
    "int f(a) { return a; } void main() { f(1); }",
    "Missing f() { return 1; } void main() { int a = f(); }",
    "int f() { return 1 } void main() { f(); }",
    "void f() { if (true) { }\nvoid g() {}\nvoid main() { f(); g(); }",
    "layout(location = ) in vec4 a; void main() { a; }",
    "attribute vec4 a; void main() { gl_Position = a; }",
    "void main() {} }",
    "void main( { }",
    "#if MISSING\nint a;\n#else\nfloat a;\n#endif\nvoid main() { a; }",
    "#extension GL_EXT_unheard_of : require\nvoid main() {}",
  ])("%j", (text) => {
    const shader = check("300 es", text, { library: false });
    expect(shader.diagnostics, messages(shader)).toHaveLength(1);
  });
});
