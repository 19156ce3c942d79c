import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathOf, program, testData } from "../../conformance/environment.ts";
import { readCorpus } from "../../conformance/readers/corpus.ts";
import { type Benchmark, markdownTable, type Settings } from "../tools/benchmark.ts";
import { importDist } from "../tools/subjects.ts";
import { cpuTime, cpuTimeOfProgram, leastOfRounds, warmUp } from "../tools/timing.ts";

type Core = typeof import("../../src/api/index.ts");
type Stage = "vertex" | "fragment";

interface ShaderFile {
  readonly path: string;
  readonly stage: Stage;
}

const glslang = program("glslang");
const STAGES: readonly Stage[] = ["vertex", "fragment"];
/** glslang writes SPIR-V for one program a process, so a sample keeps its start-ups within the minute. */
const SAMPLE_EVERY = 8;
const MOST_ROUNDS = 3;

/** glslang takes no WebGL shader for Vulkan, so both sides get the corpus as our own Vulkan GLSL. */
async function writePorts({ compile, link }: Core, corpus: string, folder: string): Promise<ShaderFile[][]> {
  const { toGlsl } = await importDist<typeof import("../../src/api/glsl.ts")>("glsl");
  const sample = readCorpus(corpus).filter((_, index) => index % SAMPLE_EVERY === 0);
  return sample.map((entry, index) => {
    const shaders = STAGES.map((stage) => compile(entry[stage], { stage, env: `webgl${entry.webgl}` }));
    const { stages } = toGlsl(link(shaders), { env: "vulkan" });
    return writeProgram(join(folder, `${index}`), (stage) => stages[stage] ?? "");
  });
}

function writeProgram(stem: string, sourceOf: (stage: Stage) => string): ShaderFile[] {
  return STAGES.map((stage) => {
    const path = `${stem}.${stage.slice(0, 4)}`;
    writeFileSync(path, sourceOf(stage));
    return { path, stage };
  });
}

/** A process for each program. With several stages glslang chooses the outputs' names, so it runs in their folder. */
function glslangScript(programs: readonly ShaderFile[][], folder: string): string[] {
  const calls = programs.map((files) => `"$0" -V ${files.map(({ path }) => path.slice(folder.length + 1)).join(" ")}`);
  return ["-ec", `cd "$1"; ${calls.join("; ")}`, pathOf(glslang), folder];
}

async function compare({ dataFolder, rounds }: Settings, folder: string): Promise<string> {
  const core = await importDist<Core>("index");
  const { toSpirv } = await importDist<typeof import("../../src/api/spirv.ts")>("spirv");
  const weAccept = (files: readonly ShaderFile[]): boolean => {
    const shaders = files.map(({ path, stage }) => core.compile(readFileSync(path, "utf8"), { stage, env: "vulkan" }));
    return toSpirv(core.link(shaders)).ok;
  };
  const ports = await writePorts(core, pathOf(testData("corpus", dataFolder)), folder);
  const programs = ports.filter(
    (files) => weAccept(files) && spawnSync("bash", glslangScript([files], folder)).status === 0,
  );
  const empty = writeProgram(join(folder, "empty"), () => "#version 450\nvoid main() {}\n");
  const timeOf = (some: readonly ShaderFile[][]): number => cpuTimeOfProgram("bash", glslangScript(some, folder));
  await warmUp(() => programs.every(weAccept));
  const [ours, whole, startUps] = await leastOfRounds(Math.min(rounds, MOST_ROUNDS), [
    async () => Math.min(...(await leastOfRounds(5, [() => cpuTime(() => programs.every(weAccept))]))),
    () => timeOf(programs),
    () => timeOf(programs.map(() => empty)),
  ]);

  const row = (name: string, time: number): string[] => [
    name,
    (time / programs.length).toFixed(2),
    `${(time / ours).toFixed(1)}x`,
  ];
  const table = markdownTable(
    ["Source to SPIR-V", "ms a program", "Time, to ours"],
    [
      row("tepui, warm", ours),
      row("glslang -V, without its start-up", whole - startUps),
      row("glslang -V, a process a program", whole),
    ],
  );
  const bytes = programs.flat().reduce((sum, { path }) => sum + readFileSync(path).length, 0);
  return `${table}\n\nBoth accept ${programs.length} of ${ports.length} sampled programs, ${(bytes / 1e6).toFixed(2)} MB of Vulkan GLSL.`;
}

export const spirv: Benchmark = {
  name: "spirv",
  description: "source to unoptimized SPIR-V, beside glslang -V, on corpus programs ported to Vulkan GLSL",
  needs: ({ dataFolder }) => [testData("corpus", dataFolder), glslang],
  async run(settings) {
    const folder = mkdtempSync(join(tmpdir(), "tepui-bench-"));
    try {
      return await compare(settings, folder);
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  },
};
