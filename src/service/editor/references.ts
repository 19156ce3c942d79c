import { hasFields, innermost, type Type } from "../../lang/types.ts";
import type { Variable } from "../../tree/nodes.ts";
import type { Entity } from "./entities.ts";
import { isWritten, keyOf, locationOf } from "./places.ts";
import type { Reference } from "./results.ts";
import type { Occurrence, ShaderIndex } from "./shader-index.ts";

/** Finds all that one name stands for, over several shaders. */

/** The stages of one program. */
export type IndexedProgram = readonly ShaderIndex[];

/** Entities that must keep the same name, and everywhere that they are named. */
export interface Family {
  readonly members: ReadonlyMap<Entity, ShaderIndex>;
  readonly occurrences: ReadonlyMap<ShaderIndex, readonly Occurrence[]>;
}

function isShared({ storage }: Variable, { dialect: { stage } }: ShaderIndex): boolean {
  if (storage === "in") return stage !== "vertex";
  return storage === "out" ? stage !== "fragment" : storage === "uniform" || storage === "buffer";
}

function holds(type: Type, wanted: Type): boolean {
  const reached = new Set([innermost(type)]);
  for (const each of reached) {
    if (hasFields(each)) for (const field of each.fields) reached.add(innermost(field.type));
  }
  return reached.has(wanted);
}

/** For what the stages of a program match by name: what tells it from others of that name. */
function interfaceKey({ meaning }: Entity, index: ShaderIndex): string | undefined {
  const isInInterface = (type: Type): boolean =>
    index.recording.module.globals.some((global) => isShared(global, index) && holds(global.type, type));
  const classOf = ({ storage }: Variable): string => (storage === "in" || storage === "out" ? "varying" : storage);
  switch (meaning.kind) {
    case "variable": {
      const { variable } = meaning;
      return isShared(variable, index) && innermost(variable.type).kind !== "block" ? classOf(variable) : undefined;
    }
    case "block":
      return `${classOf(meaning.block)} block`;
    case "type":
      return isInInterface(meaning.type) ? "struct" : undefined;
    case "field":
      return isInInterface(meaning.owner) ? `field of ${meaning.owner.name}` : undefined;
    default:
      return undefined;
  }
}

/**
 * Entities belong together if they share a place in the text, as those of an included file do in each shader, or if
 * they are the two ends of an interface. All uses of a built-in function belong together too.
 */
export function familyOf(origin: Occurrence, programs: readonly IndexedProgram[]): Family {
  const members = new Map<Entity, ShaderIndex>();
  const places = new Set([keyOf(origin)]);
  const candidates = new Map(programs.flat().map((index) => [index, index.occurrencesOf(origin.name)]));
  const isBuiltIn = (entity: Entity): boolean => entity.declarations.length === 0 && entity.meaning.kind !== "swizzle";
  const seeksBuiltIn = origin.entities.some(isBuiltIn);
  const isMember = (entity: Entity): boolean => members.has(entity) || (seeksBuiltIn && isBuiltIn(entity));

  for (let size = -1; size !== members.size + places.size; ) {
    size = members.size + places.size;
    for (const [index, occurrences] of candidates) {
      for (const occurrence of occurrences) {
        if (!places.has(keyOf(occurrence)) && !occurrence.entities.some(isMember)) continue;
        // What an engine adds to two shaders has the same place in both, but need not be the same text.
        if (isWritten(occurrence)) places.add(keyOf(occurrence));
        for (const entity of occurrence.entities) members.set(entity, index);
      }
    }
    for (const program of programs) joinStages(program, origin.name, members);
  }
  const isInFamily = (occurrence: Occurrence): boolean => occurrence.entities.some((entity) => members.has(entity));
  return { members, occurrences: new Map([...candidates].map(([index, all]) => [index, all.filter(isInFamily)])) };
}

function joinStages(program: IndexedProgram, name: string, members: Map<Entity, ShaderIndex>): void {
  const ends = program.flatMap((index) =>
    index.declarations.named(name).map((entity) => ({ entity, index, key: interfaceKey(entity, index) })),
  );
  const keys = new Set(ends.filter(({ entity }) => members.has(entity)).map(({ key }) => key));
  for (const { entity, index, key } of ends) {
    if (key !== undefined && keys.has(key)) members.set(entity, index);
  }
}

/** Each once, file by file. */
export function referencesOf({ members, occurrences }: Family): Reference[] {
  const declarations = new Set([...members.keys()].flatMap((entity) => entity.declarations.map(keyOf)));
  const distinct = new Map(
    [...occurrences.values()]
      .flat()
      .filter(isWritten)
      .map((each) => [keyOf(each), each]),
  );
  return [...distinct].map(([key, each]) => ({
    ...locationOf(each, each.name.length),
    isDeclaration: declarations.has(key),
  }));
}
