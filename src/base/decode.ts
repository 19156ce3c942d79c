/** A shader's text, or the bytes of its file. */
export type SourceText = string | Uint8Array;

function encodingOf(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  return bytes[0] === 0xfe && bytes[1] === 0xff ? "utf-16be" : "utf-8";
}

/** Bytes are UTF-8, or UTF-16 after a byte order mark. A byte that is neither becomes U+FFFD. */
export function decodeSource(source: SourceText): string {
  return typeof source === "string" ? source : new TextDecoder(encodingOf(source)).decode(source);
}

export function isSourceText(value: unknown): value is SourceText {
  return typeof value === "string" || ArrayBuffer.isView(value);
}
