import { dirname, isAbsolute, join } from "node:path";
import type { IncludeResolver } from "../../front/preprocess/includes.ts";
import { foldersUp, identityOf, shortPath } from "./files.ts";
import { packageFolderOf } from "./packages.ts";
import type { Reader, Reads } from "./reader.ts";

function* candidates(path: string, from: string, folders: readonly string[]): Generator<string> {
  if (isAbsolute(path)) {
    yield path;
    // To web tools, a leading `/` is the root of the project.
    for (const folder of [...folders, packageFolderOf(dirname(from)) ?? dirname(from)]) yield join(folder, path);
    return;
  }
  for (const folder of [dirname(from), ...folders]) yield join(folder, path);
  if (path.startsWith(".")) return;
  // A package that is installed by a link finds its own dependencies beside its real place.
  for (const folder of foldersUp(dirname(identityOf(from)))) yield join(folder, "node_modules", path);
}

/**
 * Resolves the includes of the shader `root`: beside the including file, then in each of `folders`, then in each
 * `node_modules` on the way up. Names are absolute if `root` is.
 */
export function createResolver(
  reader: Reader,
  root: string,
  folders: readonly string[],
  reads?: Reads,
): IncludeResolver {
  // A name is a file's identity for `#pragma once`, so a file keeps the one by which this shader first reached it.
  const names = new Map<string, string>();
  const nameOf = (path: string): string => {
    if (names.size === 0) names.set(identityOf(root), root);
    const identity = identityOf(path);
    const name = names.get(identity) ?? (isAbsolute(root) ? path : shortPath(path));
    names.set(identity, name);
    return name;
  };
  return (path, from) => {
    // Text that an engine adds has no place of its own.
    const including = from.startsWith("<") ? root : from;
    for (const candidate of candidates(path.replaceAll("\\", "/"), including, folders)) {
      const source = reader.read(candidate, reads);
      if (source !== undefined) return { name: nameOf(candidate), source };
    }
    return undefined;
  };
}
