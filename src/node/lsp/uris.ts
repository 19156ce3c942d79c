/** File URIs and paths. Editors spell one Windows file in several ways, which must all give one path. */

const IS_WINDOWS = process.platform === "win32";

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** `undefined` for what is no file, such as `untitled:1`. */
export function pathOfUri(uri: string, isWindows: boolean = IS_WINDOWS): string | undefined {
  const [, host = "", path] = /^file:(?:\/\/([^/?#]*))?(\/[^?#]*)/i.exec(uri) ?? [];
  if (path === undefined) return undefined;
  const isLocal = host === "" || host.toLowerCase() === "localhost";
  if (!isWindows) return isLocal ? decoded(path) : undefined;
  const whole = decoded(isLocal ? path : `//${host}${path}`);
  return whole.replace(/^\/{1,2}([a-z]):/i, (_, drive: string) => `${drive.toUpperCase()}:`).replaceAll("/", "\\");
}

export function uriOfPath(path: string, isWindows: boolean = IS_WINDOWS): string {
  const parts = path.split(isWindows ? /[\\/]/ : "/");
  const encoded = parts.map((part, index) => (isWindows && index === 0 ? part : encodeURIComponent(part))).join("/");
  if (!isWindows) return `file://${encoded}`;
  return encoded.startsWith("//") ? `file:${encoded}` : `file:///${encoded}`;
}
