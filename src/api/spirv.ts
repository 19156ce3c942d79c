import type { Diagnostic } from "../base/diagnostics.ts";
import type { Stage } from "../lang/stages.ts";
import type { Reflection } from "../link/reflection.ts";
import type { OptimizeOptions } from "./lowered.ts";
import type { Program } from "./program.ts";

export interface SpirvOptions extends OptimizeOptions {
  env?: "vulkan" | "gl";
  spirvVersion?: "1.0" | "1.1" | "1.2" | "1.3" | "1.4" | "1.5" | "1.6";
  names?: boolean;
  lines?: boolean;
}

export interface SpirvOutput {
  readonly ok: boolean;
  readonly diagnostics: Diagnostic[];
  readonly stages: Partial<Record<Stage, Uint32Array>>;
  readonly reflection: Reflection;
}

export function toSpirv(_program: Program, _options: SpirvOptions = {}): SpirvOutput {
  throw new Error("toSpirv is not built yet");
}

export function disassemble(_words: Uint32Array): string {
  throw new Error("disassemble is not built yet");
}
