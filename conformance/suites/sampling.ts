/** Each kind of texture that WebGL 2 has, under each sampling function and state, against Chromium. */
import { chromium } from "../checkers/chromium.ts";
import type { PageLevel, PageScene, PageTexture } from "../checkers/picture-page.ts";
import { type Suite, showShaders, type Test } from "../harness/suite.ts";
import { comparePictures } from "./pictures.ts";
import { shadersOf } from "./webgl.ts";

export const sampling: Suite = {
  name: "sampling",
  description: "texture functions on the CPU match Chromium within 2/255 on 99% of pixels",
  target: { percent: 100 },
  checkers: [chromium],
  sampleEvery: 7,
  tests: () => Object.entries(samplers).flatMap(([type, sampler]) => testsOf(type, sampler)),
};

interface Sampler {
  readonly target: PageTexture["target"];
  /** In terms of the sampler `t`, a position `p`, a direction `d`, a reference `z`, a level `lod` and gradients. */
  readonly calls: readonly string[];
}

/**
 * Two things are left to the unit tests, since SwiftShader gives other values than OpenGL's formulas: the level that it
 * chooses for a cube, and an offset in a blend of two levels (which differs from its own two levels, blended).
 */
const samplers: Readonly<Record<string, Sampler>> = {
  sampler2D: {
    target: "2D",
    calls: [
      "texture(t, p.xy)",
      "texture(t, p.xy * 9.0, 0.7)",
      "textureProj(t, vec3(p.xy * 9.0, 1.3))",
      "textureLod(t, p.xy, lod)",
      "textureLodOffset(t, p.xy, floor(lod), ivec2(-3, 2))",
      "textureGrad(t, p.xy, dx.xy, dy.xy)",
      "texelFetch(t, ivec2(gl_FragCoord.xy) % textureSize(t, 1), 1)",
    ],
  },
  sampler3D: {
    target: "3D",
    calls: ["texture(t, p * 5.0)", "textureLodOffset(t, p, floor(lod), ivec3(1, -2, 3))", "textureGrad(t, p, dx, dy)"],
  },
  sampler2DArray: {
    target: "2D_ARRAY",
    calls: [
      "texture(t, p * 5.0)",
      "textureLod(t, p * vec3(1, 1, 3), lod)",
      "texelFetch(t, ivec3(3, 1, gl_FragCoord.x) % 3, 1)",
    ],
  },
  samplerCube: { target: "CUBE_MAP", calls: ["texture(t, d, -9.0)", "textureLod(t, d, lod)"] },
  sampler2DShadow: { target: "2D", calls: ["textureLod(t, vec3(p.xy, z), lod)", "textureProj(t, vec4(p.xy, z, 1.1))"] },
  sampler2DArrayShadow: { target: "2D_ARRAY", calls: ["texture(t, vec4(p, z))"] },
  samplerCubeShadow: { target: "CUBE_MAP", calls: ["texture(t, vec4(d, z), -9.0)"] },
};

const states: readonly Pick<PageTexture, "filter" | "wrap">[] = [
  { filter: { mag: "linear", min: "linear", mipmap: "linear" }, wrap: "repeat" },
  { filter: { mag: "linear", min: "nearest", mipmap: "linear" }, wrap: "clamp-to-edge" },
  { filter: { mag: "nearest", min: "linear", mipmap: "nearest" }, wrap: "mirrored-repeat" },
  { filter: { mag: "nearest", min: "nearest", mipmap: "nearest" }, wrap: "repeat" },
];

/** Every texel of every level differs from its neighbours. */
function levelsOf(target: PageTexture["target"], shadow: boolean): PageLevel[] {
  return [16, 8, 4, 2, 1].map((width) => {
    const height = target === "CUBE_MAP" ? width : Math.max(width / 2, 1);
    const layers = { "2D": 1, "3D": Math.max(width / 4, 1), "2D_ARRAY": 3, CUBE_MAP: 6 }[target];
    const pixels = Array.from({ length: width * height * layers * (shadow ? 1 : 4) }, (_, index) => {
      const noise = Math.sin(index ** 1.5 + width);
      return shadow ? 0.5 + noise / 2 : Math.round(128 + 40 * noise);
    });
    return { width, height, layers, pixels };
  });
}

function sceneOf(type: string, call: string, texture: PageTexture): PageScene {
  const vertex = "#version 300 es\nin vec4 position;\nvoid main() { gl_Position = position; }\n";
  const fragment = `#version 300 es
precision highp float;
uniform highp ${type} t;
out vec4 color;
void main() {
  vec2 uv = gl_FragCoord.xy / 64.0;
  vec3 p = vec3(uv * 2.713 - 0.8571, uv.x * 1.31 + uv.y * 0.77 - 0.513);
  vec3 d = vec3(uv * 4.1 - 2.03, 1.0 - dot(uv - 0.5, uv - 0.5) * 9.3);
  vec3 dx = vec3(0.13, 0.06, 0.02), dy = vec3(-0.03, 0.21, 0.4);
  float z = uv.x * 0.83 + 0.1, lod = floor(uv.y * 16.0) * 0.33 - 0.7;
  color = vec4(${call});
}
`;
  return { program: { vertex, fragment }, width: 64, height: 64, textures: [texture] };
}

function testsOf(type: string, { target, calls }: Sampler): Test[] {
  const shadow = type.endsWith("Shadow");
  const levels = levelsOf(target, shadow);
  return calls.flatMap((call) =>
    states.map(({ filter, wrap }) => {
      const scene = sceneOf(type, call, { name: "t", target, shadow, levels, filter, wrap });
      return {
        id: `${type} ${call} ${Object.values(filter).join("-")} ${wrap}`,
        run: () => comparePictures(scene, [[]]),
        show: () => showShaders(shadersOf(scene.program)),
      };
    }),
  );
}
