import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const ROOT = new URL("../../", import.meta.url);
const read = (path) => readFileSync(new URL(path, ROOT), "utf8");
const captures = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

const SOURCE = readdirSync(new URL("src", ROOT), { recursive: true })
  .filter((path) => path.endsWith(".ts"))
  .map((path) => read(`src/${path}`))
  .join("\n");

/** The first column of each table that is headed `Code`. */
function codesOnPage(path) {
  const tables = captures(read(path), /^(\| Code \|.*\n(?:\|.*\n)+)/gm);
  return captures(tables.join(""), /^\| `([a-z-]+)` \|/gm);
}

const PAGES = readdirSync(new URL("docs", ROOT)).filter((name) => name.endsWith(".md"));
const LISTED = new Set(PAGES.flatMap((name) => codesOnPage(`docs/${name}`)));

/** What stands before a code: the call of a function that reports, perhaps with a severity or a subject first. */
const REPORTER = String.raw`(?:\b(?:error|warn|halt|fail|poison|conflict|warnOfConflict|refuseFile|createDiagnostic|reporter\.create)|reporter\[[^\]]*\])`;
const CODE_IN_USE = new RegExp(
  String.raw`(?:${REPORTER}\(\s*(?:(?:"error"|"warning"|\w+),\s*)?|\bcode: )"(?!error"|warning")([a-z]+(?:-[a-z]+)*)",`,
  "g",
);

test("every code that is reported is documented", () => {
  const used = new Set(captures(SOURCE, CODE_IN_USE));
  expect(used.size).toBeGreaterThan(80);
  expect([...used].filter((code) => !LISTED.has(code))).toEqual([]);
});

test("every documented code is in the source", () => {
  expect([...LISTED].filter((code) => !SOURCE.includes(`"${code}"`))).toEqual([]);
});
