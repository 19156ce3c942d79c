/** What the SPIR-V suites share. */
import { disassemble, type SpirvOptions, type SpirvOutput, toSpirv } from "../../../src/api/spirv.ts";
import { runOnMesa } from "../../checkers/mesa.ts";
import { failedBuild, type Program, withTimeLimit } from "../../harness/compiler.ts";
import { fail, firstLine, type Outcome, pass } from "../../harness/suite.ts";
import { type Stage, suffixOfStage } from "../../readers/stages.ts";

export const OPTIMIZATIONS = ["none", "speed"] as const;

/** The only refusals that leave a test out: for these, neither SPIR-V nor its extensions have a form. Any other fails. */
const INEXPRESSIBLE: readonly (readonly [RegExp, what: string])[] = [
  [/bindless|straight from a uniform|cannot keep a `\w*(sampler|image)/, "have bindless handles"],
  [/gl_LastFragData|read the framebuffer/, "read the framebuffer"],
  [/size of a workgroup|gl_LocalGroupSizeARB/, "have a variable workgroup size"],
  [/share location \d+, which Vulkan/, "alias attributes"],
  [/yuv|Y2Y/, "use YUV targets"],
  [/for OpenGL has no (push|descriptor|separate|`gl_View)|needs SPIR-V 1\.3/, "need Vulkan"],
];

export function write(program: Program, options: SpirvOptions): SpirvOutput {
  return withTimeLimit(() => toSpirv(program, options));
}

export function outcomeOfRefusal({ diagnostics }: SpirvOutput): Outcome {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const reasons = errors.map(({ message }) => INEXPRESSIBLE.find(([pattern]) => pattern.test(message))?.[1]);
  const [reason] = reasons;
  if (reason !== undefined && !reasons.includes(undefined)) return { status: "outside", message: reason };
  return failedBuild({
    ok: false,
    phase: "print",
    diagnostics: errors.filter((_, index) => reasons[index] === undefined),
  });
}

/** An outcome that stands in the place of a test is handed on. */
export async function outcomeOnMesa(shaderTest: string | Outcome): Promise<Outcome> {
  if (typeof shaderTest !== "string") return shaderTest;
  const { status, log } = await runOnMesa(shaderTest);
  return status === "pass"
    ? pass
    : fail(`"${status}" on Mesa: ${firstLine(log.replace("Running on SPIR-V mode", ""))}`, log);
}

/** SPIRV-Cross and Mesa's own reader each have faults, so right values by either way count. */
export function eitherWay(first: Outcome, second: Outcome): Outcome {
  if (first.status !== "fail" || second.status !== "fail") return first.status === "fail" ? second : first;
  return fail(`${first.message}; the other way, ${second.message}`, `${first.detail}\n${second.detail}`);
}

export function modulesOf({ stages }: SpirvOutput): { stage: Stage; words: Uint32Array }[] {
  return [...suffixOfStage.keys()].flatMap((stage) => {
    const words = stages[stage];
    return words === undefined ? [] : [{ stage, words }];
  });
}

export function showOutput(output: SpirvOutput): string {
  if (!output.ok) return output.diagnostics.map(({ file, line, message }) => `${file}:${line}: ${message}\n`).join("");
  return modulesOf(output)
    .map(({ stage, words }) => `---- ${suffixOfStage.get(stage)}\n${disassemble(words)}`)
    .join("");
}
