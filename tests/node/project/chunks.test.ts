import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ShaderChunk } from "../../../node_modules/three/src/renderers/shaders/ShaderChunk.js";
import { installedChunks } from "../../../src/node/project/chunks.ts";

function installed(path, text) {
  const folder = mkdtempSync(join(tmpdir(), "tepui-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "node_modules", path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  return installedChunks("babylon", join(folder, "src", "a.frag"));
}

test("every chunk of three is read as three has it, and no other file", () => {
  const chunks = installedChunks("three", "tests/a.frag");
  expect(Object.fromEntries(Object.keys(ShaderChunk).map((name) => [name, chunks(name)]))).toEqual(ShaderChunk);
  expect([chunks("../ShaderChunk/common"), chunks("constructor")]).toEqual([undefined, undefined]);
});

test("Babylon's includes are read from its modules", () => {
  const chunks = installed("@babylonjs/core/Shaders/ShadersInclude/fog.js", "const shader = `float a;\n`;");
  expect([chunks("fog"), chunks("other")]).toEqual(["float a;\n", undefined]);
});

test("and from its bundle, without those for WebGPU", () => {
  const bundle =
    'const a="fog",b="var a;";s.IncludesShadersStoreWGSL[a];const c="fog",d="float a;\\n";s.IncludesShadersStore[c]';
  expect(installed("babylonjs/babylon.js", bundle)("fog")).toBe("float a;\n");
});
