import { readFileSync } from "node:fs";
import { pathOf, program, testData } from "../../conformance/environment.ts";
import { type Benchmark, inScratchFolder, markdownTable, type Settings } from "../tools/benchmark.ts";
import { importDist, installPeers } from "../tools/subjects.ts";
import { cpuTime, leastOfRounds, warmUp } from "../tools/timing.ts";
import { loadNaga, loadTwgsl } from "../tools/wgsl-peers.js";
import { glslangMatch, type ShaderFile, writeCorpus } from "./compile.ts";

type Core = typeof import("../../src/api/index.ts");
type Stage = ShaderFile["stage"];
type Translator = (source: string, stage: Stage) => string;

interface Port {
  readonly source: string;
  readonly stage: Stage;
}

/** Of the programs, for the peers, which are slow. */
const SAMPLE_EVERY = 6;

function row(peer: string, shaders: number, peerTime: number, ourTime: number): string[] {
  const each = [peerTime, ourTime].map((time) => (time / shaders).toFixed(2));
  return [peer, String(shaders), ...each, `${(peerTime / ourTime).toFixed(2)}x`];
}

function accepts(translate: Translator, { source, stage }: Port): boolean {
  try {
    return translate(source, stage).includes("fn main");
  } catch {
    return false;
  }
}

async function peerRow(
  name: string,
  peer: Translator,
  ours: Translator,
  ports: readonly Port[],
  rounds: number,
): Promise<string[]> {
  const both = ports.filter((port) => accepts(ours, port) && accepts(peer, port));
  if (both.length === 0) return [`${name}: accepts none`, "0", "", "", ""];
  const passes = [peer, ours].map((translate) => (): boolean => both.every((port) => accepts(translate, port)));
  await warmUp(passes[1]);
  const [peerTime, ourTime] = await leastOfRounds(
    rounds,
    passes.map((pass) => () => cpuTime(pass)),
  );
  return row(name, both.length, peerTime, ourTime);
}

async function compare({ dataFolder, rounds }: Settings, folder: string): Promise<string> {
  const { compile, link } = await importDist<Core>("index");
  const { toWgsl } = await importDist<typeof import("../../src/api/wgsl.ts")>("wgsl");
  const { toGlsl } = await importDist<typeof import("../../src/api/glsl.ts")>("glsl");
  const files = writeCorpus(pathOf(testData("corpus", dataFolder)), folder);
  const valid = new Set(glslangMatch(files, folder).files);
  const pairs = files.flatMap((file, index) => (index % 2 === 0 ? [[file, files[index + 1]]] : []));
  const programs = pairs.filter((pair) => pair.every((file) => valid.has(file)));
  const linked = (pair: readonly ShaderFile[]): ReturnType<Core["link"]> =>
    link(pair.map(({ path, stage, env }) => compile(readFileSync(path, "utf8"), { stage, env })));
  const translateAll = (): void => {
    if (!programs.every((pair) => toWgsl(linked(pair)).ok)) throw new Error("a corpus program does not translate");
  };
  const { peer, measure, startUp = () => 0 } = glslangMatch(programs.flat(), folder);
  await warmUp(translateAll);
  const [ourTime, whole, overhead] = await leastOfRounds(3 * rounds, [() => cpuTime(translateAll), measure, startUp]);
  const rows = [row(`${peer}, only validating`, 2 * programs.length, whole - overhead, ourTime)];

  // The other translators take no WebGL shader, so they and we get the same ports.
  const ports = programs
    .filter((_, index) => index % SAMPLE_EVERY === 0)
    .flatMap((pair) => {
      const { stages } = toGlsl(linked(pair), { env: "vulkan" });
      return pair.map(({ stage }) => ({ stage, source: stages[stage] ?? "" }));
    });
  const ours: Translator = (source, stage) =>
    toWgsl(link([compile(source, { stage, env: "vulkan" })])).stages[stage] ?? "";
  installPeers();
  rows.push(await peerRow("@webgpu/glslang and twgsl", await loadTwgsl(), ours, ports, Math.min(rounds, 3)));
  rows.push(await peerRow("naga-wasm", await loadNaga(), ours, ports, rounds));
  const table = markdownTable(["Peer", "Shaders", "Peer, ms each", "tepui, ms each", "Speed ratio"], rows);
  return `${table}\n\nThe last two rows are of ${ports.length} sampled shaders, ported to Vulkan GLSL, those that the peer accepts.`;
}

export const wgsl: Benchmark = {
  name: "wgsl",
  description: "source to unoptimized WGSL, beside glslang's validation and the other translators",
  needs: ({ dataFolder }) => [testData("corpus", dataFolder), program("glslang")],
  run: inScratchFolder(compare),
};
