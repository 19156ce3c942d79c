/** glsl-optimizer's test inputs, each with the counts that it recorded for its own output. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readIndex } from "./tsv.ts";

export interface OptimizerInput {
  readonly id: string;
  readonly file: string;
  readonly stage: "vertex" | "fragment";
  readonly es: boolean;
  readonly source: string;
  readonly recorded: { readonly arithmetic: number; readonly texture: number; readonly flow: number };
}

/** What Unity declares in front of an ES vertex shader. */
const legacyAttributes: ReadonlyMap<string, string> = new Map([
  ["Vertex", "highp vec4"],
  ["Normal", "mediump vec3"],
  ["MultiTexCoord0", "highp vec4"],
  ["MultiTexCoord1", "highp vec4"],
  ["Color", "lowp vec4"],
]);

function withAttributes(source: string, storage: string): string {
  if (source.includes("_glesVertex")) return source;
  const declarations = [...legacyAttributes].map(([name, type]) => `${storage} ${type} _gles${name};\n`).join("");
  const renamed = source.replace(/\bgl_(\w+)/g, (whole, name) => (legacyAttributes.has(name) ? `_gles${name}` : whole));
  return renamed.replace(
    /^(?:[ \t]*(?:#\s*(?:version|extension).*)?\r?\n)*/,
    (directives) => directives + declarations,
  );
}

/** One input lacks the write that GLSL 1.10 demands for a link. A copy counts as no operation. */
function withPosition(source: string): string {
  return source.includes("gl_Position")
    ? source
    : source.replace(/void main\s*\(\)\s*\{/, "$& gl_Position = gl_Vertex;");
}

/** Those that Mesa accepts. */
export function readOptimizerInputs(folder: string): OptimizerInput[] {
  const rows = readIndex(join(folder, "index.tsv")).filter((row) => row.text("mesa") === "accepts");
  return rows.map((row) => {
    const [id, target] = [row.text("path"), row.text("target")];
    const file = join(folder, id);
    const stage = row.text("stage") === "vert" ? "vertex" : "fragment";
    const es = target !== "desktop";
    const text = readFileSync(file, "utf8");
    let source = text;
    if (stage === "vertex")
      source = es ? withAttributes(text, target === "es100" ? "attribute" : "in") : withPosition(text);
    const [arithmetic, texture, flow] = ["alu", "tex", "flow"].map((column) => Number(row.text(column)));
    return { id, file, stage, es, source, recorded: { arithmetic, texture, flow } };
  });
}
