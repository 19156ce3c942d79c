import { type Command, Option } from "commander";
import type { Diagnostic, Program } from "../../../api/index.ts";
import { printable } from "../../../base/format.ts";
import { ArgumentError } from "../../../run/arguments.ts";
import { identityOf } from "../../project/files.ts";
import { parseShaderName } from "../../project/suffixes.ts";
import { UsageError } from "../errors.ts";
import { findShaders } from "../inputs.ts";
import { addShaderFlags, parseCount, parseNumber, repeatable, type ShaderFlags } from "../options.ts";
import { Report } from "../report.ts";
import { type Job, linkJob, renderInBands } from "../run/bands.ts";
import { encodePng } from "../run/png.ts";
import { completeShadertoy, type Shadertoy } from "../run/shadertoy.ts";
import { FILTERS, parseSize, parseTexture, parseUniform, uniformsOf, type ValueFlags, WRAPS } from "../run/values.ts";
import { createProgress } from "../terminal.ts";
import { writeFiles } from "../write.ts";

interface RunFlags extends ShaderFlags, ValueFlags {
  output: string;
  loopBudget?: number;
  reportIndices?: boolean;
  jobs?: number;
}

const BAR_WIDTH = 30;

export function define(command: Command): void {
  command
    .summary("render a fragment shader to a PNG, on the CPU")
    .description(
      "Render a fragment shader to a PNG, on the CPU. A file with Shadertoy's mainImage runs as it is. Uniforms " +
        "with a usual name for the resolution or the time are set for you.",
    )
    .argument("<files...>", "a fragment shader, and perhaps a full-screen vertex shader; - for standard input")
    .requiredOption("-o, --output <file>", "the PNG to write; - for standard output")
    .addOption(new Option("--size <WxH>", "in pixels").argParser(parseSize).default([512, 512], "512x512"))
    .option("--time <seconds>", "for iTime, u_time and the like", parseNumber, 0)
    .option("--uniform <name=value>", "such as color=1,0.5,0; JSON for structs", repeatable(parseUniform))
    .option("--texture <name=file>", "a PNG for a sampler2D", repeatable(parseTexture))
    .addOption(new Option("--filter <filter>", "of textures; linear, or mipmap for mainImage").choices(FILTERS))
    .addOption(new Option("--wrap <wrap>", "of textures; clamp, or repeat for mainImage").choices(Object.keys(WRAPS)))
    .option("--loop-budget <rounds>", "for the loops of one pixel; ten million by default", parseCount)
    .option("--report-indices", "warn of each index that is out of range")
    .option("-j, --jobs <threads>", "by default one to each core, if the picture is slow", parseCount);
  addShaderFlags(command);
}

function checkOutput({ output, format, texture = [] }: RunFlags, paths: readonly string[]): void {
  if (output === "") throw new UsageError("the name of the output is empty");
  if (output === "-" && (format === "json" || process.stdout.isTTY)) {
    throw new UsageError(`a PNG cannot go to standard output with ${format === "json" ? "JSON" : "a terminal"} there`);
  }
  if (/\.(jpe?g|gif|webp|bmp|tiff?|exr)$/i.test(output))
    throw new UsageError(`cannot write ${output}: only PNG is written`);
  const input = [...paths, ...texture.map(([, path]) => path)].find((path) => identityOf(path) === identityOf(output));
  if (input !== undefined && output !== "-") throw new UsageError(`the output would replace the input ${input}`);
}

interface Sources {
  readonly sources: Job["sources"];
  readonly shadertoy: Shadertoy | undefined;
}

async function readSources(paths: string[], flags: RunFlags): Promise<Sources> {
  const usualStage = paths.every((path) => parseShaderName(path)) ? undefined : "fragment";
  const inputs = await findShaders(paths, flags.stage ?? usualStage);
  if (inputs.filter(({ stage }) => stage === "fragment").length !== 1) {
    throw new UsageError("tepui run takes one fragment shader", "name it like picture.frag, or pass --stage fragment");
  }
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
function errorsOf(program: Program, { sources, shadertoy }: Sources, flags: RunFlags): Diagnostic[] {
  if (shadertoy === undefined) return program.diagnostics;
  const bare = sources.map((each) => (each.stage === "fragment" ? { ...each, bytes: shadertoy.library } : each));
  const library = linkJob({ sources: bare, flags: { ...flags, library: true } });
  return library.ok ? program.diagnostics.map(shadertoy.relocate) : library.diagnostics;
}

function progressBar(fraction: number): string {
  return `[${"#".repeat(Math.floor(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, "-")}] ${Math.floor(100 * fraction)}%`;
}

export async function run(paths: string[], flags: RunFlags): Promise<number> {
  const { sources, shadertoy } = await readSources(paths, flags);
  const inputPaths = sources.map(({ path }) => path);
  checkOutput(flags, inputPaths);
  const report = new Report(flags);
  const program = linkJob({ sources, flags });
  report.add(program.ok ? program : { ok: false, diagnostics: errorsOf(program, { sources, shadertoy }, flags) });
  if (!program.ok) return report.finish("", {});

  const { output, size, loopBudget, reportIndices, jobs } = flags;
  const [width, height] = size;
  const uniforms = uniformsOf(program.reflection, flags, shadertoy !== undefined);
  const job = { sources, flags, options: { width, height, uniforms, loopBudget, reportIndices } };
  const progress = createProgress();
  const rendered = await renderInBands(program, job, jobs, (fraction) => progress.show(progressBar(fraction)))
    .catch((error: unknown) => {
      throw error instanceof ArgumentError ? new UsageError(error.message) : error;
    })
    .finally(progress.end);
  report.add(rendered);
  if (!rendered.ok) return report.finish("", {});

  const content = encodePng(width, height, rendered.bytes);
  if (output === "-") process.stdout.write(content);
  else writeFiles([{ path: output, content }]);
  const summary = output === "-" ? "" : `Wrote ${printable(output)} (${width}x${height})\n`;
  return report.finish(summary, { output, width, height, threads: rendered.threads });
}
