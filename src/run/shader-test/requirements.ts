import { DEFAULT_LIMITS } from "../../lang/device.ts";
import { isKnownExtension } from "../../lang/extensions.ts";
import { type Line, Verdict } from "./parse.ts";
import { Words } from "./words.ts";

/** The `[require]` section. */
export interface Requirements {
  /** As after `#version`, for a shader that has none. */
  version: string;
  es: boolean;
  /** Whether fixed-function state and stages exist. */
  compatibility: boolean;
  absentExtensions: string[];
  width: number;
  height: number;
  linking: "whole" | "separable" | "per-stage";
  ignoresMissingUniforms: boolean;
}

/** What the pipeline has that adds nothing to the language. */
const PIPELINE_EXTENSIONS: ReadonlySet<string> = new Set([
  "GL_ARB_DRAW_BUFFERS",
  "GL_ARB_compatibility",
  "GL_ARB_framebuffer_object",
  "GL_ARB_shading_language_include",
  "GL_ARB_texture_float",
  "GL_ARB_texture_rg",
  "GL_ARB_texture_storage",
  "GL_ARB_texture_swizzle",
  "GL_EXT_provoking_vertex",
  "GL_NV_fill_rectangle",
]);

const HIGHEST_VERSIONS: Readonly<Record<string, number>> = { desktop: 460, es: 320 };
const MAX_WINDOW_SIDE = 4096;

/** By GL's name without its underscores, in lower case. */
const LIMITS: ReadonlyMap<string, unknown> = new Map([
  ...Object.entries(DEFAULT_LIMITS).map(([name, value]): [string, unknown] => [`gl${name.toLowerCase()}`, value]),
  ["glmaxsamples", 1],
]);

export const RELATIONS: ReadonlyMap<string, (left: number | bigint, right: number | bigint) => boolean> = new Map([
  ["==", (left: number | bigint, right: number | bigint): boolean => left === right],
  ["!=", (left, right): boolean => left !== right],
  ["<", (left, right): boolean => left < right],
  ["<=", (left, right): boolean => left <= right],
  [">", (left, right): boolean => left > right],
  [">=", (left, right): boolean => left >= right],
]);

function checkLimit(name: string, relation: string, wanted: number): void {
  const limit = LIMITS.get(name.replaceAll("_", "").toLowerCase());
  if (typeof limit !== "number") throw new Verdict("skip", `needs ${name}, which we do not have`);
  if (!RELATIONS.get(relation)?.(limit, wanted))
    throw new Verdict("skip", `needs ${name} ${relation} ${wanted}, but it is ${limit}`);
}

function checkExtension(name: string): void {
  if (!isKnownExtension(name) && !PIPELINE_EXTENSIONS.has(name))
    throw new Verdict("skip", `needs ${name}, which we do not have`);
}

export function parseRequirements(lines: readonly Line[]): Requirements {
  const needs: Requirements = {
    version: "110",
    es: false,
    compatibility: true,
    absentExtensions: [],
    width: 250,
    height: 250,
    linking: "whole",
    ignoresMissingUniforms: false,
  };
  let isCore = false;
  let asksForCompatibility = false;
  for (const { text, number } of lines) {
    const [, language, flavour, digits] = /^(GLSL|GL) *(ES|CORE|COMPAT)? *>= *([\d.]+)/.exec(text) ?? [];
    const [, limit, relation, value] = /^(?:INT +)?(GL_\w+) *([<>=!]=?) *(-?\d+)/.exec(text) ?? [];
    try {
      if (language !== undefined) {
        const version = Math.round(Number.parseFloat(digits) * 100);
        const es = flavour === "ES";
        if (version > HIGHEST_VERSIONS[es ? "es" : "desktop"]) throw new Verdict("skip", `needs ${text}`);
        if (language === "GLSL") needs.version = es && version > 100 ? `${version} es` : `${version}`;
        else if (es && needs.version === "110") needs.version = "100";
        needs.es ||= es;
        isCore ||= version >= (language === "GLSL" ? 140 : 310);
        asksForCompatibility ||= flavour === "COMPAT";
      } else if (limit !== undefined) checkLimit(limit, relation, Number(value));
      else if (/^!GL_\w+$/.test(text)) needs.absentExtensions.push(text.slice(1));
      else if (/^GL_\w+$/.test(text)) checkExtension(text);
      else readSetting(needs, text);
    } catch (error) {
      if (error instanceof Verdict) error.line = number;
      throw error;
    }
    asksForCompatibility ||= text === "GL_ARB_compatibility";
  }
  needs.compatibility = !needs.es && (asksForCompatibility || !isCore);
  if (!needs.es && !needs.compatibility) needs.absentExtensions.push("GL_ARB_compatibility");
  return needs;
}

/** As in piglit, a line that means nothing to us is a comment. */
function readSetting(needs: Requirements, text: string): void {
  const words = new Words(text);
  if (words.take("SIZE")) {
    needs.width = words.count(MAX_WINDOW_SIDE, 1);
    needs.height = words.count(MAX_WINDOW_SIDE, 1);
  }
  if (text === "SSO ENABLED") needs.linking = "per-stage";
  if (text === "SEPARABLE PROGRAM ENABLED") needs.linking = "separable";
  if (text === "SPIRV ONLY") throw new Verdict("skip", "needs shaders in SPIR-V, which we do not read");
  if (text === "ignore_missing_uniforms") needs.ignoresMissingUniforms = true;
}
