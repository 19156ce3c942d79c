import { pathOf, testData } from "../../conformance/environment.ts";
import { readCorpus } from "../../conformance/readers/corpus.ts";
import { type Benchmark, markdownTable, megabytesPerSecond } from "../tools/benchmark.ts";
import { importDist, importPeer } from "../tools/subjects.ts";
import { cpuTime, leastOfRounds, warmUp } from "../tools/timing.ts";

interface Shader {
  readonly stage: "vertex" | "fragment";
  readonly env: "webgl1" | "webgl2";
  readonly source: string;
}

/** Goes from source to GLSL text, and says whether it got there. */
type Optimizer = (shader: Shader) => boolean | Promise<boolean>;

/** The peers are slow, so they get every nth shader; an odd n takes both stages. */
const SAMPLE_EVERY = 7;

/** The peers take one shader at a time, so we link each alone. */
async function tepui(optimize: "speed" | "size"): Promise<Optimizer> {
  const { compile, link } = await importDist<typeof import("../../src/api/index.ts")>("index");
  const { toGlsl } = await importDist<typeof import("../../src/api/glsl.ts")>("glsl");
  return ({ stage, env, source }) => toGlsl(link([compile(source, { stage, env })]), { optimize }).ok;
}

async function spglsl(minify: boolean): Promise<Optimizer> {
  type Peer = { spglslAngleCompile(input: object): Promise<{ valid: boolean }> };
  const peer = await importPeer<Peer>("spglsl");
  return async ({ stage, source }) => {
    const input = { mainSourceCode: source, language: stage, compileMode: "Optimize" };
    return (await peer.spglslAngleCompile({ ...input, minify, mangle: minify })).valid;
  };
}

async function glslOptimizer(): Promise<Optimizer> {
  type Optimize = (source: string, version: number, isVertex: boolean) => string;
  type Peer = { cwrap(name: string, result: string, parameters: string[]): Optimize };
  const { default: load } = await importPeer<{ default(settings: object): Peer }>("glsl-optimizer-js");
  const optimize = await new Promise<Optimize>((resolve) => {
    const onRuntimeInitialized = (): void =>
      resolve(peer.cwrap("optimize_glsl", "string", ["string", "number", "number"]));
    const peer = load({ onRuntimeInitialized });
  });
  return ({ stage, source }) => {
    const output = optimize(source, /^\s*#version 300/.test(source) ? 3 : 2, stage === "vertex");
    return output.includes("void main");
  };
}

async function acceptedBy(optimizer: Optimizer, shaders: readonly Shader[]): Promise<Shader[]> {
  const accepted: Shader[] = [];
  for (const shader of shaders) {
    if (await optimizer(shader)) accepted.push(shader);
  }
  return accepted;
}

export const optimize: Benchmark = {
  name: "optimize",
  description: "warm CPU time from source to optimized and to minified GLSL, on the corpus",
  needs: ({ dataFolder }) => [testData("corpus", dataFolder)],
  async run({ dataFolder, rounds }) {
    const all = readCorpus(pathOf(testData("corpus", dataFolder))).flatMap((entry) =>
      (["vertex", "fragment"] as const).map(
        (stage): Shader => ({ stage, env: `webgl${entry.webgl}`, source: entry[stage] }),
      ),
    );
    const sample = all.filter((_, index) => index % SAMPLE_EVERY === 0);
    const [forSpeed, forSize] = [await tepui("speed"), await tepui("size")];
    for (const ours of [forSpeed, forSize]) {
      if ((await acceptedBy(ours, all)).length < all.length) throw new Error("we do not optimize every shader");
      await warmUp(() => acceptedBy(ours, all));
    }
    const matches: readonly (readonly [string, Optimizer, Optimizer])[] = [
      ["optimized: spglsl, `Optimize`", await spglsl(false), forSpeed],
      ["optimized: glsl-optimizer-js", await glslOptimizer(), forSpeed],
      ["minified: spglsl, `Optimize` with `minify` and `mangle`", await spglsl(true), forSize],
    ];

    const rows: string[][] = [];
    for (const [name, peer, ours] of matches) {
      const shaders = await acceptedBy(peer, sample);
      const measures = [peer, ours].map((optimizer) => () => cpuTime(() => acceptedBy(optimizer, shaders)));
      const times = await leastOfRounds(rounds, measures);
      const bytes = shaders.reduce((sum, { source }) => sum + Buffer.byteLength(source), 0);
      const speeds = times.map((time) => megabytesPerSecond(bytes, time));
      rows.push([name, String(shaders.length), ...speeds, `${(times[0] / times[1]).toFixed(1)}x`]);
    }
    return markdownTable(["Output and peer", "Shaders", "Peer MB/s", "tepui MB/s", "Ratio"], rows);
  },
};
