import { NOWHERE, type SourceTable } from "../../base/sources.ts";
import type { Binding } from "../../front/check/scopes.ts";
import { type Field, hasFields, type StructType } from "../../lang/types.ts";
import type { UserFunction } from "../../tree/nodes.ts";
import { createEntity, type Entity, type Meaning, type Visibility } from "./entities.ts";
import { type ReadingOrder, spelledAt } from "./places.ts";
import type { Recording, ScopeRecord } from "./recording.ts";

/** All that a shader declares, as entities. */
export class Declarations {
  /** By the variable, field, function or binding that the compiler made. */
  private readonly entities = new Map<object, Entity>();
  private readonly byName = new Map<string, Entity[]>();
  private readonly sources: SourceTable;
  private readonly order: ReadingOrder;

  constructor(recording: Recording, order: ReadingOrder) {
    this.sources = recording.reporter.sources;
    this.order = order;
    for (const owner of recording.structDepths.keys()) {
      if (hasFields(owner)) for (const field of owner.fields) this.ofField(owner, field);
    }
    for (const { declared, parameters, start } of recording.headers) {
      this.declare(declared, declared.name, { kind: "function", declared }, start);
      for (const variable of parameters) {
        if (variable.name !== "") this.declare(variable, variable.name, { kind: "variable", variable }, variable.start);
      }
    }
    for (const [binding, scope] of recording.scopes.declarations) this.addBinding(recording, binding, scope);
    for (const [name, definitions] of recording.macros) {
      for (const { start } of definitions) {
        const entity = this.declare(definitions, name, { kind: "macro", definitions }, start);
        entity.visibility ??= this.visibility(start, null);
      }
    }
  }

  private declare(key: object, name: string, meaning: Meaning, position: number): Entity {
    let entity = this.entities.get(key);
    if (entity === undefined) {
      entity = createEntity(name, meaning);
      this.entities.set(key, entity);
      if (!this.byName.has(name)) this.byName.set(name, []);
      this.byName.get(name)?.push(entity);
    }
    if (position !== NOWHERE) entity.declarations.push(spelledAt(this.sources, position));
    return entity;
  }

  private visibility(position: number, scope: ScopeRecord | null): Visibility {
    const { order } = this;
    return {
      scopeStart: scope === null ? Number.NEGATIVE_INFINITY : order.ofPosition(scope.start),
      from: order.ofPosition(position),
      to: scope === null || scope.end === null ? Number.POSITIVE_INFINITY : order.ofPosition(scope.end),
    };
  }

  private addBinding(recording: Recording, binding: Binding, scope: ScopeRecord | null): void {
    const { variable, field, type, word, start } = binding;
    const entities = (binding.functions ?? []).flatMap((declared) => this.ofFunction(declared) ?? []);
    const known = variable && this.entities.get(field ?? variable);
    if (known) {
      entities.push(known);
    } else if (variable !== null) {
      entities.push(this.declare(variable, word.text, { kind: "variable", variable }, start));
    } else if (type !== null) {
      entities.push(this.declare(binding, word.text, { kind: "type", type }, start));
    } else if (binding.functions === null) {
      for (const [key, block] of recording.blocks) {
        if (!key.endsWith(` ${word.text}`)) continue;
        entities.push(this.declare(binding, word.text, { kind: "block", block }, block.start));
      }
    }
    for (const entity of entities) entity.visibility ??= this.visibility(start, scope);
  }

  all(): Iterable<Entity> {
    return this.entities.values();
  }

  /** In the order declared, by kind. */
  named(name: string): readonly Entity[] {
    return this.byName.get(name) ?? [];
  }

  /** `undefined` for a built-in variable. */
  ofBinding(binding: Binding): Entity | undefined {
    return this.entities.get(binding.field ?? binding.variable ?? binding);
  }

  ofFunction(declared: UserFunction): Entity | undefined {
    return this.entities.get(declared);
  }

  ofField(owner: StructType, field: Field): Entity {
    return this.entities.get(field) ?? this.declare(field, field.name, { kind: "field", field, owner }, field.start);
  }
}
