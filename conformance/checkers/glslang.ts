/** Khronos's reference compiler, on Vulkan GLSL. */
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathOf, program, type Requirement } from "../environment.ts";
import { type ShaderSource, suffixOfStage } from "../readers/stages.ts";
import { inScratchFolder } from "./scratch.ts";
import { VerdictCache } from "./verdict-cache.ts";

export const glslang: Requirement = program("glslang");

export type GlslangVerdict =
  { readonly ok: true; readonly spirv: readonly number[] } | { readonly ok: false; readonly log: string };

/** Subgroup operations need the SPIR-V of Vulkan 1.1. */
const options = ["-V", "--target-env", "vulkan1.1"];
/** Any other status is a fault of the call or of glslang, not a verdict. */
const statusesOfRefusal = [2, 3];

let cache: VerdictCache<GlslangVerdict> | undefined;

/** Compiles the shader and links it alone. */
export function compileWithGlslang(shader: ShaderSource): Promise<GlslangVerdict> {
  cache ??= new VerdictCache("glslang", `${spawnSync(pathOf(glslang), ["--version"]).stdout}${options}`);
  return cache.through(`${shader.stage}\n${shader.source}`, () => run(shader));
}

function run({ stage, source }: ShaderSource): GlslangVerdict {
  return inScratchFolder((folder) => {
    const output = join(folder, "out.spv");
    const args = [...options, "--stdin", "-S", suffixOfStage.get(stage) ?? stage, "-o", output];
    const result = spawnSync(pathOf(glslang), args, { input: source, encoding: "utf8", timeout: 60_000 });
    const log = `${result.stdout}${result.stderr}`.replace(/^(stdin|SPIR-V is not generated.*)\n/gm, "").trim();
    if (statusesOfRefusal.includes(result.status ?? -1)) return { ok: false, log };
    if (result.status !== 0) throw new Error(`glslang ended with ${result.signal ?? result.status}: ${log}`);
    return { ok: true, spirv: [...new Uint32Array(Uint8Array.from(readFileSync(output)).buffer)] };
  });
}
