/** The uniforms that Shadertoy, glslViewer and their like set by themselves. */
import type { Reflection } from "../../src/api/index.ts";
import type { UniformValue } from "../../src/api/run.ts";
import type { Inputs, Project } from "../model.ts";
import { sizeOfTexture } from "./textures.ts";

export interface AutomaticUniform {
  readonly name: string;
  readonly follows: "time" | "size" | "other";
  readonly valueAt: (inputs: Inputs) => UniformValue;
}

const FRAME_RATE = 60;
const CHANNELS = [0, 1, 2, 3];

function mouseOf({ mouse, width, height }: Inputs): number[] {
  return mouse.map((fraction, index) => fraction * (index % 2 === 0 ? width : height));
}

/** Today, with the seconds of the playground's clock, so that a paused picture and its trace agree. */
function dateOf({ time }: Inputs): number[] {
  const today = new Date();
  return [today.getFullYear(), today.getMonth(), today.getDate(), time];
}

function channelSizes({ settings }: Inputs): number[][] {
  return CHANNELS.map((index) => [...sizeOfTexture(settings.get(`sampler2D iChannel${index}`)), 1]);
}

const RULES: readonly (readonly [declaration: RegExp, AutomaticUniform["follows"], AutomaticUniform["valueAt"]])[] = [
  [/^float (i|u_?|iGlobal)?time$/i, "time", ({ time }) => time],
  [/^float iChannelTime\[0\]$/, "time", ({ time }) => [time]],
  [/^int (i|u_?)frame$/i, "time", ({ time }) => Math.floor(time * FRAME_RATE)],
  [/^vec4 (i|u_?)date$/i, "time", dateOf],
  [/^vec2 (i|u_?)?resolution$/i, "size", ({ width, height }) => [width, height]],
  [/^vec3 (i|u_?)?resolution$/i, "size", ({ width, height }) => [width, height, 1]],
  [/^vec2 (i|u_?)?mouse$/i, "other", (inputs) => mouseOf(inputs).slice(0, 2)],
  [/^vec4 (i|u_?)?mouse$/i, "other", mouseOf],
  [/^float iTimeDelta$/, "other", () => 1 / FRAME_RATE],
  [/^float iFrameRate$/, "other", () => FRAME_RATE],
  [/^float iSampleRate$/, "other", () => 44100],
  [/^vec3 iChannelResolution\[0\]$/, "other", channelSizes],
];

/** A capture has none: it keeps the values of its page. */
export function automaticUniforms({ capture }: Project, { uniforms }: Reflection): AutomaticUniform[] {
  if (capture !== null) return [];
  return uniforms.flatMap(({ name, type, active }) => {
    const rule = active && RULES.find(([declaration]) => declaration.test(`${type} ${name}`));
    return rule ? [{ name: name.replace(/\[0\]$/, ""), follows: rule[1], valueAt: rule[2] }] : [];
  });
}
