import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { callInPage, chromium, closeChromium } from "../../conformance/checkers/chromium.ts";
import type { WebGlValue } from "../../conformance/checkers/chromium-page.ts";
import type { PageScene } from "../../conformance/checkers/picture-page.ts";
import { program as programOnPath, testData } from "../../conformance/environment.ts";
import { readTransitions, sceneOf, valuesAt } from "../../conformance/readers/transitions.ts";
import { picturePage, shareAlike, uniformsOf } from "../../conformance/suites/pictures.ts";
import { type Benchmark, markdownTable } from "../tools/benchmark.ts";
import { distPath, importDist, importPeer } from "../tools/subjects.ts";
import { cpuTime, leastOfRounds, type Measure } from "../tools/timing.ts";

interface Subject {
  readonly scene: PageScene;
  readonly values: readonly WebGlValue[];
}

/** Gives the pixels of a square picture, as `renderFragment` does. */
type Painter = (size: number) => Float32Array;
type Transpiler = (options: Record<string, (name: string) => string>) => (source: string) => string;

const SIZE = 512;
/** The transpiler gets fewer pixels, or a round would take minutes. */
const PEER_SIZE = 128;
/** The browser counts CPU time in hundredths of a second. */
const LEAST_CHROMIUM_SECONDS = 0.15;
const CHROMIUM_SAMPLE_EVERY = 3;
const LARGE_SIZE = 4096;

async function ourPainter({ scene, values }: Subject): Promise<Painter> {
  const { compile, link } = await importDist<typeof import("../../src/api/index.ts")>("index");
  const { renderFragment } = await importDist<typeof import("../../src/api/run.ts")>("run");
  const { vertex, fragment } = scene.program;
  const program = link([compile(vertex, { stage: "vertex" }), compile(fragment, { stage: "fragment" })]);
  const uniforms = uniformsOf(scene, values);
  return (size) => renderFragment(program, { width: size, height: size, uniforms }).pixels;
}

/** The transpiler has no pipeline, so a bare loop sets the one varying and takes the colour. */
async function peerPainter({ scene, values }: Subject): Promise<Painter> {
  const { default: transpiler } = await importPeer<{ default: Transpiler }>("glsl-transpiler");
  const code = transpiler({ uniform: (name) => `uniforms.${name}` })(scene.program.fragment);
  const textures = scene.textures.map(({ name, levels: [{ width, height, pixels }] }) => {
    return [name, { width, height, data: Float32Array.from(pixels, (byte) => byte / 255) }];
  });
  const numbers = values.map(({ name, components }) => [
    name,
    components.length > 1 ? Float32Array.from(components) : components[0],
  ]);
  const loop = `return (size) => {
    const pixels = new Float32Array(4 * size * size);
    for (let y = 0; y < size; y++) {
      for (let x = 0; x < size; x++) {
        _uv[0] = (x + 0.5) / size;
        _uv[1] = (y + 0.5) / size;
        main();
        for (let channel = 0; channel < 4; channel++) pixels[4 * (y * size + x) + channel] = gl_FragColor[channel];
      }
    }
    return pixels;
  };`;
  const create = new Function("uniforms", `var gl_FragColor = new Float32Array(4);\n${code};\n${loop}`);
  return create(Object.fromEntries([...textures, ...numbers]));
}

/** `undefined` if the transpiler throws, or draws another picture than ours on over a tenth of the pixels. */
async function workingPeer(subject: Subject, ours: Painter): Promise<Painter | undefined> {
  try {
    const peer = await peerPainter(subject);
    const bytes = Uint8ClampedArray.from(peer(PEER_SIZE), (channel) => channel * 255);
    return shareAlike(ours(PEER_SIZE), bytes) >= 0.9 ? peer : undefined;
  } catch {
    return undefined;
  }
}

/** A process inherits the cores that it may use, so only one of SwiftShader's threads runs at a time. */
async function startChromiumOnOneCore(): Promise<void> {
  const taskset = (...cores: string[]): string =>
    String(execFileSync("taskset", ["-cp", ...cores, String(process.pid)]));
  const allCores = taskset().split(":")[1].trim();
  taskset(String(Number.parseInt(allCores, 10)));
  try {
    await picturePage();
  } finally {
    taskset(allCores);
  }
}

/** Milliseconds of CPU in the browser's GPU process, for one frame. */
async function swiftShaderMeasure({ scene, values }: Subject): Promise<Measure> {
  const page = await picturePage();
  const session = await page.context().browser()?.newBrowserCDPSession();
  const seconds = async (): Promise<number> => {
    const processes = (await session?.send("SystemInfo.getProcessInfo"))?.processInfo ?? [];
    return processes.find(({ type }) => type === "GPU")?.cpuTime ?? Number.NaN;
  };
  await callInPage(page, "prepare", [scene, values]);
  return async () => {
    const before = await seconds();
    let frames = 0;
    for (let batch = 1; (await seconds()) - before < LEAST_CHROMIUM_SECONDS; batch *= 2) {
      await callInPage(page, "drawPrepared", [batch]);
      frames += batch;
    }
    return (1000 * ((await seconds()) - before)) / frames;
  };
}

/** Millions of pixels in a second. */
interface Rates {
  readonly ours: number;
  readonly other: number;
}

const rate = (size: number, milliseconds: number): number => size ** 2 / milliseconds / 1000;

async function race(ours: Painter, other: Measure, otherSize: number, rounds: number): Promise<Rates> {
  const [ourTime, otherTime] = await leastOfRounds(rounds, [() => cpuTime(() => ours(SIZE)), other]);
  return { ours: rate(SIZE, ourTime), other: rate(otherSize, otherTime) };
}

function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

function rowOf(peer: string, rates: readonly Rates[]): string[] {
  const ratios = rates.map(({ ours, other }) => ours / other);
  const means = [rates.map(({ ours }) => ours), rates.map(({ other }) => other)].map(geometricMean);
  const spread = [geometricMean(ratios), Math.min(...ratios), Math.max(...ratios)];
  return [
    peer,
    String(rates.length),
    ...means.map((mean) => mean.toPrecision(3)),
    ...spread.map((ratio) => `${ratio.toPrecision(3)}x`),
  ];
}

/** The transpiler takes only the nearest texel, so against it we do too. */
function withNearestTexels(subject: Subject): Subject {
  const filter = { min: "nearest", mag: "nearest", mipmap: "nearest" } as const;
  const textures = subject.scene.textures.map((texture) => ({ ...texture, filter }));
  return { ...subject, scene: { ...subject.scene, textures } };
}

async function againstTranspiler(subjects: readonly Subject[], rounds: number): Promise<string[]> {
  const rates: Rates[] = [];
  for (const subject of subjects.map(withNearestTexels)) {
    const ours = await ourPainter(subject);
    const peer = await workingPeer(subject, ours);
    if (peer !== undefined) rates.push(await race(ours, () => cpuTime(() => peer(PEER_SIZE)), PEER_SIZE, rounds));
  }
  return rowOf("glsl-transpiler", rates);
}

async function againstSwiftShader(subjects: readonly Subject[], rounds: number): Promise<string[]> {
  const rates: Rates[] = [];
  try {
    await startChromiumOnOneCore();
    for (const subject of subjects.filter((_, index) => index % CHROMIUM_SAMPLE_EVERY === 0)) {
      rates.push(await race(await ourPainter(subject), await swiftShaderMeasure(subject), SIZE, rounds));
    }
  } finally {
    await closeChromium();
  }
  return rowOf("SwiftShader, one core", rates);
}

/** In a new process, whose whole peak counts, Node's own share too. */
function peakMemory(): string {
  const script = `
    const { compile, link } = await import(${JSON.stringify(pathToFileURL(distPath("index")))});
    const { renderFragment } = await import(${JSON.stringify(pathToFileURL(distPath("run")))});
    const source = "#version 300 es\\nout highp vec4 color; void main() { color = sin(gl_FragCoord) + fwidth(gl_FragCoord); }";
    const { pixels } = renderFragment(link([compile(source, { stage: "fragment" })]), { width: ${LARGE_SIZE}, height: ${LARGE_SIZE} });
    console.log(JSON.stringify([1024 * process.resourceUsage().maxRSS, pixels.byteLength]));`;
  const [peak, picture]: number[] = JSON.parse(
    String(execFileSync(process.execPath, ["--input-type=module", "-e", script])),
  );
  const megabytes = (bytes: number): string => `${Math.round(bytes / 1e6)} MB`;
  const ratio = (peak / picture).toFixed(2);
  return `Peak memory for ${LARGE_SIZE}x${LARGE_SIZE}: ${megabytes(peak)}, ${ratio}x the picture's ${megabytes(picture)}.`;
}

export const executor: Benchmark = {
  name: "executor",
  description: "pixels per second on the gl-transitions (geometric means), and memory for a large picture",
  needs: ({ dataFolder }) => [testData("corpus", dataFolder), chromium, programOnPath("taskset")],
  async run({ dataFolder, rounds }) {
    const subjects = readTransitions(join(dataFolder, "corpus")).map((transition) => {
      return { scene: sceneOf(transition, SIZE), values: valuesAt(transition, 0.47) };
    });
    const rows = [await againstTranspiler(subjects, rounds), await againstSwiftShader(subjects, rounds)];
    const header = ["Peer", "Shaders", "tepui, Mpx/s", "Peer, Mpx/s", "Ratio", "Least", "Most"];
    return `${markdownTable(header, rows)}\n\n${peakMemory()}`;
  },
};
