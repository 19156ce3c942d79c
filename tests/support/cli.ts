/** Runs the command line in a scratch project. */
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { beforeAll, onTestFinished, vi } from "vitest";
import { cacheFolder, repositoryRoot } from "../../conformance/environment.ts";

const HOUR = 3_600_000;

/** Changes whenever the bundle would. */
function sourceStamp() {
  const sources = fs.readdirSync(join(repositoryRoot, "src"), { recursive: true }).map((path) => join("src", path));
  const paths = [...sources.sort(), "package.json", "package-lock.json", join("scripts", "bundle.ts")];
  const stamps = paths.map((path) => `${path} ${fs.statSync(join(repositoryRoot, path)).ctimeMs}`);
  return createHash("sha1").update(stamps.join()).digest("hex");
}

// Under the repository, so that a bundle finds its dependencies.
const bundles = join(cacheFolder, "command-under-test");
const bundleFolder = join(bundles, sourceStamp());
export const commandPath = join(bundleFolder, "cli", "bin.js");

function removeOldBundles() {
  for (const folder of fs.readdirSync(bundles).map((name) => join(bundles, name))) {
    const madeAt = fs.statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (madeAt < Date.now() - HOUR) fs.rmSync(folder, { recursive: true, force: true });
  }
}

async function bundleOnce() {
  if (fs.existsSync(commandPath)) return;
  fs.mkdirSync(bundles, { recursive: true });
  removeOldBundles();
  const { bundleCommand } = await import("../../scripts/bundle.ts");
  const draft = fs.mkdtempSync(join(bundles, "draft-"));
  await bundleCommand(draft);
  try {
    fs.renameSync(draft, bundleFolder);
  } catch (error) {
    // Another test file may have been quicker.
    if (!fs.existsSync(commandPath)) throw error;
    fs.rmSync(draft, { recursive: true });
  }
}

/** Call once, at the top of a test file that starts `commandPath` or a project's `tepui`. The files share one bundle. */
export function useCommandLine() {
  beforeAll(bundleOnce);
}

const wordsOf = (line) => (typeof line === "string" ? line.split(" ") : line);

// Loading extra certificates can take Node longer than the whole command.
const UNSET = { FORCE_COLOR: undefined, NO_COLOR: undefined, NODE_EXTRA_CA_CERTS: undefined };

function spawnCommand(folder, line, { input = "", env = {} } = {}) {
  const options = { cwd: folder, input, env: { ...process.env, ...UNSET, ...env }, encoding: "utf8" };
  return spawnSync(process.execPath, [commandPath, ...wordsOf(line)], options);
}

async function callCommand(folder, line, { input = "", env = {} } = {}) {
  const { main } = await import("../../src/node/cli/main.ts");
  const output = { stdout: "", stderr: "" };
  const capture = (name) =>
    vi.spyOn(process[name], "write").mockImplementation((text) => {
      output[name] += Buffer.from(text).toString();
      return true;
    });
  const stdin = vi.spyOn(process, "stdin", "get").mockReturnValue(Readable.from([Buffer.from(input)]));
  const spies = [stdin, capture("stdout"), capture("stderr")];
  for (const [name, value] of Object.entries({ ...UNSET, ...env })) vi.stubEnv(name, value);
  const before = process.cwd();
  process.chdir(folder);
  try {
    const status = await main(wordsOf(line));
    return { status, ...output };
  } finally {
    process.chdir(before);
    vi.unstubAllEnvs();
    for (const spy of spies) spy.mockRestore();
  }
}

/**
 * A new folder with these files. `call` runs the command there within this process, which costs far less than `tepui`,
 * which starts the bundle: that is for threads, signals and pipes.
 */
export function project(files = {}) {
  const folder = fs.mkdtempSync(join(tmpdir(), "tepui-cli-"));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    fs.writeFileSync(join(folder, path), content);
  }
  return {
    folder,
    call: (line, options) => callCommand(folder, line, options),
    tepui: (line, options) => spawnCommand(folder, line, options),
    read: (path) => fs.readFileSync(join(folder, path), "utf8"),
  };
}
