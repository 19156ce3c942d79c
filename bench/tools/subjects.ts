/** What is measured: our own build, and the peers from npm. */
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { repositoryRoot } from "../../conformance/environment.ts";
import { install } from "../../scripts/ready.js";

export const benchFolder: string = join(repositoryRoot, "bench");

export function distPath(entry: string): string {
  return join(repositoryRoot, "dist", `${entry}.js`);
}

/** `dist/ENTRY.js`. Give `typeof import("../../src/api/ENTRY.ts")` as its type. */
export function importDist<Entry>(entry: string): Promise<Entry> {
  return import(pathToFileURL(distPath(entry)).href);
}

export function installPeers(): void {
  install(benchFolder);
}

/** A module of a package in bench/package.json, which is installed first if need be. */
export function importPeer<Peer>(specifier: string): Promise<Peer> {
  installPeers();
  return import(specifier);
}
