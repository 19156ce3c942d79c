import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { entrySources, root } from "../scripts/bundle.ts";

/** A folder of src/ imports only from itself and from those before it. */
const ORDER = [
  "base",
  "lang",
  "tree",
  "front",
  "link",
  "ssa",
  "passes",
  "back",
  "run",
  "service",
  "capture",
  "api",
  "node",
];

const files = readdirSync(join(root, "src"), { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => path.endsWith(".ts"));

function importsOf(file) {
  const text = readFileSync(join(root, "src", file), "utf8");
  const pattern = /^(?:import|export)\s[^;"]*?\bfrom "([^"]+)"|^import "([^"]+)"|\bimport\("([^"]+)"\)/gm;
  return [...text.matchAll(pattern)].map((match) => match[1] ?? match[2] ?? match[3]);
}

const packageOf = (specifier) => /^(@[^/]+\/)?[^/]+/.exec(specifier)[0];

/** Why `file` may not import `specifier`, if it may not. */
function objection(file, specifier) {
  const [folder, target] = file.split("/");
  if (!specifier.startsWith(".")) {
    if (folder !== "node") return "only src/node may import Node or a package";
    const isDeclared = specifier.startsWith("node:") || Object.hasOwn(manifest.dependencies, packageOf(specifier));
    return isDeclared ? undefined : "it is not among the dependencies";
  }
  const path = posix.join(posix.dirname(file), specifier);
  if (folder === "node" && path === "../package.json") return undefined;
  const [otherFolder, otherTarget] = path.split("/");
  if (!ORDER.slice(0, ORDER.indexOf(folder) + 1).includes(otherFolder)) return "it is against the order of folders";
  const crossesBackEnds = folder === "back" && otherFolder === "back" && ![target, "text"].includes(otherTarget);
  return crossesBackEnds ? "back ends do not import each other" : undefined;
}

test("every file is in a folder that has a place in the order", () => {
  expect(files.filter((file) => !ORDER.includes(file.split("/")[0]))).toEqual([]);
});

test("imports keep to the rules", () => {
  const imports = files.flatMap((file) => importsOf(file).map((specifier) => [file, specifier]));
  expect(imports.length).toBeGreaterThan(files.length);
  const faults = imports.map((each) => [...each, objection(...each)]).filter(([, , reason]) => reason !== undefined);
  expect(faults).toEqual([]);
});

test.each([
  ["tree/nodes.ts", "../front/words.ts"],
  ["back/glsl/module.ts", "../js/flow.ts"],
  ["back/text/writer.ts", "../glsl/module.ts"],
  ["api/index.ts", "node:fs"],
  ["node/cli/main.ts", "esbuild"],
  ["node/cli/main.ts", "../../../conformance/main.ts"],
])("%s may not import %s", (file, specifier) => {
  expect(objection(file, specifier)).toBeDefined();
});

test("every entry point of the package has its source", () => {
  expect(entrySources().filter((source) => !existsSync(source))).toEqual([]);
});
