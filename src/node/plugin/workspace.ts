/** What the folders above a file say about it. */
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isRecord } from "../../api/options.ts";
import type { PresetName } from "../../service/presets/names.ts";
import { foldersUp, statOf } from "../project/files.ts";

const WORKSPACE_MARKS = [".git", "pnpm-workspace.yaml", "lerna.json"];

const ENGINE_PACKAGES: readonly (readonly [PresetName, RegExp])[] = [
  ["three", /^(three|@react-three\/fiber|@tresjs\/core|@threlte\/core|aframe)$/],
  ["pixi", /^(pixi\.js|@pixi\/core)$/],
  ["babylon", /^(babylonjs|@babylonjs\/core)$/],
];

/** A manifest that cannot be read is the bundler's to complain of. */
function manifestIn(folder: string): Record<string, unknown> | undefined {
  try {
    const manifest: unknown = JSON.parse(readFileSync(join(folder, "package.json"), "utf8").trimStart());
    return isRecord(manifest) ? manifest : undefined;
  } catch {
    return undefined;
  }
}

/** The repository or monorepo that holds a folder, or else its package. */
export function workspaceOf(start: string): string {
  const folders = [...foldersUp(start)];
  const isWorkspace = (folder: string): boolean =>
    WORKSPACE_MARKS.some((mark) => statOf(join(folder, mark))) || manifestIn(folder)?.workspaces !== undefined;
  return folders.find(isWorkspace) ?? folders.find(manifestIn) ?? start;
}

/** The engines that a file's own package, or the app that bundles it, depends on. */
export function enginesAround(path: string, appFolder: string): PresetName[] {
  const names = [dirname(path), appFolder].flatMap((start) => {
    const folder = [...foldersUp(start)].find(manifestIn);
    const { dependencies, devDependencies, peerDependencies } = (folder && manifestIn(folder)) || {};
    return [dependencies, devDependencies, peerDependencies].filter(isRecord).flatMap(Object.keys);
  });
  return ENGINE_PACKAGES.filter(([, known]) => names.some((name) => known.test(name))).map(([preset]) => preset);
}
