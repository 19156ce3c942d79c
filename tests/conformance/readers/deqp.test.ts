// biome-ignore-all lint/suspicious/noTemplateCurlyInString: dEQP's placeholders look like JavaScript's
import { afterAll, describe, expect, test } from "vitest";
import { chromium, closeChromium, drawInChromium, findOtherColour } from "../../../conformance/checkers/chromium.ts";
import { positionAttribute } from "../../../conformance/readers/deqp/placeholders.ts";
import { parseDeqpRuns, readDeqpRuns } from "../../../conformance/readers/deqp/runs.ts";
import { webGlProgramOf } from "../../../conformance/suites/webgl.ts";
import { pathOf, testData, testWith } from "../../support/needs.ts";

afterAll(closeChromium);

const parse = (lines) => parseDeqpRuns(lines.join("\n"), "a.test", "a.test", (name) => name !== "GL_absent");

function doublingCase(version, results) {
  return parse([
    'group outer "A # in a string"  # a comment',
    "case doubles",
    `version ${version}`,
    `values { input ivec2 in0 = [ ivec2(1, -2) | ivec2(3, 4) ]; input mat2 in1 = mat2(1.0, 2.0, 3.0, 4.0);`,
    `  uniform bool on = true; output ivec2 out0 = [ ${results} ]; output mat2 out1 = mat2(2.0, 4.0, 6.0, 8.0); }`,
    'both ""',
    `\t#version ${version === "100 es" ? "100" : version}`,
    "\tprecision mediump float;",
    "\t${DECLARATIONS}",
    "\tuniform bool on;",
    "\tvoid main() { ${SETUP} out0 = on ? in0 * 2 : in0; out1 = in1 * 2.0; ${OUTPUT} }",
    '""',
    "end",
    "end",
  ]);
}

describe("a dEQP case", () => {
  test("with `both` gives two runs, and a draw for each alternative", () => {
    const [vertex, fragment] = doublingCase("300 es", "ivec2(2, -4) | ivec2(6, 8)");
    expect([vertex.id, fragment.id]).toEqual(["a.test:outer.doubles_vertex", "a.test:outer.doubles_fragment"]);
    expect(vertex.draws).toHaveLength(2);
    expect(vertex.draws[1]).toEqual({
      attributes: [
        { name: "a_in0", type: "vec2", components: [3, 4] },
        { name: "in1", type: "mat2", components: [1, 2, 3, 4] },
      ],
      uniforms: [
        { name: "on", type: "bool", components: [1] },
        { name: "ref_out0", type: "ivec2", components: [6, 8] },
        { name: "ref_out1", type: "mat2", components: [2, 4, 6, 8] },
      ],
    });
  });

  test("loses its indentation, decodes escapes and enables the first offered extension", () => {
    const [run] = parse([
      "case text version 310 es expect link_fail",
      'require extension { "GL_absent" | "GL_present" } in { geometry } require limit "GL_MAX_X" > 1',
      'vertex ""',
      "\t\ta \\\\",
      "        \tb\\tc",
      '""',
      'geometry ""',
      "  #version 310 es",
      "  int x[${GL_MAX_PATCH_VERTICES}];",
      '"" end',
    ]);
    expect(run.programs).toEqual([
      [
        { stage: "vertex", source: "a \\\n\tb\tc\n" },
        { stage: "geometry", source: "#version 310 es\n#extension GL_present : require\nint x[32];\n" },
      ],
    ]);
    expect(run).toMatchObject({ expect: "link_fail", draws: [], requirements: { limits: new Map([["GL_MAX_X", 1]]) } });
  });

  test("enables an extension in every stage unless it names some", () => {
    const [run] = parse(['case a require extension { "GL_all" } vertex ""', "v", '"" fragment ""', "f", '"" end']);
    expect(run.programs[0].map(({ source }) => source)).toEqual([
      "#extension GL_all : require\nv\n",
      "#extension GL_all : require\nf\n",
    ]);
  });

  test("is refused with its line when it cannot be read", () => {
    expect(() => parse(["case a", "expect luck", "end"])).toThrow(/^a\.test:2: expected one of pass/);
    expect(() => parse(['case a vertex ""', "${NOTHING}", '"" end'])).toThrow("unknown placeholder ${NOTHING}");
  });
});

async function whiteDraws(run) {
  const device = { webgl: run.version.number === 100 ? 1 : 2, extensions: [] };
  const drawn = await drawInChromium(device, webGlProgramOf(run.programs[0]), positionAttribute, run.draws);
  expect(drawn.log).toBe("");
  return drawn.pictures.map((picture) => findOtherColour(picture, [255, 255, 255, 255]) === undefined);
}

testWith([chromium], "an expanded run draws white in Chromium exactly when its values are right", async () => {
  for (const version of ["100 es", "300 es"]) {
    for (const run of doublingCase(version, "ivec2(2, -4) | ivec2(6, 9)")) {
      expect(await whiteDraws(run), `${version} ${run.id}`).toEqual([true, false]);
    }
  }
});

const deqp = testData("suites/deqp");

testWith([deqp], "the whole library expands, to the number of runs in its index", () => {
  const runs = readDeqpRuns(pathOf(deqp), [""], () => true);
  expect(new Set(runs.map((run) => run.id)).size).toBe(13630);
  expect(runs.filter((run) => /^gles[23]\//.test(run.id))).toHaveLength(8389);
  expect(runs.filter((run) => run.programs.flat().some(({ source }) => source.includes("${")))).toEqual([]);
});
