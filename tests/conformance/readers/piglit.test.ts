import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { findNamedString } from "../../../conformance/readers/named-strings.ts";
import { linkPartners, parseCompileConfig, readPiglitIndex } from "../../../conformance/readers/piglit.ts";
import { parseShaderTest, withShaders } from "../../../conformance/readers/shader-test.ts";
import { pathOf, testData, testWith } from "../../support/needs.ts";

describe("a compile test", () => {
  test("has its configuration in either kind of comment", () => {
    const config = parseCompileConfig(`/* [config]
      * expect_result: fail
      * glsl_version: 1.50 compatibility
      * require_extensions: GL_ARB_a !GL_ARB_b EXT_c
      * check_link: true
      * [end config] */`);
    expect(config).toMatchObject({
      expectsSuccess: false,
      version: { number: 150, es: false },
      compatibility: true,
      extensions: { present: ["GL_ARB_a", "GL_EXT_c"], absent: ["GL_ARB_b"] },
      checkLink: true,
    });
    expect(
      parseCompileConfig("// [config]\n// expect_result: pass\n// glsl_version: 3.0\n// [end config]"),
    ).toMatchObject({ expectsSuccess: true, version: { number: 300, es: true }, checkLink: false });
    expect(() => parseCompileConfig("void main() {}")).toThrow("no [config]");
  });

  test("gets the partners that its stage needs", () => {
    const desktop = { number: 150, es: false };
    expect(linkPartners("fragment", "", desktop)).toEqual([]);
    expect(linkPartners("tess-control", "", desktop).map(({ stage }) => stage)).toEqual(["vertex", "tess-evaluation"]);
    expect(linkPartners("vertex", "#version 100\n", { number: 300, es: true })).toEqual([
      { stage: "fragment", source: "#version 100\nvoid main() {}\n" },
    ]);
  });
});

describe("a .shader_test", () => {
  const parsed = parseShaderTest(`a comment
[require]
GLSL ES >= 3.1
  GL_OES_thing
INT GL_MAX_SAMPLES >= 8
SSO ENABLED
[vertex shader passthrough]
[fragment shader]
void first() {}
[fragment shader]
#version 300 es
void second() {}
[shader include paths]
/far/
[shader include]
/far/./a
far
[shader include]
/near/a
near
[shader include]
/near/b
[test]
# a comment
draw rect -1 -1 2 2
`);

  test("has requirements, units with a version each, and commands", () => {
    expect(parsed.requirements).toMatchObject({
      version: { number: 310, es: true },
      extensions: { present: ["GL_OES_thing"], absent: [] },
      limits: new Map([["GL_MAX_SAMPLES", 8]]),
      linking: "per-stage",
    });
    expect(parsed.shaders).toEqual([
      { stage: "vertex", source: expect.stringMatching(/^#version 310 es\nin vec4 piglit_vertex;/) },
      { stage: "fragment", source: "#version 310 es\nvoid first() {}\n" },
      { stage: "fragment", source: "#version 300 es\nvoid second() {}\n" },
    ]);
    expect(parsed.commands).toEqual(["draw rect -1 -1 2 2"]);
  });

  test("keeps none of its own shaders when they are replaced", () => {
    const replaced = parseShaderTest(withShaders(parsed, [{ stage: "compute", source: "#version 430\nours" }]));
    expect(replaced.shaders).toEqual([{ stage: "compute", source: "#version 430\nours\n" }]);
    expect(replaced.requirements).toEqual(parsed.requirements);
    expect(replaced.commands).toEqual(parsed.commands);
  });

  test("finds a named string beside its includer before the search paths", () => {
    expect(findNamedString(parsed.namedStrings, "a", "frag")?.source).toBe("far\n");
    expect(findNamedString(parsed.namedStrings, "a", "/near/b")?.source).toBe("near\n");
    expect(findNamedString(parsed.namedStrings, "/a", "frag")).toBeUndefined();
  });
});

const piglit = testData("suites/piglit");

testWith([piglit], "every piglit file reads as its row in the index says", () => {
  const entries = readPiglitIndex(pathOf(piglit));
  const count = (kind) => entries.filter((entry) => entry.kind === kind).length;
  expect(["compile", "link", "execute"].map(count)).toEqual([4967, 377, 4940]);

  const summary = ({ version, extensions }, expectsSuccess) =>
    JSON.stringify([
      version.es,
      [...new Set(extensions.present)].sort(),
      [...extensions.absent].sort(),
      expectsSuccess,
    ]);
  const misread = entries.filter((entry) => {
    const text = readFileSync(entry.file, "utf8");
    const indexed = summary(entry, entry.expectsSuccess);
    if (entry.kind === "compile") {
      const config = parseCompileConfig(text);
      return summary(config, config.expectsSuccess) !== indexed || config.version.number !== entry.version.number;
    }
    const { requirements, commands } = parseShaderTest(text);
    // The index also counts what a GL version or a shader's own #version implies.
    if (requirements.version.number > entry.version.number) return true;
    return summary(requirements, !commands.includes("link error")) !== indexed;
  });
  expect(misread.map((entry) => entry.path)).toEqual([]);
});
