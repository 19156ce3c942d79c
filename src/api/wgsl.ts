import { emptyLayout, type WgslLayout, type WgslSettings } from "../back/wgsl/layout.ts";
import type { Diagnostic } from "../base/diagnostics.ts";
import type { Reflection } from "../link/reflection.ts";
import type { OptimizeOptions } from "./lowered.ts";
import type { Program } from "./program.ts";

export type { WgslLayout } from "../back/wgsl/layout.ts";

export interface WgslOptions extends OptimizeOptions, WgslSettings {}

export interface WgslOutput {
  readonly ok: boolean;
  /** Those of the program, and then those of the output. */
  readonly diagnostics: Diagnostic[];
  /** A module for each stage of the program, whose entry point is `main`; empty unless `ok`. */
  readonly stages: Partial<Record<"vertex" | "fragment" | "compute", string>>;
  /** Its lists are empty unless `ok`. */
  readonly layout: WgslLayout;
  readonly reflection: Reflection;
}

export function toWgsl({ diagnostics, reflection }: Program, _options: WgslOptions = {}): WgslOutput {
  return { ok: false, diagnostics, stages: {}, layout: emptyLayout(), reflection };
}
