import type { Diagnostic } from "../../base/diagnostics.ts";
import { BabylonIncludes } from "./babylon-includes.ts";
import type { Flavour, Subject } from "./flavour.ts";
import { blankCode, changeCode, quotedName, renames } from "./text.ts";

/** What Babylon.js does on WebGL 2: it converts a shader in the style of GLSL ES 1.00 to 3.00. */

const MACROS: Readonly<Record<string, string | number>> = {
  WEBGL2: "",
  SHADER_NAME: "babylon",
  NUM_BONE_INFLUENCERS: 0,
  NUM_MORPH_INFLUENCERS: 0,
};

/** These are part of GLSL ES 3.00, so Babylon removes their directives. */
const ABSORBED_EXTENSION =
  /#extension[ \t]+GL_(OVR_multiview2|OES_standard_derivatives|EXT_(shader_texture_lod|frag_depth|draw_buffers))[ \t]*:[ \t]*(enable|require)/g;

const VERTEX_RENAMES = renames({ attribute: "in", varying: "out", texture2D: "texture" });

const FRAGMENT_RENAMES = renames({
  varying: "in",
  texture2D: "texture",
  textureCube: "texture",
  texture2DLodEXT: "textureLod",
  textureCubeLodEXT: "textureLod",
  gl_FragDepthEXT: "gl_FragDepth",
  gl_FragColor: "glFragColor",
  gl_FragData: "glFragData",
});

const OUTPUT = "layout(location = 0) out highp vec4 glFragColor;";

const CONDITION = /(?<=^[ \t]*#(?:if|elif))\b[^\r\n]*/gm;
const TEST = /defined[\s(]*\w+|\b([A-Za-z_]\w*)(?:\s*(?:[=!<>]=|[<>])\s*(\w+))?/g;

/** A feature for a macro that a condition reads, and that is not defined, or is defined as nothing. */
function oddMacroIn(error: Diagnostic): string[] {
  if (error.message.endsWith("is not defined")) return [`undefined ${quotedName(error)}`];
  const alone = /^\s*#(?:if|elif)\s+(\w+)\s*$/.exec(error.sourceLine)?.[1];
  return alone === undefined ? [] : [`empty ${alone}`];
}

/** Babylon decides conditionals itself: an undefined macro is false and an empty one true, where GLSL ES has errors. */
function settleConditions(text: string, oddMacros: ReadonlySet<string>): string {
  const settle = (test: string, left?: string, right?: string): string => {
    if (oddMacros.has(`undefined ${left}`) || oddMacros.has(`undefined ${right}`)) return "0".padEnd(test.length);
    return oddMacros.has(`empty ${test}`) ? "1".padEnd(test.length) : test;
  };
  return changeCode(text, CONDITION, ([condition]) => condition.replace(TEST, settle));
}

function hintFor(error: Diagnostic, { chunks }: Subject): string | undefined {
  if (error.code !== "missing-include" || !error.sourceLine.includes("<")) return undefined;
  if (chunks === undefined) return "install @babylonjs/core or babylonjs, so that its includes can be read";
  return "the installed Babylon has no such include; put one of your own on the include path";
}

function flavour(subject: Subject, lines: readonly string[], converts: boolean): Flavour {
  const includes = new BabylonIncludes(subject);
  const precision = subject.code.includes("precision highp float") ? [] : ["precision highp float;"];
  return {
    family: "babylon",
    version: "300 es",
    macros: MACROS,
    prelude: () => [...precision, ...lines],
    edit(text: string, oddMacros: ReadonlySet<string>): string {
      const numbered = includes.number(text);
      if (!converts) return numbered;
      return settleConditions(blankCode(numbered, ABSORBED_EXTENSION), oddMacros);
    },
    chunk: (path, from) => includes.resolve(path, from),
    featuresFor: (error) => (converts ? oddMacroIn(error) : []),
    featuresAreCertain: true,
    hintFor: (error) => hintFor(error, subject),
    reword: (message) => message.replace(/(?<=`)@\w+(?=`)/, (path) => includes.nameOf(path)),
  };
}

export function babylon(subject: Subject): Flavour[] {
  if (subject.version === "300 es") return [flavour(subject, [], false)];
  if (subject.stage === "vertex") return [flavour(subject, VERTEX_RENAMES, true)];
  const flavours = [flavour(subject, [...FRAGMENT_RENAMES, OUTPUT], true)];
  // Babylon declares no output if the shader, or one of its includes, has its own.
  if (/\blayout\b|#include|GL_EXT_draw_buffers/.test(subject.code)) {
    flavours.push(flavour(subject, FRAGMENT_RENAMES, true));
  }
  return flavours;
}
