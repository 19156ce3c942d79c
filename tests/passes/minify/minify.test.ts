import fc from "fast-check";
import { expect, test } from "vitest";
import { toGlsl } from "../../../src/api/glsl.ts";
import { compile, link } from "../../../src/api/index.ts";
import { callFunction } from "../../../src/api/run.ts";
import { parseFloat32 } from "../../../src/lang/arithmetic.ts";
import { shortestFloatText } from "../../../src/passes/minify/expressions.ts";
import { checked, ES1, ES3, programOf, small } from "../optimize/support.ts";

const HEAD = `${ES3}uniform float x, y; uniform int n; uniform vec4 v; out vec4 color;\n`;
const bodyOf = (body) => /main\(\)\{(.*)\}$/.exec(small(`${HEAD}void main() { ${body} }`))[1];

test.each([
  [0, "0."],
  [0.5, ".5"],
  [12, "12."],
  [1000, "1e3"],
  [0.001, ".001"],
  [0.00001, "1e-5"],
  [0.000025, "25e-6"],
  [1.5e30, "15e29"],
])("%d is written %s", (value, text) => {
  expect(shortestFloatText(Math.fround(value))).toBe(text);
});

test("every float reads back as itself, and as a float", () => {
  const readsBack = (value) => {
    const text = shortestFloatText(value);
    return /[.e]/.test(text) && parseFloat32(text) === value;
  };
  fc.assert(fc.property(fc.float({ min: 0, noNaN: true, noDefaultInfinity: true }), readsBack), {
    seed: 1,
    numRuns: 3000,
  });
});

test.each([
  ["color = vec4(x, 1.0, -2.0, 0.5);", "color=vec4(x,1,-2,.5);"],
  ["color = vec4(float(n), x, v.rg);", "color=vec4(n,x,v);"],
  ["color = vec4(mat3(mat2(v)) * v.xyz, x);", "color=vec4(mat3(mat2(v))*v.xyz,x);"],
  ["color = v.abgr * (x / y);", "color=x/y*v.wzyx;"],
  ["color = v + -1.5 - (-x * y);", "color=v-1.5- -x*y;"],
  ["color = v; if (x > 0.0) { if (y > 0.0) { discard; } }", "if(x>0.&&y>0.)discard;color=v;"],
])("%s is %s", (source, expected) => {
  expect(bodyOf(source).replace(/^(color=v;)(.+)/, "$2$1")).toBe(expected);
});

test("an `else` stays with its own `if`", () => {
  const body = "if (x > 0.5) { if (y > 0.5) discard; } else { if (y < 0.2) discard; } color = v;";
  expect(bodyOf(body)).toContain("{if(y>.5)discard;}else");
});

test("declarations merge, and what holds anyway is not said", () => {
  const source = `${ES3}uniform float a; in vec2 uv; uniform float b; layout(location = 0) out vec4 color;
    void main() { color = vec4(uv, a, b); }`;
  expect(small(source)).toBe(
    "#version 300 es\nprecision highp float;uniform float a,b;in vec2 uv;out vec4 color;void main(){color=vec4(uv,a,b);}",
  );
});

test("attributes keep their order", () => {
  const vertex =
    "attribute vec2 a; attribute vec3 b; attribute vec2 c; void main() { gl_Position = vec4(a + c, b.xy); }";
  expect(checked({ vertex }, { optimize: "size" }).stages.vertex).toContain(
    "vec2 a;attribute vec3 b;attribute vec2 c;",
  );
});

test("a short name never hides one that the host chose, nor is a keyword", () => {
  const sums = Array.from({ length: 120 }, (_, index) => `float sum${index} = sin(e + ${index}.0);`).join("\n");
  const uses = Array.from({ length: 120 }, (_, index) => `total = total * sum${index} + sum${119 - index} * o.a;`).join(
    "\n",
  );
  const source = `${ES1}uniform float e; uniform struct t { float a; } o;
    void main() { ${sums} float total = 0.0; ${uses} gl_FragColor = vec4(total * e); }`;
  expect(small(source, { exact: true })).not.toContain("sum");
});

const pair = {
  vertex: `${ES3}struct Wave { float height; }; uniform Wave wave; uniform Scene { mat4 view; } scene;
    in vec4 position; out float depth; void main() { depth = position.z * wave.height; gl_Position = scene.view * position; }`,
  fragment: `${ES3}struct Wave { float height; }; uniform Wave wave; in float depth; out vec4 color;
    void main() { color = vec4(depth + wave.height); }`,
};

test("in a whole program, only the names that the host sees stay", () => {
  const { stages, renamed } = checked(pair, { optimize: "size" });
  const words = new Set((stages.vertex + stages.fragment).match(/\w+/g));
  expect(["wave", "height", "Scene", "view", "position", "color"].filter((name) => !words.has(name))).toEqual([]);
  expect(["Wave", "scene", "depth"].filter((name) => words.has(name))).toEqual([]);
  expect(renamed).toEqual({});
});

test("`renameInterface` shortens those too, and says how", () => {
  const { renamed } = checked(pair, { optimize: "size", renameInterface: true });
  expect(Object.keys(renamed).sort()).toEqual(["Scene", "color", "height", "position", "view", "wave"]);
  expect(Object.values(renamed).join("")).toHaveLength(6);
  expect(() => toGlsl(programOf(pair), { renameInterface: true })).toThrow(/needs `optimize: "size"`/);
});

test("licence comments stay, after the version, and no other comment does", () => {
  const source = `#version 300 es\n/*! (c) A */\n// @license B\n// goes on\n\n/* plain */ #include "c"\nout highp vec4 o; void main() { o = vec4(1.0); }`;
  const include = () => ({ name: "c", source: "/** @license C */" });
  const { stages } = toGlsl(link([compile(source, { stage: "fragment", include })]), { optimize: "size" });
  expect(stages.fragment).toMatch(
    /^#version 300 es\n\/\*! \(c\) A \*\/\n\/\/ @license B\n\/\/ goes on\n\/\*\* @license C \*\/\n[^/]*$/,
  );
});

test("a library keeps all that it declares, and its source is not changed", () => {
  const source = `#version 330\nconst float GAIN = 2.0; struct Ray { vec3 origin; }; float missing(float amount);
    float louder(float amount) { float result = amount; { float amount = GAIN; result *= amount; } return result; }`;
  const build = (text) => link([compile(text, { stage: "fragment", library: true })]);
  const program = build(source);
  const text = toGlsl(program, { optimize: "size" }).stages.fragment;
  expect(text).toMatch(/GAIN=2\..*struct Ray\{vec3 origin;\}.*missing.*louder/);
  expect(text).not.toContain("result");
  expect(callFunction(build(text), "louder", [3]).value).toBe(6);
  expect(toGlsl(program).stages.fragment).toContain("float result = amount;");
});
