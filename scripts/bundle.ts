/** What all bundles share, and the command line's. The list of entry points is `exports` in package.json. */
import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildOptions, build, type Plugin } from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { Flag } from "../src/lang/qualifiers.ts";
import { Trait } from "../src/lang/types.ts";

export const root: string = fileURLToPath(new URL("..", import.meta.url));

/** `dist/NAME.js` comes from `src/api/NAME.ts`. */
export function entrySources(): string[] {
  return Object.values(manifest.exports)
    .flatMap((target) => (typeof target === "string" ? [] : basename(target.default, ".js")))
    .map((name) => join(root, "src", "api", `${name}.ts`));
}

const BIT_TABLES: Readonly<Record<string, Readonly<Record<string, number>>>> = { Flag, Trait };

/** Writes `Flag.flat` as its number, as a `const enum` would. */
const inlineBits: Plugin = {
  name: "inline-bits",
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const source = await readFile(path, "utf8");
      const contents = source.replace(
        /\b(Flag|Trait)\.(\w+)/g,
        (use, table, key) => `${BIT_TABLES[table][key] ?? use}`,
      );
      return { contents, loader: "ts" };
    });
  },
};

export const COMMON_OPTIONS: BuildOptions = {
  bundle: true,
  splitting: true,
  format: "esm",
  target: "es2022",
  packages: "external",
  // The names of functions stay, so that a stack trace can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  chunkNames: "chunks/[hash]",
  plugins: [inlineBits],
  logLevel: "warning",
};

/** Apart from the library: every entry that shares code cuts it into more chunks, and each chunk slows an import. */
export async function bundleCommand(folder: string): Promise<void> {
  const command = join(root, "src", "node", "cli", "bin.ts");
  await build({ ...COMMON_OPTIONS, entryPoints: [command], outdir: join(folder, "cli"), platform: "node" });
}
