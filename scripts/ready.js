/** Gets a fresh clone ready. It is plain JavaScript because it runs before anything is installed. */
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const command = join(root, "dist", "cli", "bin.js");

/** All that npm says goes to standard error, which leaves standard output to the result. */
function npm(folder, ...args) {
  const options = { cwd: folder, stdio: ["ignore", 2, 2], shell: process.platform === "win32" };
  if (spawnSync("npm", args, options).status === 0) return;
  console.error(`error: \`npm ${args.join(" ")}\` failed in ${folder}`);
  process.exit(2);
}

/** Installs what the package.json in `folder` names, unless it is all there. */
export function install(folder = root) {
  const { dependencies, devDependencies } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const names = Object.keys({ ...dependencies, ...devDependencies });
  if (names.every((name) => existsSync(join(folder, "node_modules", name, "package.json")))) return;
  console.error(`Installing the dependencies of ${folder}`);
  npm(folder, "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund");
}

function isBuildCurrent() {
  if (!existsSync(command)) return false;
  const builtAt = statSync(command).mtimeMs;
  const sources = ["src", "scripts"].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((path) => join(folder, path)),
  );
  return ["package.json", ...sources].every((path) => statSync(join(root, path)).mtimeMs <= builtAt);
}

/** Builds dist/, unless it is newer than every source. */
export function build() {
  install();
  if (isBuildCurrent()) return;
  console.error("Building dist/");
  npm(root, "run", "--silent", "build");
}
