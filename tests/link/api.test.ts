import { expect, test } from "vitest";
import { toGlsl } from "../../src/api/glsl.ts";
import { compile, link } from "../../src/api/index.ts";
import { partsOf } from "../../src/api/program.ts";
import { unitOf } from "../../src/api/shader.ts";
import { codesOf, compileAll, linkAll, MAIN } from "./support.ts";

const shader = compile(MAIN, { stage: "vertex" });

test.each([
  [() => link(shader), /shaders must be an array/],
  [() => link([]), /shaders must be an array/],
  [() => link([shader, MAIN]), /shaders\[1\] must be a result of compile/],
  [() => link([{ ...shader }]), /shaders\[0\]/],
  [() => link([shader, shader]), /shaders\[1\] is in the array twice/],
  [() => link([shader], null), /options must be an object/],
  [() => link([shader], { complete: 1 }), /options\.complete/],
  [() => link([shader], { compete: true }), /options\.compete.*`complete`/],
  [() => link([shader], { transformFeedbackVaryings: "v" }), /options\.transformFeedbackVaryings/],
  [() => link([shader], { transformFeedbackMode: "both" }), /options\.transformFeedbackMode/],
  [() => link([shader], { attributeLocations: { a: -1 } }), /options\.attributeLocations/],
  [() => link([shader], { limits: { maxDrawBuffer: 1 } }), /maxDrawBuffer.*`maxDrawBuffers`/],
  [() => link([shader], { limits: { maxDrawBuffers: "1" } }), /limits\.maxDrawBuffers/],
])("a wrong argument is a TypeError that names it (%#)", (call, message) => {
  expect(call).toThrow(TypeError);
  expect(call).toThrow(message);
});

test("a failed shader gives a failed program with the same diagnostics", () => {
  const broken = compile("void main() { x; }", { stage: "fragment" });
  const program = link([shader, broken]);
  expect(program.ok).toBe(false);
  expect(program.diagnostics).toEqual(broken.diagnostics);
  expect(program.reflection.uniforms).toEqual([]);
});

test("a program is plain JSON", () => {
  const program = linkAll({ vert: "in vec4 p; uniform B { mat4 m; }; out vec4 v; void main() { v = m * p; }" });
  expect(JSON.parse(JSON.stringify(program))).toEqual({ ...program });
});

test("a lone unit with nothing to size is shared, not copied", () => {
  expect(partsOf(link([shader])).linked.stages[0].module).toBe(unitOf(shader).module);
});

test("linking changes no shader", () => {
  const [main, short, long] = compileAll({
    vert: [
      "uniform float a[]; float f(); void main() { gl_Position = vec4(a[0] + f()); }",
      "uniform float a[]; float f() { return a[1]; }",
      "uniform float a[]; float f() { return a[6]; }",
    ],
  });
  const before = toGlsl(link([main, short])).stages.vertex;
  expect(link([main, long]).reflection.uniforms[0].size).toBe(7);
  expect(link([main, short]).reflection.uniforms[0].size).toBe(2);
  expect(toGlsl(link([main, short])).stages.vertex).toBe(before);
});

test("names that objects inherit are only names", () => {
  const vert = "in vec4 constructor; in vec4 toString; void main() { gl_Position = constructor + toString; }";
  const { attributes } = linkAll({ vert }, { attributeLocations: { toString: 0 } }).reflection;
  expect(attributes.map(({ location }) => location)).toEqual([1, 0]);
});

const GEOMETRY = `layout(points) in; layout(points, max_vertices = 1) out; ${MAIN}`;
const CONTROL = `layout(vertices = 3) out; ${MAIN}`;
const EVALUATION = `layout(triangles) in; ${MAIN}`;

test.each([
  ["320 es", { vert: MAIN }, ["missing-stage"]],
  ["320 es", { frag: MAIN }, ["missing-stage"]],
  ["320 es", { vert: MAIN, tese: EVALUATION, frag: MAIN }, ["missing-stage"]],
  ["450", { vert: MAIN, tese: EVALUATION, frag: MAIN }, []],
  ["450", { vert: MAIN, tesc: CONTROL, frag: MAIN }, ["missing-stage"]],
  ["450", { geom: GEOMETRY, frag: MAIN }, ["missing-stage"]],
])("only `complete` demands a whole pipeline (%#)", (version, sources, codes) => {
  expect(codesOf(sources, { version })).toEqual([]);
  expect(codesOf(sources, { version, complete: true })).toEqual(codes);
  expect(codesOf(sources, { version, complete: true, separable: true })).toEqual([]);
});

test.each([
  [{ vert: "#version 310 es\nvoid main() {}", frag: "#version 320 es\nvoid main() {}" }, ["version-mismatch"]],
  [{ vert: "#version 310 es\nvoid main() {}", frag: MAIN }, ["version-mismatch"]],
  [{ vert: "#version 150\nvoid main() {}", frag: MAIN }, []],
  [{ vert: MAIN, comp: `layout(local_size_x = 1) in; ${MAIN}` }, ["invalid-stages"]],
  [{ vert: ["#version 310 es\nvoid main() {}", "#version 310 es\nvoid f() {}"] }, ["invalid-stages"]],
])("which shaders go together (%#)", (sources, codes) => {
  expect(codesOf(sources)).toEqual(codes);
});
