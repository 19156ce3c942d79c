import type { SourceFile, SourceTable } from "../../base/sources.ts";
import { parseSwizzle } from "../../front/check/selection.ts";
import type { Dialect } from "../../lang/dialect.ts";
import { hasFields, numericType, type Type } from "../../lang/types.ts";
import { builtInEntity } from "./built-ins.ts";
import { Declarations } from "./declarations.ts";
import { createEntity, type Entity } from "./entities.ts";
import { type CodeToken, FileTokens } from "./file-tokens.ts";
import { infer } from "./inference.ts";
import { keyOf, offsetAt, type Place, ReadingOrder, spelledAt } from "./places.ts";
import type { CallRecord, Recording } from "./recording.ts";
import type { Position } from "./results.ts";
import { findUnread, type UnreadDeclaration } from "./unread.ts";

/** A name in the text. It has several meanings in a macro that is used in several places, or if it is overloaded. */
export interface Occurrence extends Place {
  readonly name: string;
  readonly entities: readonly Entity[];
}

function spells({ file: { text }, offset }: Place, name: string): boolean {
  return text.startsWith(name, offset) && !/\w/.test(text.charAt(offset + name.length));
}

/** What each name in one compiled shader means: as the compiler saw it, or else as its place suggests. */
export class ShaderIndex {
  readonly recording: Recording;
  readonly sources: SourceTable;
  readonly dialect: Dialect;
  readonly order: ReadingOrder;
  readonly declarations: Declarations;
  /** The first inclusion of each. */
  readonly files = new Map<string, SourceFile>();
  /** Those that are somewhere named by a token that `##` made. */
  readonly pasted = new Set<Entity>();
  /** The next two are by `keyOf` the place. */
  private readonly recorded = new Map<string, Entity[]>();
  private readonly selections = new Map<string, Type>();
  private readonly tokens = new Map<SourceFile, FileTokens>();
  private readonly unread = new Map<SourceFile, readonly UnreadDeclaration[]>();
  private readonly inferred = new Map<CodeToken, readonly Entity[]>();
  /** Entities that no compiled declaration stands for, by a key of their maker's. */
  private readonly made = new Map<string, Entity | undefined>();

  constructor(recording: Recording) {
    this.recording = recording;
    this.sources = recording.reporter.sources;
    this.dialect = recording.dialect;
    this.order = new ReadingOrder(this.sources);
    this.declarations = new Declarations(recording, this.order);
    for (const file of this.sources.files) {
      if (!this.files.has(file.name)) this.files.set(file.name, file);
    }
    this.collect();
  }

  private collect(): void {
    const { recording, declarations, sources } = this;
    for (const entity of declarations.all()) {
      for (const place of entity.declarations) this.record(place, entity);
    }
    for (const [position, binding] of recording.uses) {
      this.record(spelledAt(sources, position), declarations.ofBinding(binding) ?? this.builtIn(binding.word.text));
    }
    for (const [position, call] of recording.callRecords) {
      for (const callee of this.calleesOf(call)) this.record(spelledAt(sources, position), callee);
    }
    for (const { base, name, start } of recording.selectedNames) {
      this.record(spelledAt(sources, start), this.memberOf(base, name));
    }
    for (const [dot, base] of recording.selections) this.selections.set(keyOf(spelledAt(sources, dot)), base);
  }

  private calleesOf({ name, target, candidates }: CallRecord): (Entity | undefined)[] {
    if (target !== null && "modes" in target) {
      return [createEntity(name, { kind: "builtInFunction", overloads: [target] })];
    }
    return (target === null ? candidates : [target]).map((declared) => this.declarations.ofFunction(declared));
  }

  private record(place: Place, entity: Entity | undefined): void {
    if (entity === undefined) return;
    if (!spells(place, entity.name)) this.pasted.add(entity);
    const key = keyOf(place);
    const entities = this.recorded.get(key);
    if (entities === undefined) this.recorded.set(key, [entity]);
    else if (!entities.includes(entity)) entities.push(entity);
  }

  /** The one entity for a key, which `make` is asked for at first. */
  intern(key: string, make: () => Entity | undefined): Entity | undefined {
    if (!this.made.has(key)) this.made.set(key, make());
    return this.made.get(key);
  }

  builtIn(name: string): Entity | undefined {
    return this.intern(name, () => builtInEntity(name, this.recording.module));
  }

  /** What `.name` selects from a value of a type. */
  memberOf(base: Type, name: string): Entity | undefined {
    if (hasFields(base)) {
      const field = base.fields.find((candidate) => candidate.name === name);
      return field && this.declarations.ofField(base, field);
    }
    if (base.kind !== "vector" && base.kind !== "scalar") return undefined;
    const components = parseSwizzle(name)?.components;
    if (components === undefined || components.some((component) => component >= base.rows)) return undefined;
    return createEntity(name, { kind: "swizzle", type: numericType(base.scalar, components.length) });
  }

  /** The type before the `.` at a place, if the compiler got there. */
  selectionAt(place: Place): Type | undefined {
    return this.selections.get(keyOf(place));
  }

  tokensOf(file: SourceFile): FileTokens {
    const tokens = this.tokens.get(file) ?? new FileTokens(file);
    this.tokens.set(file, tokens);
    return tokens;
  }

  unreadIn(file: SourceFile): readonly UnreadDeclaration[] {
    const unread = this.unread.get(file) ?? findUnread(this, file);
    this.unread.set(file, unread);
    return unread;
  }

  placeOf({ file: name, line, column }: Position): Place | undefined {
    const file = this.files.get(name);
    return file && { file, offset: offsetAt(file, line, column) };
  }

  /** What the compiler took the token at a place for, whatever its spelling. */
  recordedAt(place: Place): readonly Entity[] {
    return this.recorded.get(keyOf(place)) ?? [];
  }

  meaningsOf(file: SourceFile, token: CodeToken): readonly Entity[] {
    const recorded = this.recordedAt({ file, offset: token.start }).filter(({ name }) => name === token.text);
    if (recorded.length > 0) return recorded;
    const inferred = this.inferred.get(token) ?? infer(this, file, token);
    this.inferred.set(token, inferred);
    return inferred;
  }

  private occurrenceOf(file: SourceFile, token: CodeToken): Occurrence {
    return { file, offset: token.start, name: token.text, entities: this.meaningsOf(file, token) };
  }

  occurrenceAt({ file, offset }: Place): Occurrence | undefined {
    const token = this.tokensOf(file).nameAt(offset);
    return token && this.occurrenceOf(file, token);
  }

  /** In every file, whatever each means. */
  occurrencesOf(name: string): Occurrence[] {
    return [...this.files.values()].flatMap((file) => {
      const tokens = file.text.includes(name) ? this.tokensOf(file).code : [];
      return tokens.filter(({ text }) => text === name).map((token) => this.occurrenceOf(file, token));
    });
  }
}
