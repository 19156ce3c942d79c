/** Real engines' programs: they build, reflect as in Chromium, and print as GLSL that Chromium links. */
import { chromium, linkInChromium } from "../checkers/chromium.ts";
import {
  type Built,
  build,
  type CompileOptions,
  failedBuild,
  judge,
  type LinkOptions,
  print,
  showPrinted,
} from "../harness/compiler.ts";
import {
  fail,
  failOnAny,
  firstLine,
  type Outcome,
  pass,
  type Suite,
  showShaders,
  type Test,
} from "../harness/suite.ts";
import { type CorpusProgram, type ReportedVariable, readCorpus } from "../readers/corpus.ts";
import type { ShaderSource } from "../readers/stages.ts";
import { fieldDifferences } from "./fields.ts";
import { envOf, shadersOf, webGlProgramOf } from "./webgl.ts";

export const corpusBuild: Suite = {
  name: "corpus-build",
  description: "real WebGL programs compile and link",
  target: { percent: 100 },
  data: "corpus",
  tests: ({ folder }) => corpusTests(folder, (program) => judge(buildCorpusProgram(program), "success"), showOriginal),
};

export const corpusReflection: Suite = {
  name: "corpus-reflection",
  description: "our reflection has every variable that Chromium reports",
  target: { percent: 100 },
  data: "corpus",
  tests: ({ folder }) => corpusTests(folder, checkReflection, showOriginal),
};

export const corpusPrinted: Suite = {
  name: "corpus-printed",
  description: "our printed GLSL links in Chromium",
  target: { percent: 100 },
  data: "corpus",
  checkers: [chromium],
  tests: ({ folder }) => corpusTests(folder, checkPrintedLinks, showOutput),
};

export const corpusFixedPoint: Suite = {
  name: "corpus-fixed-point",
  description: "printing our printed GLSL changes nothing",
  target: { percent: 100 },
  data: "corpus",
  tests: ({ folder }) => corpusTests(folder, checkFixedPoint, showOutput),
};

export function corpusTests(
  folder: string,
  run: (program: CorpusProgram) => Outcome | Promise<Outcome>,
  show: (program: CorpusProgram) => string,
): Test[] {
  return readCorpus(folder).map((program) => ({
    id: program.id,
    place: `${program.file}.{vert,frag,json}`,
    run: () => run(program),
    show: () => show(program),
  }));
}

export function corpusOptions(program: CorpusProgram): [CompileOptions, LinkOptions] {
  const { extensions, transformFeedbackVaryings } = program;
  return [
    { env: envOf(program), extensions },
    { complete: true, transformFeedbackVaryings },
  ];
}

export function buildCorpusProgram(program: CorpusProgram, shaders: ShaderSource[] = shadersOf(program)): Built {
  return build(shaders, ...corpusOptions(program));
}

export function showOriginal(program: CorpusProgram): string {
  return showShaders(shadersOf(program));
}

function showOutput(program: CorpusProgram): string {
  return showPrinted(print(buildCorpusProgram(program)), showShaders);
}

function checkReflection(program: CorpusProgram): Outcome {
  const built = buildCorpusProgram(program);
  if (!built.ok) return failedBuild(built);
  const { attributes, uniforms, uniformBlocks } = built.reflection;
  const blocks = program.uniformBlocks ?? [];
  return failOnAny([
    ...program.attributes.flatMap((variable) => fieldDifferences(attributes, variable.name, fieldsOf(variable))),
    ...program.uniforms.flatMap((variable) => fieldDifferences(uniforms, variable.name, fieldsOf(variable))),
    ...blocks.flatMap(({ name, dataSize }) => fieldDifferences(uniformBlocks, name, { dataSize })),
  ]);
}

function fieldsOf(variable: ReportedVariable): Record<string, unknown> {
  const { type: glType, size, blockIndex = -1, offset, arrayStride, matrixStride, rowMajor } = variable;
  return blockIndex < 0 ? { glType, size } : { glType, size, offset, arrayStride, matrixStride, rowMajor };
}

async function checkPrintedLinks(program: CorpusProgram): Promise<Outcome> {
  const printed = print(buildCorpusProgram(program));
  if (!printed.ok) return failedBuild(printed);
  const { webgl, extensions, transformFeedbackVaryings } = program;
  const sources = { ...webGlProgramOf(printed.shaders), transformFeedbackVaryings };
  const verdict = await linkInChromium({ webgl, extensions }, sources);
  return verdict.ok ? pass : fail(`Chromium refuses our output: ${firstLine(verdict.log)}`, verdict.log);
}

function checkFixedPoint(program: CorpusProgram): Outcome {
  const first = print(buildCorpusProgram(program));
  if (!first.ok) return failedBuild(first);
  const second = print(buildCorpusProgram(program, first.shaders));
  if (!second.ok) return failedBuild(second, "expected our own output to build");
  if (JSON.stringify(first.shaders) === JSON.stringify(second.shaders)) return pass;
  const before = showShaders(first.shaders).split("\n");
  const after = showShaders(second.shaders).split("\n");
  const line = before.findIndex((text, index) => text !== after[index]);
  return fail("the second printing differs from the first", `first:  ${before[line]}\nsecond: ${after[line]}`);
}
