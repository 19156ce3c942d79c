import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { type Benchmark, markdownTable } from "../tools/benchmark.ts";
import { benchFolder, distPath, installPeers } from "../tools/subjects.ts";
import { leastOfRounds } from "../tools/timing.ts";

const SHADER = `#version 300 es
precision highp float;
uniform sampler2D albedo;
uniform vec3 lightDirection;
in vec3 normal;
in vec2 uv;
out vec4 color;
void main() {
  float light = max(dot(normalize(normal), lightDirection), 0.0);
  color = vec4(texture(albedo, uv).rgb * mix(0.2, 1.0, light), 1.0);
}
`;

/** Each sets `ok` from `source`. */
const PROBES: Readonly<Record<string, string>> = {
  tepui: `
    const { compile } = await import(${JSON.stringify(pathToFileURL(distPath("index")))});
    const { ok } = compile(source, { stage: "fragment" });`,
  "@shaderfrog/glsl-parser": `
    const { parse } = await import("@shaderfrog/glsl-parser/index.js");
    const ok = parse(source, { stage: "fragment", quiet: true }).program.length > 0;`,
  spglsl: `
    const { spglslAngleCompile } = await import("spglsl");
    const input = { mainSourceCode: source, mainFilePath: "a.frag", compileMode: "Validate" };
    const ok = (await spglslAngleCompile(input)).valid;`,
};

/** The same shader in the only form that the other translators take. */
const PORTED = `#version 450
layout(binding = 0) uniform texture2D albedo;
layout(binding = 1) uniform sampler filtering;
layout(binding = 2) uniform Uniforms { vec3 lightDirection; };
layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;
${SHADER.slice(SHADER.indexOf("void main")).replace("albedo", "sampler2D(albedo, filtering)")}`;

function peerProbe(loader: string): string {
  return `
    const translate = await (await import("./tools/wgsl-peers.js")).${loader}();
    const ok = translate(${JSON.stringify(PORTED)}, "fragment").includes("fn main");`;
}

const WGSL_PROBES: Readonly<Record<string, string>> = {
  "tepui, to WGSL": `
    const { compile, link } = await import(${JSON.stringify(pathToFileURL(distPath("index")))});
    const { toWgsl } = await import(${JSON.stringify(pathToFileURL(distPath("wgsl")))});
    const { ok } = toWgsl(link([compile(source, { stage: "fragment" })]));`,
  "@webgpu/glslang and twgsl": peerProbe("loadTwgsl"),
  "naga-wasm": peerProbe("loadNaga"),
};

/** By the clock, since reading files is part of it, and inside the process, so without Node's own start. */
function timeInNewProcess(probe: string): number {
  const script = `
    const source = ${JSON.stringify(SHADER)};
    const start = performance.now();
    ${probe}
    const time = performance.now() - start;
    if (!ok) throw new Error("the shader was refused");
    console.log(String(time));`;
  return Number(execFileSync(process.execPath, ["--input-type=module", "-e", script], { cwd: benchFolder }));
}

/** The first probe is ours. */
async function rowsOf(probes: Readonly<Record<string, string>>, rounds: number): Promise<string[][]> {
  const measures = Object.values(probes).map((probe) => (): number => timeInNewProcess(probe));
  // These are short, so one interruption spoils a round.
  const times = await leastOfRounds(3 * rounds, measures);
  return Object.keys(probes).map((name, index) => [
    name,
    times[index].toFixed(1),
    `${(times[index] / times[0]).toFixed(2)}x`,
  ]);
}

export const startUp: Benchmark = {
  name: "start-up",
  description: "from import to the first result on a small shader, in a new process",
  async run({ rounds }) {
    installPeers();
    const rows = [...(await rowsOf(PROBES, rounds)), ...(await rowsOf(WGSL_PROBES, rounds))];
    return markdownTable(["Library", "ms", "Of tepui"], rows);
  },
};
