import type { Diagnostic } from "../../../api/index.ts";
import { decodeSource } from "../../../base/decode.ts";
import { SHADERTOY_INPUTS } from "../../../service/presets/shadertoy.ts";
import { blankComments } from "../../../service/presets/text.ts";

/** Makes a whole fragment shader of a file that has Shadertoy's `mainImage` and no `main`. */

const COLOR = "tepui_color";

export interface Shadertoy {
  /** The whole shader. The file's own lines keep their numbers. */
  readonly shader: Uint8Array;
  /** The same with an empty `main` first, which cannot take the blame for a brace or comment that is left open. */
  readonly uncalled: Uint8Array;
  /** Moves what is said of our `main` to where the file first names `mainImage`. */
  relocate(diagnostic: Diagnostic): Diagnostic;
}

/** One line, after the file, where `mainImage` may be a macro. As on the site, the picture is opaque. */
function mainFor(version: number): string {
  const call = `${COLOR} = vec4(0, 0, 0, 1); mainImage(${COLOR}, gl_FragCoord.xy); ${COLOR}[3] = 1.0;`;
  if (version < 130) return `void main() { vec4 ${call} gl_FragColor = ${COLOR}; }`;
  return `out highp vec4 ${COLOR}; void main() { ${call} }`;
}

function precisionsFor(version: number): string[] {
  if (version === 110 || version === 120) return [];
  const types = ["float", "int", "sampler2D", ...(version === 100 ? [] : ["sampler3D"])];
  return types.map((type) => `precision highp ${type};`);
}

function placeOfMainImage(text: string, code: string): Partial<Diagnostic> {
  const before = code.slice(0, code.search(/\bmainImage\b/)).split("\n");
  const line = before.length;
  const column = before[line - 1].length + 1;
  const sourceLine = text.split(/\r?\n/)[line - 1];
  return { line, column, endLine: line, endColumn: column + "mainImage".length, sourceLine };
}

const LEADING_DIRECTIVE = /^[ \t]*#[ \t]*(version|extension)\b.*/gm;

/** `undefined` for any other file. */
export function completeShadertoy(bytes: Uint8Array): Shadertoy | undefined {
  const text = decodeSource(bytes).replace(/^\ufeff/, "");
  const code = blankComments(text);
  if (!/\bmainImage\b/.test(code) || /\bvoid\s+main\s*\(/.test(code)) return undefined;

  let body = text;
  const directives: string[] = [];
  for (const { 0: directive, index } of code.matchAll(LEADING_DIRECTIVE)) {
    directives.push(directive.trim());
    // Comments on the line stay, since one may go on past it.
    const blanked = [...directive].map((character, at) => (character === " " ? text[index + at] : " ")).join("");
    body = body.slice(0, index) + blanked + body.slice(index + directive.length);
  }
  const isOwn = (name: string): boolean => new RegExp(`(\\buniform\\s[^;]*|#\\s*define\\s+)\\b${name}\\b`).test(code);
  if (!directives[0]?.includes("version")) directives.unshift("#version 300 es");
  const version = Number(/\d+/.exec(directives[0])?.[0]);
  const header = [
    ...directives,
    ...precisionsFor(version),
    "#define HW_PERFORMANCE 1",
    ...SHADERTOY_INPUTS.filter(([, name]) => !isOwn(name)).map(
      ([type, name, length = ""]) => `uniform ${type} ${name}${length};`,
    ),
  ];
  // Desktop GLSL before 3.30 numbers the directive's own line.
  const firstLine = version > 100 && version < 300 ? "#line 0" : "#line 1";
  const afterHeader = (...lines: string[]): Uint8Array => new TextEncoder().encode([...header, ...lines].join("\n"));
  return {
    shader: afterHeader(firstLine, body, "", mainFor(version), ""),
    uncalled: afterHeader("void main() {}", firstLine, body),
    relocate: (diagnostic) =>
      diagnostic.sourceLine.includes(COLOR) ? { ...diagnostic, ...placeOfMainImage(text, code) } : diagnostic,
  };
}
