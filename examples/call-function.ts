/**
 * Unit tests of one GLSL function, from a file that has no `main`. They use Node's own runner; with Vitest or Jest
 * only the assertion changes.
 *
 *     npx tsx examples/call-function.ts
 */
import { deepEqual } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { compile, link } from "../src/api/index.ts";
import { callFunction } from "../src/api/run.ts";

const source = `#version 300 es\n${readFileSync(new URL("lighting.glsl", import.meta.url), "utf8")}`;
const lighting = link([compile(source, { stage: "vertex", library: true })]);
const light = { position: [0, 2, 0], range: 4, color: [1, 0.5, 0] };

test("a light at half its range gives a quarter of its colour", () => {
  deepEqual(callFunction(lighting, "diffuse", [light, [0, 0, 0], [0, 1, 0]]).value, [0.25, 0.125, 0]);
});

test("a surface that faces away gets none", () => {
  const args = { light, position: [0, 0, 0], normal: [0, -1, 0] };
  deepEqual(callFunction(lighting, "diffuse", args).value, [0, 0, 0]);
});
