import type { Located } from "../../base/sources.ts";
import { type CodeOptions, cannotRun, type StageInstance, type StageResources } from "./contract.ts";
import type { GeneratedCode } from "./generate.ts";
import { Machine } from "./machine.ts";
import { RUNTIME } from "./runtime.ts";
import { TextureRequest } from "./texture-request.ts";

/** A gibibyte. */
const MOST_SLOTS = 2 ** 27;

interface Exports extends Pick<StageInstance, "inputs" | "outputs" | "run" | "runRow"> {
  bind(resources: StageResources): void;
}

/** Engines share what they learn of a function among all copies of its text, and then optimize it less. */
let loadCount = 0;

function moduleText({ functions, memory, hasRunRow }: GeneratedCode, lanes: number): string {
  return `"use strict"; // ${loadCount++}
const { ${Object.keys(RUNTIME).join(", ")} } = runtime;
const { heap, states, textures } = machine;
const { texel } = request;
const heapSize = ${memory.heapSize};
const inputsSize = ${memory.table("inputs").size};
const outputsSize = ${memory.table("outputs").size};
const inputs = new Float64Array(${lanes} * inputsSize);
const outputs = new Float64Array(${lanes} * outputsSize);
const uniforms = new Float64Array(${memory.table("uniforms").size});
const shared = new Float64Array(${memory.sharedSize});
const fixed = new Float64Array(${memory.fixedSize});
var resources, buffers, images, counters, loopBudget;
function bind(given) {
({ buffers, images, counters, loopBudget } = resources = given);
inputs.fill(0);
outputs.fill(0);
uniforms.set(resources.uniforms);
machine.bind(resources);
setUp();
}
${functions}return { bind, inputs, outputs, run${hasRunRow ? ", runRow" : ""} };`;
}

function replaced(): never {
  throw new Error("an instance of a stage ran after a newer one was made");
}

/**
 * Generated code, ready to run. It is evaluated once, with its memory, and bound to each instance in turn: an engine
 * treats the arrays of a closure that exists only once as constants, and drops their bounds checks.
 */
export class LoadedCode {
  readonly machine: Machine;
  private readonly exports: Exports;
  private readonly lanes: 1 | 4;
  private newest: StageInstance | null = null;

  /** `entry` is blamed for what has no better place. */
  constructor(code: GeneratedCode, entry: Located, isFragment: boolean, { rounding }: CodeOptions) {
    const { memory, laneCount, sites } = code;
    this.lanes = isFragment && laneCount === 4 ? 4 : 1;
    const perLane = memory.table("inputs").size + memory.table("outputs").size;
    const common = memory.sharedSize + memory.table("uniforms").size;
    if (memory.heapSize * laneCount + perLane * this.lanes + common > MOST_SLOTS) {
      throw cannotRun(entry, `its variables hold more than ${MOST_SLOTS} numbers`);
    }
    this.machine = new Machine({ laneCount, heapSize: memory.heapSize, sites, entry, isFragment });
    const evaluate = new Function("runtime", "machine", "request", "constants", moduleText(code, this.lanes));
    const runtime = { ...RUNTIME, ...rounding };
    this.exports = evaluate(runtime, this.machine, new TextureRequest(), Float64Array.from(memory.constants));
  }

  instantiate(resources: StageResources): StageInstance {
    const { bind, ...parts } = this.exports;
    if (this.newest !== null) Object.assign(this.newest, { run: replaced, runRow: replaced });
    bind(resources);
    this.newest = { lanes: this.lanes, ...parts };
    return this.newest;
  }
}
