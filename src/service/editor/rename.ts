import { KEYWORDS } from "../../front/glsl/keywords.ts";
import { offeredOverloads } from "./built-ins.ts";
import { type Entity, isVisibleAt } from "./entities.ts";
import { definitionsOf } from "./inference.ts";
import { isWritten } from "./places.ts";
import { type Family, referencesOf } from "./references.ts";
import type { Renaming } from "./results.ts";
import type { Occurrence, ShaderIndex } from "./shader-index.ts";

/** A rename never changes what a shader means: where it might, it is refused. */

function whyFixed(entity: Entity, index: ShaderIndex): string | undefined {
  const { name, declarations, meaning } = entity;
  if (declarations.length === 0 || name.startsWith("gl_")) return `\`${name}\` is built into the language`;
  if (!declarations.every(isWritten)) return `\`${name}\` comes from the engine or the settings`;
  if (meaning.kind === "function" && name === "main") return "a shader's entry point must be called `main`";
  return index.pasted.has(entity) ? `a macro puts \`${name}\` together with \`##\`` : undefined;
}

function whyUnfit(name: string, { dialect }: ShaderIndex): string | undefined {
  if (!/^[A-Za-z_]\w*$/.test(name)) return `\`${name}\` is not a name: use letters, digits and \`_\``;
  const keyword = KEYWORDS.get(name);
  const isKeyword = keyword !== undefined && (dialect.offers(keyword.requirement) || dialect.offers(keyword.reserved));
  const isReserved = /^(gl_|GL_|defined$|main$)|__/.test(name) || (dialect.webgl && /^_?webgl_/.test(name));
  return isKeyword || isReserved ? `\`${name}\` is reserved in ${dialect.name}` : undefined;
}

/** Whether `name` could be taken for the entity, or the entity for what is called `name` now. */
function clashes(index: ShaderIndex, entity: Entity, name: string, own: readonly Occurrence[]): boolean {
  const { meaning, visibility } = entity;
  const others = index.occurrencesOf(name);
  if (definitionsOf(index, name).length > 0) return true;
  if (meaning.kind === "macro") return others.length > 0;
  if (meaning.kind === "macroParameter") {
    const [{ file, offset }] = entity.declarations;
    const directive = index.tokensOf(file).nameAt(offset)?.directive;
    return directive?.operands.some(({ text }) => text === name) ?? false;
  }
  if (meaning.kind === "field" && meaning.owner.fields.some((field) => field.name === name)) return true;
  if (visibility === null) return false;
  const isScoped = (other: Entity): boolean => other.visibility !== null || other.meaning.kind === "builtInFunction";
  const isCaptured = (other: Occurrence): boolean =>
    (other.entities.length === 0 || other.entities.some(isScoped)) && isVisibleAt(entity, index.order.ofPlace(other));
  const isInTheWay = (other: Entity): boolean =>
    (other.visibility?.scopeStart ?? Number.NaN) >= visibility.scopeStart &&
    own.some((occurrence) => isVisibleAt(other, index.order.ofPlace(occurrence)));
  const hidesBuiltIn = meaning.kind === "function" && offeredOverloads(name, index.dialect).length > 0;
  // A macro's body is read wherever the macro is used.
  const isInMacro = ({ file, offset, entities }: Occurrence): boolean =>
    index.tokensOf(file).nameAt(offset)?.directive?.name === "define" &&
    !entities.some((each) => each.meaning.kind === "macroParameter");
  return (
    hidesBuiltIn ||
    others.some((other) => isCaptured(other) || isInMacro(other)) ||
    (others.length > 0 && own.some(isInMacro)) ||
    index.declarations.named(name).some(isInTheWay)
  );
}

/** Why a name cannot be changed at all. */
function whyNotRenamed({ members, occurrences }: Family): string | undefined {
  if (members.size === 0) return "there is no declared name here, or only inactive or broken code declares it";
  for (const [entity, index] of members) {
    const reason = whyFixed(entity, index);
    if (reason !== undefined) return reason;
  }
  const foreign = [...occurrences.values()].flat().find((occurrence) => !isWritten(occurrence));
  return foreign && `the engine's own code names \`${foreign.name}\``;
}

export function rename(family: Family, name: string | undefined): Renaming {
  let reason = whyNotRenamed(family);
  for (const [entity, index] of family.members) {
    if (name === undefined || entity.name === name) continue;
    reason ??= whyUnfit(name, index);
    if (reason === undefined && clashes(index, entity, name, family.occurrences.get(index) ?? [])) {
      reason = `\`${name}\` already means something else where \`${entity.name}\` is in scope`;
    }
  }
  if (reason !== undefined) return { ok: false, reason };
  return { ok: true, locations: referencesOf(family).map(({ isDeclaration, ...location }) => location) };
}
