import { pathOf, testData } from "../../conformance/environment.ts";
import { readCorpus } from "../../conformance/readers/corpus.ts";
import type { Program, Shader } from "../../src/api/index.ts";
import { type Benchmark, markdownTable } from "../tools/benchmark.ts";
import { importDist } from "../tools/subjects.ts";
import { cpuTime, leastOfRounds, warmUp } from "../tools/timing.ts";

export const pipeline: Benchmark = {
  name: "pipeline",
  description: "what linking and printing add to a warm compile of the corpus",
  needs: ({ dataFolder }) => [testData("corpus", dataFolder)],
  async run({ dataFolder, rounds }) {
    const { compile, link } = await importDist<typeof import("../../src/api/index.ts")>("index");
    const { toGlsl } = await importDist<typeof import("../../src/api/glsl.ts")>("glsl");
    const corpus = readCorpus(pathOf(testData("corpus", dataFolder)));
    type Entry = (typeof corpus)[number];
    const compiled = (entry: Entry): Shader[] =>
      (["vertex", "fragment"] as const).map((stage) => compile(entry[stage], { stage, env: `webgl${entry.webgl}` }));
    const linked = (entry: Entry): Program => link(compiled(entry));
    const steps: Record<string, (entry: Entry) => boolean> = {
      compile: (entry) => compiled(entry).every((shader) => shader.ok),
      "compile, link": (entry) => linked(entry).ok,
      "compile, link, toGlsl": (entry) => toGlsl(linked(entry)).ok,
    };
    const passes = Object.values(steps).map((step) => (): void => {
      const failed = corpus.find((entry) => !step(entry));
      if (failed !== undefined) throw new Error(`${failed.id} does not build`);
    });
    await warmUp(passes[passes.length - 1]);
    const measures = passes.map((pass) => (): Promise<number> => cpuTime(pass));
    const times = await leastOfRounds(rounds, measures);
    const rows = Object.keys(steps).map((name, index) => [
      name,
      (times[index] / corpus.length).toFixed(2),
      `${(times[index] / times[0]).toFixed(2)}x`,
    ]);
    return markdownTable(["Steps", "ms per program", "Of compile"], rows);
  },
};
