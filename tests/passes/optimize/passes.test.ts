import { describe, expect, test } from "vitest";
import { toGlsl } from "../../../src/api/glsl.ts";
import { reread, statistics } from "../../../src/api/verify.ts";
import { checked, ES1, ES3, fast, programOf, small } from "./support.ts";

const HEAD = `${ES3}uniform float x, y; uniform int n; uniform vec4 v, w; uniform mat3 m; out vec4 o;\n`;
const main = (body, before = "") => `${HEAD}${before}\nvoid main() { ${body} }`;

describe.each([
  ["constants fold and spread", "float a = 2.0, b = a * 3.0; o = vec4(sqrt(b + 3.0) * x);", "", "o = vec4(3.0 * x);"],
  ["swizzles compose", "vec4 a = v.wzyx; o = a.wzyx.xxyy;", "", "o = v.xxyy;"],
  [
    "components are read where they were made",
    "vec4 a; a.xy = v.zw; a.z = x; a.w = 1.0; o = a.zxyw;",
    "",
    "o = vec4(x, v.zw, 1.0);",
  ],
  [
    "equal operations are shared",
    "o = vec4(x * y + 1.0, y * x, 0.0, 0.0);",
    "",
    "float t = x * y; o = vec4(t + 1.0, t, 0.0, 0.0);",
  ],
  [
    "vector operations are rebuilt",
    "o.x = v.x * w.x; o.y = v.y * w.y; o.z = v.z * w.z; o.w = v.w * w.w;",
    "",
    "o = v * w;",
  ],
  ["equal components are computed once", "o = sin(vec4(x)) * vec4(y);", "", "o = vec4(sin(x) * y);"],
  ["dead components are not computed", "o = vec4((sin(v) + w).y);", "", "o = vec4(sin(v.y) + w.y);"],
  [
    "dead branches go",
    "bool on = false; o = v; if (on) o = w; switch (on ? 1 : 2) { case 1: o *= 2.0; case 2: o += x; case 3: o -= y; break; default: o = w; }",
    "",
    "o = v + x - y;",
  ],
  [
    "a condition is known in its branch",
    "bool c = x > 0.0; o = v; if (c) o = c ? sin(w) : cos(w);",
    "",
    "o = x > 0.0 ? sin(w) : v;",
  ],
  ["a branch becomes a select", "if (x > y) o = v; else o = w;", "", "o = x > y ? v : w;"],
  ["a loop with no effect goes", "float s = 0.0; for (int i = 0; i < n; i++) s += x; o = v;", "", "o = v;"],
  [
    "a short loop is unrolled",
    "o = v; for (int i = 0; i < 3; i++) { if (i == 1) continue; o *= w[i]; }",
    "",
    "o = v * w.x * w.z;",
  ],
  ["a single round is no loop", "o = v; do { if (x > 0.0) break; o = w; } while (false);", "", "o = x > 0.0 ? v : w;"],
  [
    "an array of constant indices becomes values",
    "float a[3]; for (int i = 0; i < 3; i++) a[i] = v[i]; o = vec4(a[2], a[0], a[1], 0.0);",
    "",
    "o = vec4(v.zxy, 0.0);",
  ],
  [
    "a global becomes a value",
    "bump(); bump(); o = vec4(g);",
    "float g = 1.0; void bump() { g *= x; }",
    "o = vec4(x * x);",
  ],
  [
    "early returns become a choice",
    "o = f(x);",
    "vec4 f(float a) { if (a > 0.0) return v; return w; }",
    "o = x > 0.0 ? v : w;",
  ],
  [
    "arguments are copied in and out",
    "float a = x; swap(a, a); o = vec4(a);",
    "void swap(inout float p, inout float q) { p += 1.0; q *= 2.0; }",
    "o = vec4(x * 2.0);",
  ],
  [
    "a struct is split",
    "S s = S(x, v); if (y > 0.0) s.a = y; o = s.b * s.a;",
    "struct S { float a; vec4 b; };",
    "o = v * (y > 0.0 ? y : x);",
  ],
  ["a column is read from the uniform", "mat3 c = m; o = vec4(c[1], c[2].x);", "", "o = vec4(m[1], m[2].x);"],
])("%s", (_, body, before, expected) => {
  test("for speed", () => {
    const names = /\b(?:float|vec4|bool) (\w+) = ([^;]*); /;
    let text = fast(main(body, before)).slice("void main() { ".length, -" }".length);
    // The author's names stay on values with one use; here they would only be noise.
    for (let match = names.exec(text); match !== null && match[1] !== "t"; match = names.exec(text)) {
      text = text.replace(match[0], "").replace(new RegExp(`\\b${match[1]}\\b`), `(${match[2]})`);
    }
    expect(text.replace(/[()]/g, "")).toBe(expected.replace(/[()]/g, ""));
  });
  test("for size", () => {
    expect(small(main(body, before))).not.toMatch(/\s\s/);
  });
});

test("what every round computes alike leaves the loop", () => {
  expect(fast(main("o = v; for (int i = 0; i < n; i++) o = o * sin(x) + 1.0;"))).toMatch(/sin\(x\);.*for \(/);
});

test("a return that only some ways reach is inlined with a flag", () => {
  const f = "float f() { if (x > 0.0) { if (y > 0.0) return 1.0; o.x += 1.0; } o.y += 1.0; return 2.0; }";
  expect(fast(main("o = v; o.z = f();", f))).not.toContain("return");
});

test("a function that stays loses the parameters that it has no use for", () => {
  const f =
    "float f(float a, float k, float idle, out float spare) { spare = a; for (int i = 0; i < n; i++) { if (a > k) return a; a += y; } return 0.0; }";
  const text = fast(main("float s; o = vec4(f(x, 2.0, v.x, s), f(y, 2.0, v.y, s), 0.0, 0.0);", f));
  expect(text).toMatch(/^float f\(float a\) \{/);
});

test("an overwritten store goes", () => {
  const text = fast(main("float a[4]; a[n & 3] = x; a[n & 3] = y; a[0] = 1.0; o = vec4(a[n & 3]);"));
  expect(text).not.toContain("= x");
});

test("a sample stays out of a branch, and before a discard", () => {
  const source = `${ES3}uniform sampler2D s; in vec2 uv; out vec4 o;
    void main() { vec4 c = texture(s, uv); if (uv.x > 0.9) discard; o = uv.y > 0.5 ? c : vec4(0.0); }`;
  expect(small(source)).toMatch(/texture.*discard/);
});

describe("precision", () => {
  const head = "precision mediump float; uniform highp float h; uniform float l; uniform lowp sampler2D s;\n";

  test("an inlined highp parameter still makes its operations highp", () => {
    const source = `${head}highp float square(highp float a) { return a * a; } void main() { gl_FragColor = vec4(square(l) / 65536.0); }`;
    expect(small(source)).toMatch(/^precision highp float;.*uniform mediump float l;.*\{float (\w)=l;.*\1\*l/);
  });

  test("an inlined mediump parameter does not make its operations highp", () => {
    const source = `${head}float square(float a) { return a * a; } void main() { gl_FragColor = vec4(square(h)); }`;
    expect(small(source)).toMatch(/\{float (\w)=h;.*\1\*\1/);
  });

  test("a highp constant is not rounded by the mediump beside it", () => {
    const source = `${head}void main() { highp vec2 p; p.x = l; p.y = 100001.0; gl_FragColor = vec4(dot(p, vec2(h))); }`;
    expect(small(source)).toMatch(/const (highp )?float \w=100001\./);
  });

  test("a sampler keeps the precision of the parameter that it was passed to", () => {
    const source = `${head}highp vec4 get(highp sampler2D t) { return texture2D(t, vec2(l)); } void main() { gl_FragColor = get(s); }`;
    expect(small(source)).toContain("highp sampler2D");
  });
});

describe("exactness", () => {
  const vertex = (qualifier) => ({
    vertex: `attribute vec4 p; ${qualifier} void main() { gl_Position = p * 3.0 * 7.0; }`,
  });
  const textOf = (sources, options = {}) => checked(sources, { optimize: "speed", ...options }).stages.vertex;

  test("factors are joined by default", () => expect(textOf(vertex(""))).toContain("p * 21.0"));
  test("but not with `exact`", () => expect(textOf(vertex(""), { exact: true })).toContain("p * 3.0 * 7.0"));
  test("nor for an invariant output", () =>
    expect(textOf(vertex("invariant gl_Position;"))).toContain("p * 3.0 * 7.0"));
  test("nor for a precise one", () => {
    const source = "#version 400\nin vec4 p; void main() { precise vec4 q = p * 3.0 * 7.0 + p; gl_Position = q; }";
    expect(textOf({ vertex: source })).toMatch(/precise vec4 q = p \* 3.0 \* 7.0 \+ p/);
  });
});

describe("what WebGL demands of the output", () => {
  test("a loop keeps its header when only a part of a struct leaves it", () => {
    const source = `${ES1}uniform float x; struct S { vec3 a; vec3 b; };
      void f(inout S s) { for (int i = 0; i < 40; i++) { if (s.b.x > x) return; s.b += s.a; s.a *= 0.5; } }
      void main() { S s = S(vec3(x), vec3(0.0)); f(s); for (int i = 0; i < 40; i++) f(s); gl_FragColor = s.a.xyzx; }`;
    expect(small(source)).not.toContain(";;");
  });

  test("no built-in function is called where a uniform hides it", () => {
    const source = `${ES1}float size(vec2 a) { return length(a); } uniform float length; uniform vec2 fract;
      void main() { gl_FragColor = vec4(sqrt(dot(fract, fract)) + length, size(fract), mod(fract, 1.0)); }`;
    expect(fast(source)).toContain("mod(fract, 1.0)");
    expect(small(source)).toMatch(/length\(.*float length/);
  });

  test("a step of zero stays a step", () => {
    expect(
      fast(
        `${ES1}uniform float x; void main() { float s = 0.0; for (int i = 0; i < 1; i += 0) { s += 1.0; if (s > min(x, 9.0)) break; } gl_FragColor = vec4(s); }`,
      ),
    ).toContain("i += 0");
  });

  test.each([
    "do { discard; } while (false);",
    "bool stop = false; for (;;) { o += 1.0; if (o.x > y) discard; if (stop) break; }",
  ])("no loop is left endless: %s", (loop) =>
    expect(fast(main(`o = v; if (x > 0.5) { ${loop} }`))).not.toContain("for"),
  );

  test("an output that was written somewhere still is", () => {
    const { stages } = toGlsl(programOf(main("bool on = false; if (on) o = v;")), { optimize: "speed" });
    expect(stages.fragment).toContain("o = vec4(0.0)");
  });

  test("a shader that ran for each sample still does", () => {
    const source = "#version 400\nout vec4 o; void main() { o = vec4(gl_SampleID * 0); }";
    expect(toGlsl(programOf(source), { optimize: "speed" }).stages.fragment).toContain("gl_SampleID");
  });
});

describe.each(["speed", "size"])("budgets, for %s", (optimize) => {
  const rebuilt = (source) => {
    const program = programOf(source);
    const output = toGlsl(program, { optimize });
    const again = reread(program, output);
    expect(again.diagnostics).toEqual([]);
    return { length: output.stages.fragment.length, ...statistics(again).fragment };
  };
  const count = (length, item) => Array.from({ length }, (_, index) => item(index)).join("\n");

  test("a call tree that doubles 40 times", () => {
    const tree = count(40, (index) => `float f${index + 1}(float a) { return f${index}(a) * f${index}(a + 1.0); }`);
    expect(rebuilt(main("o = vec4(f40(x));", `float f0(float a) { return sin(a); }\n${tree}`)).length).toBeLessThan(
      100_000,
    );
  });

  test("a billion rounds, and short loops nested twelve deep", () => {
    expect(rebuilt(main("o = v; for (int i = 0; i < 1000000000; i++) o = sin(o);")).length).toBeLessThan(400);
    const nest = count(12, (index) => `for (int i${index} = 0; i${index} < 4; i${index}++)`);
    expect(rebuilt(main(`o = v; ${nest} o = sin(o);`)).length).toBeLessThan(10_000);
  });

  test("inlining and long sums make nothing too deep for Chromium", () => {
    const chain = count(
      200,
      (index) => `float f${index + 1}(float a) { if (a > ${index}.0) a = f${index}(a * y); return a; }`,
    );
    rebuilt(main("o = vec4(f200(x));", `float f0(float a) { return sin(a); }\n${chain}`));
    const returns = count(150, (index) => `if (x < ${index}.0) return sin(y + ${index}.0);`);
    rebuilt(main("o = vec4(f());", `float f() { ${returns} return 0.0; }`));
    expect(rebuilt(main(`o = v; ${count(3000, () => "o = o * w + x;")}`)).arithmetic).toBe(6000);
  });
});
