import { dirname, join, relative, resolve, sep } from "node:path";
import { type Command, Option } from "commander";
import { toGlsl } from "../../../api/glsl.ts";
import { printable } from "../../../base/format.ts";
import { countOf } from "../../../base/words.ts";
import { identityOf } from "../../project/files.ts";
import { suffixOf } from "../../project/suffixes.ts";
import { UsageError } from "../errors.ts";
import { findShaders, type Input, STANDARD_INPUT } from "../inputs.ts";
import { addLinkFlags, addShaderFlags, type LinkFlags, type ShaderFlags } from "../options.ts";
import { type Group, groupInputs, pathsOf, Toolchain } from "../programs.ts";
import { Report } from "../report.ts";
import { printMessage } from "../terminal.ts";
import { writeFiles } from "../write.ts";

interface BuildFlags extends ShaderFlags, LinkFlags {
  target: string;
  output?: string;
  outDir?: string;
}

/** Refused by name, so that nobody takes plain output for optimized or verified output. */
const UNBUILT_FLAGS = ["-O", "--minify", "--whole-program", "--stats", "--verify"];
const UNBUILT_TARGETS = ["wgsl", "spirv", "hlsl", "msl", "agal"];

export function define(command: Command): void {
  command
    .summary("link shaders and write them as GLSL")
    .description(
      "Link shaders and write them as GLSL, with includes and macros expanded. Stages with the same name form a " +
        "program, and so do files that are given as one pipeline, as a.vert b.frag. If any fails, nothing is written.",
    )
    .argument("<paths...>", "files, folders or globs; - for standard input")
    .addOption(new Option("-o, --output <file>", "write the one shader here").conflicts("outDir"))
    .option("--out-dir <folder>", "write each shader here, under the name of its input")
    .option("--target <language>", "only glsl so far", "glsl");
  for (const flag of UNBUILT_FLAGS) {
    const option = new Option(flag).hideHelp();
    command.addOption(option).on(`option:${option.name()}`, () => {
      throw new UsageError(`${flag} is not built yet`, "tepui writes GLSL as the author wrote it, unoptimized");
    });
  }
  addLinkFlags(addShaderFlags(command));
}

function checkTarget(target: string): void {
  if (target === "glsl") return;
  const fault = UNBUILT_TARGETS.includes(target) ? "is not built yet" : "is unknown";
  throw new UsageError(`the target ${target} ${fault}`, "the only target so far is glsl");
}

/** The first file of each stage, which lends the output its name. */
function stageLeaders(group: Group): Input[] {
  return group.filter((input, index) => group.findIndex(({ stage }) => stage === input.stage) === index);
}

function commonFolder(paths: readonly string[]): string {
  let folder = dirname(resolve(paths[0]));
  for (const path of paths) {
    while (!resolve(path).startsWith(join(folder, sep)) && folder !== dirname(folder)) folder = dirname(folder);
  }
  return folder;
}

/** Where the output named after each leader goes; empty for standard output. */
function planOutputs(leaders: readonly Input[], { output, outDir }: BuildFlags): Map<Input, string> {
  if (output === "" || outDir === "") throw new UsageError("the name of the output is empty");
  if (outDir !== undefined) {
    const files = leaders.filter(({ path }) => path !== STANDARD_INPUT);
    const root = files.length === 0 ? "" : commonFolder(pathsOf(files));
    const nameOf = ({ path, stage }: Input): string =>
      path === STANDARD_INPUT ? `stdin.${suffixOf(stage)}` : relative(root, path);
    return new Map(leaders.map((leader) => [leader, join(outDir, nameOf(leader))]));
  }
  if (output === undefined || output === "-") return new Map();
  if (leaders.length > 1) {
    throw new UsageError(`-o names one file, but there are ${leaders.length} shaders to write`, "pass --out-dir");
  }
  return new Map([[leaders[0], output]]);
}

function protectSources(outputs: Iterable<string>, inputs: Group, toolchain: Toolchain): void {
  const sources = new Set(pathsOf(inputs).map(identityOf));
  for (const path of outputs) {
    if (sources.has(identityOf(path)) || toolchain.includes.hasRead(path)) {
      throw new UsageError(`the output would overwrite the source ${path}`, "write it somewhere else");
    }
  }
}

/** Several shaders on standard output each get a comment with their name. */
function listing(shaders: ReadonlyMap<Input, string>): string {
  if (shaders.size === 1) return [...shaders.values()][0];
  return [...shaders].map(([{ path }, text]) => `// ${printable(path)}\n${text}`).join("\n");
}

export async function run(paths: string[], flags: BuildFlags): Promise<number> {
  checkTarget(flags.target);
  const inputs = await findShaders(paths, flags.stage, flags.outDir);
  const groups = groupInputs(inputs, flags, true);
  const plan = planOutputs(groups.flatMap(stageLeaders), flags);
  const toolchain = new Toolchain(flags);
  const report = new Report(flags);
  const shaders = new Map<Input, string>();
  const programs = toolchain.linkEach(groups, (program, group) => {
    const { ok, diagnostics, stages, reflection } = toGlsl(program);
    report.add({ ok, diagnostics });
    for (const leader of stageLeaders(group)) shaders.set(leader, stages[leader.stage] ?? "");
    return { files: pathsOf(group), ok, stages, reflection };
  });

  if (!report.ok) {
    if (!report.isJson) printMessage(`${report.tally}; nothing was written`);
    return report.finish("", { programs, written: [] });
  }
  if (plan.size === 0) return report.finish(listing(shaders), { programs, written: [] });
  const written = [...plan.values()];
  protectSources(written, inputs, toolchain);
  writeFiles([...plan].map(([leader, path]) => ({ path, content: shaders.get(leader) ?? "" })));
  const what = flags.outDir === undefined ? written[0] : `${countOf(written.length, "file")} to ${flags.outDir}`;
  if (!report.isJson) printMessage(`Wrote ${printable(what)}`);
  return report.finish("", { programs, written });
}
