import { type Command, InvalidArgumentError, Option } from "commander";
import type { Reflection } from "../../../api/index.ts";
import type { TextureValue, UniformValue } from "../../../api/run.ts";
import { MAX_SIDE } from "../../../run/bindings/texture-values.ts";
import { parseCount, parseNumber, parseScalars, repeatable, splitAssignment } from "../options.ts";
import { mipmapsOf, readPng } from "./png.ts";

/** From the flags of `tepui run` and `tepui debug` to uniforms. */

const WRAPS = { repeat: "repeat", clamp: "clamp-to-edge", mirror: "mirrored-repeat" } as const;
const FILTERS = ["nearest", "linear", "mipmap"] as const;

export interface ValueFlags {
  size: [width: number, height: number];
  time: number;
  uniform?: [name: string, value: UniformValue][];
  texture?: [name: string, path: string][];
  filter?: (typeof FILTERS)[number];
  wrap?: keyof typeof WRAPS;
  loopBudget?: number;
  mediump?: 16 | 32;
}

const FRAMES_PER_SECOND = 60;

function parseSize(text: string): [number, number] {
  const [, width, height = width] = /^(\d+)(?:[x×](\d+))?$/i.exec(text) ?? [];
  const size: [number, number] = [Number(width), Number(height)];
  if (size.every((side) => side >= 1 && side <= MAX_SIDE)) return size;
  throw new InvalidArgumentError(`Write it like 640x480, with each side from 1 to ${MAX_SIDE}.`);
}

function parseValue(text: string): UniformValue {
  if (/^[[{]/.test(text)) {
    try {
      return JSON.parse(text);
    } catch {
      throw new InvalidArgumentError("A value in brackets or braces must be JSON.");
    }
  }
  if (/^(?!true$|false$)[A-Za-z_]\w*$/.test(text)) return text;
  return parseScalars(text);
}

function parseUniform(text: string): [string, UniformValue][] {
  const [name, value] = splitAssignment(text);
  if (name === "" || value === undefined) throw new InvalidArgumentError("Write it like color=1,0.5,0.");
  return [[name, parseValue(value.trim())]];
}

function parseTexture(text: string): [string, string][] {
  const [name, path] = splitAssignment(text);
  if (name === "" || !path) throw new InvalidArgumentError("Write it like map=picture.png.");
  return [[name, path]];
}

function parseBits(text: string): number {
  if (text !== "16" && text !== "32") throw new InvalidArgumentError("Give 16 or 32.");
  return Number(text);
}

export function addValueFlags(command: Command): Command {
  return command
    .addOption(new Option("--size <WxH>", "in pixels").argParser(parseSize).default([512, 512], "512x512"))
    .option("--time <seconds>", "for iTime, u_time and the like", parseNumber, 0)
    .option("--uniform <name=value>", "such as color=1,0.5,0; JSON for structs", repeatable(parseUniform))
    .option("--texture <name=file>", "a PNG for a sampler2D", repeatable(parseTexture))
    .addOption(new Option("--filter <filter>", "of textures; linear, or mipmap for mainImage").choices(FILTERS))
    .addOption(new Option("--wrap <wrap>", "of textures; clamp, or repeat for mainImage").choices(Object.keys(WRAPS)))
    .option("--loop-budget <rounds>", "for the loops of one pixel; ten million by default", parseCount)
    .option("--mediump <bits>", "16 rounds mediump and lowp floats as phones do; 32 by default", parseBits);
}

function textureOf(path: string, flags: ValueFlags, isShadertoy: boolean): TextureValue {
  const { filter = isShadertoy ? "mipmap" : "linear", wrap = isShadertoy ? "repeat" : "clamp" } = flags;
  const picture = readPng(path);
  if (filter === "mipmap") return { ...picture, wrap: WRAPS[wrap], mipmaps: mipmapsOf(picture) };
  return { ...picture, wrap: WRAPS[wrap], filter };
}

/** What Shadertoy, glslViewer and their like give a uniform, by its name and type. */
function usualValue(
  declaration: string,
  flags: ValueFlags,
  textures: ReadonlyMap<string, TextureValue>,
): UniformValue | undefined {
  const { size, time } = flags;
  const channels = [0, 1, 2, 3].map((index) => textures.get(`iChannel${index}`));
  const usual: readonly (readonly [RegExp, UniformValue])[] = [
    [/^vec2 (i|u_?)?resolution$/i, size],
    [/^vec3 (i|u_?)?resolution$/i, [...size, 1]],
    [/^float (i|u_?|iGlobal)?time$/i, time],
    [/^float iTimeDelta$/, 1 / FRAMES_PER_SECOND],
    [/^float iFrameRate$/, FRAMES_PER_SECOND],
    [/^int iFrame$/, Math.floor(time * FRAMES_PER_SECOND) | 0],
    [/^float iSampleRate$/, 44100],
    [/^vec3\[4\] iChannelResolution$/, channels.map((each) => (each ? [each.width, each.height ?? 1, 1] : [0, 0, 0]))],
  ];
  return usual.find(([pattern]) => pattern.test(declaration))?.[1];
}

export function uniformsOf(
  reflection: Reflection,
  flags: ValueFlags,
  isShadertoy: boolean,
): Record<string, UniformValue> {
  const textures = new Map(flags.texture?.map(([name, path]) => [name, textureOf(path, flags, isShadertoy)]));
  const usual = reflection.uniforms.flatMap(({ name, type, size }): [string, UniformValue][] => {
    const root = name.replace(/\[0\]$/, "");
    const value = usualValue(`${type}${root === name ? "" : `[${size}]`} ${root}`, flags, textures);
    return value === undefined ? [] : [[root, value]];
  });
  return Object.fromEntries([...usual, ...textures, ...(flags.uniform ?? [])]);
}
