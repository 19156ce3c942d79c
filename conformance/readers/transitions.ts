/** The gl-transitions of the corpus, with the uniforms that their comments give and generated textures. */
import { join } from "node:path";
import type { WebGlValue } from "../checkers/chromium-page.ts";
import type { PageScene, PageTexture } from "../checkers/picture-page.ts";
import { type CorpusProgram, readCorpus } from "./corpus.ts";

export interface Transition extends CorpusProgram {
  /** All but `progress`. */
  readonly values: readonly WebGlValue[];
  readonly textures: readonly PageTexture[];
}

const textureSize = 64;
/** As `uniform vec2 center; // = vec2(0.5)`. */
const withDefault = /uniform\s+\w+\s+(\w+)\s*(?:;\s*\/\/|\/\*)\s*=\s*(?:\w+\()?([-\w., ]+)/g;
const aspectRatios = new Set(["ratio", "_fromR", "_toR"]);

/** Waves of another phase and pitch in each channel and each texture, over a coarse chequer. */
function createTexture(name: string, unit: number): PageTexture {
  const pixels = Array.from({ length: 4 * textureSize ** 2 }, (_, index) => {
    const channel = index % 4;
    const x = (index >> 2) % textureSize;
    const y = Math.floor((index >> 2) / textureSize);
    const wave = Math.sin(x * (0.07 + 0.03 * channel) + 2 * unit) * Math.cos(y * (0.05 + 0.04 * unit) + channel);
    const square = ((x >> 4) + (y >> 4) + unit) % 2 === 0 ? 25 : -25;
    return channel === 3 ? 255 : Math.round(128 + 100 * wave + square);
  });
  const levels = [{ width: textureSize, height: textureSize, layers: 1, pixels }];
  const filter = { min: "linear", mag: "linear", mipmap: "linear" } as const;
  return { name, target: "2D", shadow: false, levels, filter, wrap: "clamp-to-edge" };
}

function valuesOf({ fragment, uniforms }: CorpusProgram): WebGlValue[] {
  const defaults = new Map([...fragment.matchAll(withDefault)].map(([, name, text = ""]) => [name, text.split(",")]));
  const settable = uniforms.filter(({ name, type }) => type !== "SAMPLER_2D" && name !== "progress");
  return settable.map(({ name, type }) => {
    const words = defaults.get(name) ?? [aspectRatios.has(name) ? "1" : "0"];
    const numbers = words.map((word) => Number.parseFloat(word.replace("true", "1").replace("false", "0")));
    const components = Array.from({ length: Number(/\d$/.exec(type) ?? 1) }, (_, at) => numbers[at] ?? numbers[0] ?? 0);
    return { name, type: type.toLowerCase(), components };
  });
}

export function readTransitions(corpusFolder: string): Transition[] {
  return readCorpus(join(corpusFolder, "gl-transitions")).map((program) => {
    const samplers = program.uniforms.filter(({ type }) => type === "SAMPLER_2D");
    return {
      ...program,
      values: valuesOf(program),
      textures: samplers.map(({ name }, unit) => createTexture(name, unit)),
    };
  });
}

export function valuesAt(transition: Transition, progress: number): WebGlValue[] {
  return [...transition.values, { name: "progress", type: "float", components: [progress] }];
}

export function sceneOf({ vertex, fragment, textures }: Transition, size: number): PageScene {
  return { program: { vertex, fragment }, width: size, height: size, textures };
}
