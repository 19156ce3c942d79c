/** Draws scenes with WebGL in Chromium, and compares pictures. `closeChromium` ends the browser. */
import type { Page } from "playwright-core";
import { bundleForPage, openPage, type WebGlDevice, type WebGlProgram } from "../checkers/chromium.ts";
import { VerdictCache } from "../checkers/verdict-cache.ts";
import type { Scene } from "./scene.ts";
import type { DrawnScenes } from "./scene-page.ts";

export interface ScenePictures {
  /** Why there are no pictures; otherwise empty. */
  readonly log: string;
  /** RGBA bytes for each scene, the bottom row first. */
  readonly pictures: Uint8Array[];
}

interface Session {
  readonly page: Page;
  readonly cache: VerdictCache<DrawnScenes>;
}

const tolerance = 2;

let session: Promise<Session> | undefined;

async function startSession(): Promise<Session> {
  const script = await bundleForPage(new URL("scene-page.ts", import.meta.url));
  const page = await openPage(script);
  page.on("close", () => {
    session = undefined;
  });
  return { page, cache: new VerdictCache("scenes", `${page.context().browser()?.version()}${script}`) };
}

export async function drawScenesInChromium(
  { webgl, extensions }: WebGlDevice,
  { vertex, fragment, transformFeedbackVaryings }: WebGlProgram,
  scenes: readonly Scene[],
): Promise<ScenePictures> {
  session ??= startSession();
  const { page, cache } = await session;
  const input = JSON.stringify([{ webgl, extensions }, { vertex, fragment, transformFeedbackVaryings }, scenes]);
  // As a string: scenes are long, and JSON is read far faster than source text.
  const call = `pageModule.drawScenes(...JSON.parse(${JSON.stringify(input)}))`;
  const { log, pictures } = await cache.through(input, () => page.evaluate<DrawnScenes>(call));
  return { log, pictures: pictures.map((picture) => Buffer.from(picture, "base64")) };
}

/** The share of pixels whose channels are all within 2/255. */
export function shareOfLikePixels(first: ArrayLike<number>, second: ArrayLike<number>): number {
  let alike = 0;
  for (let at = 0; at < first.length; at += 4) {
    if ([0, 1, 2, 3].every((channel) => Math.abs(first[at + channel] - second[at + channel]) <= tolerance)) alike++;
  }
  return (4 * alike) / first.length;
}

/** Whether the pixels that were drawn have two colours that a comparison can tell apart. The background is no colour. */
export function isVaried(picture: Uint8Array): boolean {
  const pixels = Array.from({ length: picture.length / 4 }, (_, at) => picture.subarray(4 * at, 4 * at + 4));
  const drawn = pixels.filter((pixel) => pixel.some((channel) => channel !== 0));
  const others = drawn.filter((pixel) => shareOfLikePixels(pixel, drawn[0]) === 0);
  return others.length > 0 && drawn.length > 0.02 * pixels.length;
}
