/** GLSL that we translate to another version does what its source did, in Chromium, on Mesa, or for glslang. */
import { type GlslOptions, type GlslOutput, toGlsl } from "../../../src/api/glsl.ts";
import { isKnownExtension } from "../../../src/lang/extensions.ts";
import { chromium, drawInChromium, findOtherColour, linkInChromium } from "../../checkers/chromium.ts";
import { compileWithGlslang, glslang } from "../../checkers/glslang.ts";
import { runOnMesa, shaderRunner } from "../../checkers/mesa.ts";
import { type Built, build, failedBuild, withTimeLimit } from "../../harness/compiler.ts";
import { fail, firstLine, type Outcome, pass, type Suite, showShaders, type Test } from "../../harness/suite.ts";
import { readCases } from "../../readers/cases.ts";
import { type CorpusProgram, readCorpus } from "../../readers/corpus.ts";
import { positionAttribute } from "../../readers/deqp/placeholders.ts";
import { type DeqpRun, readDeqpRuns } from "../../readers/deqp/runs.ts";
import { type PiglitEntry, readPiglitIndex } from "../../readers/piglit.ts";
import { type ShaderSource, suffixOfStage } from "../../readers/stages.ts";
import { checkDrawsGreen } from "../cases.ts";
import { buildCorpusProgram } from "../corpus.ts";
import { buildDeqpRun } from "../deqp.ts";
import { buildShaderTest, readPiglitFile, readShaderTest } from "../piglit-device.ts";
import { envOf, shadersOf, webGlProgramOf } from "../webgl.ts";
import { hostedTest } from "./host.ts";
import { outcomeOnMesa } from "./output.ts";

interface Translated {
  readonly shaders: ShaderSource[];
  readonly output: GlslOutput;
}

type Judge = (translated: Translated) => Promise<Outcome>;

const ES_100: GlslOptions = { version: "100", env: "webgl1" };
const ES_300: GlslOptions = { version: "300 es", env: "webgl2" };
const CORE_330: GlslOptions = { version: "330" };
const VULKAN: GlslOptions = { env: "vulkan" };
const WEBGL_1_EXTENSIONS = [
  "OES_standard_derivatives",
  "EXT_frag_depth",
  "EXT_shader_texture_lod",
  "WEBGL_draw_buffers",
  "WEBGL_multi_draw",
];
const WHITE = [255, 255, 255, 255];

/** Takes a program through each of `route` in turn. With `mayRefuse`, what the first cannot say is left out. */
function translate(built: Built | undefined, route: readonly GlslOptions[], mayRefuse: boolean): Translated | Outcome {
  const [options, ...rest] = route;
  if (built === undefined || !built.ok) return built === undefined ? fail("there is no program") : failedBuild(built);
  const output = withTimeLimit(() => toGlsl(built.program, options));
  const errors = output.diagnostics.filter(({ severity }) => severity === "error");
  if (!output.ok) {
    const isRefusal = mayRefuse && errors.every(({ code }) => code === "not-in-version");
    return isRefusal
      ? { status: "outside", message: "the target cannot say" }
      : failedBuild({ ok: false, phase: "print", diagnostics: errors });
  }
  const lost = output.diagnostics.find(
    ({ code, message }) => code === "left-to-host" && /first value|clip planes/.test(message),
  );
  if (lost !== undefined)
    return { status: "outside", message: "lose a uniform's initializer or clip planes, with a warning" };
  const shaders = [...suffixOfStage.keys()].flatMap((stage) => {
    const source = output.stages[stage];
    return source === undefined ? [] : [{ stage, source }];
  });
  return rest.length === 0 ? { shaders, output } : translate(build(shaders, {}, {}), rest, false);
}

interface Subject {
  readonly id: string;
  readonly place: string;
  build(): Built | undefined;
}

function routeTest(
  subject: Subject,
  group: string,
  route: readonly GlslOptions[],
  judge: Judge,
  mayRefuse = route[0] === ES_100,
): Test {
  return {
    id: `${subject.id}@${group}`,
    place: subject.place,
    groups: [group],
    run() {
      const translated = translate(subject.build(), route, mayRefuse);
      return "status" in translated ? translated : judge(translated);
    },
    show() {
      const translated = translate(subject.build(), route, false);
      return "status" in translated ? `${JSON.stringify(translated)}\n` : showShaders(translated.shaders);
    },
  };
}

function desktopTest({ shaders }: Translated, commands: string): string {
  const sections = shaders.map(({ stage, source }) => `[${stage} shader]\n${source}`);
  return `[require]\nGLSL >= 3.30\nSIZE 4 4\n${sections.join("\n")}\n${commands}\n`;
}

const acceptedByGlslang: Judge = async ({ shaders }) => {
  for (const shader of shaders) {
    const verdict = await compileWithGlslang(shader);
    if (!verdict.ok) return fail(`glslang refuses our output: ${firstLine(verdict.log)}`, verdict.log);
  }
  return pass;
};

function corpusTests(program: CorpusProgram): Test[] {
  const subject = { id: program.id, place: program.file, build: () => buildCorpusProgram(program) };
  const isOld = !/^\s*#version 300/m.test(program.vertex);
  const links: Judge = async ({ shaders }) => {
    const device = isOld
      ? ({ webgl: 2, extensions: ["WEBGL_multi_draw"] } as const)
      : ({ webgl: 1, extensions: WEBGL_1_EXTENSIONS } as const);
    const verdict = await linkInChromium(device, webGlProgramOf(shaders));
    return verdict.ok ? pass : fail(`Chromium refuses our output: ${firstLine(verdict.log)}`, verdict.log);
  };
  return [
    isOld ? routeTest(subject, "300es", [ES_300], links) : routeTest(subject, "100", [ES_100], links),
    routeTest(subject, "330", [CORE_330], (translated) =>
      outcomeOnMesa(desktopTest(translated, "[test]\nlink success")),
    ),
    routeTest(subject, "vulkan", [VULKAN], acceptedByGlslang),
  ];
}

export const versionCorpus: Suite = {
  name: "version-corpus",
  description: "real WebGL programs link in the other GLSL ES (Chromium), in 3.30 (Mesa) and in Vulkan GLSL (glslang)",
  target: { percent: 100 },
  groups: ["100", "300es", "330", "vulkan"].map((name) => ({ name })),
  data: "corpus",
  checkers: [chromium, shaderRunner, glslang],
  sampleEvery: 50,
  batchSize: 30,
  tests: ({ folder }) => readCorpus(folder).flatMap(corpusTests),
};

export const versionCases: Suite = {
  name: "version-cases",
  description: "self-checking shaders draw green in the other GLSL ES, in 3.30, and back from there",
  target: { percent: 100 },
  groups: ["100", "300es", "330", "330-300es"].map((name) => ({ name })),
  data: "cases",
  checkers: [chromium, shaderRunner],
  sampleEvery: 4,
  batchSize: 30,
  tests: ({ folder }) =>
    readCases(folder).flatMap((each) => {
      const subject = { id: each.id, place: each.file, build: () => build(shadersOf(each), { env: envOf(each) }, {}) };
      const isGreenIn =
        (webgl: 1 | 2): Judge =>
        ({ shaders }) =>
          checkDrawsGreen({ ...each, webgl }, { ok: true, shaders });
      const isGreenOnMesa: Judge = (translated) => {
        const isRead = translated.output.reflection.uniforms.some(({ name, active }) => name === "one" && active);
        return outcomeOnMesa(
          desktopTest(
            translated,
            `[test]\n${isRead ? "uniform float one 1" : ""}\ndraw rect -1 -1 2 2\nprobe all rgba 0 1 0 1`,
          ),
        );
      };
      return [
        each.webgl === 1
          ? routeTest(subject, "300es", [ES_300], isGreenIn(2))
          : routeTest(subject, "100", [ES_100], isGreenIn(1)),
        routeTest(subject, "330", [CORE_330], isGreenOnMesa),
        routeTest(subject, "330-300es", [CORE_330, ES_300], isGreenIn(2)),
      ];
    }),
};

function deqpTest(run: DeqpRun): Test {
  const subject = { id: run.id, place: `${run.file}:${run.line}`, build: () => buildDeqpRun(run)[0] };
  const isOld = run.version.number === 100;
  const isWhite: Judge = async ({ shaders, output }) => {
    const renamed = new Map(Object.entries(output.renamed));
    const draws = run.draws.map(({ attributes, uniforms }) => ({
      attributes: attributes.map((value) => ({ ...value, name: renamed.get(value.name) ?? value.name })),
      uniforms: uniforms.map((value) => ({ ...value, name: renamed.get(value.name) ?? value.name })),
    }));
    const device = isOld
      ? ({ webgl: 2, extensions: [] } as const)
      : ({ webgl: 1, extensions: WEBGL_1_EXTENSIONS } as const);
    const drawn = await drawInChromium(device, webGlProgramOf(shaders), positionAttribute, draws);
    if (!drawn.ok) return fail(`Chromium refuses our output: ${firstLine(drawn.log)}`, drawn.log);
    const wrong = drawn.pictures.map((picture) => findOtherColour(picture, WHITE)).find((each) => each !== undefined);
    return wrong === undefined ? pass : fail(wrong);
  };
  return isOld ? routeTest(subject, "300es", [ES_300], isWhite) : routeTest(subject, "100", [ES_100], isWhite);
}

export const versionDeqp: Suite = {
  name: "version-deqp",
  description: "dEQP's ES 1.00 and 3.00 runs give their values in Chromium as the other version",
  target: { percent: 99 },
  groups: [{ name: "100" }, { name: "300es" }],
  data: "suites/deqp",
  checkers: [chromium],
  sampleEvery: 251,
  tests: ({ folder }) =>
    readDeqpRuns(folder, ["gles2/", "gles3/"], isKnownExtension)
      .filter((run) => run.expect === "pass")
      .map(deqpTest),
};

function piglitTests(entry: PiglitEntry): Test[] {
  const subject = { id: entry.path, place: entry.file, build: () => buildShaderTest(entry, readShaderTest(entry))[0] };
  const stillPasses: Judge = async ({ shaders, output }) => {
    const original = await runOnMesa(readPiglitFile(entry));
    if (original.status !== "pass") return { status: "outside", message: `the original gives "${original.status}"` };
    return outcomeOnMesa(hostedTest(readShaderTest(entry), shaders, [output.reflection]));
  };
  // shader_runner has no built-in state under OpenGL ES, so that text comes back to the desktop to run.
  return [
    routeTest(subject, "330", [CORE_330], stillPasses),
    routeTest(subject, "300es-330", [ES_300, CORE_330], stillPasses, true),
  ];
}

export const versionPiglit: Suite = {
  name: "version-piglit",
  description:
    "execute tests in GLSL 1.10 to 1.30, with no extension, still pass on Mesa as 3.30 core, also by way of ES 3.00",
  target: { percent: 95 },
  groups: [{ name: "330" }, { name: "300es-330" }],
  data: "suites/piglit",
  checkers: [shaderRunner],
  sampleEvery: 101,
  batchSize: 100,
  tests: ({ folder }) =>
    readPiglitIndex(folder)
      .filter(
        ({ kind, version, extensions }) =>
          kind === "execute" && !version.es && version.number <= 130 && extensions.present.length === 0,
      )
      .flatMap(piglitTests),
};
