import type { Storage } from "../../lang/qualifiers.ts";
import type { Stage } from "../../lang/stages.ts";
import { innermost } from "../../lang/types.ts";
import type { LinkedProgram } from "../../link/program.ts";
import type { Reflection, Resource } from "../../link/reflection.ts";
import { factsOf } from "../../ssa/analyses/cache.ts";
import type { Address, SsaModule } from "../../ssa/nodes.ts";
import { addressOf, constantNumber } from "../../ssa/queries.ts";
import type { Variable } from "../../tree/nodes.ts";
import { ACCESSES } from "./accesses.ts";
import { nameOfAddress } from "./interface-names.ts";

/** Works out `active` from the code that is left, for each member and not only each variable. */

function withoutIndices(name: string): string {
  return name.replace(/\[\d+\]/g, "[]");
}

/** What one stage names, each as `storage name`. */
class Usage {
  readonly stage: Stage;
  private readonly names = new Set<string>();

  /** Reflection calls a varying what its consumer does. */
  private readonly inputs: ReadonlyMap<Variable, Variable>;

  constructor(module: SsaModule, inputs: ReadonlyMap<Variable, Variable>) {
    this.inputs = inputs;
    this.stage = module.stage;
    for (const subject of module.functions) {
      for (const node of factsOf(subject, ACCESSES)) this.add(module, addressOf(node));
    }
  }

  private add(module: SsaModule, address: Address): void {
    const { storage, type } = address.ref;
    const input = this.inputs.get(address.ref);
    const { name } = nameOfAddress(module, address, Infinity, input);
    // Reflection lists only the first element of a buffer's arrays.
    this.names.add(`${storage} ${name.includes("[]") || storage === "buffer" ? withoutIndices(name) : name}`);
    const block = innermost(type);
    if (block.kind !== "block") return;
    const index = type.kind === "array" && type.element === block ? constantNumber(address.operands[0]) : null;
    this.names.add(`${storage} block ${block.name}${index === null ? "" : `[${index}]`}`);
  }

  /** Whether it names the leaf, or a whole that holds it. */
  has(storage: Storage, leaf: string): boolean {
    for (let name = leaf; ; name = name.slice(0, Math.max(name.lastIndexOf("."), name.lastIndexOf("[")))) {
      if (this.names.has(`${storage} ${name}`)) return true;
      if (!/[.[]/.test(name)) return false;
      if (this.names.has(`${storage} ${withoutIndices(name)}`)) return true;
    }
  }

  hasBlock(storage: Storage, name: string): boolean {
    return this.names.has(`${storage} block ${name}`) || this.names.has(`${storage} block ${name.split("[")[0]}`);
  }
}

export function reflectActivity({ reflection, varyings }: LinkedProgram, modules: readonly SsaModule[]): Reflection {
  const inputs = new Map(varyings.map(({ output, input }) => [output, input]));
  const usages = modules.map((module) => new Usage(module, inputs));
  const update = <Each extends Resource>(
    list: readonly Each[],
    isUsed: (usage: Usage, each: Each) => boolean,
  ): Each[] =>
    list.map((each) => {
      const users = usages.filter((usage) => each.stages.includes(usage.stage) && isUsed(usage, each));
      return { ...each, active: users.length > 0, stages: users.map(({ stage }) => stage) };
    });
  // WebGL lists some built-in inputs as uniforms.
  const uniforms = update(
    reflection.uniforms,
    (usage, { name }) => usage.has("uniform", name) || (name.startsWith("gl_") && usage.has("in", name)),
  );
  const atomicBuffers = reflection.atomicBuffers.map((buffer, index) => {
    const counters = uniforms.filter(({ atomicBufferIndex }) => atomicBufferIndex === index);
    const stages = buffer.stages.filter((stage) => counters.some((counter) => counter.stages.includes(stage)));
    return { ...buffer, active: stages.length > 0, stages };
  });
  return {
    ...reflection,
    attributes: update(reflection.attributes, (usage, { name }) => usage.has("in", name)),
    outputs: update(reflection.outputs, (usage, { name }) => usage.has("out", name)),
    varyings: update(reflection.varyings, (usage, { name, from }) =>
      usage.has(usage.stage === from ? "out" : "in", name),
    ),
    uniforms,
    uniformBlocks: update(reflection.uniformBlocks, (usage, { name }) => usage.hasBlock("uniform", name)),
    bufferVariables: update(reflection.bufferVariables, (usage, { name }) => usage.has("buffer", name)),
    storageBlocks: update(reflection.storageBlocks, (usage, { name }) => usage.hasBlock("buffer", name)),
    atomicBuffers,
  };
}
