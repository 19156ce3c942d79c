/** What the suites that compare our pictures with Chromium's share. */
import type { Page } from "playwright-core";
import { renderFragment, type TextureValue, type UniformValue } from "../../src/api/run.ts";
import { bundleForPage, callInPage, openPage } from "../checkers/chromium.ts";
import type { WebGlValue } from "../checkers/chromium-page.ts";
import type { PageScene, PageTexture } from "../checkers/picture-page.ts";
import { build, failedBuild } from "../harness/compiler.ts";
import { fail, type Outcome, pass } from "../harness/suite.ts";
import { shadersOf } from "./webgl.ts";

const tolerance = 2;
const leastShare = 0.99;

let page: Promise<Page> | undefined;

export function picturePage(): Promise<Page> {
  page ??= bundleForPage(new URL("../checkers/picture-page.ts", import.meta.url)).then(openPage);
  return page;
}

function textureValueOf({ levels, shadow, filter, wrap }: PageTexture): TextureValue {
  const pictures = levels.map((level) => ({ ...level, pixels: shadow ? level.pixels : Uint8Array.from(level.pixels) }));
  const [first = { width: 1 }, ...mipmaps] = pictures;
  return { ...first, filter, wrap, mipmaps: mipmaps.length > 0 && mipmaps };
}

/** A scene's textures and some values, as `renderFragment` takes them. */
export function uniformsOf({ textures }: PageScene, values: readonly WebGlValue[]): Record<string, UniformValue> {
  return Object.fromEntries([
    ...values.map(({ name, components }) => [name, components]),
    ...textures.map((texture) => [texture.name, textureValueOf(texture)]),
  ]);
}

/** The share of pixels whose channels are all within the tolerance. `theirs` is bytes. */
export function shareAlike(ours: Float32Array, theirs: ArrayLike<number>): number {
  const bytes = Uint8ClampedArray.from(ours, (channel) => channel * 255);
  const isNear = (index: number): boolean => Math.abs(Number(bytes[index]) - Number(theirs[index])) <= tolerance;
  let alike = 0;
  for (let at = 0; at < bytes.length; at += 4) {
    if ([at, at + 1, at + 2, at + 3].every(isNear)) alike++;
  }
  return (4 * alike) / bytes.length;
}

/** Draws a scene with each set of uniforms, on our executor and in Chromium. */
export async function comparePictures(scene: PageScene, frames: readonly (readonly WebGlValue[])[]): Promise<Outcome> {
  const built = build(shadersOf(scene.program), {}, { complete: true });
  if (!built.ok) return failedBuild(built);
  const { width, height } = scene;
  const pictures = (await callInPage(await picturePage(), "drawPictures", [scene, frames])) as number[][];
  for (const [index, values] of frames.entries()) {
    const ours = renderFragment(built.program, { width, height, uniforms: uniformsOf(scene, values) });
    if (!ours.ok) return fail(`frame ${index}: ${ours.diagnostics.at(-1)?.message}`);
    const share = shareAlike(ours.pixels, pictures[index] ?? []);
    if (share < leastShare) return fail(`in frame ${index}, ${(100 * share).toFixed(1)}% of pixels match`);
  }
  return pass;
}
