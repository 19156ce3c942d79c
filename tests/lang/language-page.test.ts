import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { PAGE_PATH, refreshed } from "../../scripts/language-page.ts";
import { EXTENSIONS } from "../../src/lang/extensions.ts";

const PAGE = readFileSync(PAGE_PATH, "utf8");

test("docs/language.md is fresh", () => {
  expect(PAGE, "run `npx tsx scripts/language-page.ts`").toBe(refreshed(PAGE));
});

test("every extension is offered by some dialect", () => {
  expect(PAGE).not.toMatch(/`( \| ){5} \|$/m);
});

test("no extension that the page calls left out is offered", () => {
  const names = PAGE.split("## Extensions left out")[1].match(/(?<=`GL_)\w+(?=`)/g);
  expect(names.filter((name) => EXTENSIONS.has(name))).toEqual([]);
});
