/** A link holds the shaders and the numbers of their controls after its `#`, which a browser sends to no server. */
import type { Setting, ShaderFile } from "../model.ts";

export interface Shared {
  readonly files: readonly ShaderFile[];
  readonly settings: ReadonlyMap<string, Setting>;
}

const PREFIX = "#v1=";
const MOST_BYTES = 2 ** 21;
const DAMAGED = "it is cut short or damaged";

export async function encodeLink({ files, settings }: Shared): Promise<string> {
  const json = JSON.stringify({ files, settings: [...settings].filter(([, setting]) => isShareable(setting)) });
  // Unlike plain deflate, gzip has a checksum.
  const zipped = new Blob([json]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(zipped).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function isShareable(setting: unknown): boolean {
  return setting === "Tiles" || setting === "Noise" || (Array.isArray(setting) && setting.every(Number.isFinite));
}

/** `null` if there would be too much. */
async function unzip(text: string): Promise<string | null> {
  const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (each) => each.charCodeAt(0));
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const chunks: BlobPart[] = [];
  let length = 0;
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    length += read.value.length;
    if (length > MOST_BYTES) return null;
    chunks.push(read.value);
  }
  return new Blob(chunks).text();
}

function checkedFile({ name, stage, source }: ShaderFile, index: number): ShaderFile {
  const isSound = typeof name === "string" && /^[^<]/.test(name) && typeof source === "string";
  if (!isSound || stage !== ["fragment", "vertex"][index] || index > 1) throw new Error(DAMAGED);
  return { name, stage, source };
}

function parse(json: string): Shared {
  const data = JSON.parse(json) as { files: ShaderFile[]; settings: [string, Setting][] };
  const files = data.files.map(checkedFile);
  if (files[0].name === files[1]?.name) throw new Error(DAMAGED);
  return { files, settings: new Map(data.settings.filter(([, setting]) => isShareable(setting))) };
}

export async function decodeLink(hash: string): Promise<Shared> {
  if (!hash.startsWith(PREFIX)) throw new Error(/^#v\d+=/.test(hash) ? "it is from a newer playground" : DAMAGED);
  try {
    const json = await unzip(hash.slice(PREFIX.length));
    if (json !== null) return parse(json);
  } catch {
    throw new Error(DAMAGED);
  }
  throw new Error(`it holds over ${MOST_BYTES / 2 ** 20} MB`);
}
