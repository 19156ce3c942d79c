import { expect } from "vitest";
import { compile, link } from "../../src/api/index.ts";
import { partsOf } from "../../src/api/program.ts";

const STAGE_OF_KEY = {
  vert: "vertex",
  tesc: "tess-control",
  tese: "tess-evaluation",
  geom: "geometry",
  frag: "fragment",
  comp: "compute",
};

export const MAIN = "void main() {}";

/** `sources` has a text, or a list of them, under each suffix. The first line of each text is line 2. */
export function compileAll(sources, { version = "450", ...options } = {}) {
  return Object.entries(sources).flatMap(([key, texts]) =>
    [texts].flat().map((text, index) => {
      const source = text.startsWith("#version") ? text : `#version ${version}\n${text}`;
      const shader = compile(source, { stage: STAGE_OF_KEY[key], name: `${index}.${key}`, ...options });
      expect(shader.diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
      return shader;
    }),
  );
}

export function linkAll(sources, { version, env, library, ...options } = {}) {
  return link(compileAll(sources, { version, env, library }), options);
}

/** The code of each diagnostic. */
export function codesOf(sources, options) {
  return linkAll(sources, options).diagnostics.map(({ code }) => code);
}

export function linked(sources, options) {
  const program = linkAll(sources, options);
  expect(program.diagnostics).toEqual([]);
  return partsOf(program).linked;
}

export function reflect(sources, options) {
  return linked(sources, options).reflection;
}

/** Some fields of each entry, as rows. */
export function rows(entries, ...fields) {
  return entries.map((entry) => fields.map((field) => entry[field]));
}
