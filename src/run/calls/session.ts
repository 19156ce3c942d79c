import { compileStage } from "../../back/js/compile-stage.ts";
import { type CodeOptions, type CompiledStage, ShaderFault } from "../../back/js/contract.ts";
import { createDiagnostic, type Diagnostic } from "../../base/diagnostics.ts";
import type { LinkedProgram } from "../../link/program.ts";
import type { Module } from "../../tree/nodes.ts";
import { trueOrFalse, wholeNumber, wrongValue } from "../arguments.ts";
import { Bindings, DEFAULT_LOOP_BUDGET } from "../bindings/bindings.ts";
import { type Memory, NamedValues, type UniformValue } from "../bindings/by-name.ts";
import { type Stages, stagesByName } from "../pipeline/draw.ts";

/** What every call that runs a program takes. */
export interface RunOptions {
  /**
   * By name, or by a path such as `lights[0].color`. A uniform block goes by its own name, its instance name or, if it
   * has none, its members' names. What is left out is zero, or the uniform's initializer.
   */
  readonly uniforms?: Readonly<Record<string, UniformValue>>;
  /** Storage blocks, named like uniform blocks. A run-time array is as long as the value that it is given. */
  readonly buffers?: Readonly<Record<string, UniformValue>>;
  /** Rounds that the loops of one invocation may make in all; ten million by default. */
  readonly loopBudget?: number;
  /** Warn of each place where an index was out of range. Such an index is safe either way. */
  readonly reportIndices?: boolean;
  /** The bits of a `mediump` or `lowp` float: 32 by default, or 16 as on phones. */
  readonly mediump?: 16 | 32;
}

export const RUN_KEYS: readonly string[] = ["uniforms", "buffers", "loopBudget", "reportIndices", "mediump"];

export interface RunResult extends Memory {
  readonly ok: boolean;
  /** The program's, and then those of running it. */
  readonly diagnostics: Diagnostic[];
}

/** A program as a call gets it; `linked` is `null` if it failed. */
export interface Runnable {
  readonly linked: LinkedProgram | null;
  readonly diagnostics: readonly Diagnostic[];
  /** For a call that runs other code than the stages as they are. */
  readonly compile?: typeof compileProgram;
  /** Sees the bindings before anything runs. */
  readonly onBind?: (bindings: Bindings) => void;
}

/** The generated code lives as long as its program. */
const compiled = new WeakMap<Module, Map<string, CompiledStage>>();

export function compileCached(module: Module, options: CodeOptions): CompiledStage {
  const variants = compiled.get(module) ?? new Map<string, CompiledStage>();
  const key = JSON.stringify(options);
  const stage = variants.get(key) ?? compileStage(module, options);
  compiled.set(module, variants.set(key, stage));
  return stage;
}

export function compileProgram(linked: LinkedProgram, options: CodeOptions): CompiledStage[] {
  return linked.stages.map(({ module }) => compileCached(module, options));
}

export interface Session {
  readonly linked: LinkedProgram;
  readonly stages: Stages;
  readonly bindings: Bindings;
  readonly vulkan: boolean;
  /** Applies the caller's uniforms and buffers, over any defaults that the call has set. */
  setValues(): void;
}

/** Does the part that all calls share. A fault in the shader ends `work` early and becomes a diagnostic. */
export function runSession(program: Runnable, options: RunOptions, work: (session: Session) => void): RunResult {
  const loopBudget = wholeNumber(options.loopBudget ?? DEFAULT_LOOP_BUDGET, "loopBudget");
  const reportIndices = trueOrFalse(options.reportIndices ?? false, "reportIndices");
  const { mediump = 32 } = options;
  if (mediump !== 16 && mediump !== 32) throw wrongValue("mediump", "16 or 32", mediump);
  const { linked, compile = compileProgram } = program;
  const diagnostics = [...program.diagnostics];
  const failed = { ok: false, diagnostics, buffers: {}, counters: {}, images: {} };
  if (linked === null) return failed;
  try {
    const stages = compile(linked, { reportIndices, mediump });
    const vulkan = linked.stages.some(({ module }) => module.dialect.vulkan);
    const bindings = new Bindings(stages, vulkan);
    bindings.loopBudget = loopBudget;
    bindings.outOfRange = indexReporter(diagnostics);
    program.onBind?.(bindings);
    const values = new NamedValues(bindings);
    const setValues = (): void => {
      values.setUniforms(options.uniforms);
      values.setBuffers(options.buffers);
    };
    work({ linked, stages: stagesByName(stages), bindings, vulkan, setValues });
    return { ok: true, diagnostics, ...values.readMemory() };
  } catch (error) {
    if (!(error instanceof ShaderFault)) throw error;
    diagnostics.push(error.diagnostic);
    return failed;
  }
}

/** One warning for each place, at its first bad index. */
function indexReporter(diagnostics: Diagnostic[]): Bindings["outOfRange"] {
  const reported = new Map<unknown, Set<number>>();
  return (place, index, length) => {
    const starts = reported.get(place.sources) ?? new Set<number>();
    if (starts.has(place.start)) return;
    reported.set(place.sources, starts.add(place.start));
    const message = `the index ${index} is out of range: the length is ${length}`;
    diagnostics.push(createDiagnostic("warning", "index-out-of-range", place, message));
  };
}
