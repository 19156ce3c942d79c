/** Bundles the library, which a page downloads, and so is worth more trouble than the command line. */
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { COMMON_OPTIONS, entrySources } from "./bundle.ts";
import { compress } from "./compress.ts";
import internalNames from "./internal-names.json" with { type: "json" };

type ShortNames = Record<string, string | false>;

/**
 * esbuild finds short names that clash with no other in the whole library. They are then dealt out again, so that the
 * shortest go to what the main entry uses most.
 */
async function chooseShortNames(options: BuildOptions): Promise<ShortNames> {
  const namesFor = async (entryPoints: string[]): Promise<[string, string | false][]> => {
    const { mangleCache = {} } = await build({ ...options, entryPoints, mangleCache: {} });
    return Object.entries(mangleCache).sort(([, a], [, b]) => `${a}`.length - `${b}`.length);
  };
  const whole = await namesFor(entrySources());
  const main = await namesFor(entrySources().slice(0, 1));
  const mainFirst = new Set([...main, ...whole].map(([name]) => name));
  return Object.fromEntries([...mainFirst].map((name, rank) => [name, whole[rank][1]]));
}

/** Nobody prints without compiling. Saying so keeps the main entry in one chunk, which loads and compresses better. */
const printerNeedsMain: Plugin = {
  name: "printer-needs-main",
  setup(bundler) {
    bundler.onLoad({ filter: /api.glsl\.ts$/ }, async ({ path }) => ({
      contents: `${await readFile(path, "utf8")}export {} from "./index.ts";`,
      loader: "ts",
    }));
  },
};

export async function bundleLibrary(folder: string): Promise<void> {
  const options: BuildOptions = {
    ...COMMON_OPTIONS,
    entryPoints: entrySources(),
    outdir: folder,
    platform: "neutral",
    mangleProps: new RegExp(`^(${internalNames.join("|")})$`),
    plugins: [printerNeedsMain, ...(COMMON_OPTIONS.plugins ?? [])],
    write: false,
  };
  const { outputFiles = [] } = await build({ ...options, mangleCache: await chooseShortNames(options) });
  const chunks = join(folder, "chunks");
  await mkdir(chunks, { recursive: true });
  for (const { path, text } of outputFiles) {
    // Compressing is slow, so only the shared chunks get it. They hold the front end and the linker.
    await writeFile(path, dirname(path) === chunks ? await compress(text) : text);
  }
}
