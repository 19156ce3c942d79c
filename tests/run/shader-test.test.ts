import { expect, test } from "vitest";
import { runShaderTest } from "../../src/api/run.ts";

/** The commands start on line 10. */
function testWith(commands, require = "", body = "gl_FragColor = color;") {
  return `[require]
GLSL >= 1.30
${require}
[vertex shader passthrough]
[fragment shader]
uniform vec4 color; uniform sampler2D picture;
void main() { ${body} }

[test]
${commands}
`;
}

test("passes", () => {
  const text = testWith("uniform vec4 color 0 1 0 0x3f800000\ndraw rect -1 -1 2 2\nprobe all rgba 0 1 0 1 # green");
  expect(runShaderTest(text)).toEqual({ ok: true, status: "pass", message: "", diagnostics: [] });
  expect(runShaderTest(text.replaceAll("\n", "\r\n")).status).toBe("pass");
});

test("a failed probe shows expected beside actual, at its line", () => {
  const result = runShaderTest(testWith("uniform vec4 color 0 1 0 1\ndraw rect ortho 0 0 250 7\nprobe all rgb 0 1 0"), {
    name: "a.shader_test",
  });
  expect(result.message).toBe("line 12: at pixel (0, 7), expected (0, 1, 0) but got (0, 0, 0)");
  expect(result.diagnostics).toMatchObject([{ file: "a.shader_test", line: 12, sourceLine: "probe all rgb 0 1 0" }]);
});

test("a shader's error and an endless loop have the file's own line", () => {
  const { status, diagnostics } = runShaderTest(testWith("", "", "oops;"), { name: "a.shader_test" });
  expect([status, diagnostics[0].file, diagnostics[0].line]).toEqual(["fail", "a.shader_test", 7]);
  const endless = testWith("draw rect -1 -1 2 2", "", "for (;;) gl_FragColor.x++;");
  expect(runShaderTest(endless, { loopBudget: 10 }).message).toMatch(/^line 7: /);
});

test("textures, framebuffers and tolerance", () => {
  const commands = `texture rgbw 1 (4, 4)
    texture rgbw 2 (2, 2)
    uniform int picture 1
    fb tex 2d 2
    draw rect -1 -1 2 2
    probe rgb 0 0 1 1 1
    tolerance 0.2 0 0 0
    relative probe rgb (1, 1) (0.9, 0, 0)`;
  expect(
    runShaderTest(testWith(commands, "", "gl_FragColor = texture(picture, 1.0 - gl_FragCoord.xy / 2.0);")).message,
  ).toBe("");
});

test("`link error` wants a link error, and nothing else will do", () => {
  const unlinkable = testWith("link error").replace("void main", "void other");
  expect(runShaderTest(unlinkable).status).toBe("pass");
  expect(runShaderTest(testWith("link error")).message).toMatch(/but the program links/);
  expect(runShaderTest(testWith("link error", "", "oops;")).status).toBe("fail");
});

test.each([
  ["", "GL_VENDOR_unheard_of", "needs GL_VENDOR_unheard_of, which we do not have"],
  ["", "GL_MAX_DRAW_BUFFERS >= 99", "needs GL_MAX_DRAW_BUFFERS >= 99, but it is 8"],
  ["", "GL >= 5.0", "needs GL >= 5.0"],
  ["enable GL_STENCIL_TEST", "", "needs GL_STENCIL_TEST, which we do not have"],
])("skips %s%s with the reason", (commands, require, message) => {
  expect(runShaderTest(testWith(commands, require))).toMatchObject({ ok: false, status: "skip", message });
});

test.each([
  ["drew rect 0 0 1 1", "there is no command `drew rect`; did you mean `draw rect`?"],
  ["draw rect 0 0 1", "expected a number, but the line ends"],
  ["probe rgb 250 0 0 0 0", "1 by 1 pixels at (250, 0) are not inside the picture of 250 by 250"],
  [
    "uniform vec4 colour 0 0 0 0",
    "there is no uniform `colour` (did you mean `color`?); there are `color` and `picture`",
  ],
  ["uniform vec2 color 0 0", "`color` is a `vec4`, not a `vec2`"],
  ["probe ssbo int 0 0 == 1", "no storage buffer is bound to 0"],
])("fails on %s", (commands, message) => {
  expect(runShaderTest(testWith(commands))).toMatchObject({ status: "fail", message: `line 10: ${message}` });
});

test("text that is no test does not pass", () => {
  expect(runShaderTest("").status).toBe("fail");
  expect(runShaderTest("[test]\n").status).toBe("fail");
});

test("an initializer holds in a stage that declares the uniform without it", () => {
  const vertex = "[vertex shader]\nuniform vec4 color = vec4(0, 1, 0, 1); void main() { gl_Position = gl_Vertex; }";
  const text = testWith("draw rect -1 -1 2 2\nprobe all rgba 0 1 0 1").replace("[vertex shader passthrough]", vertex);
  expect(runShaderTest(text).message).toBe("");
});

test("a misspelt section fails, and only one that piglit has is skipped", () => {
  expect(runShaderTest("[require]\n[fragmnet shader]\n[test]")).toMatchObject({
    status: "fail",
    message: "line 2: there is no section [fragmnet shader]; did you mean `fragment shader`?",
  });
  expect(runShaderTest("[vertex program]\n[test]").status).toBe("skip");
});
