/** Khronos's validator and assembler for SPIR-V, and SPIRV-Cross, which turns it back into GLSL. */
import { spawnSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathOf, program, type Requirement } from "../environment.ts";
import { batched } from "./batch.ts";
import { inScratchFolder } from "./scratch.ts";
import { VerdictCache } from "./verdict-cache.ts";

export const spirvVal: Requirement = program("spirv-val");
export const spirvAs: Requirement = program("spirv-as");
export const spirvCross: Requirement = program("spirv-cross");

export type CrossVerdict = { readonly ok: true; readonly glsl: string } | { readonly ok: false; readonly log: string };

const longestLog = 1500;
const validators = new Map<string, (words: Uint32Array) => Promise<string>>();
const pending = new Map<string, Promise<string>>();
let validationCache: VerdictCache<string> | undefined;
let crossCache: VerdictCache<CrossVerdict> | undefined;

function keyOf(words: Uint32Array): string {
  return Buffer.from(words.buffer, words.byteOffset, words.byteLength).toString("base64");
}

/** The validator's complaint, or "" for a valid module. Modules that are started together share a process. */
export function validateSpirv(words: Uint32Array, targetEnv: string): Promise<string> {
  validationCache ??= new VerdictCache("spirv-val", `${spawnSync(pathOf(spirvVal), ["--version"]).stdout}`);
  const validator = validators.get(targetEnv) ?? batched((modules: Uint32Array[]) => validateAll(modules, targetEnv));
  validators.set(targetEnv, validator);
  const key = `${targetEnv} ${keyOf(words)}`;
  const verdict =
    pending.get(key) ?? validationCache.through(key, () => validator(words)).finally(() => pending.delete(key));
  pending.set(key, verdict);
  return verdict;
}

function validateAll(modules: readonly Uint32Array[], targetEnv: string): string[] {
  return inScratchFolder((folder) => {
    for (const [index, words] of modules.entries()) writeFileSync(join(folder, `${index}.spv`), words);
    const result = spawnSync(pathOf(spirvVal), ["--target-env", targetEnv, folder], {
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });
    const logs = modules.map(() => "");
    const complaints = [...result.stderr.matchAll(/^error: .*?(\d+)\.spv:\d*:? ?(.*(?:\n(?!error: ).*)*)/gm)];
    if (result.status !== (complaints.length === 0 ? 0 : 1)) {
      throw new Error(`spirv-val ended with ${result.signal ?? result.status}: ${result.stderr.slice(0, longestLog)}`);
    }
    for (const [, index, log = ""] of complaints) logs[Number(index)] ||= log.trim().slice(0, longestLog) || "invalid";
    return logs;
  });
}

/** Throws if the assembler refuses the text. */
export function assembleSpirv(text: string, targetEnv: string): Uint32Array {
  return inScratchFolder((folder) => {
    const output = join(folder, "out.spv");
    const result = spawnSync(pathOf(spirvAs), ["--target-env", targetEnv, "-o", output, "-"], {
      input: text,
      encoding: "utf8",
    });
    if (result.status !== 0) throw new Error(`spirv-as refuses the text: ${result.stderr}`);
    return new Uint32Array(Uint8Array.from(readFileSync(output)).buffer);
  });
}

/** GLSL 4.50 for OpenGL. */
export function crossToGlsl(words: Uint32Array): Promise<CrossVerdict> {
  const options = ["--version", "450", "--no-es", "--no-support-nonzero-baseinstance"];
  // It has no version to tell.
  crossCache ??= new VerdictCache("spirv-cross", `${statSync(pathOf(spirvCross)).size} ${options}`);
  return crossCache.through(keyOf(words), () => {
    const result = spawnSync(pathOf(spirvCross), ["-", ...options], {
      input: words,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
      timeout: 60_000,
    });
    if (result.error !== undefined) throw result.error;
    return result.status === 0
      ? { ok: true, glsl: result.stdout }
      : { ok: false, log: result.stderr.slice(0, longestLog) };
  });
}
