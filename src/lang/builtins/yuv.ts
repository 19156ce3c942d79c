/** The colour conversions of `EXT_YUV_target`. */

type Color = readonly number[];

/** The constants of type `yuvCscStandardEXT`; each one's value is its index. */
export const COLOR_STANDARDS: readonly string[] = ["itu_601", "itu_601_full_range", "itu_709"];

const MIDDLE = 128 / 255;

/** The weights of red and blue in luma, and how much of the range from 0 to 1 the result uses. */
function constantsOf(standard: number): [red: number, blue: number, black: number, luma: number, chroma: number] {
  if (standard === 1) return [0.299, 0.114, 0, 1, 1];
  const [red, blue] = standard === 2 ? [0.2126, 0.0722] : [0.299, 0.114];
  return [red, blue, 16 / 255, 219 / 255, 224 / 255];
}

export function rgbToYuv([r, g, b]: Color, [standard]: Color): Color {
  const [red, blue, black, luma, chroma] = constantsOf(standard);
  const y = red * r + (1 - red - blue) * g + blue * b;
  return [black + luma * y, MIDDLE + (chroma * (b - y)) / (2 - 2 * blue), MIDDLE + (chroma * (r - y)) / (2 - 2 * red)];
}

export function yuvToRgb([scaledY, u, v]: Color, [standard]: Color): Color {
  const [red, blue, black, luma, chroma] = constantsOf(standard);
  const y = (scaledY - black) / luma;
  const r = y + ((v - MIDDLE) * (2 - 2 * red)) / chroma;
  const b = y + ((u - MIDDLE) * (2 - 2 * blue)) / chroma;
  return [r, (y - red * r - blue * b) / (1 - red - blue), b];
}
