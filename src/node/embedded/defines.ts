import type { Defines } from "../../service/presets/flavour.ts";
import { copyOf, Document, MappedText } from "./mapped-text.ts";
import { directivesOf, scan } from "./scan.ts";

/** Writes in the macros that the shader may use. Each gives way to one that the app defines at run time. */
export function withDefines(shader: MappedText, defines: Defines): MappedText {
  if (Object.keys(defines).length === 0) return shader;
  const tokens = scan(shader.text);
  const directives = directivesOf(tokens);
  const hasChunks = directives.some(({ name }) => name === "include");
  const values = Object.values(defines).flatMap((value) => `${value}`.match(/\w+/g) ?? []);
  const words = new Set([...tokens.map(({ text }) => text), ...values]);
  const lines = Object.entries(defines).flatMap(([head, value]) => {
    const [name] = head.split("(");
    if (value === false || value === undefined || !(hasChunks || words.has(name))) return [];
    return `#ifndef ${name}\n#define ${head} ${value === true ? 1 : value} \n#endif\n`;
  });
  if (lines.length === 0) return shader;
  const at = directives[0]?.name === "version" ? directives[0].end : 0;
  const added = new Document("<defines>", (at > 0 ? "\n" : "") + lines.join(""));
  const pieces = [...shader.slice(0, at), copyOf(added, 0, added.text.length), ...shader.slice(at, shader.text.length)];
  return new MappedText(shader.name, pieces);
}
