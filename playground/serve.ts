/** `npm run playground`: serves the site, or writes it to a folder. */
import { mkdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { startServer } from "./server.ts";
import { buildSite, type Site } from "./site.ts";

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 65536) return Number(text);
  throw new InvalidArgumentError("Give a number from 0 to 65535.");
}

function writeSite(site: Site, folder: string): void {
  mkdirSync(folder, { recursive: true });
  for (const [name, bytes] of site) writeFileSync(resolve(folder, name), bytes);
  console.log(`Wrote ${site.size} files to ${folder}`);
}

const { port, out } = new Command("npm run playground --")
  .option("--port <number>", "on 127.0.0.1; 0 takes any that is free", parsePort, 4173)
  .option("--out <folder>", "write the site there, for any static host")
  .parse()
  .opts<{ port: number; out?: string }>();

try {
  const site = await buildSite();
  if (out === undefined) console.log(`The playground is at ${(await startServer(site, port)).url}`);
  else writeSite(site, resolve(process.env.INIT_CWD ?? ".", out));
} catch (error) {
  const { code, message } = error as NodeJS.ErrnoException;
  console.error(`error: ${code === "EADDRINUSE" ? `port ${port} is taken; choose another with --port` : message}`);
  process.exitCode = 2;
}
