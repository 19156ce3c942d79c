/** Keeps the results of the build's slow steps for a day, by all that went into them. CI builds several times. */
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./bundle.ts";

const FOLDER = join(root, ".cache", "build");
const LIFETIME = 24 * 60 * 60 * 1000;

function removeOld(): void {
  for (const path of readdirSync(FOLDER).map((name) => join(FOLDER, name))) {
    const madeAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - madeAt > LIFETIME) rmSync(path, { force: true });
  }
}

/** The files under a folder of the repository, by their paths from its root. */
export function sourcesUnder(folder: string): string[] {
  const paths = readdirSync(join(root, folder), { recursive: true, encoding: "utf8" });
  return paths
    .filter((path) => path.endsWith(".ts"))
    .map((path) => join(folder, path))
    .sort();
}

/** What `make` gives may hang on `input`, on `files`, on the scripts and on the installed packages. */
export async function cached(input: string, files: readonly string[], make: () => Promise<string>): Promise<string> {
  const hash = createHash("sha256").update(input);
  for (const file of [...files, ...sourcesUnder("scripts"), "package-lock.json"]) {
    hash.update(`\0${file}\0`).update(readFileSync(join(root, file)));
  }
  const path = join(FOLDER, hash.digest("hex"));
  if (existsSync(path)) return readFileSync(path, "utf8");
  const result = await make();
  mkdirSync(FOLDER, { recursive: true });
  removeOld();
  // Another build may be reading.
  writeFileSync(`${path}-${process.pid}`, result);
  renameSync(`${path}-${process.pid}`, path);
  return result;
}
