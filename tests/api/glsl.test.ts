import { expect, test } from "vitest";
import { toGlsl } from "../../src/api/glsl.ts";
import { compile, link } from "../../src/api/index.ts";

const programOf = (source, options) => link([compile(source, { stage: "fragment", ...options })]);
const program = programOf("#version 330 core\nout vec4 c; void main() { c = vec4(1); }");

test("gives a shader for each stage, with the reflection", () => {
  const output = toGlsl(program, { optimize: "none", version: "330 core" });
  expect(output.stages).toEqual({ fragment: "#version 330\n\nout vec4 c;\n\nvoid main() {\n  c = vec4(1);\n}\n" });
  expect(output.reflection.outputs[0].name).toBe("c");
});

test("passes a failure on with the same diagnostics", () => {
  const failed = programOf("void main() { nothing; }");
  expect(toGlsl(failed)).toMatchObject({ ok: false, stages: {}, diagnostics: failed.diagnostics });
});

test.each([
  [{ version: "300 es" }, "webgl2", /^#version 300 es\n/],
  [{ version: 100, optimize: "size" }, "webgl1", /^[^#]*void main\(\)\{gl_FragColor=vec4\(1\);\}$/],
  [{ env: "vulkan", optimize: "speed" }, "vulkan", /layout\(location = 0\) out vec4 c;/],
])("translates with %j", (options, env, pattern) => {
  const { fragment } = toGlsl(program, options).stages;
  expect(fragment).toMatch(pattern);
  expect(programOf(fragment, { env }).diagnostics).toEqual([]);
});

test.each([
  [[{}], /program must be a result of link/],
  [[program, { optimise: "none" }], /did you mean `optimize`/],
  [[program, { optimize: true }], /options\.optimize must be/],
  [[program, { version: "300" }], /options\.version must be/],
  [[program, { version: 120, env: "vulkan" }], /options\.env `vulkan` takes `#version 140`/],
])("names a wrong argument", (args, message) => {
  expect(() => toGlsl(...args)).toThrow(TypeError);
  expect(() => toGlsl(...args)).toThrow(message);
});

test("warns when it fixes a choice that hangs on the device, unless the caller stated it", () => {
  const source = "#ifdef GL_FRAGMENT_PRECISION_HIGH\nprecision highp float;\n#endif\nvoid main() {}";
  expect(programOf(source).diagnostics).toEqual([]);
  expect(toGlsl(programOf(source)).diagnostics.map(({ severity }) => severity)).toEqual(["warning"]);
  expect(toGlsl(programOf(source, { limits: { fragmentPrecisionHigh: true } })).diagnostics).toEqual([]);
});
