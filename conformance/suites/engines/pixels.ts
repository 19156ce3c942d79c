const TOLERANCE = 2;

/** Says how two pictures of RGBA bytes differ, if any channel is off by more than 2/255. */
export function pictureDifferences(expected: readonly number[], actual: readonly number[]): string[] {
  if (expected.length !== actual.length) return ["the pictures differ in size"];
  const gaps = expected.map((byte, index) => Math.abs(byte - actual[index]));
  const pixels = new Set(gaps.flatMap((gap, index) => (gap > TOLERANCE ? [index >> 2] : [])));
  const largest = gaps.reduce((a, b) => Math.max(a, b));
  return pixels.size === 0 ? [] : [`${pixels.size} of ${gaps.length / 4} pixels differ, by up to ${largest}/255`];
}

export function colorCount(pixels: readonly number[]): number {
  return new Set(new Uint32Array(Uint8Array.from(pixels).buffer)).size;
}
