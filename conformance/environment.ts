/** Finds what the tests and suites need from outside the repository, and says how to get what is missing. */
import { accessSync, constants, existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const repositoryRoot: string = fileURLToPath(new URL("..", import.meta.url));
export const cacheFolder: string = join(repositoryRoot, ".cache");
export const defaultDataFolder: string = resolve(repositoryRoot, "..", "shared");

/** A program or a folder of test data that may be absent. */
export interface Requirement {
  readonly name: string;
  /** Where it is, or undefined when it is missing. */
  readonly path: string | undefined;
  readonly howToGet: string;
}

export function skipsAreForbidden(): boolean {
  return process.env.TEPUI_NO_SKIPS === "1";
}

/** Looks under .cache/checkers/bin first: a system's own glslang is often too old. */
export function program(name: string): Requirement {
  const folders = [join(cacheFolder, "checkers", "bin"), ...(process.env.PATH ?? "").split(delimiter)];
  const path = folders.map((folder) => join(folder, name)).find(isExecutable);
  return { name, path, howToGet: "run .ci/install-checkers, or put it on PATH" };
}

/** A part of the test data, such as `corpus` or `suites/piglit`. */
export function testData(part: string, dataFolder: string = defaultDataFolder): Requirement {
  const path = join(dataFolder, part);
  return {
    name: `the test data ${part}`,
    path: existsSync(path) ? path : undefined,
    howToGet: `put it at ${path} (see docs/conformance.md)`,
  };
}

/** One sentence about whichever requirements are missing, or undefined when all are there. */
export function describeMissing(requirements: readonly Requirement[]): string | undefined {
  const missing = requirements.filter((requirement) => requirement.path === undefined);
  if (missing.length === 0) return undefined;
  return missing.map((requirement) => `needs ${requirement.name}: ${requirement.howToGet}`).join("; ");
}

export function pathOf(requirement: Requirement): string {
  if (requirement.path === undefined) throw new Error(describeMissing([requirement]));
  return requirement.path;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
