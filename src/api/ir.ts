import { printModule as printGlsl } from "../back/glsl/module.ts";
import { type Diagnostic, hasErrors } from "../base/diagnostics.ts";
import { ENVIRONMENTS, type Environment } from "../lang/dialect.ts";
import { STAGES, type Stage } from "../lang/stages.ts";
import { emptyReflection } from "../link/reflection.ts";
import { checkedLayout } from "../ssa/facade/checks.ts";
import { Handles } from "../ssa/facade/handles.ts";
import { ModuleHandle } from "../ssa/facade/module.ts";
import type { IrModule, LayoutDescription } from "../ssa/facade/public.ts";
import { lower } from "../ssa/lower/module.ts";
import type { SsaModule } from "../ssa/nodes.ts";
import { runPasses as runSsaPasses } from "../ssa/passes.ts";
import { lowerStage } from "../ssa/program.ts";
import { raise } from "../ssa/raise/module.ts";
import { validate } from "../ssa/validate.ts";
import { verifyPass } from "../ssa/verify.ts";
import { compile } from "./compile.ts";
import { attachHidden, readHidden } from "./hidden.ts";
import { type LinkOptions, link } from "./link.ts";
import { checkOptions, isNameList, isRecord, oneOf } from "./options.ts";
import { createProgram, type Program, partsOf } from "./program.ts";
import { createShader, type Shader, unitOf } from "./shader.ts";

export type {
  Arm,
  Cursor,
  FieldDescription,
  FunctionDescription,
  IrBuilder,
  IrFunction,
  IrModule,
  IrNode,
  IrVariable,
  LoopParts,
  PathStep,
  SwitchCase,
  VariableDescription,
} from "../ssa/facade/public.ts";

/** A program in SSA form. */
export interface Ir {
  readonly ok: boolean;
  /** Those of the program. */
  readonly diagnostics: Diagnostic[];
  /** Empty unless `ok`. */
  readonly stages: Partial<Record<Stage, IrModule>>;
}

export interface IrPass {
  readonly name: string;
  run(module: IrModule): void;
}

export interface ModuleOptions {
  stage: Stage;
  /** As after `#version`, such as `"300 es"`. */
  version: string;
  /** As for `compile`. */
  env?: Environment;
  /** Switched on, as by `#extension`. */
  extensions?: readonly string[];
  /** What `layout(…) in;` and `layout(…) out;` would say, such as `{ local_size_x: 64 }`. */
  inputLayout?: LayoutDescription;
  outputLayout?: LayoutDescription;
}

function createFacade(module: SsaModule): IrModule {
  const handles = new Handles(module);
  return attachHidden(new ModuleHandle(handles), "ir-module", handles);
}

function handlesOf(module: unknown, argument: string): Handles {
  const handles = readHidden(module, "ir-module");
  if (handles === undefined) throw new TypeError(`${argument} must be a module from toIr() or createModule()`);
  return handles as Handles;
}

/** Lowers each stage. The program does not change, whatever is done to the result. */
export function toIr(program: Program): Ir {
  const parts = partsOf(program);
  if (parts === undefined) throw new TypeError("toIr: program must be a result of link()");
  const { linked } = parts;
  const stages = linked?.stages.map((stage) => [stage.module.stage, createFacade(lowerStage(linked, stage))]) ?? [];
  const ir = { ok: linked !== null, diagnostics: [...program.diagnostics], stages: Object.fromEntries(stages) };
  return attachHidden(ir, "ir", program);
}

/** A stage with nothing in it, to be built with no source text. */
export function createModule(options: ModuleOptions): IrModule {
  checkOptions("createModule", options, {
    stage: oneOf(STAGES),
    version: ['a version such as "300 es"', (value) => typeof value === "string" && /^\d+( \w+)?$/.test(value)],
    env: oneOf(ENVIRONMENTS),
    extensions: [
      "an array of names",
      (value) => isNameList(value) && (value as string[]).every((name) => /^\w+$/.test(name)),
    ],
    inputLayout: ["an object", isRecord],
    outputLayout: ["an object", isRecord],
  });
  const { stage, version, env, extensions = [] } = options;
  if (stage === undefined || version === undefined)
    throw new TypeError("createModule: options.stage and options.version are needed");
  // The front end knows which versions, environments and extensions go together.
  const directives = [`#version ${version}`, ...extensions.map((name) => `#extension ${name} : require`)];
  const header = compile(`${directives.join("\n")}\nconst bool empty = true;`, { stage, env, library: true });
  const tree = unitOf(header)?.module;
  if (!tree)
    throw new TypeError(`createModule: ${header.diagnostics.find(({ severity }) => severity === "error")?.message}`);
  const module = lower(tree);
  Object.assign(module.settings.inputLayout, checkedLayout(options.inputLayout));
  Object.assign(module.settings.outputLayout, checkedLayout(options.outputLayout));
  return createFacade(module);
}

/** Runs each pass once, and says whether any changed the module. A pass that leaves it broken is named in an error. */
export function runPasses(module: IrModule, passes: readonly IrPass[]): boolean {
  const handles = handlesOf(module, "runPasses: module");
  if (
    !Array.isArray(passes) ||
    !passes.every((pass) => typeof pass?.name === "string" && typeof pass.run === "function")
  ) {
    throw new TypeError("runPasses: passes must be an array of { name, run }");
  }
  const ssaPasses = passes.map((pass: IrPass) => ({
    name: pass.name,
    runOnModule(): boolean {
      const { changes } = handles;
      pass.run(module);
      return handles.changes !== changes;
    },
  }));
  return runSsaPasses(handles.module, ssaPasses, verifyPass);
}

/** What was built may break rules of GLSL that the SSA form does not have, so the front end reads it once as text. */
function raiseToShader(module: SsaModule, assumptions: readonly Diagnostic[]): Shader {
  validate(module);
  const tree = raise(module);
  const { stage, env, device } = module.dialect;
  const name = `raised ${stage} shader`;
  const library = module.main === null;
  const options = { stage, name, env, library, limits: device.statedLimits, extensions: device.extensions };
  const checked = compile(printGlsl(tree), options);
  if (hasErrors(checked.diagnostics)) return checked;
  return createShader({ ok: true, diagnostics: [], stage, name }, { module: tree, library, assumptions });
}

function linkOptionsOf(program: Program | undefined): LinkOptions {
  const settings = partsOf(program)?.linked?.settings;
  return settings === undefined
    ? {}
    : { ...settings, attributeLocations: Object.fromEntries(settings.attributeLocations) };
}

/**
 * Raises the stages and links them, into a program like any other. By default the options are those that the
 * original was linked with.
 */
export function toProgram(stages: Ir | readonly IrModule[], options?: LinkOptions): Program {
  const original = readHidden(stages, "ir") as Program | undefined;
  if (original?.ok === false) {
    const failed = { ok: false, diagnostics: [...original.diagnostics], reflection: emptyReflection() };
    return createProgram(failed, { linked: null, assumptions: [] });
  }
  const modules = original === undefined ? stages : Object.values((stages as Ir).stages);
  if (!Array.isArray(modules) || modules.length === 0) {
    throw new TypeError("toProgram: stages must be a result of toIr(), or an array of modules");
  }
  const shaders = modules.map((module, index) => {
    const assumptions = index === 0 ? (partsOf(original)?.assumptions ?? []) : [];
    return raiseToShader(handlesOf(module, `toProgram: stages[${index}]`).module, assumptions);
  });
  return link(shaders, options ?? linkOptionsOf(original));
}
