/** The formatter and the source minifier on the corpus, whose programs are whole and so can be compiled. */
import { toGlsl } from "../../../src/api/glsl.ts";
import { compile, formatDiagnostics, link } from "../../../src/api/index.ts";
import { minifySource } from "../../../src/api/minify.ts";
import { formatSource } from "../../../src/service/format/index.ts";
import { failOnAny, type Outcome, type Suite, type Test } from "../../harness/suite.ts";
import { type CorpusProgram, readCorpus } from "../../readers/corpus.ts";
import { showPair } from "./planted.ts";

const STAGES = ["vertex", "fragment"] as const;

function minifiedProgram(program: CorpusProgram, change: (text: string) => string): string {
  const { webgl, extensions, transformFeedbackVaryings } = program;
  const env = webgl === 1 ? "webgl1" : "webgl2";
  const shaders = STAGES.map((stage) => compile(change(program[stage]), { stage, env, extensions }));
  const { ok, diagnostics, stages } = toGlsl(link(shaders, { transformFeedbackVaryings }), { optimize: "size" });
  if (!ok) throw new Error(formatDiagnostics(diagnostics));
  return JSON.stringify(stages);
}

function checkFormatting(program: CorpusProgram): Outcome {
  const faults = STAGES.flatMap((stage) => {
    const once = formatSource(program[stage]);
    if (!once.ok) return [formatDiagnostics(once.diagnostics)];
    if (formatSource(once.text).text !== once.text) return [`formatting the ${stage} shader again changes it`];
    const [before, after] = [program[stage], once.text].map((text) => minifySource(text).text.replace(/\s/g, ""));
    return before === after ? [] : [`formatting changes what minifySource makes of the ${stage} shader`];
  });
  const isSame = minifiedProgram(program, (text) => formatSource(text).text) === minifiedProgram(program, String);
  return failOnAny(isSame ? faults : [...faults, "formatting changes the minified program"]);
}

function corpusTests(folder: string, run: (program: CorpusProgram) => Outcome | Promise<Outcome>): Test[] {
  return readCorpus(folder).map((program) => ({
    id: program.id,
    place: program.file,
    run: () => run(program),
    show: () => showPair(program),
  }));
}

export const formatSuite: Suite = {
  name: "engines-format",
  description: "formatting the corpus is idempotent, and changes no minified output",
  target: { percent: 100 },
  data: "corpus",
  sampleEvery: 30,
  tests: ({ folder }) => corpusTests(folder, checkFormatting),
};
