import type { Diagnostic } from "../../base/diagnostics.ts";
import type { Flavour, Subject } from "./flavour.ts";
import { blank, changeCode, precisionsFor, quotedName, renames } from "./text.ts";

/** What three's `WebGLRenderer` adds to a `ShaderMaterial` and to a `RawShaderMaterial`. */

/** three writes numbers in place of these. With one light of each common kind, the code for it is checked. */
const COUNTS: Readonly<Record<string, number>> = {
  NUM_DIR_LIGHTS: 1,
  NUM_POINT_LIGHTS: 1,
  NUM_SPOT_LIGHTS: 1,
  NUM_HEMI_LIGHTS: 1,
  NUM_SUN_LIGHTS: 0,
  NUM_RECT_AREA_LIGHTS: 0,
  NUM_SPOT_LIGHT_MAPS: 0,
  NUM_SPOT_LIGHT_COORDS: 0,
  NUM_SUN_LIGHT_SHADOWS: 0,
  NUM_DIR_LIGHT_SHADOWS: 0,
  NUM_POINT_LIGHT_SHADOWS: 0,
  NUM_SPOT_LIGHT_SHADOWS: 0,
  NUM_SPOT_LIGHT_SHADOWS_WITH_MAPS: 0,
  NUM_LIGHT_PROBE_GRIDS: 0,
  NUM_CLIPPING_PLANES: 0,
  UNION_CLIPPING_PLANES: 0,
};

const SHADOW_COUNTS: Readonly<Record<string, number>> = {
  NUM_DIR_LIGHT_SHADOWS: 1,
  NUM_POINT_LIGHT_SHADOWS: 1,
  NUM_SPOT_LIGHT_SHADOWS: 1,
  NUM_SPOT_LIGHT_COORDS: 1,
};

/** Names that exist only when the mesh, the material or the scene makes three define these macros. */
const MACROS_BY_NAMES: readonly (readonly [names: RegExp, macros: readonly string[]])[] = [
  [/^(color|vColor)$/, ["USE_COLOR"]],
  [/^instanceMatrix$/, ["USE_INSTANCING"]],
  [/^instanceColor$/, ["USE_INSTANCING", "USE_INSTANCING_COLOR"]],
  [/^uv1$/, ["USE_UV1"]],
  [/^uv2$/, ["USE_UV2"]],
  [/^uv3$/, ["USE_UV3"]],
  [/^tangent$/, ["USE_TANGENT"]],
  [/^(skinIndex|skinWeight|bindMatrix|bindMatrixInverse|getBoneMatrix)$/, ["USE_SKINNING"]],
  [/^(fogColor|fogNear|fogFar|vFogDepth)$/, ["USE_FOG"]],
  [/^fogDensity$/, ["USE_FOG", "FOG_EXP2"]],
  [/^(toneMapping|toneMappingExposure|\w+ToneMapping)$/, ["TONE_MAPPING"]],
  [/^dithering$/, ["DITHERING"]],
  [
    /^get(Point)?Shadow$|^\w+(LightShadows?|ShadowMap|ShadowMatrix|ShadowCoord)$/,
    ["USE_SHADOWMAP", "SHADOWMAP_TYPE_PCF"],
  ],
  [/^gl_ClipDistance$/, ["USE_CLIP_DISTANCE"]],
];

const CAMERA = ["uniform mat4 viewMatrix;", "uniform vec3 cameraPosition;", "uniform bool isOrthographic;"];

function when(macro: string, ...lines: string[]): string[] {
  return [`#ifdef ${macro}`, ...lines, "#endif"];
}

const VERTEX_PRELUDE: readonly string[] = [
  ...renames({ attribute: "in", varying: "out", texture2D: "texture" }),
  ...CAMERA,
  ...["modelMatrix", "modelViewMatrix", "projectionMatrix"].map((name) => `uniform mat4 ${name};`),
  "uniform mat3 normalMatrix;",
  "in vec3 position;",
  "in vec3 normal;",
  "in vec2 uv;",
  ...[1, 2, 3].flatMap((channel) => when(`USE_UV${channel}`, `in vec2 uv${channel};`)),
  ...when("USE_TANGENT", "in vec4 tangent;"),
  ...when("USE_COLOR_ALPHA", "in vec4 color;", "#elif defined(USE_COLOR)", "in vec3 color;"),
  ...when("USE_SKINNING", "in vec4 skinIndex;", "in vec4 skinWeight;"),
  ...when("USE_INSTANCING", "in mat4 instanceMatrix;"),
  ...when("USE_INSTANCING_COLOR", "in vec3 instanceColor;"),
  ...when("USE_INSTANCING_MORPH", "uniform sampler2D morphTexture;"),
];

const FRAGMENT_RENAMES: readonly string[] = renames({
  varying: "in",
  gl_FragDepthEXT: "gl_FragDepth",
  texture2D: "texture",
  textureCube: "texture",
  texture2DProj: "textureProj",
  texture2DLodEXT: "textureLod",
  textureCubeLodEXT: "textureLod",
  texture2DProjLodEXT: "textureProjLod",
  texture2DGradEXT: "textureGrad",
  textureCubeGradEXT: "textureGrad",
  texture2DProjGradEXT: "textureProjGrad",
});

/** Only a function's signature matters to a check. */
function standIn(type: string, name: string): string {
  return `${type} ${name}(${type} value) { return value; }`;
}

function fragmentPrelude({ chunks }: Subject, hasOwnOutputs: boolean): string[] {
  const chunkOr = (name: string, ...standIns: string[]): string[] =>
    chunks?.(name) === undefined ? standIns : [`#include <${name}>`];
  const transfers = ["LinearTransferOETF", "sRGBTransferEOTF", "sRGBTransferOETF"];
  return [
    ...FRAGMENT_RENAMES,
    ...(hasOwnOutputs ? [] : ["layout(location = 0) out vec4 pc_fragColor;", "#define gl_FragColor pc_fragColor"]),
    ...CAMERA,
    ...when(
      "TONE_MAPPING",
      ...chunkOr("tonemapping_pars_fragment", "uniform float toneMappingExposure;"),
      standIn("vec3", "toneMapping"),
    ),
    ...chunkOr("colorspace_pars_fragment", ...transfers.map((name) => standIn("vec4", name))),
    standIn("vec4", "linearToOutputTexel"),
    // In older releases it is in the chunk `common`.
    ...(chunks?.("common")?.includes("float luminance(")
      ? []
      : ["float luminance(const in vec3 rgb) { return rgb.g; }"]),
  ];
}

function countsFor({ defines }: Subject, features: ReadonlySet<string>): Map<string, string> {
  const hasShadows = features.has("USE_SHADOWMAP") || (defines.USE_SHADOWMAP ?? false) !== false;
  const counts = Object.entries({ ...COUNTS, ...(hasShadows ? SHADOW_COUNTS : {}) });
  return new Map(counts.map(([name, count]) => [name, String(defines[name] ?? count)]));
}

const UNROLLED_LOOP =
  /(#pragma unroll_loop_start\s+)(for\s*\(\s*int\s+i\s*=\s*(\d+)\s*;\s*i\s*<\s*(\w+)\s*;\s*i\s*\+\+\s*\)\s*\{)((?:(?!#pragma unroll_loop_start)[\s\S])+?)\}(?=\s+#pragma unroll_loop_end)/g;

/** Leaves the first round of each loop that three unrolls, in which `[ i ]` is a constant and `i` does not exist. */
function unrollOnce(text: string, counts: ReadonlyMap<string, string>): string {
  if (!text.includes("#pragma unroll_loop_end")) return text;
  return changeCode(text, UNROLLED_LOOP, ([loop, pragma, header, start, bound, body]) => {
    const end = counts.get(bound) ?? bound;
    if (!/^\d+$/.test(end)) return loop;
    const index = start.length === 1 ? start : "0";
    const round = body
      .replace(/\[\s*i\s*\]/g, (subscript) => subscript.replace("i", index))
      .replace(/UNROLLED_LOOP_INDEX/g, (name) => index.padEnd(name.length));
    return `${pragma}${blank(header)}${Number(start) < Number(end) ? round : blank(body)} `;
  });
}

function featuresFor(error: Diagnostic): readonly string[] {
  if (error.code !== "undeclared" && error.code !== "unavailable") return [];
  const name = quotedName(error);
  return MACROS_BY_NAMES.find(([names]) => names.test(name))?.[1] ?? [];
}

function hintFor({ code, sourceLine }: Diagnostic, { chunks }: Subject): string | undefined {
  if (code === "misplaced-version") return "three writes that line: remove it, and set `glslVersion: THREE.GLSL3`";
  if (code === "misplaced-extension") return "three puts its own code first; use the material's `extensions`";
  if (code !== "missing-include" || !sourceLine.includes("<")) return undefined;
  return chunks === undefined
    ? "install three, so that its chunks can be read"
    : "the installed three has no such chunk";
}

function material(subject: Subject, family: string, version: string | undefined, lines: readonly string[]): Flavour {
  const defined = (name: string, value: string): string[] => [`#ifndef ${name}`, `#define ${name} ${value}`, "#endif"];
  return {
    family,
    version,
    pastesAsIs: true,
    macros: { SHADER_TYPE: family === "three" ? "ShaderMaterial" : "RawShaderMaterial", SHADER_NAME: "" },
    prelude: (features) => [
      ...[...countsFor(subject, features)].flatMap(([name, count]) => defined(name, count)),
      ...[...features].flatMap((name) => defined(name, "")),
      ...lines,
    ],
    edit: (text, features) => unrollOnce(text, countsFor(subject, features)),
    chunk(path: string) {
      const text = subject.chunks?.(path);
      return text === undefined ? undefined : { name: `<${path}>`, text };
    },
    hintFor: (error) => hintFor(error, subject),
  };
}

function shaderMaterial(subject: Subject, declarations: readonly string[]): Flavour {
  const lines = [...precisionsFor("300 es"), "#define HIGH_PRECISION", ...declarations];
  const clips = (features: ReadonlySet<string>): boolean =>
    features.has("USE_CLIP_DISTANCE") || subject.defines.USE_CLIP_DISTANCE !== undefined;
  return {
    ...material(subject, "three", "300 es", lines),
    extensions: (features) => (clips(features) ? ["#extension GL_ANGLE_clip_cull_distance : enable"] : []),
    featuresFor,
  };
}

export function threeShaderMaterial(subject: Subject): Flavour[] {
  if (subject.stage === "vertex") return [shaderMaterial(subject, VERTEX_PRELUDE)];
  // With `glslVersion: GLSL3`, three declares no output.
  return [false, true].map((hasOwnOutputs) => shaderMaterial(subject, fragmentPrelude(subject, hasOwnOutputs)));
}

export function threeRawShaderMaterial(subject: Subject): Flavour[] {
  return [material(subject, "three-raw-100", undefined, []), material(subject, "three-raw-300", "300 es", [])];
}

export function three(subject: Subject): Flavour[] {
  return [...threeShaderMaterial(subject), ...threeRawShaderMaterial(subject)];
}
