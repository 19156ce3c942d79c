/** The string that importing a shader gives, and the choice of a minifier for it. */
import { toGlsl } from "../../api/glsl.ts";
import { minifySource } from "../../api/minify.ts";
import type { Program } from "../../api/program.ts";
import { Document, type MappedText } from "../embedded/mapped-text.ts";
import { directivesOf, hasMain, scan } from "../embedded/scan.ts";
import { isVaried } from "../project/project.ts";
import type { Job, Outcome } from "./job.ts";
import { pathTest } from "./options.ts";
import { sourceMapOf } from "./source-map.ts";

/** A production build computes what a development one does, and each stage may meet other partners. */
export const SAFELY_SMALL = { optimize: "size", exact: true, keepVaryings: true } as const;

/**
 * The optimizer expands macros, settles conditionals and drops what `main` does not reach. That is only safe if nothing
 * is added or changed at run time. Nothing can go before a `#version`, but an engine takes that line apart, and a macro
 * or a conditional is what an app would set.
 */
export function isComplete({ options, settings, path }: Job, text: string): boolean {
  const tokens = scan(text);
  const names = directivesOf(tokens).map(({ name }) => name);
  if (settings.hasEngine || isVaried(settings) || !hasMain(tokens) || names.includes("include")) return false;
  if (options.keep?.some((kept) => text.includes(kept))) return false;
  if (typeof options.complete === "boolean") return options.complete;
  if (options.complete !== undefined) return pathTest(options.complete)(path);
  const mayBeForEngine = options.preset !== "none" && settings.engines().length > 0;
  if (mayBeForEngine || options.onComplete !== undefined || settings.library) return false;
  return names[0] === "version" && names.slice(1).every((name) => name === "extension");
}

/** `program` is that of the shader alone, if it is complete. */
export function minified({ path, options }: Job, text: string, program: Program | undefined): string {
  const output = program && toGlsl(program, SAFELY_SMALL);
  // Output that fixes a choice of the device's would not run everywhere that the source does.
  if (output?.ok && !output.diagnostics.some(({ code }) => code === "device-assumption")) {
    return Object.values(output.stages)[0];
  }
  const result = minifySource(text, { name: path, keep: options.keep });
  return result.ok ? result.text : text;
}

/**
 * A module whose default export is `text`. If that is `shader`'s own, each line is a string by itself, since bundlers
 * keep only one place in the source map for a string.
 */
export function stringModule(text: string, shader: MappedText): Pick<Outcome, "code" | "map"> {
  const lines = text === shader.text ? [...text.matchAll(/[^\n]*\n|[^\n]+/g)] : [];
  const places: [number, number][] = [[0, 0]];
  let code = "export default ";
  if (lines.length < 2) {
    places.push([code.length, 0]);
    code += `${JSON.stringify(text)};\n`;
  } else {
    code += "/* @__PURE__ */ [\n";
    for (const line of lines) {
      places.push([code.length, line.index]);
      code += `${JSON.stringify(line[0])},\n`;
    }
    code += '].join("");\n';
  }
  return { code, map: sourceMapOf(new Document(shader.name, code), shader, places) };
}
