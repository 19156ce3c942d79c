/** twgsl comes only inside Babylon.js, as a script that is not a module. Plain JavaScript, so that `node` alone runs it. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { compileFunction } from "node:vm";

function assetPath(name) {
  return fileURLToPath(new URL(`../node_modules/@babylonjs/core/assets/${name}`, import.meta.url));
}

/** Emscripten's old loaders would `fetch` a file's path if they saw that function, and would log each refusal. */
function runLoader(path) {
  const module = { exports: {} };
  const silent = { log() {}, warn() {}, error() {} };
  const scope = {
    module,
    exports: module.exports,
    require: createRequire(path),
    __dirname: dirname(path),
    __filename: path,
  };
  const hidden = { fetch: undefined, console: silent, process: { ...process, on() {} } };
  const names = { ...scope, ...hidden };
  compileFunction(readFileSync(path, "utf8"), Object.keys(names))(...Object.values(names));
  return module.exports;
}

export const TWGSL_FILES = ["twgsl/twgsl.js", "twgsl/twgsl.wasm", "glslang/glslang.js", "glslang/glslang.wasm"].map(
  assetPath,
);

export const NAGA_FILES = ["index.js", "wasm/naga.js", "wasm/naga_bg.wasm"].map((name) =>
  fileURLToPath(new URL(`../node_modules/naga-wasm/dist/${name}`, import.meta.url)),
);

/** Gives a function from Vulkan GLSL and its stage to WGSL, which throws or gives no entry point if it fails. */
export async function loadTwgsl() {
  // It starts at once. To await it would never end, since it resolves to itself.
  const glslang = runLoader(createRequire(import.meta.url).resolve("@webgpu/glslang"))();
  const twgsl = await runLoader(assetPath("twgsl/twgsl.js"))(assetPath("twgsl/twgsl.wasm"));
  return (source, stage) => twgsl.convertSpirV2WGSL(glslang.compileGLSL(source, stage, false));
}

export async function loadNaga() {
  const { translate } = await import("naga-wasm");
  return (source, stage) => translate({ from: "glsl", to: "wgsl", source, parse: { stage } });
}
