/** Bundles the library and the command line. The list of entry points is `exports` in package.json. */
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildOptions, build } from "esbuild";
import manifest from "../package.json" with { type: "json" };

export const root: string = fileURLToPath(new URL("..", import.meta.url));

/** `dist/NAME.js` comes from `src/api/NAME.ts`. */
export function entrySources(): string[] {
  return Object.values(manifest.exports)
    .flatMap((target) => (typeof target === "string" ? [] : basename(target.default, ".js")))
    .map((name) => join(root, "src", "api", `${name}.ts`));
}

const COMMON: BuildOptions = {
  bundle: true,
  splitting: true,
  format: "esm",
  target: "es2022",
  packages: "external",
  // Names stay, so that a stack trace can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  chunkNames: "chunks/[hash]",
  logLevel: "warning",
};

/** The two are bundled apart: every entry that shares code cuts it into more chunks, and each chunk slows an import. */
export async function bundle(folder: string): Promise<void> {
  await build({ ...COMMON, entryPoints: entrySources(), outdir: folder, platform: "neutral" });
  const command = join(root, "src", "node", "cli", "bin.ts");
  await build({ ...COMMON, entryPoints: [command], outdir: join(folder, "cli"), platform: "node" });
}
