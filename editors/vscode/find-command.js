import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";

const INSTALLED = join("node_modules", "tepui", "dist", "cli", "bin.js");

function* foldersUp(start) {
  for (let folder = start; ; folder = dirname(folder)) {
    yield folder;
    if (dirname(folder) === folder) return;
  }
}

/** On Windows, npm puts a global package beside its command, which only a shell could run. */
function onPath() {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, process.platform === "win32" ? INSTALLED : "tepui"));
}

/**
 * How to run `tepui SUBCOMMAND`: by the setting, or as installed at or above one of `places`, or from PATH.
 * `undefined` if there is none.
 */
export function findCommand(subcommand, setting, places) {
  const installed = places.flatMap((place) => [...foldersUp(place)]).map((folder) => join(folder, INSTALLED));
  const candidates = setting === "" ? [...installed, ...onPath()] : [resolve(places[0] ?? "", setting)];
  const found = candidates.find((candidate) => existsSync(candidate));
  if (found === undefined) return undefined;
  const path = realpathSync(found);
  if (!/\.[cm]?js$/.test(path)) return { command: path, args: [subcommand], options: {} };
  // The editor's own runtime is a Node, so none need be installed.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: "1" };
  return { command: process.execPath, args: [path, subcommand], options: { env } };
}
