import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readCorpus } from "../../conformance/readers/corpus.ts";
import { compile } from "../../src/api/index.ts";
import { analyze } from "../../src/api/service.ts";
import { pathOf, testData, testWith } from "../support/needs.ts";

function positionAt(file, text, offset) {
  const lines = text.slice(0, offset).split(/\r\n|\n/);
  return { file, line: lines.length, column: lines.at(-1).length + 1 };
}

const STAGES = { vert: "vertex", frag: "fragment" };

/** `‸` marks the cursor. Files with no stage in their name are includes. */
function open(marked, options = {}) {
  const files = typeof marked === "string" ? { "a.frag": marked } : marked;
  const texts = Object.fromEntries(Object.entries(files).map(([name, text]) => [name, text.replace("‸", "")]));
  const [file, text] = Object.entries(files).find(([, each]) => each.includes("‸")) ?? ["", ""];
  const include = (name) => (name in texts ? { name, source: texts[name] } : undefined);
  const stages = Object.keys(texts).filter((name) => STAGES[name.slice(-4)]);
  const analysis = analyze(
    stages.map((name) => ({ name, source: texts[name], stage: STAGES[name.slice(-4)], include, ...options })),
  );
  return { analysis, texts, at: positionAt(file, text, text.indexOf("‸")) };
}

const ask = (method, marked, options) => {
  const { analysis, at } = open(marked, options);
  return analysis[method](at);
};

function applied(text, locations, name) {
  const lines = text.split("\n");
  for (const { line, column, endColumn } of [...locations].sort((a, b) => b.column - a.column)) {
    lines[line - 1] = lines[line - 1].slice(0, column - 1) + name + lines[line - 1].slice(endColumn - 1);
  }
  return lines.join("\n");
}

const HEAD = `#version 300 es
precision highp float;
struct Light { vec3 color; float power; };
uniform Light lights[2];
// How much it glows.
uniform mediump float glow;
const vec2 HALF = vec2(1) / 2.; /* The middle. */
#define SCALE(v, k) ((v) * (k) * glow)
float shade(vec3 normal, inout float sum) { return normal.x; }
float shade(float flat_) { return flat_; }
Light brightest() { return lights[0]; }
`;
const inMain = (body) => `${HEAD}void main() {\n  vec3 p = vec3(0); float t = 0.;\n  ${body}\n}`;

test.each([
  ["t = gl‸ow;", "uniform mediump float glow", "How much it glows."],
  ["p.xy = HALF‸;", "const vec2 HALF = vec2(0.5, 0.5)", "The middle."],
  ["t = ‸shade(p, t);", "float shade(vec3 normal, inout float sum)", ""],
  ["t = ‸shade(t);", "float shade(float flat_)", ""],
  ["p = ‸mix(p, p, t);", "vec3 mix(vec3 x, vec3 y, float t)", /^x \* \(1 - t\)/],
  ["p = lights[0].co‸lor;", "vec3 Light.color", ""],
  ["t = p.z‸x.x;", "vec2 .zx", ""],
  ["Li‸ght l;", "struct Light {\n  vec3 color;\n  float power;\n}", ""],
  ["t = SC‸ALE(t, t);", "#define SCALE(v, k) ((v) * (k) * glow)", ""],
  ["t = gl_Frag‸Coord.x;", "in highp vec4 gl_FragCoord", /window coordinates/],
  ["{ int t; t‸++; }", "int t", ""],
  ["{ int t; } t‸++;", "float t", ""],
  ["t = = lights[1].pow‸er;", "float Light.power", ""],
  ["\n#ifdef NO\nconst lowp int k = 1; // Off.\nk‸;\n#endif", "const lowp int k", "Off."],
  ["\n// ------\n// Ruled.\n// ======\nint ‸k;", "int k", "Ruled."],
  ["int v = __VER‸SION__;", "#define __VERSION__ 300", "Predefined."],
])("hover on %s", (body, code, documentation) => {
  const expected = documentation instanceof RegExp ? expect.stringMatching(documentation) : documentation;
  expect(ask("hover", inMain(body))).toMatchObject({ code, documentation: expected });
});

test("positions hold through CRLF, continued lines, wide characters and #line", () => {
  const source = "#line 50\r\n#define A \\\r\n 1\r\n/* 😀 */ uniform int k;\r\nvoid main() { /* 😀 */ ‸k + nope; }";
  const { analysis, at } = open(source);
  expect(analysis.definitions(at)).toEqual([{ file: "a.frag", line: 4, column: 22, endLine: 4, endColumn: 23 }]);
  expect(analysis.diagnostics()).toMatchObject([{ code: "undeclared", line: 5, column: 28 }]);
});

describe("completion", () => {
  const names = (marked, options) => ask("completions", marked, options).map(({ name }) => name);

  test.each([
    "lights[0].‸",
    "t = lights[int(t)].po‸",
    "t = shade(brightest().‸",
    "if (lights[0].‸) {}",
    "t = = lights[0].‸",
    "lights[0].‸\n float next = 1.;",
    "\n#ifdef NO\nlights[0].‸\n#endif",
    "t = SCALE(lights[0].‸, 1.);",
    "t = SCALE(lights[0].‸",
    "Light l = ; l.‸",
    "\n#ifdef NO\nLight k = Light(p, t), l[2]; l[0].‸\n#endif",
    "} float f(vec3 a, Light l { return l.‸",
  ])("of fields in %j", (body) => expect(names(inMain(body))).toEqual(["color", "power"]));

  test("of swizzles", () => {
    expect(names(inMain("(p.xy * 2.).‸"))).toEqual(["x", "y", "xy", "r", "g", "rg", "s", "t", "st"]);
    expect(names(inMain("p.zy‸"))).toEqual(expect.arrayContaining(["zy", "zyx", "zyz"]));
    expect(names(inMain("p.zy‸"))).not.toEqual(expect.arrayContaining(["zyw"]));
    expect(names(inMain("lights.‸"))).toEqual(["length"]);
  });

  test("of what is in scope, nearest first", () => {
    const offered = names(inMain("{ int gone; } for (int i = 0; i < 2; i++) { t = ‸ } int later;"));
    expect(offered.slice(0, 3)).toEqual(["i", "t", "p"]);
    expect(offered).toEqual(
      expect.arrayContaining(["SCALE", "Light", "glow", "textureLodOffset", "gl_FragCoord", "if"]),
    );
    const absent = ["gone", "later", "normal", "power", "gl_Position", "texture2D", "dvec2", "attribute"];
    expect(offered.filter((name) => absent.includes(name))).toEqual([]);
  });

  test("of what an inactive group declares, in its scope", () => {
    const group =
      "uniform int off; struct S { int field; }; int f(int gone) { int too; }\nvoid g(int own) { int x; ‸ }";
    const unread = ["off", "field", "f", "gone", "too", "own", "x", "later"];
    const offered = names(`#ifdef NO\n${group}\nint later;\n#endif`);
    expect(offered.filter((name) => unread.includes(name))).toEqual(["x", "own", "f", "off"]);
  });

  test("not of the name that is being declared", () => {
    expect([names(inMain("float gl‸")), names(inMain("Light ‸"))]).toEqual([[], []]);
    expect(names(inMain("vec3\n‸"))).toContain("glow");
  });

  test("at the end of a file, after a missing include, and in an include", () => {
    expect(names(`${HEAD}void main() { float mine; if (true) { m‸`)).toContain("mine");
    expect(names('#include "nowhere"\nint mine; void main() { ‸ }')).toContain("mine");
    const offered = names({ "a.frag": 'int before;\n#include "b"\nint after;', b: "void f() { ‸ }" });
    expect([offered.includes("before"), offered.includes("after")]).toEqual([true, false]);
  });

  test("in directives and layouts, and not in comments or numbers", () => {
    expect(names(`${HEAD}#‸`)).toContain("define");
    expect(names(`${HEAD}#ifdef ‸`)).toEqual(["SCALE"]);
    expect(names("#extension ‸")).toContain("GL_OES_standard_derivatives");
    expect(names(`${HEAD}#define F(arg) 1 + ‸`)[0]).toBe("arg");
    expect(names(`${HEAD}layout(‸`)).toContain("location");
    expect(names(inMain("// p.‸"))).toEqual([]);
    expect(names(inMain("t = 1.‸"))).toEqual([]);
  });

  test("of what an engine declares", () => {
    const offered = names({ "a.vert": "void main() { gl_Position = ‸ }" }, { preset: "three" });
    expect(offered).toEqual(expect.arrayContaining(["projectionMatrix", "position"]));
  });
});

test.each([
  ["shade(p, ‸", "float shade(vec3 normal, inout float sum)", "inout float sum"],
  ["shade(‸t);", "float shade(float flat_)", "float flat_"],
  ["shade(vec3(1, 2, 3), (t + ‸", "float shade(vec3 normal, inout float sum)", "inout float sum"],
  ["clamp(p, t, ‸", "vec3 clamp(vec3 x, float low, float high)", "float high"],
  ["texture(‸", "vec4 texture(sampler2D sampler, vec2 coordinate)", "sampler2D sampler"],
  ["Light(p, ‸", "Light(vec3 color, float power)", "float power"],
  ["normalize(p‸", "vec3 normalize(vec3 v)", "vec3 v"],
  ["mat2(t, t, ‸", "mat2(float c0r0, float c0r1, float c1r0, float c1r1)", "float c1r0"],
  ["SCALE(t, ‸", "SCALE(v, k)", "k"],
  ["vec4(p, ‸", "vec4(vec3 xyz, float w)", "float w"],
])("signature help in %s", (body, label, parameter) => {
  const { signatures, activeSignature, activeParameter } = ask("signatureHelp", inMain(body));
  const active = signatures[activeSignature];
  expect([active.label, active.label.slice(...active.parameters[activeParameter])]).toEqual([label, parameter]);
});

test("no signature help outside a call", () => {
  expect(ask("signatureHelp", inMain("shade(t); ‸"))).toBeUndefined();
  expect(ask("signatureHelp", inMain("shade(t; if (‸"))).toBeUndefined();
});

describe("definition", () => {
  const places = (marked) => ask("definitions", marked).map(({ file, line, column }) => `${file}:${line}:${column}`);
  const lib = "int f();\nint f() { return 1; }\n#define N 1\n#undef N\n#define N 2\n#define CALL f()";

  test.each([
    ['#include "lib"\nvoid main() { ‸f(); }', "lib:2:5"],
    ['#include "lib"\nvoid main() { ‸N; }', "lib:5:9"],
    ['#include "l‸ib"', "lib:1:1"],
    ["#define GET ‸x\nvoid main() { int x; GET; }", "a.frag:2:19"],
    ["#if 0\nint g(int a) { return 1; }\nint b = ‸g(1);\n#endif", "a.frag:2:5"],
    ["#define ID(v) v\nvoid main() { int x; ID(‸x); }", "a.frag:2:19"],
    ["#define ID(v) ‸v\nint v;", "a.frag:1:12"],
    ["#define DECLARE int x\nDECLARE;\nvoid main() { ‸x; }", "a.frag:1:21"],
  ])("in %j", (source, place) => expect(places({ "a.frag": source, lib })).toEqual([place]));
});

describe("rename", () => {
  /** `X` must be renamed and `Y` must not, though both are spelled `name`. */
  function expectRenamed(pattern) {
    const files = typeof pattern === "string" ? { "a.frag": pattern } : pattern;
    const spelled = Object.entries(files).map(([file, text]) => [file, text.replace(/\b[XY]\b/g, "name")]);
    const { analysis, at, texts } = open(Object.fromEntries(spelled));
    const renaming = analysis.rename(at, "other");
    expect(renaming.reason).toBeUndefined();
    for (const [file, text] of Object.entries(files)) {
      const own = renaming.locations.filter((location) => location.file === file);
      const expected = text.replace("‸", "").replace(/\bX\b/g, "other").replace(/\bY\b/g, "name");
      expect(applied(texts[file], own, "other")).toBe(expected);
    }
  }

  test.each([
    "int ‸X; struct S { int Y; }; void f(int Y); void main() { S s; s.Y = X; /* Y */ int Y = X; Y++; }",
    "int Y; struct S { int ‸X; }; void main() { S s = S(Y); s.X = Y; }",
    "int X(int a); int Y(bool b) { return 1; } int ‸X(int a) { return Y(true); } void main() { X(1); }",
    "struct X { int a; }; X make(X s) { return ‸X(1); }",
    "int X;\n#define GET X\n#define UNUSED (X + 1)\n#define OWN(Y) Y\nvoid main() { ‸X = GET; }",
    "void main() {\n#ifdef A\nint X = 1;\n#else\nint X = 2;\n#endif\n‸X++; }\n#ifdef A\nvoid f(int Y) {}\n#endif",
    "struct S {\n#ifdef A\nbool X;\n#else\nint X;\n#endif\n}; S s; int Y; void main() {\n#ifdef A\ns.X = Y;\n#endif\ns.‸X; }",
    "#ifndef X\n#define X 1\n#else\n#define X 2\n#endif\n#if defined(X) && X > 0\nint a = ‸X;\n#endif\n#undef X",
    "#define F(‸X) X + X\nint Y;",
    "#version 300 es\nuniform B { int ‸X; }; void main() { X; }",
    "#version 300 es\nuniform B { int a; } X; void main() { ‸X.a; }",
    "#version 300 es\nuniform ‸X { int a; } b; void main() { b.a; }",
    "varying lowp float X; invariant X; void main() { ‸X + ; X; }",
  ])("%j", expectRenamed);

  test("reaches includes and the other stage", () => {
    expectRenamed({ "a.frag": '#include "b"\nvoid main() { ‸X(); }', b: "void X() {}" });
    expectRenamed({ "a.vert": "varying float ‸X; void main() { X = 1.; }", "a.frag": "varying lowp float X;" });
    expectRenamed({ "a.vert": "attribute float ‸X;", "a.frag": "varying lowp float Y;" });
    expectRenamed({ "a.vert": "int ‸X;", "a.frag": "int Y;" });
    const struct = "struct S { int X; }; uniform S s;";
    expectRenamed({ "a.vert": `${struct} void main() { s.‸X; }`, "a.frag": struct });
  });

  test("leaves the keys of a layout", () => {
    const { analysis, at } = open("#version 300 es\nconst int ‸location = 0; layout(location = 0) out int o;");
    expect(analysis.references(at)).toHaveLength(1);
  });

  test.each([
    ["void main() { ‸sin(1.); }", "b", /built into/],
    ["void main() { gl_FragCoord.‸x; }", "b", /built into/],
    ["void ‸main() {}", "b", /entry point/],
    ["int ‸a;", "two words", /not a name/],
    ["int ‸a;", "vec3", /reserved/],
    ["int ‸a;", "gl_a", /reserved/],
    ["int ‸a; int b;", "b", /already means/],
    ["int ‸a; void main() { int b; a; }", "b", /already means/],
    ["int b; void main() { int ‸a; b; }", "b", /already means/],
    ["void main() { int ‸a; sin(1.); }", "sin", /already means/],
    ["int b;\n#define B b\nvoid main() { int ‸a; B; }", "b", /already means/],
    ["struct S { int ‸a; int b; };", "b", /already means/],
    ["#ifdef A\n#define b 1\n#endif\nint ‸a;", "b", /already means/],
    ["#version 330\n#define P(n) a ## n\nint ‸a1; void main() { P(1); }", "b", /##/],
    ["void main() { ‸nothing; }", "b", /no declared name/],
  ])("of %j to %s is refused", (source, name, reason) => {
    const { analysis, at } = open(source);
    expect(analysis.rename(at, name).reason).toMatch(reason);
  });

  test("may reuse a name from elsewhere", () => {
    const { analysis, at } = open("void f() { int b; } struct S { int b; }; void main() { S s; int ‸a = s.b; }");
    expect(analysis.rename(at, "b").ok).toBe(true);
  });

  test("is refused for what an engine declares", () => {
    const { analysis, at } = open({ "a.vert": "void main() { gl_Position.xyz = ‸position; }" }, { preset: "three" });
    expect(analysis.rename(at, "p").reason).toMatch(/engine/);
    expect(analysis.definitions(at)).toEqual([]);
  });
});

test("symbols are the outline of one file", () => {
  const { analysis } = open({ "a.frag": `${HEAD}uniform Frame { int tick; };\n#include "b"`, b: "int inB;" });
  const outline = (symbols) => symbols.map(({ kind, name, children }) => [kind, name, ...outline(children)].join(" "));
  expect(outline(analysis.symbols("a.frag"))).toEqual([
    "type Light field color field power",
    "variable lights",
    "variable glow",
    "constant HALF",
    "macro SCALE",
    "function shade",
    "function shade",
    "function brightest",
    "block Frame field tick",
  ]);
  expect(analysis.symbols("b")).toMatchObject([{ name: "inB", extent: { column: 1, endColumn: 9 } }]);
});

test("the outline keeps inactive functions, and those after an open brace", () => {
  const { analysis } = open("#ifdef NO\nint off(int a,\n int b) {}\n#endif\nvoid open() {\nvoid main() { int x; }");
  const details = analysis.symbols("a.frag").map(({ detail }) => detail);
  expect(details).toEqual(["int off(int a, int b)", "void open()", "void main()"]);
});

test("diagnostics are those of compiling, linking and lint", () => {
  const codes = (files) =>
    open(files)
      .analysis.diagnostics()
      .map(({ code }) => code);
  const vertex = "varying vec2 v; void main() { float x; gl_Position = vec4(v = vec2(0), 0, 0); }";
  expect(codes({ "a.vert": vertex })).toEqual(["unused-variable"]);
  expect(codes({ "a.vert": vertex, "a.frag": "varying lowp vec4 v; void main() { gl_FragColor = v; }" })).toEqual([
    "varying-mismatch",
  ]);
});

test("wrong arguments are named", () => {
  expect(() => analyze("void main() {}")).toThrow(/files must be/);
  const { analysis, at } = open("int ‸a;");
  expect(() => analysis.hover({ line: 1 })).toThrow(/a position must be/);
  expect(() => analysis.references(at, [{}])).toThrow(/others must be/);
});

function askEverything(name, source, offset) {
  const analysis = analyze([{ name, source, stage: STAGES[name.slice(-4)] }]);
  const at = positionAt(name, source, offset);
  for (const method of ["hover", "completions", "signatureHelp", "definitions", "references"]) analysis[method](at);
  analysis.rename(at, "renamed");
  analysis.symbols(name);
  return analysis.diagnostics();
}

test("nothing throws on a damaged shader", () => {
  const source = inMain("t = SCALE(shade(p.xyz, t), lights[0].power);\n#ifdef A\nfor (;;) { p.x++; }\n#endif");
  const offset = fc.nat(source.length);
  const scrap = fc.constantFrom(..."(){}[].,;#\\\n", "/*", "\n#define ", "struct ", "__proto__", "constructor", "");
  const property = fc.property(offset, fc.nat(12), scrap, offset, (start, length, inserted, cursor) => {
    const damaged = source.slice(0, start) + inserted + source.slice(start + length);
    expect(askEverything("a.frag", damaged, cursor)).toBeInstanceOf(Array);
  });
  fc.assert(property, { seed: 7, numRuns: Number(process.env.TEPUI_EDITOR_RUNS ?? 80) });
});

testWith(
  [testData("corpus")],
  "renaming each name of a real shader gives one that compiles to the same meanings",
  () => {
    const { fragment: source } = readCorpus(pathOf(testData("corpus"))).find(({ id }) => id === "deck.gl/arc");
    const analysis = analyze([{ name: "a.frag", source, stage: "fragment" }]);
    const done = new Set();
    for (const { index } of source.matchAll(/\b[A-Za-z_]\w*/g)) {
      const at = positionAt("a.frag", source, index);
      const renaming = done.has(`${at.line}:${at.column}`) ? { ok: false } : analysis.rename(at, "fresh");
      if (!renaming.ok) continue;
      for (const { line, column } of renaming.locations) done.add(`${line}:${column}`);
      const renamed = applied(source, renaming.locations, "fresh");
      expect(compile(renamed, { stage: "fragment" }).diagnostics).toEqual([]);
      const again = analyze([{ name: "a.frag", source: renamed, stage: "fragment" }]);
      expect(again.references(renaming.locations[0])).toHaveLength(renaming.locations.length);
    }
    expect(done.size).toBeGreaterThan(100);
  },
);
