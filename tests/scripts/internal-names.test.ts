import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import ts from "typescript";
import { expect, onTestFinished, test } from "vitest";
import listed from "../../scripts/internal-names.json" with { type: "json" };
import { findInternalNames } from "../../scripts/internal-names.ts";

test("every name that the bundle shortens is still internal", { timeout: 300_000 }, () => {
  const internal = new Set(findInternalNames());
  const unsafe = listed.filter((name) => !internal.has(name));
  expect(unsafe, "run `npm run names`").toEqual([]);
});

test("a name is kept if anything depends on its spelling", { timeout: 60_000 }, () => {
  const folder = mkdtempSync(join(tmpdir(), "tepui-names-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const entry = join(folder, "entry.ts");
  writeFileSync(
    entry,
    `const plain = { secret: 1, push: 2 };
    const listed = { enumerated: 1 };
    const table: Record<string, number> = { looked: 1 };
    const pair = { indexed: 1, beside: 2 };
    const optional: { tested?: number } = {};
    export function api(options: { given: number }): { returned: unknown[] } {
      const all = [plain.secret, Object.keys(listed), table, pair["indexed"], "tested" in optional];
      all.push(options.given);
      return { returned: all };
    }`,
  );
  const program = ts.createProgram([entry], { strict: true, lib: ["lib.es5.d.ts"], types: [] });
  expect(findInternalNames(program)).toEqual(["beside", "secret"]);
});
