/**
 * dEQP's runs that expect values, on Mesa. SPIR-V for OpenGL goes to the driver as it is, by way of our disassembly.
 * SPIR-V for Vulkan, and what fails that way, goes through SPIRV-Cross. Values are put where our reflection says.
 */
import type { SpirvOutput } from "../../../src/api/spirv.ts";
import { isKnownExtension } from "../../../src/lang/extensions.ts";
import { shaderRunner } from "../../checkers/mesa.ts";
import { crossToGlsl, spirvAs, spirvCross } from "../../checkers/spirv-tools.ts";
import { failedBuild, type Reflection } from "../../harness/compiler.ts";
import { fail, firstLine, type Outcome, type Suite, type Test } from "../../harness/suite.ts";
import { positionAttribute } from "../../readers/deqp/placeholders.ts";
import { type DeqpRun, type Draw, type DrawValue, readDeqpRuns } from "../../readers/deqp/runs.ts";
import { buildDeqpRun } from "../deqp.ts";
import { sectionTitle, spirvSections } from "./direct.ts";
import { eitherWay, modulesOf, OPTIMIZATIONS, outcomeOfRefusal, outcomeOnMesa, write } from "./output.ts";

interface Variant {
  readonly env: "vulkan" | "gl";
  readonly optimize: (typeof OPTIMIZATIONS)[number];
}

type Uniform = Reflection["uniforms"][number];

export const spirvMesaDeqp: Suite = {
  name: "spirv-mesa-deqp",
  description: "dEQP's runs that expect values give them on Mesa, from our SPIR-V",
  target: { percent: 98 },
  groups: [...OPTIMIZATIONS.map((name) => ({ name, target: { percent: 98 } })), { name: "vulkan" }, { name: "gl" }],
  data: "suites/deqp",
  checkers: [shaderRunner, spirvCross, spirvAs],
  sampleEvery: 401,
  batchSize: 100,
  tests: ({ folder }) =>
    readDeqpRuns(folder, ["gles2/", "gles3/", "gles31/"], isKnownExtension)
      .filter((run) => run.expect === "pass")
      // Each run meets both environments and both optimizations. A case's two runs are neighbours, so pairs take turns.
      .flatMap((run, index) =>
        OPTIMIZATIONS.map((optimize, turn) =>
          valueTest(run, { env: ((index >> 1) + turn) % 2 === 0 ? "gl" : "vulkan", optimize }),
        ),
      ),
};

const CORNERS = [
  [-1, -1],
  [-1, 1],
  [1, -1],
  [1, -1],
  [-1, 1],
  [1, 1],
];

function valueTest(run: DeqpRun, variant: Variant): Test {
  const isDirect = variant.env === "gl";
  return {
    id: `${run.id}@${variant.optimize}`,
    place: `${run.file}:${run.line}`,
    groups: [variant.optimize, variant.env],
    async run() {
      const outcome = await outcomeOnMesa(await shaderTestOf(run, variant, isDirect));
      if (outcome.status !== "fail" || !isDirect) return outcome;
      return eitherWay(outcome, await outcomeOnMesa(await shaderTestOf(run, variant, false)));
    },
    async show() {
      const test = await shaderTestOf(run, variant, isDirect);
      return typeof test === "string" ? test : JSON.stringify(test);
    },
  };
}

function shapeOf(type: string): { scalar: "float" | "int" | "uint"; rows: number; columns: number } {
  const [, first = "1", second] = /(\d)(?:x(\d))?$/.exec(type) ?? [];
  const isMatrix = type.startsWith("mat");
  const scalar = /^[ib]/.test(type) ? "int" : type.startsWith("u") ? "uint" : "float";
  return { scalar, rows: Number(second ?? first), columns: isMatrix ? Number(first) : 1 };
}

/** A column of the table for each column of each attribute, which it names by its location. */
function vertexData(draws: readonly Draw[], { attributes }: Reflection): string {
  const active = attributes.filter((each) => each.active && each.location >= 0);
  const header = active.flatMap(({ type, location }) => {
    const { scalar, columns } = shapeOf(type);
    const column = `${location}/${scalar}/${type}`;
    return columns === 1 ? [column] : Array.from({ length: columns }, (_, index) => `${column}/${index}`);
  });
  const rows = draws.flatMap((draw) =>
    CORNERS.map((corner) =>
      active.flatMap(({ name, type }) => {
        const { rows, columns } = shapeOf(type);
        const given =
          name === positionAttribute
            ? [...corner, 0, 1]
            : draw.attributes.find((each) => each.name === name)?.components;
        return Array.from({ length: rows * columns }, (_, index) => given?.[index] ?? 0);
      }),
    ),
  );
  return [header, ...rows].map((row) => row.join(" ")).join("\n");
}

function setPlainly({ type, location, name }: Uniform, { components }: DrawValue, isDirect: boolean): string[] {
  const plainType = type.replace("bool", "int").replace("bvec", "ivec");
  return [`uniform ${plainType} ${isDirect ? location : name} ${components.join(" ")}`];
}

function setByOffset({ type, offset, matrixStride }: Uniform, { components }: DrawValue, binding: number): string[] {
  const { scalar, rows } = shapeOf(type);
  return components.map((value, index) => {
    const place = offset + Math.floor(index / rows) * matrixStride + (index % rows) * 4;
    return `ssbo ${binding} subdata ${scalar === "float" ? `float ${place} ${value}` : `int ${place} ${value | 0}`}`;
  });
}

function commandsOf(run: DeqpRun, { reflection, stages }: SpirvOutput, isDirect: boolean): string[] {
  const block = reflection.uniformBlocks.find(({ name }) => name === "tepui_Uniforms");
  const mode = stages["tess-evaluation"] === undefined ? "GL_TRIANGLES" : "GL_PATCHES";
  const draws = run.draws.flatMap(({ uniforms }, index) => [
    ...uniforms.flatMap((value) => {
      const uniform = reflection.uniforms.find(
        ({ name, active }) => active && name.replace(/\[0\]$/, "") === value.name,
      );
      if (uniform === undefined) return [];
      return block === undefined ? setPlainly(uniform, value, isDirect) : setByOffset(uniform, value, block.binding);
    }),
    "clear",
    `draw arrays ${mode} ${index * CORNERS.length} ${CORNERS.length}`,
    "probe all rgba 1 1 1 1",
  ]);
  return [...(block === undefined ? [] : [`ssbo ${block.binding} ${block.dataSize}`]), "clear color 0 0 0 0", ...draws];
}

async function shaderTestOf(run: DeqpRun, { env, optimize }: Variant, isDirect: boolean): Promise<string | Outcome> {
  // SPIR-V pairs stages by location, so separable programs that pair by name are linked as one.
  const [built] = buildDeqpRun({ ...run, programs: [run.programs.flat()] });
  if (built === undefined || !built.ok)
    return built === undefined ? fail("the run has no program") : failedBuild(built);
  const output = write(built.program, { env, optimize });
  if (!output.ok) return outcomeOfRefusal(output);
  const sections = [
    `[require]\nGL >= 4.5\nGLSL >= 4.50\nSIZE 4 4\n${isDirect ? `SPIRV ONLY\n${spirvSections(output)}` : ""}`,
  ];
  for (const { stage, words } of isDirect ? [] : modulesOf(output)) {
    const verdict = await crossToGlsl(words);
    if (!verdict.ok) return fail(`spirv-cross refuses our output: ${firstLine(verdict.log)}`, verdict.log);
    // shader_runner writes at offsets only to a storage buffer. The layout stays std140.
    const glsl = verdict.glsl.replace(" uniform tepui_Uniforms", " readonly buffer tepui_Uniforms");
    sections.push(`[${sectionTitle(stage)}]\n${glsl}`);
  }
  const vertices = vertexData(run.draws, output.reflection);
  return [
    ...sections,
    `[vertex data]\n${vertices}\n`,
    `[test]\n${commandsOf(run, output, isDirect).join("\n")}\n`,
  ].join("\n");
}
