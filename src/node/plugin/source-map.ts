import { addMapping, GenMapping, setSourceContent, toEncodedMap } from "@jridgewell/gen-mapping";
import type { Document, MappedText } from "../embedded/mapped-text.ts";

/** `places` pairs an offset in the generated code with one in `mapped`, in ascending order. */
export function sourceMapOf(generated: Document, mapped: MappedText, places: Iterable<[number, number]>): string {
  const map = new GenMapping();
  const sources = new Set<Document>();
  for (const [generatedOffset, offset] of places) {
    const [origin, start] = mapped.originAt(offset);
    const [line, column] = generated.placeAt(generatedOffset);
    const [originalLine, originalColumn] = origin.placeAt(start);
    sources.add(origin);
    addMapping(map, {
      generated: { line, column: column - 1 },
      source: origin.name,
      original: { line: originalLine, column: originalColumn - 1 },
    });
  }
  for (const { name, text } of sources) setSourceContent(map, name, text);
  return JSON.stringify(toEncodedMap(map));
}
