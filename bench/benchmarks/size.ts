import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { type Benchmark, markdownTable } from "../tools/benchmark.ts";
import { distPath, installPeers } from "../tools/subjects.ts";
import { NAGA_FILES, TWGSL_FILES } from "../tools/wgsl-peers.js";

/** For each row, the names that a page imports from each entry point. */
const IMPORTS: readonly Readonly<Record<string, string>>[] = [
  { index: "compile" },
  { index: "compile, link" },
  { index: "compile, link, formatDiagnostics", glsl: "toGlsl" },
  { index: "compile, link", wgsl: "toWgsl" },
  { wgsl: "createUniformWriter" },
];

/** The other ways from GLSL to WGSL, with their files as they are published. */
const PEERS: readonly (readonly [name: string, paths: readonly string[]])[] = [
  ["peer: glslang and twgsl, from Babylon.js", TWGSL_FILES],
  ["peer: naga-wasm", NAGA_FILES],
];

async function bundled(imports: Readonly<Record<string, string>>): Promise<Uint8Array> {
  const lines = Object.entries(imports).map(
    ([entry, names]) => `export { ${names} } from ${JSON.stringify(distPath(entry))};`,
  );
  const { outputFiles } = await build({
    stdin: { contents: lines.join("\n"), resolveDir: "." },
    bundle: true,
    minify: true,
    format: "esm",
    platform: "browser",
    write: false,
    logLevel: "error",
  });
  return outputFiles[0].contents;
}

function kilobytes(bytes: Uint8Array): string {
  return (bytes.length / 1000).toFixed(1);
}

export const size: Benchmark = {
  name: "size",
  description: "what a page downloads: bundled and minified by esbuild, then gzip -9",
  async run() {
    const rows: string[][] = [];
    for (const imports of IMPORTS) {
      const code = await bundled(imports);
      rows.push([Object.values(imports).join(", "), kilobytes(code), kilobytes(gzipSync(code, { level: 9 }))]);
    }
    installPeers();
    for (const [name, paths] of PEERS) {
      const files = paths.map((path) => readFileSync(path));
      const gzipped = files.map((file) => gzipSync(file, { level: 9 }));
      rows.push([name, kilobytes(Buffer.concat(files)), kilobytes(Buffer.concat(gzipped))]);
    }
    return markdownTable(["Imports", "Minified, KB", "Gzipped, KB"], rows);
  },
};
