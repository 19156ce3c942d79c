/** The pictures that a sampler can have without a file. */
import type { TextureValue } from "../../src/api/run.ts";
import type { Pattern, Setting } from "../model.ts";

const SIDE = 256;
const TILE = 32;

function tiles(x: number, y: number): number[] {
  if ((x + 1) % TILE < 2 || (y + 1) % TILE < 2) return [245, 240, 230, 255];
  const [column, row] = [Math.floor(x / TILE), Math.floor(y / TILE)];
  const shade = (column + row) % 2 === 0 ? 1 : 0.78;
  return [(30 + 31 * column) * shade, (110 + 12 * row) * shade, (200 - 14 * column) * shade, 255];
}

function noise(x: number, y: number): number[] {
  let bits = y * SIDE + x + 1;
  for (let round = 0; round < 3; round++) bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
  bits ^= bits >>> 16;
  return [0, 8, 16, 24].map((shift) => (bits >>> shift) & 255);
}

const TEXELS: Readonly<Record<Pattern, (x: number, y: number) => number[]>> = { Tiles: tiles, Noise: noise };
const made = new Map<Pattern, TextureValue>();

function patternTexture(pattern: Pattern): TextureValue {
  const pixels = new Uint8Array(4 * SIDE * SIDE);
  for (let at = 0; at < SIDE * SIDE; at++) pixels.set(TEXELS[pattern](at % SIDE, Math.floor(at / SIDE)), 4 * at);
  return { width: SIDE, height: SIDE, pixels, wrap: "repeat" };
}

export function textureOf(setting: Setting = "Tiles"): TextureValue {
  if (typeof setting !== "string") return setting as TextureValue;
  const texture = made.get(setting) ?? patternTexture(setting);
  made.set(setting, texture);
  return texture;
}

export function sizeOfTexture(setting: Setting | undefined): number[] {
  const { width = 1, height = 1 } = textureOf(setting);
  return [width, height];
}
