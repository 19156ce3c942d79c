/** Bundles the library, which a page downloads, and so is worth more trouble than the command line. */
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { type BuildOptions, build, type Metafile, type Plugin } from "esbuild";
import { appending, COMMON_OPTIONS, entrySources, root } from "./bundle.ts";
import { cached } from "./cache.ts";
import internalNames from "./internal-names.json" with { type: "json" };

type ShortNames = Record<string, string | false>;

/** They take and give plain data, and a page loads them without the compiler. Each is one file that shares nothing. */
const STANDALONE_ENTRIES = ["minify", "capture"];

/** An app that gets its WGSL from the plugin needs only this at run time. As a file of its own, it comes alone. */
const UNIFORM_WRITER = join(root, "src", "back", "wgsl", "uniform-writer.ts");

/** A bundler keeps the tables of any file that an import passes through, so the entry itself has none. */
const WGSL_ENTRY = `export * from "./wgsl-compiler.js";
export { createUniformWriter } from "./uniform-writer.js";
`;

const detachUniformWriter: Plugin = {
  name: "detach-uniform-writer",
  setup(bundler) {
    bundler.onResolve({ filter: /\/uniform-writer\.ts$/ }, ({ importer }) =>
      importer === join(root, "src", "api", "wgsl.ts") ? { path: "./uniform-writer.js", external: true } : undefined,
    );
  },
};

/** Compressing is slow, so only what these load gets it: they are what a page ships. */
const COMPRESSED_ENTRIES = ["index", "glsl", "wgsl"];

function isStandalone(source: string): boolean {
  return STANDALONE_ENTRIES.includes(basename(source, ".ts"));
}

function standaloneSources(): string[] {
  return [...entrySources().filter(isStandalone), UNIFORM_WRITER];
}

/**
 * esbuild finds short names that clash with no other in the whole library. They are then dealt out again, so that the
 * shortest go to what the main entry uses most.
 */
async function chooseShortNames(options: BuildOptions): Promise<ShortNames> {
  const namesFor = async (entryPoints: string[]): Promise<[string, string | false][]> => {
    const { mangleCache = {} } = await build({ ...options, entryPoints, mangleCache: {} });
    return Object.entries(mangleCache).sort(([, a], [, b]) => `${a}`.length - `${b}`.length);
  };
  const [whole, main] = await Promise.all([
    namesFor([...entrySources(), UNIFORM_WRITER]),
    namesFor(entrySources().slice(0, 1)),
  ]);
  const mainFirst = new Set([...main, ...whole].map(([name]) => name));
  return Object.fromEntries([...mainFirst].map((name, rank) => [name, whole[rank][1]]));
}

export function libraryOptions(folder: string): BuildOptions {
  const [main, ...others] = entrySources().filter((source) => !isStandalone(source));
  // Nobody prints or runs without compiling. Saying so keeps the main entry in one chunk, whatever part of it the
  // others use, and one chunk loads and compresses better.
  const othersNeedMain = appending('export {} from "./index.ts";', others);
  return {
    ...COMMON_OPTIONS,
    absWorkingDir: root,
    entryPoints: [main, ...others],
    outdir: folder,
    platform: "neutral",
    mangleProps: new RegExp(`^(${internalNames.join("|")})$`),
    plugins: [othersNeedMain, detachUniformWriter, ...(COMMON_OPTIONS.plugins ?? [])],
    write: false,
  };
}

/** The outputs that importing some entry points loads, by their keys in the metafile. */
export function outputsLoadedBy(entries: readonly string[], { outputs }: Metafile): Set<string> {
  const isWanted = (path: string): boolean => entries.includes(basename(outputs[path].entryPoint ?? "", ".ts"));
  const loaded = new Set(Object.keys(outputs).filter(isWanted));
  for (const path of loaded) {
    for (const imported of outputs[path].imports) if (!imported.external) loaded.add(imported.path);
  }
  return loaded;
}

function compressed(chunk: string): Promise<string> {
  return cached(chunk, [], async () => (await import("./compress.ts")).compress(chunk));
}

export async function bundleLibrary(folder: string): Promise<void> {
  const base = libraryOptions(folder);
  const options = { ...base, mangleCache: await chooseShortNames(base) };
  const [{ outputFiles = [], metafile }] = await Promise.all([
    build({ ...options, metafile: true }),
    build({ ...options, entryPoints: standaloneSources(), entryNames: "[name]", splitting: false, write: true }),
  ]);
  const shipped = new Set([...outputsLoadedBy(COMPRESSED_ENTRIES, metafile)].map((path) => resolve(root, path)));
  mkdirSync(join(folder, "chunks"), { recursive: true });
  for (const { path, text } of outputFiles) writeFileSync(path, shipped.has(path) ? await compressed(text) : text);
  renameSync(join(folder, "wgsl.js"), join(folder, "wgsl-compiler.js"));
  writeFileSync(join(folder, "wgsl.js"), WGSL_ENTRY);
}
