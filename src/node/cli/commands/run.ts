import type { Command } from "commander";
import { printable } from "../../../base/format.ts";
import { ArgumentError } from "../../../run/arguments.ts";
import { UsageError } from "../errors.ts";
import { addShaderFlags, parseCount, type ShaderFlags } from "../options.ts";
import { Report } from "../report.ts";
import { linkJob, renderInBands } from "../run/bands.ts";
import { checkOutput, errorsOf, readSources } from "../run/files.ts";
import { encodePng } from "../run/png.ts";
import { addValueFlags, uniformsOf, type ValueFlags } from "../run/values.ts";
import { createProgress } from "../terminal.ts";
import { writeFiles } from "../write.ts";

interface RunFlags extends ShaderFlags, ValueFlags {
  output: string;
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
    .requiredOption("-o, --output <file>", "the PNG to write; - for standard output");
  addValueFlags(command)
    .option("--report-indices", "warn of each index that is out of range")
    .option("-j, --jobs <threads>", "by default one to each core, if the picture is slow", parseCount);
  addShaderFlags(command);
}

function progressBar(fraction: number): string {
  return `[${"#".repeat(Math.floor(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, "-")}] ${Math.floor(100 * fraction)}%`;
}

export async function run(paths: string[], flags: RunFlags): Promise<number> {
  const { sources, shadertoy } = await readSources(paths, flags);
  if (sources.filter(({ stage }) => stage === "fragment").length !== 1) {
    throw new UsageError("tepui run takes one fragment shader", "name it like picture.frag, or pass --stage fragment");
  }
  const inputPaths = sources.map(({ path }) => path);
  checkOutput(flags, inputPaths);
  const report = new Report(flags);
  const program = linkJob({ sources, flags });
  report.add(program.ok ? program : { ok: false, diagnostics: errorsOf(program, { sources, shadertoy }, flags) });
  if (!program.ok) return report.finish("", {});

  const { output, size, loopBudget, mediump, reportIndices, jobs } = flags;
  const [width, height] = size;
  const uniforms = uniformsOf(program.reflection, flags, shadertoy !== undefined);
  const job = { sources, flags, options: { width, height, uniforms, loopBudget, mediump, reportIndices } };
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
