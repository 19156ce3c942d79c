import { type Command, Option } from "commander";
import { preprocess } from "../../../api/index.ts";
import { type Program, partsOf } from "../../../api/program.ts";
import { unitOf } from "../../../api/shader.ts";
import type { Diagnostic } from "../../../base/diagnostics.ts";
import type { LinkedStage } from "../../../link/program.ts";
import type { SsaModule } from "../../../ssa/nodes.ts";
import { dumpModule } from "../../../tree/dump.ts";
import { findShaders } from "../inputs.ts";
import { addLinkFlags, addShaderFlags, type LinkFlags, type ShaderFlags } from "../options.ts";
import { type Group, groupInputs, Toolchain } from "../programs.ts";
import { Report } from "../report.ts";

interface Dump {
  readonly ok: boolean;
  readonly diagnostics: readonly Diagnostic[];
  readonly text: string;
}

type Dumper = (toolchain: Toolchain, group: Group) => Dump[] | Promise<Dump[]>;

function dumpStages(program: Program, dumpStage: (stage: LinkedStage) => string): Dump[] {
  const stages = partsOf(program)?.linked?.stages ?? [];
  return [{ ok: program.ok, diagnostics: program.diagnostics, text: stages.map(dumpStage).join("") }];
}

async function dumpLowered(program: Program, print: (module: SsaModule) => string): Promise<Dump[]> {
  const { lowerStage } = await import("../../../ssa/program.ts");
  const linked = partsOf(program)?.linked;
  return dumpStages(program, (stage) => (linked ? print(lowerStage(linked, stage)) : ""));
}

/** In the order in which a shader passes them. */
const STEPS = {
  preprocess: (toolchain, group) => group.map((input) => toolchain.apply(preprocess, input)),
  tree: (toolchain, group) =>
    group.map((input) => {
      const shader = toolchain.compile(input);
      const module = unitOf(shader)?.module;
      return { ok: shader.ok, diagnostics: shader.diagnostics, text: module ? dumpModule(module) : "" };
    }),
  link: (toolchain, group) => dumpStages(toolchain.link(group), (stage) => dumpModule(stage.module)),
  async ssa(toolchain, group) {
    const { printModule } = await import("../../../ssa/text/print.ts");
    return dumpLowered(toolchain.link(group), printModule);
  },
  async raise(toolchain, group) {
    const { raise } = await import("../../../ssa/raise/module.ts");
    const { printModule } = await import("../../../back/glsl/module.ts");
    return dumpLowered(toolchain.link(group), (module) => printModule(raise(module)));
  },
} satisfies Record<string, Dumper>;

interface DumpFlags extends ShaderFlags, LinkFlags {
  after: keyof typeof STEPS;
}

export function define(command: Command): void {
  command
    .summary("show a shader as the compiler sees it")
    .description("Show a shader as the compiler sees it after a step. The form is for people, and may change.")
    .argument("<files...>", "- for standard input")
    .addOption(new Option("--after <step>", "where to stop").choices(Object.keys(STEPS)).default("tree"));
  addLinkFlags(addShaderFlags(command));
}

export async function run(paths: string[], flags: DumpFlags): Promise<number> {
  const toolchain = new Toolchain(flags);
  const report = new Report(flags);
  const dumper: Dumper = STEPS[flags.after];
  let text = "";
  for (const group of groupInputs(await findShaders(paths, flags.stage), flags, true)) {
    for (const dump of await dumper(toolchain, group)) {
      report.add(dump);
      if (dump.ok) text += dump.text;
    }
  }
  return report.finish(text, { text });
}
