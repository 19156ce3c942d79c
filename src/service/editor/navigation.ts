import type { Location } from "../../base/sources.ts";
import { constantMacroValue } from "../../front/preprocess/predefined.ts";
import { declarationText } from "./describe.ts";
import { documentationOf } from "./documentation.ts";
import type { Entity } from "./entities.ts";
import { isWritten, keyOf, locationOf, type Place, readAt } from "./places.ts";
import type { Hover } from "./results.ts";
import type { Occurrence, ShaderIndex } from "./shader-index.ts";
import { unreadNamed } from "./unread.ts";

/** Hover, and going to a definition. */

/** Of a function, its body; of a macro, the `#define` in force at a place. */
export function definitionOf(index: ShaderIndex, entity: Entity, use: Place): Place | undefined {
  const { meaning, declarations } = entity;
  if (meaning.kind === "function") {
    const { declared } = meaning;
    const headers = index.recording.headers.filter((header) => header.declared === declared);
    return declarations[headers.findIndex(({ start }) => start === declared.start)];
  }
  if (meaning.kind !== "macro") return declarations[0];
  const order = index.order.ofPlace(use);
  return declarations.filter((place) => index.order.ofPlace(place) <= order).at(-1) ?? declarations[0];
}

/** The name at a place, which may be one that only unread code declares. */
function subjectAt(index: ShaderIndex, place: Place): Occurrence | undefined {
  const occurrence = index.occurrenceAt(place);
  const token = index.tokensOf(place.file).nameAt(place.offset);
  if (occurrence === undefined || token === undefined || occurrence.entities.length > 0) return occurrence;
  const unread = unreadNamed(index, place.file, token);
  return unread === undefined ? occurrence : { ...occurrence, entities: [unread] };
}

export function hoverAt(index: ShaderIndex, place: Place): Hover | undefined {
  const occurrence = subjectAt(index, place);
  if (occurrence === undefined) return undefined;
  const { name, entities } = occurrence;
  const location = locationOf(occurrence, name.length);
  if (entities.length === 0) {
    const value = constantMacroValue(name, index.dialect);
    return value === undefined
      ? undefined
      : { location, code: `#define ${name} ${value}`, documentation: "Predefined." };
  }
  const texts = entities.map((entity) =>
    declarationText(entity, index.dialect, definitionOf(index, entity, occurrence)),
  );
  const documentation = documentationOf(entities[0], definitionOf(index, entities[0], occurrence));
  return { location, code: [...new Set(texts)].join("\n"), documentation };
}

function includedAt(index: ShaderIndex, { file, offset }: Place): Place | undefined {
  const included = index.sources.files.find(({ includedAt: directive }) => {
    if (directive === null) return false;
    const start = readAt(index.sources, directive.start);
    return start.file === file && start.offset <= offset && offset <= directive.end - file.base;
  });
  return included && { file: included, offset: 0 };
}

export function definitionsAt(index: ShaderIndex, place: Place): Location[] {
  const included = includedAt(index, place);
  if (included !== undefined) return isWritten(included) ? [locationOf(included, 0)] : [];
  const occurrence = subjectAt(index, place);
  if (occurrence === undefined) return [];
  const places = occurrence.entities.flatMap((entity) => definitionOf(index, entity, occurrence) ?? []);
  const distinct = new Map(places.filter(isWritten).map((each) => [keyOf(each), each]));
  return [...distinct.values()].map((each) => locationOf(each, occurrence.name.length));
}
