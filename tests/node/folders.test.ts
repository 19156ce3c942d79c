import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { repositoryRoot } from "../../conformance/environment.ts";

/** What each folder of src/node may import of the others. */
const USES = {
  embedded: [],
  project: ["embedded"],
  typings: [],
  plugin: ["embedded", "project"],
  lsp: ["embedded", "project"],
  cli: ["embedded", "project", "typings", "lsp", "dap"],
};

test.each(Object.entries(USES))("src/node/%s imports only %j", (folder, allowed) => {
  const top = join(repositoryRoot, "src", "node");
  const files = readdirSync(join(top, folder), { recursive: true }).filter((path) => path.endsWith(".ts"));
  const imported = files.flatMap((file) => {
    const paths = readFileSync(join(top, folder, file), "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g);
    return [...paths].map(([, path]) => posix.join(folder, posix.dirname(file.replaceAll("\\", "/")), path));
  });
  expect(imported.length).toBeGreaterThan(0);
  expect(imported.filter((path) => ![folder, "..", ...allowed].includes(path.split("/")[0]))).toEqual([]);
});
