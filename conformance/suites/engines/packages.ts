/** Where the engines and libraries are installed. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { install } from "../../../scripts/ready.js";
import { repositoryRoot } from "../../environment.ts";

const enginesFolder = join(repositoryRoot, "conformance", "engines");

/** A path in a package of the project's own package.json. */
export function inRootPackage(path: string): string {
  return join(repositoryRoot, "node_modules", path);
}

/** A path in a package of conformance/engines, which is installed first if need be. */
export function inEnginePackage(path: string): string {
  install(enginesFolder);
  return join(enginesFolder, "node_modules", path);
}

export function readText(path: string): string {
  return readFileSync(path, "utf8");
}
