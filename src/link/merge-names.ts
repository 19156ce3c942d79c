import type { Located } from "../base/sources.ts";
import { KEYWORDS } from "../front/glsl/keywords.ts";
import { builtInOverloads } from "../lang/builtins/functions.ts";
import { hasFields, innermost, type Type } from "../lang/types.ts";
import type { Module, Variable } from "../tree/nodes.ts";
import { sameStructure } from "./agreement.ts";
import { blockOf, interfaceName, isBuiltIn, linkKey } from "./declarations.ts";
import type { Linker } from "./linker.ts";

/** Each unit had a global scope of its own. In the one scope of the stage, what nobody outside knows gives way. */
export class Names {
  private readonly linker: Linker;
  private readonly units: readonly Module[];
  private readonly owners = new Map<string, { kind: string; where: Located }>();
  private readonly replacements = new Map<string, string>();
  /** The types that other stages see, each with a variable that has it. */
  private readonly interfaceTypes = new Map<Type, Variable>();

  constructor(linker: Linker, units: readonly Module[]) {
    this.linker = linker;
    this.units = units;
  }

  /** Things of one `kind` can share a name, as overloads do. */
  keep(name: string, kind: string, where: Located): void {
    const owner = this.owners.get(name);
    if (owner === undefined) {
      this.owners.set(name, { kind, where });
    } else if (owner.kind !== kind && this.units.length > 1) {
      this.linker.conflict("name-conflict", where, owner.where, `\`${name}\` names something else in another unit`);
    }
  }

  /** Keeps the names by which other stages and the host know a variable. */
  keepInterface(variable: Variable): void {
    if (isBuiltIn(variable) || variable.storage === "global" || variable.storage === "shared") return;
    this.interfaceTypes.set(innermost(variable.type), variable);
    const block = blockOf(variable);
    this.keep(interfaceName(variable), block === null ? variable.name : "a block", variable);
    if (variable.name !== "") return;
    for (const field of block?.fields ?? []) this.keep(field.name, linkKey(variable), variable);
  }

  /** Stages match a struct by its name, so one that they see has the first claim on it. */
  reserveStructs(): void {
    // A map's iterator also visits what is added on the way.
    for (const [type, variable] of this.interfaceTypes) {
      if (type.kind === "struct") this.choose(type.name, "a struct", variable);
      for (const field of hasFields(type) ? type.fields : []) this.interfaceTypes.set(innermost(field.type), variable);
    }
  }

  /** `variant` counts the different types that have had this one's name. */
  chooseForType(type: Type, variant: number, where: Located): string {
    const reserved = [...this.interfaceTypes.keys()].find(({ kind, name }) => kind === "struct" && name === type.name);
    const kind = reserved && sameStructure(type, reserved) ? "a struct" : `type ${variant}`;
    return type.name === "" ? this.fresh("Struct", kind) : this.choose(type.name, kind, where);
  }

  /** `name`, unless something else has it, or another unit may know it as a keyword or a built-in function. */
  choose(name: string, kind: string, where: Located): string {
    if (this.units.length === 1 || name === "") return name;
    const owner = this.owners.get(name)?.kind;
    const isTaken = owner !== undefined || KEYWORDS.has(name) || builtInOverloads(name).length > 0;
    if (isTaken && owner !== kind) return this.fresh(name, kind);
    this.keep(name, kind, where);
    return name;
  }

  /** A name that no scope of any unit has. */
  fresh(name: string, kind: string): string {
    const key = `${kind} ${name}`;
    const files = this.units.flatMap((unit) => unit.sources.files);
    for (let suffix = this.replacements.size + 1; !this.replacements.has(key); suffix++) {
      const candidate = `${name.replace(/_$/, "")}_${suffix}`;
      const isTaken = [...this.replacements.values()].includes(candidate);
      if (!isTaken && !files.some((file) => file.text.includes(candidate))) this.replacements.set(key, candidate);
    }
    return this.replacements.get(key) ?? name;
  }
}
