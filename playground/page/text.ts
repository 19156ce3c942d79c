/** Numbers as the page shows them. */

export function shortNumber(value: number): string {
  return Number.isInteger(value) ? String(value) : String(Number(value.toPrecision(4)));
}

/** Cuts the long decimals in a value's text. */
export function shortened(text: string): string {
  return text.replace(/\b\d+\.\d{4,}(?:e[+-]?\d+)?/g, (digits) => {
    const short = Number(Number(digits).toPrecision(4));
    return Number.isInteger(short) && short < 1e21 ? `${short}.0` : String(short);
  });
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function duration(milliseconds: number): string {
  return `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`;
}

/** For CSS and colour inputs, from channels between 0 and 1. */
export function hexColor(channels: readonly number[]): string {
  const bytes = Uint8ClampedArray.from(channels.slice(0, 3), (channel) => 255 * channel);
  return `#${Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}
