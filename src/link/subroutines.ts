import { elementCount, innermost } from "../lang/types.ts";
import type { Module, UserFunction } from "../tree/nodes.ts";
import { isSubroutineUniform, passingFirst } from "./declarations.ts";
import { leavesOf } from "./leaves.ts";
import type { Linker } from "./linker.ts";
import type { LinkedStage } from "./program.ts";
import type { StageSubroutines } from "./reflection.ts";
import { type Owner, Slots } from "./slots.ts";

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

function takeSlots(
  linker: Linker,
  slots: Slots,
  owner: Owner,
  chosen: number | undefined,
  count: number,
  what: string,
): number {
  if (chosen === undefined) return slots.allocate(count);
  const rival = slots.claim(chosen, count, owner);
  if (rival)
    linker.conflict("location-overlap", owner, rival, `\`${owner.name}\` and \`${rival.name}\` use the same ${what}`);
  return chosen;
}

/** `units` still have the functions that nothing calls. */
export function linkSubroutines(linker: Linker, { module, active }: LinkedStage, units: readonly Module[]): void {
  const subroutines = subroutinesOf(module);
  const variables = module.globals.filter(isSubroutineUniform);
  if (subroutines.length + variables.length === 0) return;
  const reflected: StageSubroutines = { stage: module.stage, functions: [], uniforms: [] };
  linker.reflection.subroutines.push(reflected);

  const indices = new Slots();
  const definitions = units.flatMap((unit) => unit.functions).filter(({ body }) => body !== null);
  for (const subroutine of passingFirst(subroutines, ({ layout }) => layout.index !== undefined)) {
    const { name } = subroutine;
    const index = takeSlots(linker, indices, subroutine, subroutine.layout.index, 1, "index");
    if (!linker.fits("maxSubroutines", index + 1, subroutine, `reaching \`${name}\``, "indices")) return;
    linker.subroutineIndices.set(subroutine, index);
    reflected.functions.push({ name, index, types: subroutine.subroutineTypes.map((type) => type.name) });
    const [first, second] = definitions.filter((each) => each.name === name);
    if (second)
      linker.conflict("name-conflict", second, first, `\`${name}\` is a subroutine, so it cannot be overloaded`);
  }
  reflected.functions.sort((a, b) => a.index - b.index);

  const locations = new Slots();
  for (const variable of passingFirst(variables, ({ layout }) => layout.location !== undefined)) {
    const type = innermost(variable.type).name;
    const count = elementCount(variable.type);
    const first = takeSlots(linker, locations, variable, variable.layout.location, count, "location");
    if (
      !linker.fits(
        "maxSubroutineUniformLocations",
        first + count,
        variable,
        `reaching the end of \`${variable.name}\``,
        "locations",
      )
    )
      return;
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
