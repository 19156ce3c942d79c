import { dirname, isAbsolute, join } from "node:path";
import { identityOf, MAX_FILE_SIZE, readBytes, statOf } from "../project/files.ts";
import { UsageError } from "./errors.ts";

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
