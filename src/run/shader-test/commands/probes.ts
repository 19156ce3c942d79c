import type { Rectangle } from "../../pipeline/state.ts";
import type { CommandTable, Machine } from "../machine.ts";
import { Verdict } from "../parse.ts";
import type { Words } from "../words.ts";

/** Commands that compare pixels with what is expected. */

const CHANNEL_COUNTS: ReadonlyMap<string, number> = new Map([
  ["rgb", 3],
  ["rgba", 4],
]);

function shown(values: Iterable<number>): string {
  return `(${Array.from(values, (value) => Number(value.toFixed(4))).join(", ")})`;
}

function checkInside({ x, y, width, height }: Rectangle, area: Rectangle): void {
  if (x >= 0 && y >= 0 && width > 0 && height > 0 && x + width <= area.width && y + height <= area.height) return;
  const size = `${area.width} by ${area.height}`;
  throw new Verdict("fail", `${width} by ${height} pixels at (${x}, ${y}) are not inside the picture of ${size}`);
}

function probe(machine: Machine, rectangle: Rectangle, expected: readonly number[]): void {
  const { area, colors } = machine.readTarget;
  const texels = colors[0]?.texels ?? new Float32Array(0);
  const { tolerance } = machine;
  checkInside(rectangle, area);
  for (let y = rectangle.y; y < rectangle.y + rectangle.height; y++) {
    for (let x = rectangle.x; x < rectangle.x + rectangle.width; x++) {
      const at = 4 * (y * area.width + x);
      for (let channel = 0; channel < expected.length; channel++) {
        if (Math.fround(Math.abs(texels[at + channel] - expected[channel])) <= tolerance[channel]) continue;
        const actual = texels.subarray(at, at + expected.length);
        throw new Verdict("fail", `at pixel (${x}, ${y}), expected ${shown(expected)} but got ${shown(actual)}`);
      }
    }
  }
}

function channelsOf(words: Words): number {
  const channels = words.choice(CHANNEL_COUNTS);
  if (!words.take("int")) words.take("uint");
  return channels;
}

/** Reads x and y, and then a size if `count` is 4. */
function pixelsOf({ readTarget: { area } }: Machine, words: Words, count: 2 | 4, relative: boolean): Rectangle {
  const scale = relative ? [area.width, area.height] : [1, 1];
  const [x, y, width = 1, height = 1] = words
    .numbers(count)
    .map((value, index) => Math.trunc(Math.fround(value * scale[index % 2])));
  if (relative && count === 2)
    return { x: Math.min(x, area.width - 1), y: Math.min(y, area.height - 1), width, height };
  return { x, y, width, height };
}

function probeSome(machine: Machine, words: Words, relative: boolean): void {
  const count = words.take("rect") ? 4 : 2;
  const channels = channelsOf(words);
  probe(machine, pixelsOf(machine, words, count, relative), words.numbers(channels));
}

function probeAll(machine: Machine, words: Words): void {
  probe(machine, machine.readTarget.area, words.numbers(channelsOf(words)));
}

function probeDepth(machine: Machine, words: Words): void {
  const { area, depth } = machine.readTarget;
  const pixel = pixelsOf(machine, words, 2, false);
  const expected = words.number();
  checkInside(pixel, area);
  if (depth === null) throw new Verdict("fail", "the framebuffer has no depth");
  const actual = depth[pixel.y * area.width + pixel.x];
  if (Math.abs(actual - expected) <= 0.01) return;
  throw new Verdict(
    "fail",
    `at pixel (${pixel.x}, ${pixel.y}), expected the depth ${shown([expected])} but got ${shown([actual])}`,
  );
}

export const PROBE_COMMANDS: CommandTable = {
  probe: (machine, words) => probeSome(machine, words, false),
  "relative probe": (machine, words) => probeSome(machine, words, true),
  "probe all": probeAll,
  // piglit only warns of this one; we have no such verdict, and it is not a pass.
  "probe warn all": probeAll,
  "probe depth": probeDepth,
  tolerance(machine, words): void {
    machine.tolerance = words.numbers(4);
  },
};
