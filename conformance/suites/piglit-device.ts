/** How a piglit test's requirements become options of the compiler. */
import { readFileSync } from "node:fs";
import { isKnownExtension } from "../../src/lang/extensions.ts";
import { type Built, build, type CompileOptions } from "../harness/compiler.ts";
import { fail, type Outcome } from "../harness/suite.ts";
import { findNamedString, type NamedStrings } from "../readers/named-strings.ts";
import type { PiglitEntry } from "../readers/piglit.ts";
import { parseShaderTest, type ShaderTest } from "../readers/shader-test.ts";
import { suffixOfStage } from "../readers/stages.ts";

/** These add nothing to the shading language, so a compiler need not know them. */
const apiOnlyExtensions: ReadonlySet<string> = new Set([
  "GL_ARB_texture_rg",
  "GL_ARB_texture_storage",
  "GL_EXT_provoking_vertex",
  "GL_EXT_texture_buffer_object",
  "GL_NV_fill_rectangle",
  "GL_NV_viewport_swizzle",
]);

/** piglit's way to ask for the compatibility profile. */
const compatibility = "GL_ARB_compatibility";

const misspellings: ReadonlyMap<string, string> = new Map([["GL_ARB_DRAW_BUFFERS", "GL_ARB_draw_buffers"]]);

export function unofferedExtension(entry: PiglitEntry): string | undefined {
  return entry.extensions.present
    .map((name) => misspellings.get(name) ?? name)
    .find((name) => name !== compatibility && !apiOnlyExtensions.has(name) && !isKnownExtension(name));
}

/** A test that needs an extension which we lack is a miss, even if we would refuse it as expected. */
export function missIfUnoffered(entry: PiglitEntry): Outcome | undefined {
  const contradiction = entry.extensions.present.find((name) => entry.extensions.absent.includes(name));
  if (contradiction !== undefined) return fail(`the test needs ${contradiction} to be both present and absent`);
  const name = unofferedExtension(entry);
  return name === undefined ? undefined : fail(`needs ${name}, which we do not offer`);
}

export function compileOptionsOf(entry: PiglitEntry, namedStrings: NamedStrings): CompileOptions {
  // From GLSL 1.40 on, piglit runs in a core context unless the test asks otherwise.
  const asksForCompatibility = entry.flags.includes("compat") || entry.extensions.present.includes(compatibility);
  const isCore = !entry.version.es && entry.version.number >= 140 && !asksForCompatibility;
  const switchedOff = [...entry.extensions.absent, ...(isCore ? [compatibility] : [])].filter(isKnownExtension);
  return {
    env: entry.version.es ? "gles" : "gl",
    extensions: Object.fromEntries(switchedOff.map((name) => [name, false])),
    include: (path, from) => findNamedString(namedStrings, path, from),
  };
}

export function readPiglitFile(entry: PiglitEntry): string {
  return readFileSync(entry.file, "utf8");
}

export function readShaderTest(entry: PiglitEntry): ShaderTest {
  return parseShaderTest(readPiglitFile(entry));
}

/** One result, or one for each stage where the test links them apart. */
export function buildShaderTest(entry: PiglitEntry, test: ShaderTest): Built[] {
  const options = compileOptionsOf(entry, test.namedStrings);
  const { linking } = test.requirements;
  if (linking === "whole") return [build(test.shaders, options, { complete: true })];
  if (linking === "separable") return [build(test.shaders, options, { separable: true })];
  return [...suffixOfStage.keys()]
    .map((stage) => test.shaders.filter((shader) => shader.stage === stage))
    .filter((units) => units.length > 0)
    .map((units) => build(units, options, { separable: true }));
}
