import { decodeSource } from "../../../base/decode.ts";

/** Makes a whole fragment shader of a file that has Shadertoy's `mainImage` and no `main`. */

const INPUTS: readonly (readonly [type: string, name: string])[] = [
  ["vec3", "iResolution"],
  ["float", "iTime"],
  ["float", "iGlobalTime"],
  ["float", "iTimeDelta"],
  ["float", "iFrameRate"],
  ["int", "iFrame"],
  ["vec4", "iMouse"],
  ["vec4", "iDate"],
  ["float", "iSampleRate"],
  ["float[4]", "iChannelTime"],
  ["vec3[4]", "iChannelResolution"],
  ["sampler2D", "iChannel0"],
  ["sampler2D", "iChannel1"],
  ["sampler2D", "iChannel2"],
  ["sampler2D", "iChannel3"],
];

/** After the file, where `mainImage` may be a macro. As on the site, the picture is opaque. */
const MAIN = `
out highp vec4 tepui_color;
void main() {
  tepui_color = vec4(0, 0, 0, 1);
  mainImage(tepui_color, gl_FragCoord.xy);
  tepui_color[3] = 1.0;
}
`;

const LEADING_DIRECTIVE = /^[ \t]*#[ \t]*(version|extension)\b.*/gm;

function withoutComments(text: string): string {
  return text.replace(/\/\/.*|\/\*[\s\S]*?(\*\/|$)/g, (comment) => comment.replace(/[^\n]/g, " "));
}

/** `undefined` for any other file. The file's own lines keep their numbers. */
export function completeShadertoy(bytes: Uint8Array): Uint8Array | undefined {
  const text = decodeSource(bytes).replace(/^\ufeff/, "");
  const code = withoutComments(text);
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
  const header = [
    ...(directives[0]?.includes("version") ? directives : ["#version 300 es", ...directives]),
    "precision highp float; precision highp int; precision highp sampler2D; precision highp sampler3D;",
    "#define HW_PERFORMANCE 1",
    ...INPUTS.filter(([, name]) => !isOwn(name)).map(([type, name]) => `uniform ${type} ${name};`),
    "#line 1",
  ];
  return new TextEncoder().encode(`${header.join("\n")}\n${body}\n${MAIN}`);
}
