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

test.each([[{ optimize: "speed" }], [{ optimize: "size" }], [{ version: "300 es" }], [{ version: 100 }]])(
  "refuses %j, which is not built",
  (options) => {
    const { ok, diagnostics, stages } = toGlsl(program, options);
    expect([ok, diagnostics.map(({ code }) => code), stages]).toEqual([false, ["unsupported-output"], {}]);
  },
);

test.each([
  [[{}], /program must be a result of link/],
  [[program, { optimise: "none" }], /did you mean `optimize`/],
  [[program, { optimize: true }], /options\.optimize must be/],
  [[program, { version: "300" }], /options\.version must be/],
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
