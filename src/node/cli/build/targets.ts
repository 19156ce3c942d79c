import type { OptimizeOptions } from "../../../api/lowered.ts";
import type { Program } from "../../../api/program.ts";
import type { Diagnostic } from "../../../base/diagnostics.ts";
import { didYouMean } from "../../../base/suggest.ts";
import { listOf } from "../../../base/words.ts";
import type { Environment } from "../../../lang/dialect.ts";
import type { Stage } from "../../../lang/stages.ts";
import type { Reflection } from "../../../link/reflection.ts";
import type { Settings } from "../../project/settings.ts";
import { UsageError } from "../errors.ts";
import { type BuildFlags, spelling, TARGET_ENVS } from "./flags.ts";

/** The languages that `tepui build` writes. A new one is a row of `TARGETS`. */

export type Code = string | Uint32Array;

export interface Emitted {
  readonly ok: boolean;
  /** Those of the program, and then those of the output. */
  readonly diagnostics: readonly Diagnostic[];
  /** A file whose stage nothing says is a chunk. */
  readonly stages: Partial<Record<Stage | "chunk", Code>>;
  readonly reflection?: Reflection;
  /** What a host needs beside the code. */
  readonly layout?: object;
  /** The new name of each that the host sees. */
  readonly renamed?: object;
}

export interface Target {
  /** The flags that mean something only for some targets, by their names in `BuildFlags`. */
  readonly ownFlags: readonly (keyof BuildFlags)[];
  /** Ends the name of an output in this language, so that `-o` can choose the target. */
  readonly outputName?: RegExp;
  /** The code is of no use without its layout, which therefore goes into `--out-dir` too. */
  readonly needsLayout?: boolean;
  /** Added to an input's name. */
  suffix(flags: BuildFlags): string;
  /** Whose rules to try first on a source for which nobody has said. */
  sourceEnv?(flags: BuildFlags): Environment | undefined;
  emit(program: Program, options: OptimizeOptions, flags: BuildFlags, settings: Settings): Promise<Emitted>;
}

const glsl: Target = {
  ownFlags: ["keep", "keepDirectives", "renameMap", "glslVersion", "targetEnv"],
  suffix: () => "",
  async emit(program, options, { glslVersion, renameMap, targetEnv = "" }) {
    const { toGlsl } = await import("../../../api/glsl.ts");
    const vulkan = TARGET_ENVS.get(targetEnv)?.env === "vulkan" ? ({ env: "vulkan" } as const) : {};
    return toGlsl(program, { ...options, ...vulkan, version: glslVersion, renameInterface: renameMap !== undefined });
  },
};

const wgsl: Target = {
  ownFlags: ["layout", "coordinates"],
  outputName: /\.wgsl$/i,
  needsLayout: true,
  suffix: () => ".wgsl",
  async emit(program, options, { coordinates }, settings) {
    const { toWgsl } = await import("../../../api/wgsl.ts");
    return toWgsl(program, { ...options, ...settings.wgsl, coordinates: coordinates ?? settings.wgsl.coordinates });
  },
};

const spirv: Target = {
  ownFlags: ["targetEnv", "targetSpv", "debugInfo", "assembly", "compileOnly", "layout"],
  outputName: /\.spv(asm)?$/i,
  suffix: ({ assembly }) => (assembly ? ".spvasm" : ".spv"),
  sourceEnv: ({ targetEnv = "vulkan" }) => (TARGET_ENVS.get(targetEnv)?.env === "vulkan" ? "vulkan" : undefined),
  async emit(program, options, { targetEnv = "", targetSpv, debugInfo, assembly }) {
    const { disassemble, toSpirv } = await import("../../../api/spirv.ts");
    const { env, spirvVersion } = TARGET_ENVS.get(targetEnv) ?? {};
    const debugOptions = { names: debugInfo, lines: debugInfo };
    const output = toSpirv(program, { ...options, ...debugOptions, env, spirvVersion: targetSpv ?? spirvVersion });
    if (!assembly) return output;
    const texts = Object.entries(output.stages).map(([stage, words]) => [stage, disassemble(words)]);
    return { ...output, stages: Object.fromEntries(texts) };
  },
};

export const TARGETS: ReadonlyMap<string, Target> = new Map(Object.entries({ glsl, wgsl, spirv }));

/** Such a file must not silently get GLSL. */
const OTHER_LANGUAGE = /\.(hlsl|metal|msl|agal)$/i;

/** As with glslc, a flag of SPIR-V is enough to ask for it. */
function impliedTarget(flags: BuildFlags): string {
  const byName = [...TARGETS].find(([, { outputName }]) => outputName?.test(flags.output ?? ""));
  const asksForSpirv = spirv.ownFlags.some((flag) => flag !== "layout" && flags[flag] !== undefined);
  const other = OTHER_LANGUAGE.exec(flags.output ?? "")?.[1].toLowerCase();
  return byName?.[0] ?? other ?? (asksForSpirv && flags.glslVersion === undefined ? "spirv" : "glsl");
}

/** Refuses the flags that the target would ignore. */
export function targetOf(flags: BuildFlags): [name: string, target: Target] {
  const name = flags.target ?? impliedTarget(flags);
  const target = TARGETS.get(name);
  if (target === undefined) {
    const hint = didYouMean(name, TARGETS.keys()) ?? `the targets are ${listOf([...TARGETS.keys()], "and")}`;
    throw new UsageError(`there is no target ${name}`, hint);
  }
  for (const [owner, { ownFlags }] of TARGETS) {
    const stray = ownFlags.find((flag) => flags[flag] !== undefined && !target.ownFlags.includes(flag));
    if (stray === undefined) continue;
    throw new UsageError(`${spelling(stray)} is not for ${name}`, `it is for --target ${owner}`);
  }
  return [name, target];
}
