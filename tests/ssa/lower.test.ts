import { describe, expect, test } from "vitest";
import { partsOf } from "../../src/api/program.ts";
import { lower } from "../../src/ssa/lower/module.ts";
import { forEachInstruction, nodesOf } from "../../src/ssa/queries.ts";
import { raise } from "../../src/ssa/raise/module.ts";
import { dumpModule } from "../../src/tree/dump.ts";
import { build, call, ES3, functionsText, glslOf, lines, lowered } from "./support.ts";

const DESKTOP = "#version 450\n";

describe("the form of lowered code", () => {
  test("variables become values that meet at joins", () => {
    const source = `${ES3} float f(float x, int n) {
      float sum = x;
      for (int i = 0; i < n; i++) { if (sum > 9.0) break; sum *= x; }
      return sum;
    }`;
    expect(functionsText(lowered(source))).toBe(
      lines(`
        function @f(x: in float, n: in int): float (%x: float, %n: int) {
          %i: int = convert 0
          %sum: float = loop %x, %i (%sum.2: float, %i.2: int) {
            %1: bool = binary < %i.2, %n
            if %1 {
              yield
            } else {
              break %sum.2
            }
            %2: bool = binary > %sum.2, 9.0
            if %2 {
              break %sum.2
            } else {
              yield
            }
            %sum.3: float = binary * %sum.2, %x
            continue %sum.3
          } continuing (%sum.4: float) {
            %i.3: int = binary + %i.2, 1
            repeat %sum.4, %i.3
          }
          return %sum
        }`),
    );
  });

  test("parts with constant indices are values, and a dynamic index puts an array in memory", () => {
    const source = `${ES3} struct S { vec3 v[2]; };
      float fixedParts(S s, vec2 p) { s.v[1].zx = p; return s.v[1][2]; }
      float dynamic(int i) { float a[2]; a[i] = 1.0; return a[0]; }`;
    const module = lowered(source);
    expect(module.functions.map(({ locals }) => locals.map(({ name }) => name))).toEqual([[], ["a"]]);
    expect(functionsText(module)).toContain("= insert .zx %s, %p, 0, 1");
  });

  test("a swizzle store to memory touches no other component", () => {
    const text = functionsText(lowered(`${DESKTOP} buffer B { vec4 v; }; void f(vec2 p) { v.wy = p; }`));
    expect(text).toContain("store .wy");
    expect(text).not.toContain("load");
  });

  test("an operation has its own precision, and an assignment may change it", () => {
    const source = `${ES3} float f(mediump float m, lowp float l) { highp float h = m * l; return h * l; }`;
    expect(functionsText(lowered(source), true)).toContain(
      ["%1: mediump float = binary * %m, %l", "%h: highp float = convert %1", "%2: highp float = binary * %h, %l"].join(
        "\n  ",
      ),
    );
  });

  test("precise reaches what feeds a precise variable, through joins and memory, and nothing else", () => {
    const source = `${DESKTOP} float g; out float other; precise out float result;
      void f(float a, bool c) { g = a * a; float x = a; if (c) x = a + g; result = x - a; other = a / 3.0; }`;
    const operations = [...nodesOf(lowered(source).functions[0].body)].filter(({ kind }) => kind === "binary");
    expect(operations.map(({ op, precise }) => [op, precise])).toEqual([
      ["*", true],
      ["+", true],
      ["-", true],
      ["/", false],
    ]);
  });

  test("each instruction leads back to its source", () => {
    const [{ body }] = lowered(`${ES3}float f(float x) {\n  return 1.0 +\n    sqrt(x);\n}`).functions;
    const places: string[] = [];
    forEachInstruction(body, (node) => {
      const { line, column } = node.sources.locate(node);
      places.push(`${node.kind} ${line}:${column}`);
    });
    expect(places).toEqual(["builtin 6:5", "binary 5:10", "return 5:3"]);
  });

  test("a specialization constant is loaded, not folded", () => {
    const source = `${DESKTOP} layout(constant_id = 3) const int n = 2; const int twice = n * 2; const int k = 5;
      int f() { float a[twice]; return a.length() + twice + k; }`;
    const module = lowered(source, { env: "vulkan" });
    expect([...module.specializations.keys()].map(({ name }) => name)).toEqual(["n", "twice"]);
    expect(functionsText(module).match(/address @twice/g)).toHaveLength(2);
    expect(functionsText(module)).toContain("5 as k");
  });

  test("only what main reaches is lowered, unless every function is wanted", () => {
    const program = build(`${ES3} void unused() {} void used() {} void main() { used(); }`);
    const tree = partsOf(program)?.linked?.stages[0].module;
    if (tree === undefined) throw new Error("nothing was linked");
    const before = dumpModule(tree);
    expect(lower(tree).functions.map(({ name }) => name)).toEqual(["used", "main"]);
    const all = lower(tree, { everyFunction: true });
    expect(all.functions.map(({ name }) => name)).toEqual(["unused", "used", "main"]);
    raise(all);
    expect(dumpModule(tree)).toBe(before);
  });
});

// Each value is worked out by hand from the specification.
describe.each<[string, string, number]>([
  ["operands from left to right", "int f() { int x = 1; return x * 100 + (x = 2) * 10 + x; }", 122],
  ["a target before its source", "int f() { int a[2] = int[2](0, 0); int i = 0; a[i] = ++i + 4; return a[0]; }", 5],
  ["a target only once", "int f() { int a[2] = int[2](3, 7); int i = 0; a[i++] += 10; return a[0] * 10 + i; }", 131],
  [
    "an out argument's index before the call",
    "int i = 0; void g(out int x) { i = 1; x = 9; } int f() { int a[2] = int[2](0, 0); g(a[i]); return a[0]; }",
    9,
  ],
  [
    "an out argument converted on its way out",
    "void g(out int x) { x = 3; } float f() { float y; g(y); return y / 2; }",
    1.5,
  ],
  ["a built-in's out argument", "float f() { vec2 v = vec2(2.5); v.y = modf(v.x, v.x); return v.x * 10 + v.y; }", 20.5],
  ["a swizzle indexed at run time", "int f() { ivec3 v = ivec3(1, 2, 3); int i = 0; v.zyx[i] = 7; return v.z; }", 7],
  ["a swizzle of a scalar", "float f() { float x = 2.0; x.x += 1.0; return x.xxx.z; }", 3],
  ["a matrix taken apart by a constructor", "float f() { mat2 m = mat2(1, 2, 3, 4); return vec3(m).z; }", 3],
  [
    "a declaration that a jump passes over",
    "int f() { int k = 1; switch (k) { case 0: int x = 5; case 1: x = 6; k = x; } return k; }",
    6,
  ],
  [
    "a condition's variable in the step",
    "int f() { int n = 0; for (int i = 0; bool more = i < 3; i += more ? 1 : 9) n++; return n; }",
    3,
  ],
  ["effects under length()", "int f() { int i = 0; int a[2][3]; return a[i++].length() * 10 + i; }", 31],
  [
    "initializers of globals in order",
    "int a = 2; int g() { return a++; } int b = g() * 10; int f() { return a + b; }",
    23,
  ],
  [
    "a void conditional",
    "int n = 0; void a() { n = 1; } void b() { n = 2; } int f() { n > 0 ? a() : b(); return n; }",
    2,
  ],
])("%s", (_name, body, expected) => {
  test("gives the right value when lowered, and when raised again", () => {
    const source = DESKTOP + body;
    expect(call(source, "f")).toBe(expected);
    expect(call(glslOf(lowered(source)), "f")).toBe(expected);
  });
});
