import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { program } from "../../../conformance/environment.ts";
import { runAndReport } from "../../../conformance/harness/report.ts";
import { defaultSeed, planSuite } from "../../../conformance/harness/run.ts";
import { fail, pass } from "../../../conformance/harness/suite.ts";

let folder = "";
const knownFile = () => join(folder, "demo.tsv");

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "tepui-test-"));
});
afterEach(() => rmSync(folder, { recursive: true }));

const runs = {
  good: () => pass,
  bad: () => fail("wrong\nverdict", "more about it"),
  thrower: () => {
    throw new RangeError("too deep");
  },
  other: () => ({ status: "outside", message: "not for us" }),
};

async function report(options = {}, suiteChanges = {}) {
  const suite = {
    name: "demo",
    target: { percent: 50 },
    groups: [{ name: "goods", target: { count: 1 } }],
    tests: () => Object.entries(runs).map(([id, run]) => ({ id, run, groups: [`${id}s`] })),
    ...suiteChanges,
  };
  const lines = [];
  const all = { dataFolder: folder, knownFailuresFolder: folder, seed: defaultSeed, ...options };
  const ok = await runAndReport([planSuite(suite, all)], { ...all, print: (line) => lines.push(line), progress() {} });
  return { ok, output: lines.join("\n").replace(/ +/g, " ") };
}

test("a new failure or an exception fails the run, and the other tests still count", async () => {
  const { ok, output } = await report();
  expect(ok).toBe(false);
  expect(output).toContain("FAIL demo thrower\n threw RangeError: too deep");
  expect(output).toContain("demo 3 1 2 0 33.33 50% MISSED\n goods 1 1 0 0 100.00 1 met");
  expect(output).toContain("1 not in the total: not for us");
});

test("known failures pass the run but stay in the table, and stale ones are named", async () => {
  writeFileSync(knownFile(), "bad\twhy\nthrower\twhy\ngood\twhy\ngone\twhy\n");
  const { ok, output } = await report({ verbose: true });
  expect(ok).toBe(true);
  expect(output).toContain("KNOWN demo bad\n wrong verdict\n more about it");
  expect(output).toContain("demo 3 1 2 0");
  expect([...output.matchAll(/stale.*: (\w+)/g)].map((match) => match[1])).toEqual(["good", "gone"]);
});

test("a known failure must have a reason", async () => {
  writeFileSync(knownFile(), "bad\twhy\nthrower\t \n");
  await expect(report()).rejects.toThrow(/demo\.tsv:2: .*reason/);
});

test("an update keeps written reasons and the entries of tests that did not run", async () => {
  writeFileSync(knownFile(), "thrower\tby hand\ngood\tmended\n");
  await report({ update: true, filter: "d" });
  expect(readFileSync(knownFile(), "utf8")).toBe("bad\twrong verdict\nthrower\tby hand\n");
  await report({ update: true }, { tests: () => [{ id: "good", run: runs.good }] });
  expect(existsSync(knownFile())).toBe(false);
});

test("a sample takes every nth test and claims no target", async () => {
  const { output } = await report({ sample: true }, { sampleEvery: 2 });
  expect(output).toContain("demo 2 1 1 0 50.00 50% part only");
});

test.each([
  [
    { checkers: [program("tepui-no-such-checker")] },
    "4 skipped: needs tepui-no-such-checker: run .ci/install-checkers",
  ],
  [{ data: "absent" }, "all skipped: needs the test data absent: put it at"],
])("what is missing is a skip, and a failure where skips are forbidden", async (changes, note) => {
  expect(await report({}, changes)).toEqual({ ok: true, output: expect.stringContaining(note) });
  expect((await report({ forbidSkips: true }, changes)).ok).toBe(false);
});
