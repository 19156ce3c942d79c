import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readCorpus } from "../../conformance/readers/corpus.ts";
import { compile, link } from "../../src/api/index.ts";
import { LINT_CODES, lint } from "../../src/api/lint.ts";
import { pathOf, testData, testWith } from "../support/needs.ts";

const HEAD = `#version 300 es
precision highp float;
uniform float u; uniform int n; uniform sampler2D map; in vec2 uv; flat in int id; out vec4 color;
`;

function warningsOf(stages, options) {
  const shaders = Object.entries(stages).map(([stage, source]) => compile(source, { stage, ...options }));
  const result = lint(link(shaders));
  expect(result.diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  return result.warnings;
}

const textOf = ({ sourceLine, column, endColumn }) => sourceLine.slice(column - 1, endColumn - 1);

/** The text under each warning of one code. `body` is that of `main`. */
function found(code, body, functions = "") {
  const warnings = warningsOf({ fragment: `${HEAD}${functions}\nvoid main() {\n${body}\n}` });
  return warnings.filter((warning) => warning.code === code).map(textOf);
}

describe("a value read before it is set", () => {
  test.each([
    ["float x; color = vec4(x);", "x"],
    ["float x; if (u > 0.) x = 1.; color = vec4(x);", "x"],
    ["float x; if (u > 0.) x = 1.; if (n > 0) color.a = 1.; color = vec4(x);", "x"],
    ["float sum; for (int i = 0; i < n; i++) sum += u; color = vec4(sum);", "sum"],
    ["float sum; for (int i = 0; i < n; i++) if (u > 0.) sum = sum + u; color = vec4(sum);", "sum"],
    ["float x; if (n == 0) discard; else if (n == 1) x = 1.; color = vec4(x);", "x"],
    ["for (int i; i < n; i++) color = vec4(1);", "i"],
    ["float last; for (int i = 0; i < n; i++) { color = vec4(last); last = u; }", "last"],
    ["vec4 c; c.rgb = vec3(u); color = c;", "c"],
    ["vec3 c; c.xy = uv; color = vec4(c.xy, c.zz);", "c.zz"],
    ["float a[2]; a[0] = u; color = vec4(a[0], a[1], 0, 0);", "a[1]"],
    ["float a[300]; color = vec4(a[n]);", "a[n]"],
    ["S s; s.a = u; color = vec4(s.a, s.b, 0);", "s.b"],
    ["color += vec4(u);", "color"],
    ["float x; add(x); color = vec4(x);", "x"],
    ["color = vec4(forgotten);", "forgotten"],
    ["float x; switch (n) { case 0: color = vec4(x); }", "x"],
  ])("%s", (body, text) => {
    const functions = "struct S { float a; vec2 b; }; float forgotten; void add(inout float v) { v += 1.; }";
    expect(found("unset-read", body, functions)).toEqual([text]);
  });

  test("in an out parameter", () => {
    expect(found("unset-read", "f(color);", "void f(out vec4 c) { c *= 2.; }")).toEqual(["c"]);
  });

  test.each([
    "float x; if (u > 0.) x = 1.; else x = 2.; color = vec4(x);",
    "float x; if (u > 0.) x = 1.; else discard; color = vec4(x);",
    "float x; if (u > 0.) x = 1.; if (u > 0.) color = vec4(x);",
    "float x; if (u > 0.) x = 1.; color = vec4(u > 0. ? x : 0.);",
    "float x; if (u > 0.) x = 1.; if (u <= 0.) x = 2.; color = vec4(x);",
    "float x; if (u > 0.) x = 1.; if (u <= 0.) return; color = vec4(x);",
    "float x; if (n == 0) x = 1.; else if (n == 1) x = 2.; color = vec4(x);",
    "float x; if (n == 0) x = 1.; else if (n == 1) x = 2.; else if (n == 2) discard; color = vec4(x);",
    "float x; if (true) x = 1.; color = vec4(x);",
    "float x; if (false) color = vec4(x);",
    "float x; switch (n) { case 0: x = 1.; case 1: if (n == 0) color = vec4(x); }",
    "float last; for (int i = 0; i < n; i++) { if (i > 0) color = vec4(last); last = u; }",
    "float a[4]; for (int i = 0; i < 4; i++) a[i] = u; color = vec4(a[2]);",
    "float a[4]; color = vec4(a.length());",
    "float whole; float part = modf(u, whole); color = vec4(part, whole, 0, 0);",
    "float x; set(x); color = vec4(x);",
    "float x; color = vec4(x = 1., x, 0, 0);",
    "S s; s.a = u; color = vec4(first(s));",
    "prepare(); color = vec4(later);",
    "mat2 m; m[0] = uv; m[1].x = u; m[1][1] = u; color = vec4(m);",
  ])("not in %s", (body) => {
    const functions = `struct S { float a; vec2 b; }; float first(S s) { return s.a; }
      void set(inout float v) { v = 1.; } float later; void prepare() { later = u; }`;
    expect(found("unset-read", body, functions)).toEqual([]);
  });
});

describe("an unused variable", () => {
  test.each([
    ["float x = u;", ["x"]],
    ["float x; x = u; x += 1.;", ["x"]],
    ["const float x = 1.;", ["x"]],
    ["float _x = u;", []],
    ["float x; color = vec4(modf(u, x));", []],
    ["int i = 0; vec4 c = vec4(0.); c[i++] = 1.; color = c;", []],
    ["const int size = 2; float a[size]; a[0] = u; color = vec4(a[0]);", []],
    ["float x = u;\n#ifdef FOG\ncolor.a = x;\n#endif", []],
    ["float x = u; // x\n#ifdef FOG\ncolor.a = uv.x;\n#endif", ["x"]],
    ["#define LOCALS float x = u;\nLOCALS", []],
  ])("%s", (body, names) => expect(found("unused-variable", body)).toEqual(names));

  test("is a private global too, but no constant or parameter", () => {
    expect(found("unused-variable", "", "float g; const float PI = 3.; void f(float p) {}")).toEqual(["g"]);
  });

  test("is not looked for in an included file", () => {
    const include = () => ({ name: "lib", source: "float f() { float x; float y; return y; }" });
    const fragment = `${HEAD}#include "lib"\nvoid main() { color = vec4(1); }`;
    expect(warningsOf({ fragment }, { include })).toEqual([]);
    expect(warningsOf({ fragment: fragment.replace("(1)", "(f())") }, { include }).map(textOf)).toEqual(["y"]);
  });
});

test.each([
  ["if (u > 0.) return 1.;", true],
  ["if (u > 0.) return 1.; else if (u < 0.) return 2.;", true],
  ["for (int i = 0; i < n; i++) return 1.;", true],
  ["for (;;) { if (u > 0.) break; return 1.; }", true],
  ["switch (n) { case 0: return 1.; }", true],
  ["switch (n) { case 0: break; default: return 1.; }", true],
  ["do { if (u > 0.) continue; return 1.; } while (n > 0);", true],
  ["if (u > 0.) return 1.; else return 2.;", false],
  ["if (u > 0.) return 1.; discard;", false],
  ["if (true) return 1.;", false],
  ["while (true) { if (u > 0.) return 1.; }", false],
  ["do { return 1.; } while (n > 0);", false],
  ["switch (n) { case 0: default: return 1.; }", false],
])("a missing return in %s: %s", (body, isMissing) => {
  expect(found("missing-return", "", `float f() { ${body} }`)).toEqual(isMissing ? ["f"] : []);
});

describe("an output never written", () => {
  const messages = (stages) => warningsOf(stages).map(({ message }) => message);
  const vertex = "varying vec2 v; void main() { gl_Position = vec4(0); }";
  const fragment = (value) => `precision highp float; varying vec2 v; void main() { gl_FragColor = vec4(${value}); }`;

  test("is a colour that only dead code writes", () => {
    expect(found("unwritten-output", "", "void dead() { color = vec4(1); }")).toEqual(["color"]);
  });
  test("is an out parameter", () => {
    expect(found("unwritten-output", "f(color);", "void f(out vec4 c) {}")).toEqual(["c"]);
  });
  test("is a varying, unless the next stage ignores it", () => {
    expect(messages({ vertex })).toEqual(["the output `v` is never written"]);
    expect(messages({ vertex, fragment: fragment("v, v") })).toEqual(["the output `v` is never written"]);
    expect(messages({ vertex, fragment: fragment("1") })).toEqual([]);
  });
  test("is the position, except for transform feedback", () => {
    expect(messages({ vertex: "varying vec2 v; void main() { v = vec2(1); }" })).toEqual([
      "`gl_Position` is never written",
    ]);
    expect(messages({ vertex: "#version 300 es\nout vec2 v; void main() { v = vec2(1); }" })).toEqual([]);
  });
  test("is gl_FragColor, except in a pass for depth", () => {
    expect(messages({ fragment: "void main() { int _i = 1; }" })).toEqual(["this fragment shader writes no colour"]);
    expect(messages({ fragment: "void main() {}" })).toEqual([]);
    expect(messages({ fragment: "void main() { if (gl_FragCoord.x > 1.) discard; }" })).toEqual([]);
  });
});

describe("a derivative under non-uniform control flow", () => {
  const functions = `float slope(float x) { return dFdx(x); }
    float twice(float x) { return 2. * x; }
    float guarded(bool on, float x) { return on ? dFdy(x) : 0.; }
    bool flag; void raise() { flag = true; }
    void split(float x, out float half_) { half_ = x / 2.; }`;
  const D = "color.x = dFdx(uv.y);";

  test.each([
    [`if (uv.x > 0.) ${D}`],
    [`if (uv.x > 0.) return; ${D}`],
    [`if (twice(uv.x) > 0.) ${D}`],
    [`if (texture(map, uv).a > 0.) ${D}`],
    [`float t = 0.; if (uv.x > 0.) t = 1.; if (t > 0.) ${D}`],
    [`float h; split(uv.x, h); if (h > 0.) ${D}`],
    [`if (uv.x > 0.) raise(); if (flag) ${D}`],
    [`float a[4]; a[n] = uv.x; if (a[0] > 0.) ${D}`],
    [`for (int i = 0; i < n; i++) { ${D} if (uv.x > float(i)) break; }`],
    [`for (int i = 0; i < n; i++) { ${D} if (uv.x > float(i)) return; }`],
    [`for (int i = 0; i < n; i++) { if (uv.x > float(i)) continue; ${D} }`],
    [`float t = 0.; for (int i = 0; i < n; i++) { if (t > 0.) ${D} t += uv.x; }`],
    [`int i = 0; while (float(i) < uv.x) i++; if (i > 2) ${D}`],
    [`switch (int(uv.x)) { case 0: ${D} }`],
    ["color.x = uv.x > 0. ? dFdx(uv.y) : 0.;"],
    ["if (uv.x > 0.) color.x = slope(uv.y);", "slope(uv.y)"],
    ["color.x = guarded(uv.x > 0., uv.y);", "dFdy(x)"],
  ])("%s", (body, text = "dFdx(uv.y)") => expect(found("nonuniform-derivative", body, functions)).toEqual([text]));

  test.each([
    `if (u > 0.) ${D}`,
    `if (id > 0 && gl_FrontFacing) ${D}`,
    `if (uv.x > 0.) discard; ${D}`,
    `if (uv.x > 0.) color.y = 1.; ${D}`,
    `color.y = twice(uv.x); if (twice(u) > 0.) ${D}`,
    `if (texture(map, vec2(u)).a > 0.) ${D}`,
    `if (u > 0.) raise(); if (flag) ${D}`,
    `for (int i = 0; i < n; i++) { if (uv.x > float(i)) break; } ${D}`,
    `for (int i = 0; i < n; i++) { ${D} if (uv.x > float(i)) continue; color.y = 1.; }`,
    `if (u > 0.) { if (uv.x > 0.) return; } else ${D}`,
    "color.x = guarded(u > 0., uv.y);",
    "if (uv.x > 0.) color.x = dFdx(u);",
  ])("not in %s", (body) => expect(found("nonuniform-derivative", body, functions)).toEqual([]));

  test("a sample has its own code, once for each branch", () => {
    const twice = "if (uv.x > 0.) color = texture(map, uv) + texture(map, -uv);";
    expect(found("nonuniform-sample", twice)).toEqual(["texture(map, uv)"]);
    expect(found("nonuniform-sample", "if (uv.x > 0.) color = textureLod(map, uv, 0.);")).toEqual([]);
  });
});

test("long chains do not exhaust the stack", () => {
  const sum = Array(20_000).fill("x").join(" + ");
  const chain = Array.from({ length: 2000 }, (_, index) => `if (n == ${index}) color.y = dFdx(uv.x);`).join(" else ");
  expect(found("unset-read", `float x; ${chain}\ncolor.x = ${sum};`)).toEqual(["x"]);
});

test("a failed program is passed on, and anything else is refused", () => {
  const program = link([compile("oops", { stage: "vertex" })]);
  expect(lint(program)).toEqual({ ok: false, diagnostics: program.diagnostics, warnings: [] });
  expect(() => lint({})).toThrow(/lint: program must be/);
});

test("every code is on the page", () => {
  const page = readFileSync(new URL("../../docs/lint.md", import.meta.url), "utf8");
  expect(LINT_CODES.filter((code) => !page.includes(`| \`${code}\` |`))).toEqual([]);
});

testWith([testData("corpus")], "deck.gl's shaders have these reads of unset values, and no others", () => {
  const programs = readCorpus(pathOf(testData("corpus"))).filter(({ id }) => id.startsWith("deck.gl"));
  const warnings = programs.flatMap(({ vertex, fragment }) => warningsOf({ vertex, fragment }));
  const reads = warnings.filter(({ code }) => code === "unset-read");
  expect(reads.map(textOf)).toEqual(["value3", "geometry", "fragColor"]);
});
