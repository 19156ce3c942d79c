import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { failOnAny, type Suite, type Test } from "../../harness/suite.ts";
import { inEnginePackage, readText } from "./packages.ts";
import { faultsUnderPreset, type Pair, showPair } from "./planted.ts";

/** The GLSL in a module: a string that it exports, or a template given as `fragment`. */
function glslIn(path: string): string | undefined {
  const code = readText(path);
  const literal = /^var \w+ = ("[^\n]*");$/m.exec(code)?.[1];
  const text = literal === undefined ? /fragment: `([^`]*)`/.exec(code)?.[1] : (JSON.parse(literal) as string);
  return text === undefined || /\bfn \w+\(/.test(text) ? undefined : text;
}

/** Does what the filters' constructors do to their text, with values like their defaults. */
function filled(text: string, library: string): string {
  return text
    .replace(/__ANGLE_STEP_SIZE__|\$\{ANGLE_STEP\}/g, "0.6283185")
    .replace(/__DIST__|\$\{MAX_KERNEL_SIZE\}/g, "10.0")
    .replace(/\$\{MAX_COLORS\}/g, "4")
    .replace(/\$\{PERLIN\}/, () => library);
}

function tests(): Test[] {
  const folder = inEnginePackage("pixi-filters/lib");
  const modules = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".mjs"));
  const shaders = modules.sort().flatMap((path) => {
    const text = glslIn(join(folder, path));
    return text === undefined ? [] : [{ path, text, isVertex: text.includes("gl_Position") }];
  });
  const beside = (path: string): typeof shaders => shaders.filter((other) => dirname(other.path) === dirname(path));

  return shaders
    .filter(({ text, isVertex }) => !isVertex && text.includes("void main"))
    .map(({ path, text }) => {
      const vertex = [...beside(path), ...beside("defaults/default.mjs")].find(({ isVertex }) => isVertex)?.text ?? "";
      const library = beside(path).find((other) => !other.text.includes("void main"))?.text ?? "";
      const pair: Pair = { vertex, fragment: filled(text, library) };
      return {
        id: path.replaceAll("\\", "/"),
        place: join(folder, path),
        run: () => failOnAny(faultsUnderPreset(pair, { preset: "pixi" })),
        show: () => showPair(pair),
      };
    });
}

export const pixiSuite: Suite = {
  name: "engines-pixi",
  description: "pixi-filters' shaders check and link under the preset, and planted errors are found",
  target: { percent: 100 },
  tests,
};
