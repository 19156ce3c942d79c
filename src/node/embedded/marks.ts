/** Quick tests, which spare nearly every file the parser. */

export function isScript(path: string): boolean {
  return /\.(?:[cm]?[jt]s|[jt]sx)$/i.test(path) && !/\.d\.[cm]?ts$/i.test(path);
}

export function mayHaveMain(source: string): boolean {
  return /\bmain\s*\(/.test(source);
}

export function mayEmbed(code: string): boolean {
  return /glsl\s*(?:\*\/[\s\w.]*)?`/i.test(code);
}
