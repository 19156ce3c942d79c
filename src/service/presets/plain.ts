import type { Environment } from "../../lang/dialect.ts";
import type { Flavour, Subject } from "./flavour.ts";
import { precisionsFor } from "./text.ts";

/** Shaders for no engine. */

/** The versions that a library may have been written for, if it does not say. */
const LIKELY_VERSIONS: Readonly<Record<Environment, readonly string[]>> = {
  webgl1: ["100"],
  webgl2: ["100", "300 es"],
  gles: ["100", "300 es", "320 es"],
  gl: ["120", "330", "460 compatibility"],
  vulkan: ["460"],
};

/** A file that includes a library may well enable these. */
const WEBGL_1_EXTENSIONS = ["OES_standard_derivatives", "EXT_shader_texture_lod", "EXT_frag_depth", "EXT_draw_buffers"];

/** A whole shader needs nothing but the user's prelude. */
export function wholeShader({ version }: Subject): Flavour[] {
  return [{ family: "plain", version, prelude: () => [] }];
}

function libraryIn(version: string): Flavour {
  return {
    family: version,
    version,
    extensions: () => (version === "100" ? WEBGL_1_EXTENSIONS.map((name) => `#extension GL_${name} : enable`) : []),
    prelude: () => precisionsFor(version),
  };
}

/** A library leaves the version and the default precisions to the file that includes it. */
export function library({ version, env }: Subject): Flavour[] {
  // Desktop GLSL is tried only if asked for: it would let `float x = 1;` pass, which no browser does.
  return (version === undefined ? LIKELY_VERSIONS[env ?? "gles"] : [version]).map(libraryIn);
}
