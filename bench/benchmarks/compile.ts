import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathOf, program, testData } from "../../conformance/environment.ts";
import { readCorpus } from "../../conformance/readers/corpus.ts";
import {
  type Benchmark,
  inScratchFolder,
  markdownTable,
  megabytesPerSecond,
  type Settings,
} from "../tools/benchmark.ts";
import { importDist, importPeer } from "../tools/subjects.ts";
import { cpuTime, cpuTimeOfProgram, leastOfRounds, type Measure, warmUp } from "../tools/timing.ts";

export interface ShaderFile {
  readonly path: string;
  readonly stage: "vertex" | "fragment";
  readonly env: "webgl1" | "webgl2";
  readonly bytes: number;
}

/** A peer, and the files that both it and we accept. */
interface Match {
  readonly peer: string;
  readonly files: readonly ShaderFile[];
  readonly measure: Measure;
  /** What the peer spends before it reads a shader, which is taken off its time. */
  readonly startUp?: Measure;
  /** A quick peer can have more rounds, which gives both sides a better chance of an undisturbed one. */
  readonly roundsFactor?: number;
}

type Accepts = (file: ShaderFile, source: string) => boolean | Promise<boolean>;

const glslang = program("glslang");

function writeShader(path: string, source: string, stage: ShaderFile["stage"], env: ShaderFile["env"]): ShaderFile {
  const file = `${path}.${stage.slice(0, 4)}`;
  writeFileSync(file, source);
  return { path: file, stage, env, bytes: Buffer.byteLength(source) };
}

/** glslang has a built-in `average` in every version, so three.js's function is renamed for everybody. */
export function writeCorpus(corpus: string, folder: string): ShaderFile[] {
  return readCorpus(corpus).flatMap((entry, index) =>
    (["vertex", "fragment"] as const).map((stage) => {
      const source = entry[stage].replace(/\baverage\b/g, "average_");
      return writeShader(join(folder, String(index)), source, stage, `webgl${entry.webgl}`);
    }),
  );
}

/** glslang names each file, and then lists its errors. */
function acceptedByGlslang(files: readonly ShaderFile[]): ShaderFile[] {
  const paths = new Set(files.map((file) => file.path));
  const { stdout } = spawnSync(pathOf(glslang), [...paths], { encoding: "utf8", maxBuffer: 2 ** 28 });
  const refused = new Set<string>();
  let current = "";
  for (const line of stdout.split("\n")) {
    if (paths.has(line)) current = line;
    else if (line.startsWith("ERROR")) refused.add(current);
  }
  return files.filter((file) => !refused.has(file.path));
}

export function glslangMatch(candidates: readonly ShaderFile[], folder: string): Match {
  const files = acceptedByGlslang(candidates);
  // An empty shader of each kind makes it build all the tables of built-ins that the corpus needs.
  const empty = ["100", "300 es"].flatMap((version, index) =>
    (["vertex", "fragment"] as const).map((stage) =>
      writeShader(join(folder, `empty${index}`), `#version ${version}\nvoid main() {}\n`, stage, "webgl2"),
    ),
  );
  const timeOf = (some: readonly ShaderFile[]): number => {
    const paths = some.map((file) => file.path);
    return cpuTimeOfProgram(pathOf(glslang), paths);
  };
  const version = /Version: (?:\d+:)?(\S+)/.exec(`${spawnSync(pathOf(glslang), ["--version"]).stdout}`)?.[1];
  return {
    peer: `glslang ${version}, native`,
    files,
    measure: () => timeOf(files),
    startUp: () => timeOf(empty),
    roundsFactor: 6,
  };
}

/** Reads each file anew, as glslang must. */
async function keepAccepted(files: readonly ShaderFile[], accepts: Accepts): Promise<ShaderFile[]> {
  const accepted: ShaderFile[] = [];
  for (const file of files) {
    if (await accepts(file, readFileSync(file.path, "utf8"))) accepted.push(file);
  }
  return accepted;
}

/** A slow peer gets every nth file; an odd n takes both stages. */
async function sampledMatch(peer: string, all: readonly ShaderFile[], every: number, accepts: Accepts): Promise<Match> {
  const sample = all.filter((_, index) => index % every === 0);
  const files = await keepAccepted(sample, accepts);
  return { peer, files, measure: () => cpuTime(() => keepAccepted(files, accepts)) };
}

async function spglslMatch(files: readonly ShaderFile[]): Promise<Match> {
  const spglsl = await importPeer<{ spglslAngleCompile(input: object): Promise<{ valid: boolean }> }>("spglsl");
  return sampledMatch("spglsl (ANGLE as wasm)", files, 5, async ({ path }, mainSourceCode) => {
    const result = await spglsl.spglslAngleCompile({ mainSourceCode, mainFilePath: path, compileMode: "Validate" });
    return result.valid;
  });
}

async function shaderfrogMatch(files: readonly ShaderFile[]): Promise<Match> {
  type Parser = { parse(source: string, options: object): unknown };
  const { parse } = await importPeer<Parser>("@shaderfrog/glsl-parser/index.js");
  return sampledMatch("@shaderfrog/glsl-parser (no type check)", files, 31, ({ stage }, source) => {
    try {
      return Boolean(parse(source, { stage, quiet: true }));
    } catch {
      return false;
    }
  });
}

async function compare({ dataFolder, rounds }: Settings, folder: string): Promise<string> {
  const { compile } = await importDist<typeof import("../../src/api/index.ts")>("index");
  const weAccept: Accepts = ({ stage, env }, source) => compile(source, { stage, env }).ok;
  const corpus = writeCorpus(pathOf(testData("corpus", dataFolder)), folder);
  const ours = await keepAccepted(corpus, weAccept);
  const matches = [glslangMatch(ours, folder), await spglslMatch(ours), await shaderfrogMatch(ours)];
  await warmUp(() => keepAccepted(ours, weAccept));

  const rows: string[][] = [];
  for (const { peer, files, measure, startUp = () => 0, roundsFactor = 1 } of matches) {
    const measureUs = (): Promise<number> => cpuTime(() => keepAccepted(files, weAccept));
    const [ourTime, whole, overhead] = await leastOfRounds(rounds * roundsFactor, [measureUs, measure, startUp]);
    const bytes = files.reduce((sum, file) => sum + file.bytes, 0);
    const speeds = [whole - overhead, ourTime].map((time) => megabytesPerSecond(bytes, time));
    const ratio = `${((whole - overhead) / ourTime).toFixed(1)}x`;
    const startUpText = overhead === 0 ? "" : `${overhead.toFixed(0)} ms`;
    rows.push([peer, String(files.length), (bytes / 1e6).toFixed(2), startUpText, ...speeds, ratio]);
  }
  const header = ["Peer", "Files", "MB", "Start-up, left out", "Peer, MB/s", "tepui, MB/s", "Speed ratio"];
  return `${markdownTable(header, rows)}\n\ntepui accepts ${ours.length} of the ${corpus.length} files.`;
}

export const compileSpeed: Benchmark = {
  name: "compile",
  description: "warm compile of the corpus, beside each peer on the files that both accept",
  needs: ({ dataFolder }) => [testData("corpus", dataFolder), glslang],
  run: inScratchFolder(compare),
};
