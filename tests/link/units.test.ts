import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { toGlsl } from "../../src/api/glsl.ts";
import { compile, link } from "../../src/api/index.ts";
import { Trait, typeName } from "../../src/lang/types.ts";
import { findMain, signatureText } from "../../src/tree/queries.ts";
import { visitStatements } from "../../src/tree/visit.ts";
import { describeWith, pathOf, program } from "../support/needs.ts";
import { codesOf, linkAll, linked, MAIN, reflect } from "./support.ts";

const calling = (declarations, value) => `${declarations} void main() { gl_Position = vec4(${value}); }`;

/** Units whose plain concatenation would not compile. */
const MERGES = [
  ["a call into a later unit", calling("float f(float);", "f(1.0)"), "float f(float x) { return x; }"],
  [
    "a struct that both define",
    calling("struct S { float x; }; S f(S);", "f(S(1.0)).x"),
    "struct S { float x; }; S f(S s) { return S(s.x); }",
  ],
  [
    "two structs of one name",
    calling("struct S { float x; }; float f();", "S(1.0).x + f()"),
    "struct S { int a, b; }; float f() { return S(1, 2).b; }",
  ],
  [
    "an initializer in a later unit",
    calling("float x; float y = x; float g() { return x; } float f();", "y + g() + f()"),
    "uniform float u; const float k = 2.0; float x = k * u; float f() { return x; }",
  ],
  [
    "a function and a variable of one name",
    calling("float light() { return 1.0; } float f();", "light() + f()"),
    "uniform float light; float f() { return light; }",
  ],
  [
    "an instance name that another unit hides",
    calling("uniform B { float x; } a; float f();", "a.x + f()"),
    "uniform B { float x; } b; float f() { float a = 1.0; return a + b.x; }",
  ],
  [
    "one instance name for two blocks",
    calling("uniform A { float x; } b; float f();", "b.x + f()"),
    "uniform B { float y; } b; float f() { return b.y; }",
  ],
  [
    "a variable that hides a built-in function",
    calling("float step = 1.0; float f();", "step + f()"),
    "float f() { return step(0.0, 1.0); }",
  ],
  [
    "a name that a later version made a keyword",
    `#version 330\n${calling("float buffer = 1.0; float f();", "buffer + f()")}`,
    "float f() { return fma(1.0, 2.0, 3.0); }",
  ],
  [
    "an extension that one unit enables",
    `#version 330\n${calling("float f();", "f()")}`,
    "#version 330\n#extension GL_ARB_gpu_shader_fp64 : require\nfloat f() { return float(1.0lf); }",
  ],
  [
    "GLSL 1.20 with 1.40",
    `#version 120\n${calling("float f();", "gl_Vertex * f()")}`,
    "#version 140\nfloat f() { return float(gl_InstanceID); }",
  ],
  [
    "a struct with no name whose variables differ",
    calling("struct { float x; } a, b; float f();", "(a = b).x + f()"),
    "struct { float x; } b, c; float f() { c = b; return c.x; }",
  ],
  [
    "structs with no name that a third unit joins",
    calling("struct { float x; } a; float f();", "a.x + f()"),
    "struct { float x; } b;",
    "struct { float x; } a, b; float f() { a = b; return a.x; }",
  ],
  [
    "two like structs with no name in one unit",
    calling("struct { float x; } a, b; struct { float x; } c, d; float f();", "a.x + c.x + f()"),
    "struct { float x; } a; struct { float x; } d, e; float f() { e = d; return e.x; }",
  ],
  ["a call that needs a conversion", calling("float f(int);", "f(1)"), "float f(float x) { return x; }"],
  ["a call that is never made", calling("void missing(); float f() { if (1 > 2) missing(); return 1.0; }", "f()")],
  ["dead code that calls what is missing", calling("", "1.0"), "void missing(); void dead() { missing(); }"],
  [
    "a subroutine in another unit",
    calling("subroutine float T(); subroutine uniform T u;", "u()"),
    "subroutine float T(); subroutine(T) float f() { return 1.0; }",
  ],
  [
    "a built-in that a later unit sizes",
    "void f(); void main() { gl_ClipDistance[0] = 1.0; f(); }",
    "out float gl_ClipDistance[3]; void f() { for (int i = 0; i < 3; i++) gl_ClipDistance[i] = 1.0; }",
  ],
];

function printMerged(units) {
  const merged = linkAll({ vert: units });
  expect(merged.diagnostics).toEqual([]);
  return toGlsl(merged).stages.vertex;
}

test.each(MERGES)("%s prints as one shader", (_name, ...units) => {
  expect(link([compile(printMerged(units), { stage: "vertex" })]).diagnostics).toEqual([]);
});

test("a call keeps its overload when another unit has one that fits better", () => {
  const printed = printMerged([
    "float f(int x) { return 2.0; } float g() { return f(0); }",
    calling("float g(); float f(float x) { return x; }", "f(gl_VertexID) + g()"),
  ]);
  const [{ module }] = linked({ vert: printed }).stages;
  expect([...findMain(module).calls.keys()].map(signatureText)).toEqual(["f(float)", "g()"]);
});

test("so does a call that converts an `out` argument", () => {
  const printed = printMerged([
    "void f(out float x) { x = 2.0; } float g() { float y; f(y); return y; }",
    calling("float g(); void f(out int x) { x = 1; } float h() { float y; f(y); return y; }", "g() + h()"),
  ]);
  const [{ module }] = linked({ vert: printed }).stages;
  const [callee] = module.functions.find(({ name }) => name === "h").calls.keys();
  expect(callee.parameters[0].type.name).toBe("int");
});

test.each([
  ["another struct", "struct S { int a, b; }; float f() { return S(1, 2).b; }"],
  ["a variable", "float S = 1.0; float f() { return S; }"],
  ["a function", "float Inner() { return 1.0; } float f() { return Inner(); }"],
])("a uniform's struct keeps its name against %s", (_name, unit) => {
  const uniform = "struct Inner { float x; }; struct S { Inner i; }; uniform S u;";
  const frag = `${uniform} out float c; void main() { c = u.i.x; }`;
  const merged = linkAll({ vert: [unit, calling(`${uniform} float f();`, "u.i.x + f()")], frag });
  expect(merged.diagnostics).toEqual([]);
  const { vertex, fragment } = toGlsl(merged).stages;
  expect(codesOf({ vert: vertex, frag: fragment })).toEqual([]);
});

const glslang = program("glslang");
describeWith([glslang], "glslang accepts the merged shader", () => {
  // glslang has no subroutines.
  test.each(MERGES.filter(([name]) => !name.includes("subroutine")))("%s", (_name, ...units) => {
    const result = spawnSync(pathOf(glslang), ["--stdin", "-S", "vert", "-l"], { input: printMerged(units) });
    expect(result.status, `${result.stdout}`).toBe(0);
  });
});

test.each([
  ["missing-main", "void f() {}", "void g() {}"],
  ["missing-body", "void f(); void main() { f(); }", "void f(int x) {}"],
  ["missing-body", "void f(int); void main() { f(1); }", "void f(float x) {} void f(uint x) {}"],
  ["missing-body", "void f(); void main() { if (false) f(); else f(); }"],
  ["recursion", "void f(); void g() { f(); } void main() { g(); }", "void g(); void f() { g(); }"],
  ["duplicate-definition", MAIN, MAIN],
  ["function-mismatch", `int f(); ${MAIN}`, "float f() { return 1.0; }"],
  ["function-mismatch", `void f(out int x); ${MAIN}`, "void f(int x) {}"],
  ["global-mismatch", `float x; ${MAIN}`, "int x;"],
  ["global-mismatch", `out float x; ${MAIN}`, "uniform float x;"],
  ["global-mismatch", `float x = 1.0; ${MAIN}`, "float x = 2.0;"],
  ["global-mismatch", `const int x = 1; ${MAIN}`, "const int x = 2;"],
  ["global-mismatch", `uniform float u; float x = u; ${MAIN}`, "uniform float u; float x = u;"],
  ["global-mismatch", `float x; float y = x; ${MAIN}`, "float y; float x = y;"],
  ["global-mismatch", `struct S { int a; }; S s; ${MAIN}`, "struct S { int b; }; S s;"],
  ["global-mismatch", `out B { float x; } b; ${MAIN}`, "out B { float x; };"],
  ["name-conflict", `uniform B { float x; }; ${MAIN}`, "uniform float x;"],
  ["array-size", `float a[2]; ${MAIN}`, "float a[]; void f() { a[2] = 1.0; }"],
  [
    "output-conflict",
    "#version 130\nvoid main() { gl_Position = gl_ClipVertex = vec4(0); }",
    "#version 130\nvoid f() { gl_ClipDistance[0] = 1.0; }",
  ],
  ["per-vertex-mismatch", `out gl_PerVertex { vec4 gl_Position; }; ${MAIN}`, "void f() { gl_PointSize = 1.0; }"],
])("%s (%#)", (code, ...units) => {
  expect(codesOf({ vert: units })).toEqual([code]);
});

test("a library needs no main and keeps its functions", () => {
  const [stage] = linked(
    { frag: ["uniform float u; float f() { return u; }", "void g() {}"] },
    { library: true },
  ).stages;
  expect(stage.module.functions.map(({ name }) => name)).toEqual(["f", "g"]);
  expect([...stage.active].map(({ name }) => name)).toEqual(["u"]);
});

describe("stage layouts", () => {
  test("add up over units", () => {
    const [{ module }] = linked({
      geom: [`layout(lines) in; layout(points) out; ${MAIN}`, "layout(max_vertices = 2) out;"],
    }).stages;
    expect([module.inputLayout, module.outputLayout]).toEqual([
      { primitive: "lines" },
      { primitive: "points", max_vertices: 2 },
    ]);
  });

  test.each([
    [{ comp: [`layout(local_size_x = 2) in; ${MAIN}`, "layout(local_size_x = 2, local_size_y = 1) in;"] }, []],
    [{ comp: [`layout(local_size_x = 2) in; ${MAIN}`, "layout(local_size_y = 2) in;"] }, ["layout-mismatch"]],
    [{ comp: MAIN }, ["missing-layout"]],
    [{ tesc: MAIN }, ["missing-layout"]],
    [{ tese: MAIN }, ["missing-layout"]],
    [{ geom: `layout(points) in; layout(points) out; ${MAIN}` }, ["missing-layout"]],
    [{ tese: [`layout(quads, cw) in; ${MAIN}`, "layout(ccw) in;"] }, ["layout-mismatch"]],
  ])("%#", (sources, codes) => {
    expect([...new Set(codesOf(sources))]).toEqual(codes);
  });
});

describe("arrays with no length", () => {
  function typesOf(module) {
    visitStatements(module.statements, {
      enterExpression: (node) => expect(node.type.traits & Trait.Unsized, node.kind).toBe(0),
    });
    return Object.fromEntries(module.globals.map(({ name, type }) => [name, typeName(type)]));
  }

  test("take the highest index of any unit, in a block too", () => {
    const declarations = "out float a[]; out B { float f[]; } b;";
    const vert = [
      `${declarations} void g(); void main() { a[1] = b.f[4] = 1.0; g(); }`,
      `${declarations} void g() { a[2] = b.f[0] = gl_ClipDistance[5] = 1.0; }`,
    ];
    const { stages, reflection } = linked({ vert });
    expect(typesOf(stages[0].module)).toMatchObject({ a: "float[3]", gl_ClipDistance: "float[6]" });
    expect(reflection.varyings.find(({ name }) => name === "B.f[0]").size).toBe(5);
  });

  test("are sized in a function too", () => {
    const [{ module }] = linked(
      { vert: "void main() { float a[]; a[3] = 1.0; gl_Position = vec4(a[3]); }" },
      { version: "120" },
    ).stages;
    typesOf(module);
    expect(typeName(module.functions[0].body[0].declarators[0].variable.type)).toBe("float[4]");
  });

  test("leave no stale type where a later declaration sizes them", () => {
    const vert = "float a[]; void f() { a[1] = 1.0; } float a[4]; void main() { f(); }";
    expect(typesOf(linked({ vert }).stages[0].module).a).toBe("float[4]");
  });

  test("have an element to each vertex", () => {
    const tesc = "layout(vertices = 4) out; in float i[]; out float o[]; void main() { o[gl_InvocationID] = i[0]; }";
    expect(typesOf(linked({ tesc }).stages[0].module)).toMatchObject({ i: "float[32]", o: "float[4]" });
    const geom = [
      "in float i[]; out float o; void main() { o = i[0]; }",
      "layout(triangles) in; layout(points, max_vertices = 1) out;",
    ];
    expect(typesOf(linked({ geom }).stages[0].module).i).toBe("float[3]");
  });

  test("have one length in all stages if they are uniforms", () => {
    const vert = calling("uniform float u[];", "u[1]");
    const frag = "uniform float u[]; out float c; void main() { c = u[4]; }";
    expect(reflect({ vert, frag }).uniforms[0].size).toBe(5);
  });
});
