import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { compile, preprocess } from "../src/api/index.ts";
import { DESKTOP_VERSIONS, ENVIRONMENTS, type Environment, ES_VERSIONS } from "../src/lang/dialect.ts";
import { EXTENSIONS } from "../src/lang/extensions.ts";
import { STAGES, type Stage } from "../src/lang/stages.ts";

/**
 * Rewrites the tables of docs/language.md: `npx tsx scripts/language-page.ts`. It takes the names from the compiler's
 * tables and asks the compiler itself about each, so the page cannot disagree with it.
 */

export const PAGE_PATH = fileURLToPath(new URL("../docs/language.md", import.meta.url));

/** Oldest first, as written after `#version`. */
const ES = ES_VERSIONS.map((number) => (number === 100 ? "100" : `${number} es`));
const DESKTOP = DESKTOP_VERSIONS.map(String);
const EXTENSION_NAMES = [...EXTENSIONS.keys()].sort().map((name) => `GL_${name}`);

const code = (text: string): string => `\`${text}\``;

function table(heads: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string => `| ${cells.join(" | ")} |\n`;
  return `${line(heads)}${"|---".repeat(heads.length)}|\n${rows.map(line).join("")}`;
}

/** "100 to 310 es, 450", from the versions of each family that pass a test. */
function rangesOf(families: readonly (readonly string[])[], passes: (version: string) => boolean): string {
  const runs: string[][] = [];
  for (const family of families) {
    let run: string[] = [];
    runs.push(run);
    for (const version of family) {
      if (passes(version)) {
        run.push(version);
      } else {
        run = [];
        runs.push(run);
      }
    }
  }
  const texts = runs.map((run) => (run.length > 2 ? `${run[0]} to ${run.at(-1)}` : run.join(", ")));
  return texts.filter((text) => text !== "").join(", ");
}

function environmentTable(): string {
  const rows = ENVIRONMENTS.map((env) => {
    const isTaken = (version: string): boolean => preprocess(`#version ${version}`, { env }).ok;
    return [code(env), rangesOf([ES], isTaken), rangesOf([DESKTOP], isTaken)];
  });
  return table(["`env`", "GLSL ES", "Desktop GLSL"], rows);
}

function hasStage(stage: Stage, version: string, extension?: string): boolean {
  const request = extension === undefined ? "" : `#extension ${extension} : require\n`;
  return compile(`#version ${version}\n${request}`, { stage, env: "gl", library: true }).ok;
}

function stageTable(): string {
  const rows = STAGES.map((stage) => {
    const lacking = [ES, DESKTOP].flatMap((family) => family.findLast((version) => !hasStage(stage, version)) ?? []);
    const extensions = EXTENSION_NAMES.filter((name) => lacking.some((version) => hasStage(stage, version, name)));
    const versions = rangesOf([ES, DESKTOP], (version) => hasStage(stage, version));
    return [code(stage), versions, extensions.map(code).join(", ")];
  });
  return table(["`stage`", "Built into", "Or by one of"], rows);
}

/** For each version, the extensions whose macros it defines. */
function offeredIn(env: Environment): Map<string, ReadonlySet<string>> {
  const offered = new Map<string, ReadonlySet<string>>();
  const questions = EXTENSION_NAMES.join("\n");
  for (const version of [...ES, ...DESKTOP]) {
    const answers = preprocess(`#version ${version}\n${questions}`, { env }).text.split("\n").slice(1);
    offered.set(version, new Set(EXTENSION_NAMES.filter((_, index) => answers[index] === "1")));
  }
  return offered;
}

/** Extensions with the same dialects share a row. */
function extensionTable(): string {
  const columns = ENVIRONMENTS.map((env) => ({
    offered: offeredIn(env),
    families: env === "gl" ? [DESKTOP] : [ES, DESKTOP],
  }));
  const groups = new Map<string, string[]>();
  for (const name of EXTENSION_NAMES) {
    const cells = columns.map(({ offered, families }) =>
      rangesOf(families, (version) => offered.get(version)?.has(name) ?? false),
    );
    const key = cells.join("|");
    groups.set(key, [...(groups.get(key) ?? []), name]);
  }
  const rows = [...groups].map(([key, names]) => [names.map(code).join(", "), ...key.split("|")]);
  const isInWebGl = (row: readonly string[]): number => Number(row[1] !== "") + Number(row[2] !== "");
  rows.sort((a, b) => isInWebGl(b) - isInWebGl(a));
  return table(["Extensions", ...ENVIRONMENTS.map(code)], rows);
}

const TABLES = { environments: environmentTable, stages: stageTable, extensions: extensionTable };

/** The page with each of its generated parts made afresh. */
export function refreshed(page: string): string {
  let result = page;
  for (const [name, makeTable] of Object.entries(TABLES)) {
    const part = new RegExp(`(<!-- generated: ${name} -->\n)[^]*?(<!-- end -->)`);
    if (!part.test(page)) throw new Error(`docs/language.md has no part marked "generated: ${name}"`);
    result = result.replace(part, (_, opening: string, closing: string) => `${opening}\n${makeTable()}\n${closing}`);
  }
  return result;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  writeFileSync(PAGE_PATH, refreshed(readFileSync(PAGE_PATH, "utf8")));
}
