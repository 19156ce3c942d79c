/** Shaders of our own for Babylon's `ShaderMaterial`, each leaning on something that Babylon does at run time. */

export interface BabylonShader {
  readonly id: string;
  readonly vertex: string;
  readonly fragment: string;
  /** What the page sets up, and the macros that Babylon then defines. */
  readonly setting?: "instances" | "fog" | "clip-plane" | "bones";
  readonly defines?: Readonly<Record<string, string | number>>;
}

const PLAIN_VERTEX = `
attribute vec3 position;
attribute vec3 normal;
attribute vec2 uv;
uniform mat4 worldViewProjection;
varying vec2 vUV;
varying vec3 vNormal;
void main() {
  vUV = uv;
  vNormal = normal;
  gl_Position = worldViewProjection * vec4(position, 1.0);
}
`;

const SHOW_UV = `
varying vec2 vUV;
void main() {
  gl_FragColor = vec4(vUV, 0.5, 1.0);
}
`;

export const BABYLON_SHADERS: readonly BabylonShader[] = [
  {
    id: "old-texture-functions",
    vertex: PLAIN_VERTEX,
    fragment: `
#extension GL_EXT_shader_texture_lod : enable
precision highp float;
vec3 darken(in vec3 color, in float amount) { return color * (1.0 - amount); }
varying vec2 vUV;
uniform sampler2D picture;
void main() {
  vec3 sharp = texture2D(picture, vUV).rgb;
  gl_FragColor = vec4(darken(sharp, 0.25) + 0.25 * texture2DLodEXT(picture, vUV.yx, 0.0).rgb, 1.0);
}
`,
  },
  {
    id: "derivatives-and-depth",
    vertex: PLAIN_VERTEX,
    fragment: `
#ifdef GL_ES
#extension GL_OES_standard_derivatives : enable
#endif
#extension GL_EXT_frag_depth : enable
varying vec2 vUV;
void main() {
  vec2 grid = abs(fract(vUV * 4.0) - 0.5) / fwidth(vUV * 4.0);
  gl_FragDepthEXT = gl_FragCoord.z;
  gl_FragColor = vec4(vec3(min(grid.x, grid.y) * 0.3), 1.0);
}
`,
  },
  {
    id: "both-versions-mixed",
    vertex: PLAIN_VERTEX,
    fragment: `
varying vec2 vUV;
uniform sampler2D picture;
void main() {
  uint cell = uint(vUV.x * 8.0) ^ uint(vUV.y * 8.0);
#ifdef WEBGL2
  gl_FragColor = texelFetch(picture, ivec2(cell & 1u, (cell >> 1) & 1u), 0);
#else
  this is never compiled
#endif
}
`,
  },
  {
    id: "version-300",
    vertex: `#version 300 es
in vec3 position;
uniform mat4 worldViewProjection;
out vec3 place;
void main() {
  place = position;
  gl_Position = worldViewProjection * vec4(position, 1.0);
}
`,
    fragment: `#version 300 es
in vec3 place;
out vec4 color;
void main() {
  color = vec4(abs(place), 1.0);
}
`,
  },
  {
    id: "helper-functions-and-conditions",
    vertex: PLAIN_VERTEX,
    fragment: `
#include<helperFunctions>
varying vec3 vNormal;
void main() {
  vec3 color = toGammaSpace(saturate(vNormal * 0.5 + 0.5));
#if NEVER_DEFINED > 2 || defined( ALSO_NOT )
  color = vec3(0.0);
#elif BANDS == 3 && ! defined( ALSO_NOT ) || defined( NOR_THIS )
  color = floor(color * 3.0) / 3.0;
#endif
  gl_FragColor = vec4(color * RECIPROCAL_PI + 0.5 * getLuminance(color), 1.0);
}
`,
    defines: { BANDS: 3 },
  },
  {
    id: "uniform-buffers",
    vertex: `
#include<sceneUboDeclaration>
attribute vec3 position;
attribute vec2 uv;
uniform mat4 world;
varying vec2 vUV;
void main() {
  vUV = uv;
  gl_Position = viewProjection * world * vec4(position, 1.0);
}
`,
    fragment: `
varying vec2 vUV;
layout(location = 0) out vec4 own;
void main() {
  own = vec4(vUV.yx, 0.2, 1.0);
}
`,
  },
  {
    id: "instances",
    setting: "instances",
    defines: { INSTANCES: "", THIN_INSTANCES: "" },
    vertex: `
attribute vec3 position;
attribute vec2 uv;
uniform mat4 viewProjection;
#include<instancesDeclaration>
varying vec2 vUV;
void main() {
  #include<instancesVertex>
  vUV = uv;
  gl_Position = viewProjection * finalWorld * vec4(position, 1.0);
}
`,
    fragment: SHOW_UV,
  },
  {
    id: "bones-and-ranges",
    setting: "bones",
    defines: { NUM_BONE_INFLUENCERS: 4, BONETEXTURE: "" },
    vertex: `
attribute vec3 position;
attribute vec2 uv;
uniform mat4 viewProjection;
#include<bonesDeclaration>
#include<instancesDeclaration>
#include<morphTargetsVertexGlobalDeclaration>
#include<morphTargetsVertexDeclaration>[0..maxSimultaneousMorphTargets]
varying vec2 vUV;
void main() {
  vec3 positionUpdated = position;
  #include<morphTargetsVertex>[0..maxSimultaneousMorphTargets]
  #include<instancesVertex>
  #include<bonesVertex>
  vUV = uv;
  gl_Position = viewProjection * finalWorld * vec4(positionUpdated, 1.0);
}
`,
    fragment: SHOW_UV,
  },
  {
    id: "fog-with-replacement",
    setting: "fog",
    defines: { FOG: "" },
    vertex: `
attribute vec3 position;
uniform mat4 world;
uniform mat4 view;
uniform mat4 viewProjection;
#include<fogVertexDeclaration>
void main() {
  vec4 worldPos = world * vec4(position, 1.0);
  #include<fogVertex>
  gl_Position = viewProjection * worldPos;
}
`,
    fragment: `
#include<fogFragmentDeclaration>
void main() {
  vec4 shade = vec4(1.0, 0.2, 0.1, 1.0);
  #include<fogFragment>(color,shade)
  gl_FragColor = shade;
}
`,
  },
  {
    id: "clip-plane-and-indices",
    setting: "clip-plane",
    defines: { CLIPPLANE: "" },
    vertex: `
attribute vec3 position;
attribute vec2 uv;
uniform mat4 world;
uniform mat4 viewProjection;
#include<clipPlaneVertexDeclaration>
varying vec2 vUV;
void main() {
  vec4 worldPos = world * vec4(position, 1.0);
  #include<clipPlaneVertex>
  vUV = uv;
  gl_Position = viewProjection * worldPos;
}
`,
    fragment: `
#include<clipPlaneFragmentDeclaration>
varying vec2 vUV;
#include<ring>[0..3]
#include<ring>(fract,sin)[7]
void main() {
  #include<clipPlaneFragment>
  gl_FragColor = vec4(ring0(vUV), ring1(vUV) * ring7(vUV), ring2(vUV), 1.0);
}
`,
  },
];

/** What an application adds to `Effect.IncludesShadersStore`. */
export const OWN_INCLUDES: ReadonlyMap<string, string> = new Map([
  ["ring", "float ring{X}(vec2 at) {\n  return fract(length(at) * (1.0 + 0.25 * {X}.0));\n}\n"],
]);
