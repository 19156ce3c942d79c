import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathOf, program, testData } from "../../conformance/environment.ts";
import { readCorpus } from "../../conformance/readers/corpus.ts";
import { Client } from "../../tests/node/lsp/client.ts";
import { type Benchmark, inScratchFolder, markdownTable, type Settings } from "../tools/benchmark.ts";
import { distPath } from "../tools/subjects.ts";
import { cpuTimeOfProgram } from "../tools/timing.ts";

/** A person waits by the clock, but CPU time holds on a busy machine too. Both are given. */

const glslang = program("glslang");
const NAME = "largest.frag";
const WARM_UP_EDITS = 20;
const EDITS_A_ROUND = 10;

async function clockTime(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Of all the threads of another process, in steps of 10 ms. Only Linux tells. */
function cpuTimeSoFar(pid: number | undefined): number {
  const path = `/proc/${pid}/stat`;
  if (!existsSync(path)) return Number.NaN;
  const [user, system] = readFileSync(path, "utf8").split(") ")[1].split(" ").slice(11, 13);
  return 10 * (Number(user) + Number(system));
}

/** The times of one subject: each by the clock, and all together of the CPU. */
class Samples {
  private readonly clock: number[] = [];
  private cpu = 0;

  add(clock: number, cpu: number): void {
    this.clock.push(clock);
    this.cpu += cpu;
  }

  figures(): number[] {
    return [median(this.clock), this.cpu / this.clock.length];
  }
}

function median(times: readonly number[]): number {
  return [...times].sort((a, b) => a - b)[times.length >> 1];
}

/** Rewrites the last line of `main`, as a keystroke would, and waits for what the server says of it. */
async function edit(client: Client, line: number, text: string, code: string): Promise<void> {
  await client.change(NAME, text, { start: { line, character: 0 }, end: { line: line + 1, character: 0 } });
  const diagnostics = (await client.diagnostics(NAME)) as { code: string; range: { start: { line: number } } }[];
  if (!diagnostics.some((each) => each.code === code && each.range.start.line === line)) {
    throw new Error(`the server did not report \`${code}\` for ${text}`);
  }
}

async function compare({ dataFolder, rounds }: Settings, folder: string): Promise<string> {
  const corpus = readCorpus(pathOf(testData("corpus", dataFolder)));
  const largest = corpus.reduce((a, b) => (b.fragment.length > a.fragment.length ? b : a));
  // glslang has a built-in `average` in every version.
  const [vertex, fragment] = [largest.vertex, largest.fragment].map((text) => text.replace(/\baverage\b/g, "average_"));
  const head = fragment.slice(0, fragment.lastIndexOf("}"));
  const source = `${head}\n\n}\n`;
  const line = head.split("\n").length;
  writeFileSync(join(folder, "largest.vert"), vertex);
  writeFileSync(join(folder, NAME), source);

  const client = new Client(distPath("cli/bin"), folder);
  let count = 0;
  const position = { line, character: 0 };
  const subjects = new Map<string, () => Promise<unknown>>([
    [
      "Edit to warnings: two stages compiled, linked and linted",
      () => edit(client, line, `float v${count++};\n`, "unused-variable"),
    ],
    ["Edit to an error", () => edit(client, line, `v${count++} = 1.0;\n`, "undeclared")],
    ["Completion after an edit", () => client.request("completion", NAME, { position })],
  ]);
  const peer = new Samples();
  const samples = new Map([["One native glslang call on the fragment shader", peer]]);
  const sample = async (subject: string, work: () => Promise<unknown>): Promise<void> => {
    const before = cpuTimeSoFar(client.server.pid);
    const clock = await clockTime(work);
    if (!samples.has(subject)) samples.set(subject, new Samples());
    samples.get(subject)?.add(clock, cpuTimeSoFar(client.server.pid) - before);
  };
  try {
    await client.initialize();
    await sample("First diagnostics of a new server", () =>
      client.open(NAME, source).then(() => client.diagnostics(NAME)),
    );
    for (let index = -WARM_UP_EDITS; index < rounds * EDITS_A_ROUND; index++) {
      for (const [subject, work] of subjects) await (index < 0 ? work() : sample(subject, work));
      if (index < 0) continue;
      const start = performance.now();
      const cpu = cpuTimeOfProgram(pathOf(glslang), [join(folder, NAME)]);
      peer.add(performance.now() - start, cpu);
    }
  } finally {
    await client.stop();
  }

  const rows = [...samples].map(([subject, own]) => [
    subject,
    ...own.figures().flatMap((time, column) => [time.toFixed(1), (time / peer.figures()[column]).toFixed(2)]),
  ]);
  const table = markdownTable(["Subject", "Clock, median ms", "Of glslang's", "CPU, mean ms", "Of glslang's"], rows);
  return `${table}\n\nThe shader is ${largest.id}.frag, of ${Buffer.byteLength(largest.fragment)} bytes.`;
}

export const editor: Benchmark = {
  name: "editor",
  description: "from an edit to its diagnostics, through the language server, on the largest corpus shader",
  needs: ({ dataFolder }) => [testData("corpus", dataFolder), glslang],
  run: inScratchFolder(compare),
};
