import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathOf, program, testData } from "../../conformance/environment.ts";
import { readCorpus } from "../../conformance/readers/corpus.ts";
import { type Benchmark, inScratchFolder, markdownTable, type Settings } from "../tools/benchmark.ts";
import { importDist } from "../tools/subjects.ts";
import { cpuTime, cpuTimeOfProgram, leastOfRounds, type Measure, warmUp } from "../tools/timing.ts";

type Core = typeof import("../../src/api/index.ts");
type Stage = "vertex" | "fragment";

interface ShaderFile {
  readonly path: string;
  readonly stage: Stage;
}

const glslang = program("glslang");
const STAGES: readonly Stage[] = ["vertex", "fragment"];
/** glslang writes SPIR-V for one program a process, so a sample keeps its start-ups within the minute. */
const SAMPLE_EVERY = 16;
const MOST_ROUNDS = 2;
/** glslang's start-up is many times its work on one program, and varies by more than that work takes. */
const COPIES = 24;
const FUNCTION = /^[^\s#].*?(\w+)\(.*\) \{\n[\s\S]*?^\}$/gm;

/** The same shader with its functions written many times under other names. `main` calls every copy. */
function enlarged(source: string): string {
  const functions = [...source.matchAll(FUNCTION)];
  const text = functions.map(([definition]) => definition).join("\n");
  const names = new RegExp(`\\b(${functions.map(([, name]) => name).join("|")})(?=\\()`, "g");
  const copies = Array.from({ length: COPIES }, (_, copy) => text.replace(names, `$1Copy${copy}`));
  const calls = copies.map((_, copy) => `mainCopy${copy}();`);
  return [source.replace(FUNCTION, ""), ...copies, `void main() { ${calls.join(" ")} }\n`].join("\n");
}

/** glslang takes no WebGL shader for Vulkan, so both sides get the corpus as our own Vulkan GLSL. */
async function portCorpus({ compile, link }: Core, corpus: string): Promise<Partial<Record<Stage, string>>[]> {
  const { toGlsl } = await importDist<typeof import("../../src/api/glsl.ts")>("glsl");
  const sample = readCorpus(corpus).filter((_, index) => index % SAMPLE_EVERY === 0);
  return sample.map((entry) => {
    const shaders = STAGES.map((stage) => compile(entry[stage], { stage, env: `webgl${entry.webgl}` }));
    return toGlsl(link(shaders), { env: "vulkan" }).stages;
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
  const ports = await portCorpus(core, pathOf(testData("corpus", dataFolder)));
  const writeAll = (prefix: string, change: (source: string) => string): ShaderFile[][] =>
    ports.map((port, index) => writeProgram(join(folder, `${prefix}${index}`), (stage) => change(port[stage] ?? "")));
  const plain = writeAll("plain", (source) => source);
  const large = writeAll("large", enlarged);
  const empty = writeAll("empty", () => "#version 450\nvoid main() {}\n");
  // If glslang refuses one, timing it throws.
  if (![...plain, ...large].every(weAccept)) throw new Error("tepui refuses a ported program");
  const peer =
    (programs: readonly ShaderFile[][]): Measure =>
    () =>
      cpuTimeOfProgram("bash", glslangScript(programs, folder));
  const us =
    (programs: readonly ShaderFile[][]): Measure =>
    () =>
      cpuTime(() => programs.every(weAccept));
  await warmUp(() => [...plain, ...large.slice(0, 4)].every(weAccept));
  const [ourLarge, ourPlain] = await leastOfRounds(rounds, [us(large), us(plain)]);
  const [theirLarge, theirPlain, startUps] = await leastOfRounds(
    Math.min(rounds, MOST_ROUNDS),
    [large, plain, empty].map(peer),
  );

  const row = (name: string, programs: readonly ShaderFile[][], theirs: number, ours: number): string[] => {
    const bytes = programs.flat().reduce((sum, { path }) => sum + readFileSync(path).length, 0);
    return [name, (bytes / 1e6).toFixed(2), theirs.toFixed(0), ours.toFixed(0), `${(theirs / ours).toFixed(1)}x`];
  };
  return markdownTable(
    [`${ports.length} programs`, "MB", "glslang -V, ms", "tepui, warm, ms", "Speed ratio"],
    [
      row("As they are, with a process for each", plain, theirPlain, ourPlain),
      row(`Functions repeated ${COPIES} times, start-up left out`, large, theirLarge - startUps, ourLarge),
    ],
  );
}

export const spirv: Benchmark = {
  name: "spirv",
  description: "source to unoptimized SPIR-V, beside glslang -V, on corpus programs ported to Vulkan GLSL",
  needs: ({ dataFolder }) => [testData("corpus", dataFolder), glslang],
  run: inScratchFolder(compare),
};
