import { NOWHERE } from "../../../base/sources.ts";
import { builtInForms, builtInType } from "../../../lang/builtins/declarations.ts";
import { AUXILIARY_FLAGS, Flag, INTERPOLATION_FLAGS } from "../../../lang/qualifiers.ts";
import type { Stage } from "../../../lang/stages.ts";
import { arrayType, BOOL, innermost, type StructType, structType, type Type } from "../../../lang/types.ts";
import { blockOf } from "../../../link/declarations.ts";
import { createVariable } from "../../../tree/create.ts";
import type { Module, Variable } from "../../../tree/nodes.ts";

/** The ordinary variables that take the place of built-in ones. */

export const LEGACY_ATTRIBUTE = /^gl_(Vertex|Normal|Color|SecondaryColor|FogCoord|MultiTexCoord\d)$/;
export const LEGACY_VARYING = /^gl_((Front|Back)?(Secondary)?Color|TexCoord|FogFragCoord|ClipVertex)$/;

const CARRIED_FLAGS = INTERPOLATION_FLAGS | AUXILIARY_FLAGS;
const READER_SUFFIXES: Readonly<Partial<Record<Stage, string>>> = {
  "tess-control": "_tesc",
  "tess-evaluation": "_tese",
  geometry: "_geom",
};

export function standInName(builtIn: string): string {
  return builtIn.replace("gl_", "tepui_");
}

/** A fragment shader knows `gl_FrontColor` as `gl_Color`. */
function outputName(name: string): string {
  return name.replace(/^gl_(?=(Secondary)?Color)/, "gl_Front");
}

/** What the stages of a program must agree on. */
export class Agreements {
  /** The longest that any stage has `gl_TexCoord`. */
  textureCoordinateCount = 1;
  private readonly flags = new Map<string, number>();

  constructor(modules: readonly Module[]) {
    for (const { globals, stage } of modules) {
      const ports = globals.filter(
        ({ storage, flags }) => flags & Flag.BuiltIn && (storage === "out" || stage !== "vertex"),
      );
      for (const part of ports.flatMap((port) => blockOf(port)?.fields ?? port)) {
        const { name, type, flags } = part;
        // `gl_in` has every member, whether it is used or not.
        const isPlain = "storage" in part;
        if (name === "gl_TexCoord" && type.kind === "array") {
          this.textureCoordinateCount = Math.max(this.textureCoordinateCount, type.length);
        }
        if (isPlain || flags & CARRIED_FLAGS)
          this.flags.set(outputName(name), this.interpolationOf(name) | (flags & CARRIED_FLAGS));
      }
    }
  }

  isNamed(name: string): boolean {
    return this.flags.has(name);
  }

  interpolationOf(name: string): number {
    return this.flags.get(outputName(name)) ?? 0;
  }
}

/** Makes the stand-ins of one stage, each once. */
export class StandIns {
  /** The structs of the built-in state, under their new names. */
  readonly structs = new Map<Type, StructType>();
  readonly variables = new Map<string, Variable>();
  private readonly module: Module;
  private readonly reader: Stage;
  private readonly agreements: Agreements;

  /** `reader` is the stage that gets the outputs. */
  constructor(module: Module, reader: Stage, agreements: Agreements) {
    this.module = module;
    this.reader = reader;
    this.agreements = agreements;
  }

  type(original: Type): Type {
    if (original.kind === "array") return arrayType(this.type(original.element), original.length);
    if (original.kind !== "struct") return original;
    const fields = original.fields.map((field) => ({ ...field, flags: Flag.ExplicitPrecision }));
    const struct =
      this.structs.get(original) ??
      structType(
        standInName(original.name),
        this.module.dialect.es ? fields : fields.map((field) => ({ ...field, flags: 0, precision: null })),
      );
    this.structs.set(original, struct);
    return struct;
  }

  private add(name: string, type: Type, storage: Variable["storage"], flags: number): Variable {
    let variable = this.variables.get(name);
    if (variable === undefined) {
      variable = createVariable(name, type, storage, { sources: this.module.sources, start: NOWHERE, end: NOWHERE });
      variable.flags = flags | Flag.Used | (storage === "out" ? Flag.Written : 0);
      this.variables.set(name, variable);
    }
    return variable;
  }

  private builtInType(name: string): Type {
    const type = builtInType(builtInForms(name)[0], this.module.dialect);
    return name === "gl_TexCoord" ? arrayType(innermost(type), this.agreements.textureCoordinateCount) : type;
  }

  /** For an attribute or a piece of state. */
  plain(name: string): Variable {
    const [{ storage, precision }] = builtInForms(name);
    const variable = this.add(standInName(name), this.type(this.builtInType(name)), storage, 0);
    if (this.module.dialect.es && precision !== null) {
      variable.precision = precision;
      variable.flags |= Flag.ExplicitPrecision;
    }
    return variable;
  }

  /** The input that is the other side of a front colour, if some stage names it. */
  backColor(frontName: string): Variable | undefined {
    const name = frontName.replace("tepui_Front", "gl_Back");
    return this.agreements.isNamed(name) ? this.varying(name, "in") : undefined;
  }

  twoSided(): Variable {
    return this.add("tepui_TwoSided", BOOL, "uniform", 0);
  }

  /** `vertices` is the array, `gl_in` or `gl_out`, that it was a member of. */
  varying(name: string, storage: "in" | "out", vertices?: Type): Variable {
    const reader = storage === "in" ? this.module.stage : this.reader;
    const own = this.builtInType(name);
    const type = vertices?.kind === "array" ? arrayType(own, vertices.length) : own;
    const fullName = standInName(outputName(name)) + (READER_SUFFIXES[reader] ?? "");
    // No fragment shader can read it.
    if (reader === "fragment" && name === "gl_ClipVertex") return this.add(fullName, type, "global", 0);
    return this.add(fullName, type, storage, this.agreements.interpolationOf(name));
  }
}
