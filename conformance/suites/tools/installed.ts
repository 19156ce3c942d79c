/** The package as npm packs it, made once for all the suites that install it. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { repositoryRoot } from "../../environment.ts";

export function execute(folder: string, command: string, ...args: string[]): string {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd: folder, encoding: "utf8", timeout: 600_000 });
  if (status !== 0) throw new Error(`${command} ${args.join(" ")} ended with status ${status}\n${stdout}${stderr}`);
  return stdout;
}

export function install(folder: string, ...specifiers: string[]): void {
  execute(folder, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", ...specifiers);
}

/** It is removed when the run ends. */
export function lastingFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "tepui-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

let tarball: string | undefined;

export function packedTarball(): string {
  if (tarball === undefined) {
    const folder = lastingFolder();
    execute(repositoryRoot, "npm", "pack", "--pack-destination", folder);
    tarball = join(folder, readdirSync(folder)[0] ?? "");
  }
  return tarball;
}
