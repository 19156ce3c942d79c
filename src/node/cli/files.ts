import { readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { MAX_SOURCE_LENGTH } from "../../base/limits.ts";
import { attempt, UsageError } from "./errors.ts";

/** No encoding that we read takes more bytes to a character. */
const MAX_FILE_SIZE = 3 * MAX_SOURCE_LENGTH;

/** `undefined` for whatever cannot be reached. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The same for every spelling of a path, and for links to it. */
export function identityOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return resolve(path);
  }
}

export function readBytes(path: string): Uint8Array {
  if ((statOf(path)?.size ?? 0) > MAX_FILE_SIZE) throw new UsageError(`${path} is too large to be a shader`);
  return attempt(`read ${path}`, () => readFileSync(path));
}

export async function readStandardInput(): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_FILE_SIZE) throw new UsageError("standard input is too large to be a shader");
  }
  return Buffer.concat(chunks);
}

function* packageFolders(start: string): Generator<string> {
  for (let folder = start; ; folder = dirname(folder)) {
    yield join(folder, "node_modules");
    if (dirname(folder) === folder) return;
  }
}

interface IncludedFile {
  readonly name: string;
  readonly source: Uint8Array;
}

/** Finds included files, and reads each once. A file keeps the name by which it was first reached. */
export class IncludeFinder {
  private readonly folders: readonly string[];
  private readonly files = new Map<string, IncludedFile>();

  constructor(folders: readonly string[]) {
    this.folders = folders;
    for (const folder of folders) {
      if (!statOf(folder)?.isDirectory()) throw new UsageError(`-I ${folder}: there is no such folder`);
    }
  }

  /** Whether some shader has included this file. */
  hasRead(path: string): boolean {
    return this.files.has(identityOf(path));
  }

  private *candidates(path: string, from: string): Generator<string> {
    if (isAbsolute(path)) {
      yield path;
      return;
    }
    for (const folder of [dirname(from), ...this.folders]) yield join(folder, path);
    if (path.startsWith(".")) return;
    // A package that is installed by a link finds its own dependencies beside its real place.
    for (const folder of packageFolders(dirname(identityOf(from)))) yield join(folder, path);
  }

  /** Beside the including file, then in each `-I` folder, then in each `node_modules` on the way up. */
  find(path: string, from: string): IncludedFile | undefined {
    for (const candidate of this.candidates(path.replaceAll("\\", "/"), from)) {
      if (!statOf(candidate)?.isFile()) continue;
      const identity = identityOf(candidate);
      const file = this.files.get(identity) ?? { name: shortPath(candidate), source: readBytes(candidate) };
      this.files.set(identity, file);
      return file;
    }
    return undefined;
  }
}

/** Relative, if it is under the working directory. */
function shortPath(path: string): string {
  const here = join(process.cwd(), "/");
  return path.startsWith(here) ? path.slice(here.length) : path;
}
