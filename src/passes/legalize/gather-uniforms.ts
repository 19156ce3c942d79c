import { NO_LAYOUT } from "../../lang/qualifiers.ts";
import { type Field, innermost, structType, Trait } from "../../lang/types.ts";
import type { SsaModule } from "../../ssa/nodes.ts";
import { createVariable } from "../../tree/create.ts";
import type { Variable } from "../../tree/nodes.ts";
import { type Member, moveIntoFields, usedVariables } from "./rewrite.ts";

export interface GatheredUniforms {
  /** One declaration of each uniform, in the order of the block's fields. Its `constant` is its initial value. */
  readonly members: readonly Variable[];
  /** The block, in each module that reads some member. All have the same layout. */
  readonly blocks: ReadonlyMap<SsaModule, Variable>;
}

function isLoose({ storage, type }: Variable): boolean {
  return storage === "uniform" && (type.traits & Trait.Opaque) === 0 && innermost(type).kind !== "block";
}

function fieldFor({ name, type, precision, start, end }: Variable): Field {
  return { name, type, precision, flags: 0, layout: NO_LAYOUT, start, end };
}

/**
 * Moves the uniforms that stand outside any block into one `std140` block, which all the stages share. Those that no
 * stage reads are dropped. Structs that hold samplers must have been through `flattenHandles`.
 */
export function gatherUniforms(modules: readonly SsaModule[], blockName: string, instance: string): GatheredUniforms {
  const readers = modules.map((module) => {
    const used = usedVariables(module);
    const read = module.globals.filter((variable) => isLoose(variable) && used.has(variable));
    return { module, read: new Map(read.map((variable) => [variable.name, variable])) };
  });
  const members = [...new Map(readers.flatMap(({ read }) => [...read])).values()];
  const blocks = new Map<SsaModule, Variable>();
  for (const { module, read } of readers) {
    if (read.size > 0) {
      // Each stage has struct types of its own.
      const own = members.map((member) => read.get(member.name) ?? member);
      const owner = createVariable(instance, structType(blockName, own.map(fieldFor), "block"), "uniform", own[0]);
      owner.layout = { packing: "std140" };
      moveIntoFields(module, new Map(own.map((variable, index): [Variable, Member] => [variable, { owner, index }])));
      module.globals.push(owner);
      blocks.set(module, owner);
    }
    module.globals = module.globals.filter((variable) => !isLoose(variable));
  }
  return { members, blocks };
}
