/** Makes dist/: JavaScript by esbuild, declarations by tsc. Types are checked by `npm run types`, not here. */
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CONFIG_SCHEMA } from "../src/node/project/schema.ts";
import { bundleCommand, bundlePlugins, root } from "./bundle.ts";
import { bundleLibrary } from "./bundle-library.ts";
import { cached, sourcesUnder } from "./cache.ts";

async function emitDeclarations(folder: string): Promise<void> {
  const inputs = [...sourcesUnder("src"), "tsconfig.json", "package.json"];
  const make = async (): Promise<string> => JSON.stringify((await import("./declarations.ts")).declarations());
  const files: Record<string, string> = JSON.parse(await cached("declarations", inputs, make));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

const dist = join(root, "dist");
rmSync(dist, { recursive: true, force: true });
await emitDeclarations(join(dist, "types"));
writeFileSync(join(dist, "schema.json"), `${JSON.stringify(CONFIG_SCHEMA, null, 2)}\n`);
await Promise.all([bundleLibrary(dist), bundlePlugins(dist)]);
// Last, because scripts/ready.js takes the command's file as the sign of a whole build.
await bundleCommand(dist);
