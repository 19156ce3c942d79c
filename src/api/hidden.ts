/**
 * A result keeps its trees under a symbol that does not enumerate, so that it prints and serializes as plain data and
 * nobody comes to rely on their shape. The symbol is registered, so entry points that were bundled apart still agree.
 */

export function attachHidden<T extends object>(result: T, kind: string, value: unknown): T {
  return Object.defineProperty(result, Symbol.for(`tepui.${kind}`), { value });
}

export function readHidden(result: unknown, kind: string): unknown {
  if (typeof result !== "object" || result === null) return undefined;
  return (result as Record<symbol, unknown>)[Symbol.for(`tepui.${kind}`)];
}
