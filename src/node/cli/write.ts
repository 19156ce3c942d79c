import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "../project/errors.ts";
import { identityOf, statOf } from "../project/files.ts";
import { UsageError } from "./errors.ts";

export interface OutputFile {
  readonly path: string;
  readonly content: string | Uint8Array;
}

/** Such as /dev/null or a pipe, which cannot be replaced. */
function isSpecial(path: string): boolean {
  const stats = statOf(path);
  if (stats?.isDirectory()) throw new UsageError(`cannot write ${path}: it is a folder`);
  return stats !== undefined && !stats.isFile();
}

/** Writes every file beside its place first, and moves them in only when all are whole. */
export function writeFiles(files: readonly OutputFile[]): void {
  const special = files.filter(({ path }) => isSpecial(path));
  const staged = files
    .filter((file) => !special.includes(file))
    .map((file, index) => {
      const target = identityOf(file.path);
      return { ...file, target, draft: join(dirname(target), `.tepui-${process.pid}-${index}.tmp`) };
    });
  try {
    for (const { path, content, target, draft } of staged) {
      attempt(`write ${path}`, () => {
        mkdirSync(dirname(target), { recursive: true });
        writeFileSync(draft, content, { mode: statOf(target)?.mode });
      });
    }
    for (const { path, content } of special) attempt(`write ${path}`, () => writeFileSync(path, content));
    for (const { path, target, draft } of staged) attempt(`write ${path}`, () => renameSync(draft, target));
  } finally {
    for (const { draft } of staged) {
      if (statOf(draft) !== undefined) rmSync(draft, { force: true });
    }
  }
}
