import type { Texels } from "../textures/texture.ts";
import type { Blend, BlendFactor } from "./state.ts";

const ALPHA = 3;

function factorOf(factor: BlendFactor, channel: number, source: Texels, old: Texels, blend: Blend): number {
  switch (factor) {
    case "zero":
      return 0;
    case "one":
      return 1;
    case "src":
      return source[channel];
    case "one-minus-src":
      return 1 - source[channel];
    case "src-alpha":
      return source[ALPHA];
    case "one-minus-src-alpha":
      return 1 - source[ALPHA];
    case "dst":
      return old[channel];
    case "one-minus-dst":
      return 1 - old[channel];
    case "dst-alpha":
      return old[ALPHA];
    case "one-minus-dst-alpha":
      return 1 - old[ALPHA];
    case "src-alpha-saturated":
      return channel === ALPHA ? 1 : Math.min(source[ALPHA], 1 - old[ALPHA]);
    case "constant":
      return blend.constant[channel];
    case "one-minus-constant":
      return 1 - blend.constant[channel];
  }
}

/** One channel of the blend of two colours. */
export function blendChannel(blend: Blend, channel: number, source: Texels, old: Texels): number {
  const equation = channel === ALPHA ? blend.alpha : blend.color;
  if (equation.operation === "min") return Math.min(source[channel], old[channel]);
  if (equation.operation === "max") return Math.max(source[channel], old[channel]);
  const incoming = source[channel] * factorOf(equation.source, channel, source, old, blend);
  const kept = old[channel] * factorOf(equation.destination, channel, source, old, blend);
  if (equation.operation === "add") return incoming + kept;
  return equation.operation === "subtract" ? incoming - kept : kept - incoming;
}
