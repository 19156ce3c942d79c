import { NOWHERE } from "../../base/sources.ts";
import { lower } from "../../ssa/lower/module.ts";
import type { SsaFunction, SsaModule } from "../../ssa/nodes.ts";
import type { Module } from "../../tree/nodes.ts";
import {
  type CodeOptions,
  type CompiledStage,
  cannotRun,
  type StageInstance,
  type StageResources,
  slotCount,
} from "./contract.ts";
import { type GeneratedCode, generateCall, generateStage, hasQuadsOnlyForLevels } from "./generate.ts";
import { LoadedCode } from "./load.ts";
import type { Place } from "./places.ts";

/** A function of a stage, to be called by itself. `run(1)` on an instance calls it once. */
export interface CompiledFunction extends CompiledStage {
  /** The slots of each parameter that is copied in. Write them before a run. */
  readonly args: readonly Float64Array[];
  /** After a run: the slots of the returned value, and then of each parameter that is copied out. */
  readonly results: readonly Float64Array[];
}

function describe(module: SsaModule, code: GeneratedCode, loaded: LoadedCode): CompiledStage {
  const { memory } = code;
  return {
    stage: module.stage,
    inputLayout: module.settings.inputLayout,
    outputLayout: module.settings.outputLayout,
    inputs: memory.table("inputs"),
    outputs: memory.table("outputs"),
    uniforms: memory.table("uniforms"),
    blocks: memory.blocks,
    subroutines: new Map(module.subroutines.map(({ name, index }) => [name, index])),
    hasSideEffects: code.hasSideEffects,
    instantiate: (resources) => loaded.instantiate(resources),
  };
}

export function compileSsa(module: SsaModule, options: CodeOptions = {}): CompiledStage {
  const { main, sources, stage } = module;
  if (main === null) throw cannotRun({ sources, start: NOWHERE, end: NOWHERE }, `the ${stage} stage has no \`main\``);
  const load = (mayWait: boolean): CompiledStage => {
    const code = generateStage(module, main, options, mayWait);
    return describe(module, code, new LoadedCode(code, main, stage === "fragment", options));
  };
  if (!hasQuadsOnlyForLevels(module, main)) return load(true);
  const alone = load(false);
  let inQuads: CompiledStage | undefined;
  const instantiate = (resources: StageResources): StageInstance => {
    if (!resources.textures.some((texture) => texture?.needsGradients)) return alone.instantiate(resources);
    inQuads ??= load(true);
    return inQuads.instantiate(resources);
  };
  return { ...alone, instantiate };
}

/** A linked stage as JavaScript; see `contract.ts`. */
export function compileStage(module: Module, options: CodeOptions = {}): CompiledStage {
  return compileSsa(lower(module), options);
}

export function compileFunction(module: SsaModule, callee: SsaFunction, options: CodeOptions = {}): CompiledFunction {
  const code = generateCall(module, callee, options);
  const loaded = new LoadedCode(code, callee, module.stage === "fragment", options);
  const slotsOf = ({ offset, type }: Place): Float64Array =>
    loaded.machine.heap.subarray(offset, offset + slotCount(type));
  return { ...describe(module, code, loaded), args: code.args.map(slotsOf), results: code.results.map(slotsOf) };
}
