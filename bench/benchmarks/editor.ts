import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathOf, program, testData } from "../../conformance/environment.ts";
import { readCorpus } from "../../conformance/readers/corpus.ts";
import { Client } from "../../tests/node/lsp/client.ts";
import { type Benchmark, markdownTable, type Settings } from "../tools/benchmark.ts";
import { distPath } from "../tools/subjects.ts";
import { cpuTimeOfProgram } from "../tools/timing.ts";

/** By the clock, since that is what a person waits for. The peer's time is its CPU's, which is never more. */

const glslang = program("glslang");
const NAME = "largest.frag";
const WARM_UP_EDITS = 20;
const EDITS_A_ROUND = 10;

async function clockTime(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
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
  const times = new Map([...subjects.keys()].map((subject): [string, number[]] => [subject, []]));
  const peerTimes: number[] = [];
  try {
    await client.initialize();
    const opening = await clockTime(() => client.open(NAME, source).then(() => client.diagnostics(NAME)));
    for (let index = -WARM_UP_EDITS; index < rounds * EDITS_A_ROUND; index++) {
      for (const [subject, work] of subjects) {
        const time = await clockTime(work);
        if (index >= 0) times.get(subject)?.push(time);
      }
      if (index >= 0) peerTimes.push(cpuTimeOfProgram(pathOf(glslang), [join(folder, NAME)]));
    }
    times.set("First diagnostics of a new server, once", [opening]);
  } finally {
    await client.stop();
  }

  const peer = median(peerTimes);
  const rows = [["One native glslang call on the fragment shader", peerTimes] as const, ...times].map(
    ([subject, all]) => [subject, median(all).toFixed(1), Math.min(...all).toFixed(1), (median(all) / peer).toFixed(2)],
  );
  const table = markdownTable(["Subject", "Median, ms", "Least, ms", "Of glslang's time"], rows);
  return `${table}\n\nThe shader is ${largest.id}.frag, of ${Buffer.byteLength(largest.fragment)} bytes.`;
}

export const editor: Benchmark = {
  name: "editor",
  description: "from an edit to its diagnostics, through the language server, on the largest corpus shader",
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
