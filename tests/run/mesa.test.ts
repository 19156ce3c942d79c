import fc from "fast-check";
import { expect, test } from "vitest";
import { runOnMesa, shaderRunner } from "../../conformance/checkers/mesa.ts";
import { draw } from "../../src/api/run.ts";
import { describeWith } from "../support/needs.ts";
import { pixelAt, programOf } from "./programs.ts";

/** We draw a scene, and Mesa must find our pixels in its own picture of it. */

const SIZE = 24;
const SECTIONS = {
  vertex: "vertex",
  "tess-control": "tessellation control",
  "tess-evaluation": "tessellation evaluation",
  fragment: "fragment",
};

async function expectMesaAgrees(sources, mode, p) {
  const options = { width: SIZE, height: SIZE, mode, attributes: { p }, format: "rgba8", depthTest: "less" };
  const picture = draw(programOf(sources), options);
  const probes = Array.from({ length: SIZE * SIZE }, (_, index) => {
    const [x, y] = [index % SIZE, Math.floor(index / SIZE)];
    return `probe rgba ${x} ${y} ${pixelAt(picture, x, y).join(" ")}`;
  });
  const text = [
    `[require]\nGLSL >= 4.50\nSIZE ${SIZE} ${SIZE}\ndepthbuffer`,
    ...Object.entries(sources).map(([stage, source]) => `[${SECTIONS[stage]} shader]\n${source}`),
    `[vertex data]\np/float/4\n${p.map((row) => row.join(" ")).join("\n")}`,
    "[test]\nclear color 0 0 0 0\nclear depth 1\nclear\nenable GL_DEPTH_TEST",
    `draw arrays GL_${mode.replace("-", "_").toUpperCase()} 0 ${p.length}`,
    ...probes,
  ].join("\n");
  expect(await runOnMesa(`${text}\n`)).toMatchObject({ status: "pass" });
  return picture;
}

const between = (low, high) => fc.integer({ min: low * 997, max: high * 997 }).map((value) => Math.fround(value / 997));

describeWith([shaderRunner], "Mesa draws the same", () => {
  const sources = {
    vertex: `in vec4 p; out float s; noperspective out float n; flat out float f;
      void main() { gl_Position = p; s = n = f = fract(float(gl_VertexID) * 0.37); }`,
    fragment: `in float s; noperspective in float n; flat in float f; out vec4 c;
      void main() { c = vec4(s, gl_FrontFacing ? gl_FragCoord.z : 0.0, f, gl_FragCoord.w * 0.2); }`,
  };
  const corner = fc.tuple(between(-2, 2), between(-2, 2), between(-1, 1), between(-1, 3));
  const scenes = fc.sample(fc.array(corner, { minLength: 6, maxLength: 6 }), { seed: 7, numRuns: 8, unbiased: true });

  test("strips in perspective, which cross each other and the eye's plane", async () => {
    const pictures = await Promise.all(scenes.map((p) => expectMesaAgrees(sources, "triangle-strip", p)));
    expect(pictures.filter(({ pixels }) => new Set(pixels).size > 20).length).toBeGreaterThan(4);
  }, 60_000);

  test("tessellated patches", async () => {
    const layouts = ["triangles", "quads"].flatMap((shape) => [
      `${shape}, equal_spacing`,
      `${shape}, fractional_even_spacing`,
    ]);
    const drawn = layouts.map((layout) =>
      expectMesaAgrees(
        {
          vertex: "in vec4 p; void main() { gl_Position = p; }",
          "tess-control":
            "layout(vertices = 1) out; void main() { gl_TessLevelOuter = float[](2, 4, 6, 8); gl_TessLevelInner = float[](4, 6); }",
          "tess-evaluation": `layout(${layout}, point_mode) in; void main() { gl_Position = vec4(gl_TessCoord.xy * 1.83 - 0.931, 0, 1); }`,
          fragment: "out vec4 c; void main() { c = vec4(1); }",
        },
        "patches",
        Array(3).fill([0, 0, 0, 1]),
      ),
    );
    for (const { pixels } of await Promise.all(drawn)) expect(pixels.filter(Boolean).length / 4).toBeGreaterThan(18);
  }, 60_000);
});
