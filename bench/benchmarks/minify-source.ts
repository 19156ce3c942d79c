import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { pathOf, repositoryRoot, testData } from "../../conformance/environment.ts";
import { minifySource } from "../../src/api/minify.ts";
import { type Benchmark, markdownTable } from "../tools/benchmark.ts";

function textsIn(folder: string, suffix: RegExp): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => suffix.test(path))
    .sort()
    .map((path) => readFileSync(join(folder, path), "utf8"));
}

function templatesIn(modules: readonly string[]): string[] {
  return modules.flatMap((code) => [...code.matchAll(/\/\* glsl \*\/`([^`]*)`/g)].map(([, text]) => text));
}

function rowOf(name: string, texts: readonly string[]): string[] {
  const versions = [texts, texts.map((text) => minifySource(text).text)];
  const total = (size: (text: string) => number): string[] =>
    versions.map((version) => version.reduce((sum, text) => sum + size(text), 0).toLocaleString("en"));
  const gzipped = (text: string): number => gzipSync(text, { level: 9 }).length;
  return [name, String(texts.length), ...total((text) => Buffer.byteLength(text)), ...total(gzipped)];
}

export const minifySourceSize: Benchmark = {
  name: "minify-source",
  description: "bytes of incomplete shaders before and after minifySource, each text gzipped alone at level 9",
  needs: ({ dataFolder }) => [testData("corpus", dataFolder)],
  async run({ dataFolder }) {
    const inPackage = (path: string): string => join(repositoryRoot, "node_modules", path);
    const rows = [
      rowOf("three's chunks", templatesIn(textsIn(inPackage("three/src/renderers/shaders"), /\.glsl\.js$/))),
      rowOf("three's example shaders", templatesIn(textsIn(inPackage("three/examples/jsm/shaders"), /\.js$/))),
      rowOf("lygia", textsIn(inPackage("lygia"), /\.glsl$/)),
      rowOf("The corpus", textsIn(pathOf(testData("corpus", dataFolder)), /\.(vert|frag)$/)),
    ];
    return markdownTable(["Input", "Texts", "Bytes", "Minified", "Gzipped", "Minified and gzipped"], rows);
  },
};
