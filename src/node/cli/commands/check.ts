import type { Command } from "commander";
import { countOf } from "../../../base/words.ts";
import { findShaders } from "../inputs.ts";
import { addLinkFlags, addShaderFlags, type LinkFlags, type ShaderFlags } from "../options.ts";
import { groupInputs, pathsOf, Toolchain } from "../programs.ts";
import { Report } from "../report.ts";
import { colorsOf } from "../terminal.ts";

export function define(command: Command): void {
  command
    .summary("find the errors in shaders")
    .description("Find the errors in shaders. Stages with the same name, as mesh.vert and mesh.frag, are linked too.")
    .argument("<paths...>", "files, folders or globs; - for standard input");
  addLinkFlags(addShaderFlags(command));
}

export async function run(paths: string[], flags: ShaderFlags & LinkFlags): Promise<number> {
  const inputs = await findShaders(paths, flags.stage);
  const report = new Report(flags);
  const programs = new Toolchain(flags).linkEach(groupInputs(inputs, flags, false), (program, group) => {
    report.add(program);
    return { files: pathsOf(group), ok: program.ok };
  });
  const { green, red } = colorsOf(process.stdout);
  const verdict = (report.ok ? green : red)(report.tally || "no errors");
  return report.finish(`Checked ${countOf(inputs.length, "file")}: ${verdict}\n`, { programs });
}
