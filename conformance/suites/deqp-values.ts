/** The dEQP runs that expect values, drawn by our own executor. */
import { type DrawOptions, type DrawResult, draw } from "../../src/api/run.ts";
import { runnableOf } from "../../src/api/runnable.ts";
import { isKnownExtension } from "../../src/lang/extensions.ts";
import type { LinkedProgram } from "../../src/link/program.ts";
import { drawCall } from "../../src/run/calls/draw.ts";
import { failedBuild, type Program, withTimeLimit } from "../harness/compiler.ts";
import { fail, type Outcome, pass, type Suite, showShaders, type Test } from "../harness/suite.ts";
import { positionAttribute } from "../readers/deqp/placeholders.ts";
import { type DeqpRun, type Draw, type DrawValue, readDeqpRuns } from "../readers/deqp/runs.ts";
import { buildDeqpRun } from "./deqp.ts";

export const deqpValuesGles2And3: Suite = {
  name: "values-gles2-gles3",
  description: "dEQP's ES 1.00 and 3.00 runs that expect values give them on the CPU",
  target: { percent: 99.5 },
  groups: [{ name: "gles2" }, { name: "gles3" }],
  data: "suites/deqp",
  sampleEvery: 4,
  tests: ({ folder }) => valueTests(folder, ["gles2/", "gles3/"]),
};

export const deqpValuesGles31: Suite = {
  name: "values-gles31",
  description: "the same for ES 3.10, ES 3.20 and GLSL 4.50",
  target: { percent: 95 },
  groups: [{ name: "es31" }, { name: "es32" }, { name: "gl45" }],
  data: "suites/deqp",
  sampleEvery: 4,
  tests: ({ folder }) => valueTests(folder, ["gles31/"]),
};

const size = 4;
const corners = [-1, -1, 0, 1, -1, 1, 0, 1, 1, -1, 0, 1, 1, 1, 0, 1];
const twoTriangles = [0, 1, 2, 2, 1, 3];

function valueTests(folder: string, prefixes: readonly string[]): Test[] {
  const runs = readDeqpRuns(folder, prefixes, isKnownExtension).filter((run) => run.expect === "pass");
  return runs.map((run) => ({
    id: run.id,
    place: `${run.file}:${run.line}`,
    groups: run.id.split("/").slice(0, -1),
    run: () => checkValues(run),
    show: () => showShaders(run.programs.flat()),
  }));
}

/** dEQP sets every value of a case, whether or not the program declares it. */
function declared(values: readonly DrawValue[], variables: readonly { name: string }[]): DrawValue[] {
  const names = new Set(variables.map(({ name }) => name.replace(/\[0\]$/, "")));
  return values.filter(({ name }) => names.has(name));
}

function optionsOf(programs: readonly Program[], values: Draw): DrawOptions {
  const attributes = programs.flatMap(({ reflection }) => reflection.attributes);
  const uniforms = programs.flatMap(({ reflection }) => reflection.uniforms);
  const position = declared([{ name: positionAttribute, type: "vec4", components: corners }], attributes);
  const constants = declared(values.attributes, attributes);
  return {
    width: size,
    height: size,
    format: "rgba8",
    indices: twoTriangles,
    attributes: Object.fromEntries([
      ...position.map(({ name, components }) => [name, components]),
      ...constants.map(({ name, components }) => [name, { value: components }]),
    ]),
    uniforms: Object.fromEntries(declared(values.uniforms, uniforms).map(({ name, components }) => [name, components])),
  };
}

/** `draw` takes one program, so the stages of separable ones are put into one here. */
function drawPipeline(programs: readonly Program[], options: DrawOptions): DrawResult {
  if (programs.length === 1) return draw(programs[0] as Program, options);
  const parts = programs.flatMap((program) => runnableOf(program).linked ?? []);
  const linked = { ...(parts[0] as LinkedProgram), stages: parts.flatMap(({ stages }) => stages) };
  return drawCall({ linked, diagnostics: [] }, options);
}

export function checkValues(run: DeqpRun): Outcome {
  const programs: Program[] = [];
  for (const built of buildDeqpRun(run)) {
    if (!built.ok) return failedBuild(built);
    programs.push(built.program);
  }
  for (const [index, values] of run.draws.entries()) {
    const drawn = withTimeLimit(() => drawPipeline(programs, optionsOf(programs, values)));
    if (!drawn.ok) return fail(`draw ${index}: ${drawn.diagnostics.at(-1)?.message}`);
    const wrong = drawn.pixels.findIndex((channel) => channel !== 1);
    if (wrong >= 0) return fail(`draw ${index}: pixel ${wrong >> 2} is not white`, JSON.stringify(values));
  }
  return pass;
}
