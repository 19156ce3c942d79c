import { describe, expect, test } from "vitest";
import { toGlsl } from "../../../src/api/glsl.ts";
import { checked, ES3, programOf } from "./support.ts";

const vertex = `${ES3}in vec4 position; in vec3 normal; uniform mat3 normals; uniform float spare;
  out vec3 vNormal; out vec2 vUv; out float vFog;
  void main() { vNormal = normals * normal; vUv = position.xy; vFog = 0.0; gl_Position = position; }`;
const fragment = `${ES3}struct Light { vec3 color; float range; }; uniform Light lights[3]; uniform bool isLit;
  uniform Look { vec4 tint; float gloss; }; uniform float weights[2];
  in vec3 vNormal; in vec2 vUv; in float vFog; out vec4 color;
  void main() {
    color = vec4(vUv * weights[1], vFog * vNormal.x, 1.0) * tint;
    if (isLit) color.rgb += lights[1].color;
  }`;
const sources = { vertex, fragment };
const activeIn = (list) => list.filter(({ active }) => active).map(({ name }) => name);

test("a constant varying reaches the fragment shader, and what then feeds nothing goes", () => {
  const { stages, reflection } = checked(sources, { optimize: "speed" });
  expect(stages.vertex + stages.fragment).not.toMatch(/vFog|normal|spare/i);
  expect(activeIn(reflection.attributes)).toEqual(["position"]);
  expect(activeIn(reflection.varyings)).toEqual(["vUv"]);
});

test("`active` holds for each member, and the program's own reflection does not change", () => {
  const program = programOf(sources);
  const before = JSON.stringify(program.reflection);
  const { reflection, stages } = toGlsl(program, { optimize: "speed" });
  expect(activeIn(reflection.uniforms).sort()).toEqual(["isLit", "lights[1].color", "tint", "weights[0]"]);
  expect(activeIn(reflection.uniformBlocks)).toEqual(["Look"]);
  expect(stages.fragment).toContain("float gloss;");
  expect(JSON.stringify(program.reflection)).toBe(before);
});

test.each([
  ["with keepVaryings", sources, { keepVaryings: true }],
  ["in a shader alone", { vertex }, {}],
])("the whole interface stays %s", (_, stages, options) => {
  const output = checked(stages, { optimize: "size", ...options });
  for (const name of ["normal", "normals", "spare", "vNormal", "vUv", "vFog"])
    expect(output.stages.vertex).toContain(name);
});

test("a captured varying stays, with its name", () => {
  const { stages } = checked(sources, { optimize: "size" }, { transformFeedbackVaryings: ["vNormal"] });
  expect(stages.vertex).toContain("vNormal=normals*normal");
  expect(stages.vertex).not.toContain("vUv");
});

test("an output that only its own stage reads becomes private", () => {
  const own = "attribute vec4 p; varying vec4 q; void main() { q = p * 2.0; gl_Position = q; }";
  const { stages } = checked(
    { vertex: own, fragment: "void main() { gl_FragColor = vec4(1.0); }" },
    { optimize: "size" },
  );
  expect(stages.vertex).toBe("attribute vec4 p;void main(){gl_Position=p*2.;}");
});

describe("fixed uniforms", () => {
  test("specialize the program", () => {
    const fixedUniforms = { isLit: true, "lights[1].color": [1, 2, 3], weights: [0, 4], tint: [1, 1, 1, 1] };
    const { stages, reflection } = checked(sources, { fixedUniforms });
    expect(activeIn(reflection.uniforms)).toEqual([]);
    expect(stages.fragment).not.toContain("if (");
  });

  test("hold under an index that is known only at run time", () => {
    const source = `${ES3}struct S { float a, b; }; uniform S s[2]; uniform float t[2]; uniform int i; out vec4 o;
      void main() { o = vec4(s[i & 1].a, s[i & 1].b, t[i & 1], 0.0); }`;
    const { stages } = checked(source, { fixedUniforms: { "s[1].a": 7.5, "t[0]": [8.5, 9.5] } });
    expect(stages.fragment).toMatch(/7\.5/);
    expect(stages.fragment).toContain("8.5, 9.5");
  });

  test.each([
    [{ isLight: true }, /fixedUniforms\.isLight is not a uniform of the program; did you mean `isLit`/],
    [{ tint: [1, 2] }, /fixedUniforms\.tint must be 4 finite numbers, in the range of a vec4/],
    [{ spare: 1e300 }, /in the range of a float/],
    [{ spare: "1" }, /must be 1 finite number/],
  ])("are checked: %j", (fixedUniforms, message) => {
    expect(() => toGlsl(programOf(sources), { fixedUniforms })).toThrow(message);
  });

  test("are refused where GLSL ES 1.00 could not index the constant", () => {
    const program = programOf({
      vertex: "attribute float i; uniform vec4 t[2]; void main() { gl_Position = t[int(i)]; }",
    });
    expect(() => toGlsl(program, { fixedUniforms: { t: new Float32Array(8) } })).toThrow(/indexed at run time/);
  });
});
