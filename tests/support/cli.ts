/** Runs the bundled command line, as its users do. */
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { cacheFolder } from "../../conformance/environment.ts";
import { bundleCommand } from "../../scripts/bundle.ts";

// Under the repository, so that the bundle finds its dependencies.
const bundleFolder = join(cacheFolder, `cli-under-test-${process.pid}`);
export const commandPath = join(bundleFolder, "cli", "bin.js");

/** Call once, at the top of a test file. */
export function useCommandLine() {
  beforeAll(() => bundleCommand(bundleFolder));
  afterAll(() => rmSync(bundleFolder, { recursive: true, force: true }));
}

/** A new folder with these files, and a `tepui` that runs in it. */
export function project(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "tepui-cli-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  const tepui = (line, { input = "", env = {} } = {}) => {
    const args = typeof line === "string" ? line.split(" ") : line;
    // Loading extra certificates can take Node longer than the whole command.
    const unset = { FORCE_COLOR: undefined, NO_COLOR: undefined, NODE_EXTRA_CA_CERTS: undefined };
    const environment = { ...process.env, ...unset, ...env };
    return spawnSync(process.execPath, [commandPath, ...args], {
      cwd: folder,
      input,
      env: environment,
      encoding: "utf8",
    });
  };
  return { folder, tepui, read: (path) => readFileSync(join(folder, path), "utf8") };
}
