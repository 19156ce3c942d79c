import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { checkSource } from "../../../src/api/check.ts";
import { formatDiagnostics } from "../../../src/api/index.ts";
import { minifySource } from "../../../src/api/minify.ts";
import { batched } from "../../checkers/batch.ts";
import { glslang } from "../../checkers/glslang.ts";
import { inScratchFolder } from "../../checkers/scratch.ts";
import { VerdictCache } from "../../checkers/verdict-cache.ts";
import { pathOf } from "../../environment.ts";
import { fail, type Outcome, pass, type Suite, type Test } from "../../harness/suite.ts";
import { inRootPackage, readText } from "./packages.ts";

const folder = inRootPackage("lygia");

/** glslang needs to be told what tepui is not: a version and a precision. Acceptance in any of these counts. */
const HEADERS = [
  "#version 100\n#extension GL_OES_standard_derivatives : enable\nprecision highp float;\n",
  "#version 300 es\nprecision highp float;\n",
  "#version 330\n",
];

/** Pastes the includes in without the compiler's help. lygia's own guards deal with repeats. */
function flattened(path: string, open: readonly string[] = []): string {
  if (open.includes(path)) return "";
  if (!existsSync(path)) return "#error missing include";
  return readText(path).replace(/^[ \t]*#[ \t]*include[ \t]+"([^"]+)".*/gm, (_, included: string) =>
    flattened(join(dirname(path), included), [...open, path]),
  );
}

/** glslang prints each file's name, and then its errors. */
const askGlslang = batched((sources: string[]) =>
  inScratchFolder((scratch) => {
    const names = sources.map((_, index) => `${index}.frag`);
    for (const [index, name] of names.entries()) writeFileSync(join(scratch, name), sources[index]);
    const { stdout, signal } = spawnSync(pathOf(glslang), names, {
      cwd: scratch,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });
    if (signal !== null) throw new Error(`glslang ended with ${signal}`);
    const logs = stdout.split(/^(?=\d+\.frag$)/m);
    const refused = new Set(logs.filter((log) => log.includes("ERROR:")).map((log) => log.split("\n")[0]));
    return names.map((name) => !refused.has(name));
  }),
);

let cache: VerdictCache<boolean> | undefined;

function isAccepted(source: string): Promise<boolean> {
  cache ??= new VerdictCache("glslang-library", `${spawnSync(pathOf(glslang), ["--version"]).stdout}`);
  return cache.through(source, () => askGlslang(source));
}

function faultOf(path: string, change: (text: string) => string): string | undefined {
  const include = (included: string, from: string): { name: string; source: string } | undefined => {
    const name = join(dirname(from), included);
    return existsSync(name) ? { name, source: change(readText(name)) } : undefined;
  };
  const { ok, diagnostics } = checkSource(change(readText(path)), { name: path, include });
  return ok ? undefined : formatDiagnostics(diagnostics.filter(({ severity }) => severity === "error").slice(0, 1));
}

async function run(path: string): Promise<Outcome> {
  const text = `${flattened(path)}\nvoid main() {}\n`;
  const verdicts = await Promise.all(HEADERS.map((header) => isAccepted(header + text)));
  if (!verdicts.includes(true)) return { status: "outside", message: "glslang refuses it" };
  const fault = faultOf(path, (source) => source);
  if (fault !== undefined) {
    const where = verdicts.indexOf(true) === HEADERS.length - 1 ? "glslang takes it only as desktop GLSL: " : "";
    return fail(where + fault.split("\n")[0].replace(folder, ""), fault);
  }
  const afterMinifying = faultOf(path, (source) => minifySource(source).text);
  return afterMinifying === undefined ? pass : fail(`minified: ${afterMinifying}`);
}

function testOf(file: string): Test {
  const path = join(folder, file);
  return { id: file.replaceAll("\\", "/"), place: path, run: () => run(path), show: () => readText(path) };
}

export const lygiaSuite: Suite = {
  name: "engines-lygia",
  description: "each file of lygia that glslang accepts checks by itself, with no option, also minified",
  target: { percent: 98 },
  checkers: [glslang],
  sampleEvery: 12,
  batchSize: 200,
  tests: () =>
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((file) => file.endsWith(".glsl"))
      .sort()
      .map(testOf),
};
