import { type CompiledFunction, compileFunction } from "../../back/js/compile-stage.ts";
import type { CodeOptions, CompiledStage } from "../../back/js/contract.ts";
import { STAGES, type Stage } from "../../lang/stages.ts";
import { Trait } from "../../lang/types.ts";
import type { LinkedProgram } from "../../link/program.ts";
import { lower } from "../../ssa/lower/module.ts";
import type { SsaFunction, SsaModule } from "../../ssa/nodes.ts";
import { isCopiedIn, isCopiedOut } from "../../ssa/queries.ts";
import type { Module } from "../../tree/nodes.ts";
import { checkKeys, entriesOf, oneOf, wrongName, wrongValue } from "../arguments.ts";
import { type Bindings, Scope } from "../bindings/bindings.ts";
import { setUniforms, type UniformValue } from "../bindings/by-name.ts";
import { readValue, writeAll } from "../bindings/places.ts";
import { SlotPlace } from "../bindings/slots.ts";
import { flattenValue, type Value } from "../bindings/values.ts";
import { bareName, type Choice, chooseOverload, parameterName } from "./choose-function.ts";
import { RUN_KEYS, type Runnable, type RunOptions, type RunResult, runSession } from "./session.ts";

/** In order, leaving out `out` parameters; or by name. */
export type CallArguments = readonly UniformValue[] | Readonly<Record<string, UniformValue>>;

export interface CallOptions extends RunOptions {
  /** Where to look for the function; by default the last stage that has it. */
  readonly stage?: Stage;
  /** Inputs of the stage that the function reads, such as a varying or `gl_FragCoord`. The rest are zero. */
  readonly inputs?: Readonly<Record<string, UniformValue>>;
}

export interface CallResult extends RunResult {
  /** What the function returned; `undefined` if it is `void`, or did not return. */
  readonly value: Value | undefined;
  /** The `out` and `inout` parameters, by name. */
  readonly out: Record<string, Value>;
  readonly discarded: boolean;
}

type Outcome = Omit<CallResult, keyof RunResult>;

// A test calls the same function many times, so these live as long as their program.
const loweredModules = new WeakMap<Module, SsaModule>();
const compiledFunctions = new WeakMap<SsaFunction, Map<string, CompiledFunction>>();

function lowered(module: Module): SsaModule {
  const ssa = loweredModules.get(module) ?? lower(module, { everyFunction: true });
  loweredModules.set(module, ssa);
  return ssa;
}

function compiled(module: SsaModule, callee: SsaFunction, options: CodeOptions): CompiledFunction {
  const variants = compiledFunctions.get(callee) ?? new Map<string, CompiledFunction>();
  const key = JSON.stringify(options);
  const code = variants.get(key) ?? compileFunction(module, callee, options);
  compiledFunctions.set(callee, variants.set(key, code));
  return code;
}

function authoredFunctions(module: SsaModule): SsaFunction[] {
  return module.functions.filter((subject) => subject !== module.startup);
}

function findOverloads(linked: LinkedProgram, name: string, stage: Stage | undefined): [SsaModule, SsaFunction[]] {
  const modules = linked.stages
    .map(({ module }) => lowered(module))
    .filter((ssa) => ssa.stage === (stage ?? ssa.stage));
  for (const module of modules.reverse()) {
    const overloads = authoredFunctions(module).filter((subject) => subject.name === name);
    if (overloads.length > 0) return [module, overloads];
  }
  const names = new Set(modules.flatMap(authoredFunctions).map((subject) => subject.name));
  throw wrongName(stage === undefined ? "there is no function" : `the ${stage} stage has no function`, name, names);
}

function setArguments({ callee, args }: Choice, code: CompiledFunction, bindings: Bindings): void {
  for (const [index, parameter] of callee.parameters.filter(isCopiedIn).entries()) {
    const name = parameterName(callee, parameter);
    const place = new SlotPlace(parameter.type, code.args[index], 0);
    if ((parameter.type.traits & Trait.Opaque) === 0) {
      writeAll(place, flattenValue(parameter.type, args[index], name));
    } else {
      // A texture is bound as it is for a uniform, under a name that no uniform can have.
      const key = `argument ${name}`;
      code.args[index].fill(0);
      bindings.uniforms.add(key, place);
      setUniforms(bindings, { [key]: args[index] });
    }
  }
}

function setInputs(code: CompiledStage, slots: Float64Array, inputs: unknown): void {
  const scope = new Scope("input");
  for (const { name, type, slot } of code.inputs.variables)
    scope.add(name || type.name, new SlotPlace(type, slots, slot));
  for (const [path, value] of entriesOf(inputs, "inputs")) {
    for (const place of scope.find(path)) writeAll(place, flattenValue(place.type, value, path));
  }
}

function readOutcome(callee: SsaFunction, code: CompiledFunction): Outcome {
  const { returnType } = callee;
  const first = returnType.kind === "void" ? 0 : 1;
  const out = callee.parameters.filter(isCopiedOut).map((parameter, index) => {
    const place = new SlotPlace(parameter.type, code.results[first + index], 0);
    return [parameterName(callee, parameter), readValue(place)];
  });
  const value = first === 0 ? undefined : readValue(new SlotPlace(returnType, code.results[0], 0));
  return { value, out: Object.fromEntries(out), discarded: false };
}

function ignore(): void {}

function invoke(choice: Choice, code: CompiledFunction, bindings: Bindings, inputs: unknown): Outcome {
  setArguments(choice, code, bindings);
  // There is no pipeline: vertices go nowhere, and an input is the same at every offset.
  const interpolateAt = (slot: number): number => instance.inputs[slot];
  const pipeline = { emitVertex: ignore, endPrimitive: ignore, interpolateAt };
  const instance = code.instantiate({ ...bindings.resourcesFor(code), ...pipeline });
  setInputs(code, instance.inputs, inputs);
  return instance.run(1) === 0 ? { value: undefined, out: {}, discarded: true } : readOutcome(choice.callee, code);
}

export function functionCall(program: Runnable, name: string, args: CallArguments, options: CallOptions): CallResult {
  if (typeof name !== "string") throw wrongValue("name", "a string", name);
  checkKeys(options, "options", ["stage", "inputs", ...RUN_KEYS]);
  const stage = options.stage === undefined ? undefined : oneOf(options.stage, "stage", STAGES);
  let outcome: Outcome = { value: undefined, out: {}, discarded: false };
  if (program.linked === null) return { ...runSession(program, options, ignore), ...outcome };

  const [module, overloads] = findOverloads(program.linked, bareName(name), stage);
  const choice = chooseOverload(overloads, name, args);
  const compile: Runnable["compile"] = (_linked, codeOptions) => [compiled(module, choice.callee, codeOptions)];
  const result = runSession({ ...program, compile }, options, ({ bindings, setValues }) => {
    setValues();
    outcome = invoke(choice, bindings.stages[0] as CompiledFunction, bindings, options.inputs);
  });
  return { ...result, ...outcome };
}
