import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { installedChunks } from "../../../src/node/project/chunks.ts";
import { failOnAny, type Suite, type Test } from "../../harness/suite.ts";
import { inRootPackage, readText } from "./packages.ts";
import { faultsUnderPreset } from "./planted.ts";

interface ThreeShader {
  readonly vertexShader: string;
  readonly fragmentShader: string;
  readonly defines?: Record<string, string | number>;
}

const folder = inRootPackage("three/examples/jsm/shaders");

/** This shader has no `defines` of its own, and compiles nowhere unless the application gives these. */
const APPLICATION_DEFINES = new Map([["BokehShader2.js", { RINGS: 3, SAMPLES: 4 }]]);

async function faultsInModule(path: string): Promise<string[]> {
  const exported = Object.entries<ThreeShader>(await import(pathToFileURL(path).href));
  const chunks = installedChunks("three", path);
  const faults = exported.flatMap(([name, { vertexShader, fragmentShader, defines: own }]) => {
    const defines = own ?? APPLICATION_DEFINES.get(basename(path));
    const pair = { vertex: vertexShader, fragment: fragmentShader };
    return faultsUnderPreset(pair, { preset: "three", chunks, defines }).map((fault) => `${name}: ${fault}`);
  });
  return exported.length === 0 ? ["it exports nothing"] : faults;
}

function testOf(file: string): Test {
  const path = join(folder, file);
  return { id: file, place: path, run: async () => failOnAny(await faultsInModule(path)), show: () => readText(path) };
}

export const threeSuite: Suite = {
  name: "engines-three",
  description: "three's example shaders check and link under the preset, and planted errors are found",
  target: { percent: 100 },
  tests: () => readdirSync(folder).sort().map(testOf),
};
