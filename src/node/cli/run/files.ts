import type { Diagnostic, Program } from "../../../api/index.ts";
import { identityOf } from "../../project/files.ts";
import { parseShaderName } from "../../project/suffixes.ts";
import { UsageError } from "../errors.ts";
import { findShaders } from "../inputs.ts";
import type { ShaderFlags } from "../options.ts";
import { projectOf } from "../settings.ts";
import { type Job, linkJob } from "./bands.ts";
import { completeShadertoy, type Shadertoy } from "./shadertoy.ts";
import type { ValueFlags } from "./values.ts";

/** The files that `tepui run` and `tepui debug` read and write. */

interface OutputFlags extends Pick<ShaderFlags, "format">, Pick<ValueFlags, "texture"> {
  readonly output: string;
}

export function checkOutput({ output, format, texture = [] }: OutputFlags, paths: readonly string[]): void {
  if (output === "") throw new UsageError("the name of the output is empty");
  if (output === "-" && (format === "json" || process.stdout.isTTY)) {
    throw new UsageError(`a PNG cannot go to standard output with ${format === "json" ? "JSON" : "a terminal"} there`);
  }
  if (/\.(jpe?g|gif|webp|bmp|tiff?|exr)$/i.test(output)) {
    throw new UsageError(`cannot write ${output}: only PNG is written`);
  }
  const input = [...paths, ...texture.map(([, path]) => path)].find((path) => identityOf(path) === identityOf(output));
  if (input !== undefined && output !== "-") throw new UsageError(`the output would replace the input ${input}`);
}

interface Sources {
  readonly sources: Job["sources"];
  readonly shadertoy: Shadertoy | undefined;
}

export async function readSources(paths: string[], flags: ShaderFlags): Promise<Sources> {
  const usualStage = paths.every((path) => parseShaderName(path)) ? undefined : "fragment";
  const inputs = await findShaders(paths, flags.stage ?? usualStage, projectOf(flags));
  let shadertoy: Shadertoy | undefined;
  const sources = inputs.map(({ path, stage, read }) => {
    const bytes = read();
    if (stage !== "fragment") return { path, stage, bytes };
    shadertoy = completeShadertoy(bytes);
    return { path, stage, bytes: shadertoy?.shader ?? bytes };
  });
  return { sources, shadertoy };
}

/** The errors of a program that failed, none of them in text that the user did not write. */
export function errorsOf(program: Program, { sources, shadertoy }: Sources, flags: ShaderFlags): Diagnostic[] {
  if (shadertoy === undefined) return program.diagnostics;
  const bare = sources.map((each) => (each.stage === "fragment" ? { ...each, bytes: shadertoy.uncalled } : each));
  const uncalled = linkJob({ sources: bare, flags });
  return uncalled.ok ? program.diagnostics.map(shadertoy.relocate) : uncalled.diagnostics;
}
