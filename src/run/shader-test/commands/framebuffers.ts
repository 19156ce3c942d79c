import { floatToBits } from "../../../lang/arithmetic.ts";
import { clearAttachment, type Framebuffer } from "../../pipeline/framebuffer.ts";
import { quantizerOf } from "../../textures/formats.ts";
import type { TextureLevel } from "../../textures/texture.ts";
import { type CommandTable, MAX_UNIT, type Machine } from "../machine.ts";
import { Verdict } from "../parse.ts";
import type { Words } from "../words.ts";

function framebufferOf({ width, height }: TextureLevel, layers: number, colors: Framebuffer["colors"]): Framebuffer {
  return { area: { x: 0, y: 0, width, height }, height, layers, colors, depth: null };
}

function sliceTarget(machine: Machine, words: Words): Framebuffer {
  words.word("a kind of texture");
  const { levels, format } = machine.textureAt(words.count(MAX_UNIT)).texture;
  const level = levels[words.count(levels.length - 1)];
  const layerSize = level.texels.length / level.depth;
  const start = words.count(level.depth - 1) * layerSize;
  return framebufferOf(level, 1, [{ format, texels: level.texels.subarray(start, start + layerSize) }]);
}

function targetOf(machine: Machine, words: Words): Framebuffer {
  if (words.take("winsys")) return machine.window;
  if (!words.take("tex")) throw new Verdict("skip", `needs \`fb ${words.word("a target")}\`, which we do not have`);
  if (words.take("slice")) return sliceTarget(machine, words);
  const layered = words.take("layered");
  words.take("2d");
  const given = Array.from({ length: words.left || 1 }, () =>
    words.take("-1") ? undefined : machine.textureAt(words.count(MAX_UNIT)).texture,
  );
  const textures = given.filter((texture) => texture !== undefined);
  if (textures.length === 0) throw new Verdict("fail", "a framebuffer needs a texture");
  const [first] = textures[0].levels;
  if (textures.some(({ levels }) => levels[0].width !== first.width || levels[0].height !== first.height)) {
    throw new Verdict("skip", "needs attachments of different sizes, which we do not have");
  }
  const colors = given.map((texture) => texture && { texels: texture.levels[0].texels, format: texture.format });
  return framebufferOf(first, layered ? first.depth : 1, colors);
}

/** As in piglit, the viewport stays the window's. */
function bindFramebuffer(machine: Machine, words: Words): void {
  const onlyDraw = words.take("draw");
  const onlyRead = words.take("read");
  const target = targetOf(machine, words);
  if (!onlyRead) machine.drawTarget = target;
  if (!onlyDraw) machine.readTarget = target;
}

/** The two source pixels, along one axis, that a destination pixel lies between, and the weight of the second. */
function between(pixel: number, from: number, to: number, linear: boolean): [number, number, number] {
  const exact = ((pixel + 0.5) * from) / to - 0.5;
  const position = Math.min(Math.max(linear ? exact : Math.round(exact), 0), from - 1);
  return [Math.floor(position), Math.ceil(position), position % 1];
}

/** Stretches the whole of the read framebuffer over the whole of the draw framebuffer. */
function blit({ readTarget: from, drawTarget: to }: Machine, linear: boolean): void {
  const source = from.colors[0]?.texels.slice() ?? [];
  for (const { texels, format } of to.colors.filter((color) => color !== undefined)) {
    const quantize = quantizerOf(format);
    for (let y = 0; y < to.area.height; y++) {
      const [low, high, up] = between(y, from.area.height, to.area.height, linear);
      for (let x = 0; x < to.area.width; x++) {
        const [left, right, across] = between(x, from.area.width, to.area.width, linear);
        const at = 4 * (y * to.area.width + x);
        const inRow = (row: number, channel: number): number =>
          (1 - across) * source[4 * (row * from.area.width + left) + channel] +
          across * source[4 * (row * from.area.width + right) + channel];
        for (let channel = 0; channel < 4; channel++) {
          texels[at + channel] = (1 - up) * inRow(low, channel) + up * inRow(high, channel);
        }
        quantize(texels, at);
      }
    }
  }
}

export const FRAMEBUFFER_COMMANDS: CommandTable = {
  fb: bindFramebuffer,
  "blit color linear": (machine) => blit(machine, true),
  "blit color nearest": (machine) => blit(machine, false),
  "clear color"(machine, words): void {
    machine.clearColor = words.numbers(4);
  },
  "clear depth"(machine, words): void {
    machine.clearDepth = words.number();
  },
  clear({ drawTarget, clearColor, clearDepth }, words): void {
    if (words.left > 0) throw new Verdict("skip", `needs \`clear ${words.word("")}\`, which we do not have`);
    for (const attachment of drawTarget.colors) {
      if (attachment === undefined || clearColor === null) continue;
      // GL leaves this undefined for integers; drivers store the bits of the floats.
      clearAttachment(attachment, attachment.texels instanceof Float32Array ? clearColor : clearColor.map(floatToBits));
    }
    if (clearDepth !== null) drawTarget.depth?.fill(clearDepth);
  },
};
