import { afterAll, describe, expect, test } from "vitest";
import { chromium, closeChromium, compileInChromium } from "../../conformance/checkers/chromium.ts";
import { generateIntegerLibrary } from "../../conformance/generators/programs/integers.ts";
import type { CompileOptions } from "../../src/api/index.ts";
import { runPasses } from "../../src/ssa/passes.ts";
import { parseModule } from "../../src/ssa/text/parse.ts";
import { printModule } from "../../src/ssa/text/print.ts";
import { validate } from "../../src/ssa/validate.ts";
import { testWith } from "../support/needs.ts";
import { build, call, ES1, ES3, glslOf, lowered, scramble } from "./support.ts";

const flat = (text: string) => text.replace(/\s+/g, " ");

/** On one line, and proven to compile. */
function raised(source: string, options?: Partial<CompileOptions>): string {
  const text = glslOf(lowered(source, options));
  build(text, options);
  return flat(text);
}

/** The same from the text form, in which `; ` ends a line. */
function raisedFrom(header: string, text: string): string {
  const module = parseModule(`shader fragment ${header}\n${text.replaceAll("; ", "\n")}`);
  validate(module);
  const glsl = glslOf(module);
  build(glsl);
  return glsl;
}

describe("what the author wrote comes back", () => {
  test.each([
    "vec4 f(vec4 v, vec2 p) { v.zx = p; v.y *= 2.0; return v; }",
    "float f(float x) { float sum = 0.0; for (int i = 0; i < 4; i++) { sum += x; } return sum; }",
    "int f(int n) { while (n > 9) { n /= 2; } do { n--; } while (n > 3); return n; }",
    "int f(int x) { int y; if (x < 0) { y = 1; } else if (x < 5) { y = 2; } else { y = 3; } return y; }",
    "bool f(float x) { return x > 0.0 && (sqrt(x) < 2.0 || x == 9.0); }",
    "void f(inout float a[4], int i) { a[i] += 2.0; }",
    "void f(float x, out float y) { y = x * x; }",
    "const float PI = 3.14; float f(float r) { return PI * r; }",
    "int f(int k) { int n = 0; switch (k) { case 1: n++; case 2: n += 10; break; default: break; } return n; }",
    "void f() { for (int i = 0; i < 2; i++) { g++; } for (int i = 0; i < 3; i++) { g++; } }",
  ])("%s", (body) => {
    expect(raised(`${ES3} int g; ${body}`)).toContain(body);
  });
});

describe("names", () => {
  test("a local does not capture what is inlined past it", () => {
    const source = `${ES3} uniform float a; float f(float x) { float b = a; float r; { float a = x + 1.0; float step = a * b; r = step; } return step(r, a); }`;
    expect(raised(source)).toContain("float a_2 = x + 1.0; float step_2 = a_2 * b; return step(step_2, a);");
  });

  test("structs of one name from different scopes stay apart", () => {
    const source = `${ES3} int f() { struct S { int a; }; S s = S(1); { struct S { int b, c; }; S t = S(2, s.a); return t.c + t.b; } }`;
    expect(call(glslOf(lowered(source)), "f")).toBe(3);
  });

  test("a constant that moves to the global scope does not take a function's name", () => {
    const source = `${ES3} float f() { const float scale = 2.0; return scale; } float scale() { return f(); }`;
    expect(call(glslOf(lowered(source)), "scale")).toBe(2);
  });

  test("a uniform that hides a built-in is declared after the built-in's last use", () => {
    expect(
      raised(`${ES1} float f(float x) { return step(x, 1.0); } uniform float step; float g() { return step; }`),
    ).toMatch(/step\(x, 1.0\).* uniform float step;/);
  });

  test("the names of JavaScript are only names", () => {
    expect(
      raised(`${ES3} float constructor(float toString) { float valueOf = toString * 2.0; return valueOf; }`),
    ).toContain("float constructor(float toString) { float valueOf = toString * 2.0; return valueOf; }");
  });
});

describe("precision", () => {
  const header = "300 es webgl2";
  const signature = "function @f(m: mediump float, h: highp float): highp float (%m: mediump float, %h: highp float) {";

  test("a literal does not lower an operation", () => {
    const glsl = raisedFrom(header, `${signature}; %r: highp float = binary * %m, 1000.0; return %r; }`);
    expect(printModule(lowered(glsl))).toContain("highp float = binary *");
  });

  test("a low operand does not lower an operation", () => {
    const glsl = raisedFrom(header, `${signature}; %r: highp float = builtin exp %m; return %r; }`);
    expect(printModule(lowered(glsl))).toContain("highp float = builtin exp");
  });

  test("a high operand does not raise an operation", () => {
    const glsl = raisedFrom(header, `${signature}; %r: mediump float = binary * %h, %m; return %r; }`);
    expect(printModule(lowered(glsl))).toContain("mediump float = binary *");
  });

  test("a shader without highp gets none", () => {
    expect(
      raised("precision mediump float; uniform bool b; void main() { gl_FragColor = vec4(float(b) * 0.5); }"),
    ).not.toContain("highp");
  });

  test("a precise operation ends in a precise variable", () => {
    const source = "#version 450\n out float o; void f(float a) { precise float p = a * a + a; o = p * 2.0; }";
    expect(raised(source)).toContain("precise float p = a * a + a; o = p * 2.0;");
  });
});

describe("the initializers of globals hold for any entry", () => {
  const chain = "uniform float u; float a = u + 2.0, b = a * 3.0, c = 1.0; float f() { return a + b + c; }";
  const calls = "int n = 0; int next() { return ++n; } int a = next(), b = next(); int f() { return a + 4 * b; }";
  test.each([
    `${ES1} ${chain}`,
    `${ES1} ${chain} void main() { gl_FragColor = vec4(f()); }`,
    `#version 450\n${chain} out vec4 o; void main() { o = vec4(f()); }`,
    `#version 450\n${calls} out vec4 o; void main() { o = vec4(f()); }`,
    "#version 450\nint g() { return 4; } int a = g(); int h() { return a + 1; } int b = h(); int f() { return a + b; }",
  ])("%#", (source) => {
    expect(call(glslOf(lowered(source)), "f")).toBe(9);
  });
});

describe("WebGL 1", () => {
  test("an index stays made of counters and constants, though its value is shared", () => {
    const module = lowered(
      `${ES1} uniform float u[8]; float f() { float s = 0.0; for (int i = 0; i < 4; i++) s += u[i * 2] * u[i * 2]; return s; }`,
    );
    runPasses(module, [scramble]);
    const glsl = glslOf(module);
    build(glsl);
    expect(glsl).toMatch(/u\[(\w+) \* 2\] \* u\[\1 \* 2\]/);
  });

  test.each([
    ["i > 1 ? i - 2 : i + 2", 3412],
    ["i > 0 && i + 1 < 4 ? (i > 1 ? i - 1 : i + 1) : 3 - i", 4321],
    ["S(3 - i).k", 4321],
    [`i${" + i - i".repeat(40)}`, 1234],
  ])("an index stays whole, though a branch stands before its use: %#", (index, digits) => {
    const source = `${ES1} struct S { int k; };
      float f(bool on) {
        float a[4], x = 0.0;
        for (int i = 0; i < 4; i++) a[${index}] += on ? (x += 1.0) : 0.0;
        return dot(vec4(a[0], a[1], a[2], a[3]), vec4(1000, 100, 10, 1)) + x - 4.0;
      }`;
    expect(call(glslOf(lowered(source)), "f", [1])).toBe(digits);
  });

  test("a counter that is used after its loop", () => {
    const glsl = raisedFrom(
      "100 es webgl1",
      `function @f(): mediump int {; %last: mediump int = loop 0 (%i: mediump int) {; %c: mediump bool = binary < %i, 5
       if %c {; yield; } else {; break %i; }; continue; } continuing {; %n: mediump int = binary + %i, 2; repeat %n; }; return %last; }`,
    );
    expect(call(glsl, "f")).toBe(6);
  });

  test("arrays are made and copied part by part", () => {
    const glsl = raisedFrom(
      "100 es webgl1",
      `function @f(): mediump int {; %a: mediump int[6] = insert int[6](1, 2, 3, 4, 5, 6), 9, 0; %b: mediump int[6] = insert %a, 7, 5
       %x: mediump int = extract %a, 5; %y: mediump int = extract %b, 5; %r: mediump int = binary * %x, %y; return %r; }`,
    );
    expect(call(glsl, "f")).toBe(42);
  });

  afterAll(closeChromium);

  testWith([chromium], "Chromium takes generated programs, raised as lowered and after scrambling", async () => {
    for (let seed = 0; seed < 12; seed++) {
      const legacy = seed % 3 > 0;
      const output = legacy ? "gl_FragColor" : "color";
      const main = `uniform int u; ${legacy ? "" : "out vec4 color;"} void main() { ${output} = vec4(top(u, 1, 2)); }`;
      const module = lowered(generateIntegerLibrary(seed, legacy).source + main);
      for (const passes of [[], [scramble]]) {
        runPasses(module, passes);
        const glsl = glslOf(module);
        const verdict = await compileInChromium({ webgl: legacy ? 1 : 2, extensions: [] }, "fragment", glsl);
        expect(verdict.ok, `${verdict.log}\n${glsl}`).toBe(true);
      }
    }
  });
});

describe("what GLSL would refuse", () => {
  test("an index that has become a constant out of range", () => {
    const text = `function @f(v: vec3): float (%v: vec3) {; %1: int = binary + 5, 4; %2: float = extract %v, %1
      %3: float = extract %v, -1; %4: float = binary + %2, %3; return %4; }`;
    expect(flat(raisedFrom("450 core gl", text))).toContain("int t = 5 + 4; return v[t] + v[0];");
  });

  test("an argument that must be a constant expression", () => {
    const source = `${ES3} uniform sampler2D s; vec4 f(vec2 p) { const ivec2 by = ivec2(1, -1); return textureOffset(s, p, by * 2) + textureOffset(s, p, by); }`;
    expect(raised(source)).toContain("textureOffset(s, p, ivec2(2, -2)) + textureOffset(s, p, by)");
  });

  test("but not an index that only the default of a specialized length excludes", () => {
    const source =
      "#version 450\nlayout(constant_id = 0) const int n = 1; float f(float x) { float a[n]; a[3] = x; return a[3]; }";
    expect(raised(source, { env: "vulkan" })).toContain("float a[n]; a[3] = x; return a[3];");
  });

  test("a variable that is read in its own first assignment", () => {
    expect(raised(`${ES3} int f(int i) { int a[2]; a = int[2](a[i], 7); return a[i]; }`)).toContain("int a[2]; a = ");
  });

  test("a function that gives a value but always discards", () => {
    expect(raised(`${ES3} float f() { discard; return 1.0; }`)).toContain("return unreached;");
  });

  test("a choice between structs", () => {
    const text = `struct $S {; a: highp float; }; function @f(c: bool): $S (%c: bool) {; %r: $S = select %c, $S(1), $S(2); return %r; }`;
    expect(raisedFrom("300 es webgl2", text)).not.toContain("?");
  });
});

describe("order", () => {
  test("a sample is not sunk into a branch of ?:", () => {
    const text = `uniform @s: sampler2D; function @f(c: bool, p: vec2): vec4 (%c: bool, %p: vec2) {; %a: sampler2D = address @s
      %1: sampler2D = load %a; %2: vec4 = builtin texture %1, %p; %3: vec4 = select %c, %2, vec4(0, 0, 0, 0); return %3; }`;
    expect(flat(raisedFrom("450 core gl", text))).toContain("vec4 t = texture(s, p); return c ? t : vec4(0.0);");
  });

  test("loop parameters that swap", () => {
    const source = `${ES3} int f(int n) { int a = 1, b = 2; while (n-- > 0) { int t = a; a = b; b = t; } return a * 10 + b; }`;
    const glsl = glslOf(lowered(source));
    expect([2, 3].map((rounds) => call(glsl, "f", [rounds]))).toEqual([12, 21]);
  });
});

test("subroutines keep their names and indices for the host", () => {
  const source = `#version 450
    subroutine float Op(float x);
    layout(index = 7) subroutine(Op) float halve(float x) { return x / 2.0; }
    subroutine(Op) float negate(float x) { return -x; }
    subroutine uniform Op ops[2];
    out float color;
    void main() { color = ops[1](3.0); }`;
  expect(build(glslOf(lowered(source))).reflection.subroutines).toEqual(build(source).reflection.subroutines);
});

test("raising does not change the module", () => {
  const module = lowered(generateIntegerLibrary(1, true).source);
  const before = printModule(module);
  glslOf(module);
  expect(printModule(module)).toBe(before);
});
