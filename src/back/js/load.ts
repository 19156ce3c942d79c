import type { Located } from "../../base/sources.ts";
import { cannotRun, type StageInstance, type StageResources } from "./contract.ts";
import type { GeneratedCode } from "./generate.ts";
import { Machine } from "./machine.ts";
import { RUNTIME } from "./runtime.ts";
import { TextureRequest } from "./texture-request.ts";

/** A gibibyte. */
const MOST_SLOTS = 2 ** 27;

interface Exports {
  bind(resources: StageResources, inputs: Float64Array, outputs: Float64Array): void;
  run(live: number): number;
}

/** Engines share what they learn of a function among all copies of its text, and then optimize it less. */
let loadCount = 0;

function moduleText({ functions, memory }: GeneratedCode): string {
  return `"use strict"; // ${loadCount++}
const { ${Object.keys(RUNTIME).join(", ")} } = runtime;
const { heap, states, textures } = machine;
const { texel } = request;
const heapSize = ${memory.heapSize};
const inputsSize = ${memory.table("inputs").size};
const outputsSize = ${memory.table("outputs").size};
const uniforms = new Float64Array(${memory.table("uniforms").size});
const shared = new Float64Array(${memory.sharedSize});
var resources, inputs, outputs, buffers, images, counters, loopBudget;
function bind(...args) {
[resources, inputs, outputs] = args;
({ buffers, images, counters, loopBudget } = resources);
uniforms.set(resources.uniforms);
machine.bind(resources);
}
${functions}return { bind, run };`;
}

function isStackOverflow(error: unknown): boolean {
  return error instanceof Error && /call stack|too much recursion/.test(error.message);
}

/**
 * Generated code, ready to run. It is evaluated once, with its working memory, and bound to whichever instance runs:
 * an engine treats the arrays of a closure that exists only once as constants, and drops their bounds checks.
 */
export class LoadedCode {
  readonly machine: Machine;
  private readonly exports: Exports;
  private readonly entry: Located;
  private readonly inputSlots: number;
  private readonly outputSlots: number;
  private bound: StageInstance | null = null;

  /** `entry` is blamed for what has no better place. */
  constructor(code: GeneratedCode, entry: Located, isFragment: boolean) {
    const { memory, laneCount, sites } = code;
    this.entry = entry;
    this.inputSlots = memory.table("inputs").size * (isFragment ? laneCount : 1);
    this.outputSlots = memory.table("outputs").size * (isFragment ? laneCount : 1);
    const common = memory.sharedSize + memory.table("uniforms").size + this.inputSlots + this.outputSlots;
    if (memory.heapSize * laneCount + common > MOST_SLOTS) {
      throw cannotRun(this.entry, `its variables hold more than ${MOST_SLOTS} numbers`);
    }
    this.machine = new Machine({ laneCount, heapSize: memory.heapSize, sites, isFragment });
    const evaluate = new Function("runtime", "machine", "request", "constants", moduleText(code));
    this.exports = evaluate(RUNTIME, this.machine, new TextureRequest(), Float64Array.from(memory.constants));
  }

  instantiate(resources: StageResources): StageInstance {
    const instance: StageInstance = {
      inputs: new Float64Array(this.inputSlots),
      outputs: new Float64Array(this.outputSlots),
      run: (live) => this.run(instance, resources, live),
    };
    return instance;
  }

  private run(instance: StageInstance, resources: StageResources, live: number): number {
    if (this.bound !== instance) {
      this.exports.bind(resources, instance.inputs, instance.outputs);
      this.bound = instance;
    }
    try {
      return this.exports.run(live);
    } catch (error) {
      throw isStackOverflow(error) ? cannotRun(this.entry, "its calls or branches nest too deeply") : error;
    }
  }
}
