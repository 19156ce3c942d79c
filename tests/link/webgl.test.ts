import { afterAll, expect, test } from "vitest";
import { chromium, closeChromium, linkInChromium } from "../../conformance/checkers/chromium.ts";
import { compile, link } from "../../src/api/index.ts";
import { describeWith } from "../support/needs.ts";
import { WEBGL_CASES } from "./webgl-cases.ts";

test.each(WEBGL_CASES)("%s gives %s", (_name, code, vertex, fragment) => {
  const shaders = [compile(vertex, { stage: "vertex" }), compile(fragment, { stage: "fragment" })];
  expect(shaders.map(({ ok }) => ok)).toEqual([true, true]);
  const errors = link(shaders).diagnostics.filter(({ severity }) => severity === "error");
  expect(errors.map((error) => error.code)).toEqual(code === null ? [] : [code]);
});

describeWith([chromium], "Chromium", () => {
  afterAll(closeChromium);

  test("gives the same verdicts", { timeout: 120_000 }, async () => {
    for (const [name, code, vertex, fragment] of WEBGL_CASES) {
      const { ok } = await linkInChromium({ webgl: 2, extensions: [] }, { vertex, fragment });
      expect(ok, name).toBe(code === null);
    }
  });
});
