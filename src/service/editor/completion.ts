import { SWIZZLE_SETS } from "../../front/check/selection.ts";
import { KEYWORDS } from "../../front/glsl/keywords.ts";
import { LAYOUT_RULES } from "../../front/glsl/layout-table.ts";
import type { Directive } from "../../front/tokens/directives.ts";
import { endOf } from "../../front/tokens/tokenize.ts";
import { EXTENSIONS } from "../../lang/extensions.ts";
import { Feature } from "../../lang/requirements.ts";
import { hasFields, type NumericType, type Type } from "../../lang/types.ts";
import { builtInNames } from "./built-ins.ts";
import { detailOf } from "./describe.ts";
import { type Entity, isVisibleAt, symbolKindOf } from "./entities.ts";
import { type CodeToken, macroParameters, startsLayoutEntry } from "./file-tokens.ts";
import { MACRO_DIRECTIVES, typeBefore } from "./inference.ts";
import type { Place } from "./places.ts";
import type { Completion, SymbolKind } from "./results.ts";
import type { ShaderIndex } from "./shader-index.ts";
import { typeNamedBy, unreadAt } from "./unread.ts";

const DIRECTIVES = "define undef if ifdef ifndef elif else endif include extension pragma version line error";
const BEHAVIORS = "enable require warn disable";

function plain(names: readonly string[], kind: SymbolKind = "keyword"): Completion[] {
  return names.map((name) => ({ name, kind, detail: "" }));
}

function completionOf(index: ShaderIndex, entity: Entity): Completion {
  return { name: entity.name, kind: symbolKindOf(entity), detail: detailOf(entity, index.dialect) };
}

/** Each component, the runs from the first, and whatever goes on from the letters typed. */
function swizzlesOf({ rows }: NumericType, typed: string): string[] {
  return SWIZZLE_SETS.flatMap((set) => {
    const letters = [...set.slice(0, rows)];
    const runs = letters.map((_, last) => set.slice(0, last + 1));
    return [...letters, ...runs, typed, ...letters.map((letter) => typed + letter)];
  });
}

function memberNames(index: ShaderIndex, base: Type, typed: string): string[] {
  if (hasFields(base)) return base.fields.map(({ name }) => name);
  const hasSwizzles = base.kind === "vector" || (base.kind === "scalar" && index.dialect.offers(Feature.pack420));
  return hasSwizzles ? swizzlesOf(base, typed).filter((name) => name !== "") : [];
}

function members(index: ShaderIndex, base: Type | undefined, typed: string): Completion[] {
  if (base?.kind === "array") {
    return index.dialect.offers(Feature.arrayValues)
      ? [{ name: "length", kind: "function", detail: "int length()" }]
      : [];
  }
  if (base === undefined) return [];
  const entities = memberNames(index, base, typed).flatMap((name) => index.memberOf(base, name) ?? []);
  return entities.map((entity) => completionOf(index, entity));
}

/** Innermost first, and there the latest. The name being typed is not its own suggestion. */
function declared(index: ShaderIndex, place: Place): Completion[] {
  const order = index.order.ofPlace(place);
  const isOffered = (entity: Entity): boolean => entity.meaning.kind !== "block" && isVisibleAt(entity, order - 1);
  const from = ({ visibility }: Entity): number => visibility?.from ?? 0;
  const visible = [...index.declarations.all()].filter(isOffered).sort((a, b) => from(b) - from(a));
  return visible.map((entity) => completionOf(index, entity));
}

function builtIns(index: ShaderIndex): Completion[] {
  const entities = builtInNames().flatMap((name) => index.builtIn(name) ?? []);
  const keywords = [...KEYWORDS.values()].filter(({ requirement }) => index.dialect.offers(requirement));
  return [
    ...entities.map((entity) => completionOf(index, entity)),
    ...keywords.flatMap(({ text, kind }) => plain([text], kind === "type" ? "type" : "keyword")),
  ];
}

function layoutKeys({ dialect }: ShaderIndex): Completion[] {
  const offered = [...LAYOUT_RULES].filter(([, { sites }]) =>
    Object.values(sites).some((each) => dialect.offers(each)),
  );
  return plain(offered.map(([name]) => name));
}

/** `undefined` in the body of a macro, which is code. */
function inDirective(index: ShaderIndex, place: Place, previous: CodeToken): Completion[] | undefined {
  const { name, operands } = previous.directive as Directive;
  if (previous.kind === "directive") return plain(DIRECTIVES.split(" "));
  if (name === "extension") {
    const supported = [...EXTENSIONS.keys()].filter((extension) => index.dialect.supports(extension));
    return plain(previous.text === ":" ? BEHAVIORS.split(" ") : supported.map((extension) => `GL_${extension}`));
  }
  if (MACRO_DIRECTIVES.has(name)) {
    const macros = declared(index, place).filter(({ kind }) => kind === "macro");
    return name === "if" || name === "elif" ? [...macros, ...plain(["defined"])] : macros;
  }
  return name === "define" && previous.start >= operands[0]?.start ? undefined : [];
}

/** After a type on the same line comes a name that the author makes up, which a suggestion would overwrite. */
function startsNewName(index: ShaderIndex, { file, offset }: Place, previous: CodeToken | null): boolean {
  if (previous === null || typeNamedBy(index, previous) === undefined) return false;
  return !file.text.slice(previous.start, offset).includes("\n");
}

function candidatesAt(index: ShaderIndex, { file, offset }: Place): Completion[] {
  const tokens = index.tokensOf(file);
  const last = tokens.before(offset);
  const touches = last !== null && offset <= endOf(last);
  if (tokens.isInComment(offset) || (touches && last.kind === "number")) return [];
  const word = touches && last.kind === "name" ? last : null;
  const previous = word === null ? last : word.previous;
  const start = { file, offset: word?.start ?? offset };
  const ofDirective = previous?.directive ? inDirective(index, start, previous) : undefined;
  if (ofDirective !== undefined) return ofDirective;
  if (previous?.text === ".") {
    return members(index, typeBefore(index, file, previous), file.text.slice(start.offset, offset));
  }
  if (startsNewName(index, start, previous)) return [];
  if (startsLayoutEntry(previous)) return layoutKeys(index);
  const parameters = (previous?.directive && macroParameters(previous.directive)) ?? [];
  const parameterNames = parameters.map(({ text }) => text);
  const unread = unreadAt(index, start).map((entity) => completionOf(index, entity));
  return [...plain(parameterNames, "parameter"), ...declared(index, start), ...unread, ...builtIns(index)];
}

/** The likeliest first. They are not narrowed to what has been typed: editors do that themselves. */
export function completionsAt(index: ShaderIndex, place: Place): Completion[] {
  const byName = new Map<string, Completion>();
  for (const completion of candidatesAt(index, place)) {
    if (!byName.has(completion.name)) byName.set(completion.name, completion);
  }
  return [...byName.values()];
}
