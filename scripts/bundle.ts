/** Bundles the library and the command line. The list of entry points is `exports` in package.json. */
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { minify } from "terser";
import manifest from "../package.json" with { type: "json" };
import { Flag } from "../src/lang/qualifiers.ts";
import { Trait } from "../src/lang/types.ts";
import internalNames from "./internal-names.json" with { type: "json" };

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

const COMMON: BuildOptions = {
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

/** Terser finds savings that esbuild does not, and they last through a user's own minifier. It inlines no function. */
async function compressed(text: string): Promise<string> {
  const { code = "" } = await minify(text, {
    module: true,
    ecma: 2020,
    compress: { inline: false, reduce_funcs: false, collapse_vars: false, hoist_funs: true },
    mangle: false,
    format: { max_line_len: 200 },
  });
  return code;
}

export async function bundleLibrary(folder: string): Promise<void> {
  const { outputFiles = [] } = await build({
    ...COMMON,
    entryPoints: entrySources(),
    outdir: folder,
    platform: "neutral",
    mangleProps: new RegExp(`^(${internalNames.join("|")})$`),
    write: false,
  });
  const chunks = join(folder, "chunks");
  await mkdir(chunks, { recursive: true });
  for (const { path, text } of outputFiles) {
    // Terser is slow, so it gets only the shared chunks, which hold the front end and the linker.
    await writeFile(path, dirname(path) === chunks ? await compressed(text) : text);
  }
}

/** Apart from the library: every entry that shares code cuts it into more chunks, and each chunk slows an import. */
export async function bundleCommand(folder: string): Promise<void> {
  const command = join(root, "src", "node", "cli", "bin.ts");
  await build({ ...COMMON, entryPoints: [command], outdir: join(folder, "cli"), platform: "node" });
}
