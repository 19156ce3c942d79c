/** What the browser suite bundles: the main entry, and nothing of Node. */
import { compile, link } from "../../src/api/index.ts";
import type { CompileOptions, LinkOptions } from "../harness/compiler.ts";
import type { ShaderSource } from "../readers/stages.ts";

export function buildToJson(sources: ShaderSource[], options: CompileOptions, linkOptions: LinkOptions): string {
  const shaders = sources.map(({ stage, source }) => compile(source, { ...options, stage }));
  const { ok, diagnostics, reflection } = link(shaders, linkOptions);
  return JSON.stringify({ ok, diagnostics, reflection }, undefined, 1);
}
