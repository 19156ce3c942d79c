/** The tree of named strings that piglit's ARB_shading_language_include tests set up through the GL API. */
import { posix } from "node:path";

export interface NamedStrings {
  /** By absolute path. */
  readonly sources: ReadonlyMap<string, string>;
  readonly searchPaths: readonly string[];
}

/** A relative path is tried beside the string that includes it, then under each search path. */
export function findNamedString(
  strings: NamedStrings,
  path: string,
  from: string,
): { name: string; source: string } | undefined {
  const beside = strings.sources.has(from) ? [posix.dirname(from)] : [];
  const folders = posix.isAbsolute(path) ? ["/"] : [...beside, ...strings.searchPaths];
  for (const folder of folders) {
    const name = posix.join(folder, path);
    const source = strings.sources.get(name);
    if (source !== undefined) return { name, source };
  }
  return undefined;
}
