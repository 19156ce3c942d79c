import type { Located } from "../base/sources.ts";
import { KEYWORDS } from "../front/glsl/keywords.ts";
import { builtInOverloads } from "../lang/builtins/functions.ts";
import type { Module, Variable } from "../tree/nodes.ts";
import { blockOf, interfaceName, isBuiltIn, linkKey } from "./declarations.ts";
import type { Linker } from "./linker.ts";

/** Each unit had a global scope of its own. In the one scope of the stage, what nobody outside knows gives way. */
export class Names {
  private readonly linker: Linker;
  private readonly units: readonly Module[];
  private readonly owners = new Map<string, { kind: string; where: Located }>();
  private readonly replacements = new Map<string, string>();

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
    const block = blockOf(variable);
    this.keep(interfaceName(variable), block === null ? variable.name : "a block", variable);
    if (variable.name !== "") return;
    for (const field of block?.fields ?? []) this.keep(field.name, linkKey(variable), variable);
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
