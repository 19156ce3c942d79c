import { elementCount, innermost } from "../lang/types.ts";
import type { Module, UserFunction } from "../tree/nodes.ts";
import { isSubroutineUniform, passingFirst } from "./declarations.ts";
import { leavesOf } from "./leaves.ts";
import type { Linker } from "./linker.ts";
import type { LinkedStage } from "./program.ts";
import type { StageSubroutines } from "./reflection.ts";
import { Slots } from "./slots.ts";

/** Each stage has its own subroutine indices and subroutine uniform locations. */

function subroutinesOf(module: Module): UserFunction[] {
  return module.functions.filter((each) => each.subroutineTypes.length > 0);
}

/** For finding recursion: a function that names a subroutine uniform may call whatever that can be set to. */
export function withSubroutineCalls(module: Module): Module {
  const subroutines = subroutinesOf(module);
  if (subroutines.length === 0) return module;
  const copies = new Map(module.functions.map((each) => [each, { ...each, calls: new Map() }]));
  for (const [caller, { calls }] of copies) {
    for (const [callee, call] of caller.calls) calls.set(copies.get(callee) ?? callee, call);
    const types = new Set([...caller.globals].map((variable) => innermost(variable.type)));
    for (const callee of subroutines) {
      if (callee.subroutineTypes.some((type) => types.has(type))) calls.set(copies.get(callee), caller);
    }
  }
  return { ...module, functions: [...copies.values()] };
}

export function linkSubroutines(linker: Linker, { module, active }: LinkedStage): void {
  const subroutines = subroutinesOf(module);
  const variables = module.globals.filter(isSubroutineUniform);
  if (subroutines.length + variables.length === 0) return;
  const reflected: StageSubroutines = { stage: module.stage, functions: [], uniforms: [] };
  linker.reflection.subroutines.push(reflected);

  const indices = new Slots();
  for (const subroutine of passingFirst(subroutines, ({ layout }) => layout.index !== undefined)) {
    const { name } = subroutine;
    const index = linker.take(indices, subroutine, subroutine.layout.index, 1, "index");
    linker.checkEnd("maxSubroutines", index + 1, subroutine, "index");
    linker.subroutineIndices.set(subroutine, index);
    reflected.functions.push({ name, index, types: subroutine.subroutineTypes.map((type) => type.name) });
  }
  reflected.functions.sort((a, b) => a.index - b.index);

  const locations = new Slots();
  for (const variable of passingFirst(variables, ({ layout }) => layout.location !== undefined)) {
    const type = innermost(variable.type).name;
    const count = elementCount(variable.type);
    const first = linker.take(locations, variable, variable.layout.location, count, "location");
    linker.checkEnd("maxSubroutineUniformLocations", first + count, variable, "location");
    linker.locations.set(variable, first);
    const compatible = reflected.functions.filter(({ types }) => types.includes(type)).map(({ index }) => index);
    if (compatible.length === 0 && active.has(variable)) {
      linker.error(
        "missing-body",
        variable,
        `\`${variable.name}\` is used, but no function is a \`subroutine(${type})\``,
      );
    }
    for (const leaf of leavesOf(linker, variable, variable.type)) {
      const name = leaf.type.kind === "array" ? `${leaf.name}[0]` : leaf.name;
      const location = first + leaf.firstScalar;
      reflected.uniforms.push({ name, type, size: leaf.type.size, location, active: active.has(variable), compatible });
    }
  }
}
