import type { SourceFile } from "../../base/sources.ts";
import { hasFields, innermost } from "../../lang/types.ts";
import { detailOf } from "./describe.ts";
import { type Entity, isGlobal, symbolKindOf } from "./entities.ts";
import { definitionOf } from "./navigation.ts";
import { locationOf, type Place, readAt } from "./places.ts";
import type { ShaderSymbol } from "./results.ts";
import type { ShaderIndex } from "./shader-index.ts";

/** The outline of a file. */

type Extent = readonly [start: number, end: number];

function statementExtents({ recording, sources }: ShaderIndex, file: SourceFile): Extent[] {
  return recording.module.statements.flatMap((statement): Extent[] => {
    const [start, end] = [readAt(sources, statement.start), readAt(sources, statement.end)];
    return start.file === file && end.file === file ? [[start.offset, end.offset]] : [];
  });
}

function fieldsOf(index: ShaderIndex, { meaning }: Entity): Entity[] {
  const type = meaning.kind === "block" ? innermost(meaning.block.type) : meaning.kind === "type" ? meaning.type : null;
  return type !== null && hasFields(type) ? type.fields.map((field) => index.declarations.ofField(type, field)) : [];
}

function symbolsOf(
  index: ShaderIndex,
  file: SourceFile,
  entities: Entity[],
  extents: readonly Extent[],
): ShaderSymbol[] {
  const symbolAt = (entity: Entity, place: Place): ShaderSymbol => {
    const { name } = entity;
    const nameEnd = place.offset + name.length;
    const around = entity.meaning.kind === "macro" ? [] : extents;
    const [start, end] = around.find(([from, to]) => from <= place.offset && nameEnd <= to) ?? [place.offset, nameEnd];
    return {
      name,
      kind: symbolKindOf(entity),
      detail: detailOf(entity, index.dialect),
      location: locationOf(place, name.length),
      extent: locationOf({ file, offset: start }, end - start),
      children: symbolsOf(index, file, fieldsOf(index, entity), []),
    };
  };
  const symbols = entities.flatMap((entity) => {
    const own = entity.declarations.filter((place) => place.file.name === file.name);
    if (own.length === 0) return [];
    const definition = definitionOf(index, entity, own[0]);
    return symbolAt(entity, definition !== undefined && own.includes(definition) ? definition : own[0]);
  });
  return symbols.sort((a, b) => a.location.line - b.location.line || a.location.column - b.location.column);
}

export function symbolsIn(index: ShaderIndex, file: SourceFile): ShaderSymbol[] {
  const globals = [...index.declarations.all()].filter((entity) => isGlobal(entity) && entity.meaning.kind !== "field");
  const names = new Set(globals.map(({ name }) => name));
  for (const { entity, scope } of index.unreadIn(file)) {
    if (scope === null && !names.has(entity.name)) globals.push(entity);
  }
  return symbolsOf(index, file, globals, statementExtents(index, file));
}
