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

export const startUp: Benchmark = {
  name: "start-up",
  description: "from import to the first result on a small shader, in a new process",
  async run({ rounds }) {
    installPeers();
    const measures = Object.values(PROBES).map((probe) => (): number => timeInNewProcess(probe));
    // These are short, so one interruption spoils a round.
    const times = await leastOfRounds(3 * rounds, measures);
    const rows = Object.keys(PROBES).map((name, index) => [
      name,
      times[index].toFixed(1),
      `${(times[index] / times[0]).toFixed(2)}x`,
    ]);
    return markdownTable(["Library", "ms", "Of tepui"], rows);
  },
};
