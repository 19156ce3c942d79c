import { splitWords } from "../../lang/builtins/evaluators.ts";
import type { Constant } from "../../lang/constants.ts";
import { effectivePacking, isRowMajor } from "../../lang/memory-layout.ts";
import { namedType } from "../../lang/named-types.ts";
import { Flag, NO_LAYOUT } from "../../lang/qualifiers.ts";
import { elementCount, innermost, type Type } from "../../lang/types.ts";
import type { SsaModule } from "../../ssa/nodes.ts";
import type { Variable } from "../../tree/nodes.ts";
import { type BlockVariable, type SlotTable, type SlotVariable, slotCount } from "./contract.ts";
import { type ByteLayout, type Place, slotsAt } from "./places.ts";

type TableName = "inputs" | "outputs" | "uniforms";
type Declared = Pick<Variable, "name" | "type" | "flags" | "layout" | "constant">;

const TABLES: Partial<Readonly<Record<Variable["storage"], TableName>>> = {
  in: "inputs",
  out: "outputs",
  uniform: "uniforms",
};

/** The inputs that the generated code works out for itself; see `entry.ts`. */
const SUPPLIED = /^gl_(HelperInvocation|(Local|Global)Invocation(ID|Index)|NumSubgroups|Sub[gG]roup\w+)$/;

/** Where a block is: its first buffer, and how its bytes are laid out. */
export interface BlockPlace {
  readonly buffer: number;
  readonly bytes: ByteLayout;
}

/**
 * Gives every variable its place. Besides the arrays of the contract there are four: `heap` has a part for each lane,
 * `shared` belongs to a work group, `fixed` holds what an instance works out once and keeps, and `constants`
 * never changes. GLSL has no recursion, so nothing needs a stack.
 */
export class Memory {
  readonly blocks: BlockVariable[] = [];
  readonly constants: number[] = [];
  /** Slots of the heap for one lane. */
  heapSize = 0;
  sharedSize = 0;
  fixedSize = 0;
  /** The variables in use that start each invocation as zero. */
  readonly privateGlobals: Place[] = [];
  /** The built-in inputs in use that the code supplies, by name. */
  readonly supplied = new Map<string, Place>();

  private readonly tables: Record<TableName, { variables: SlotVariable[]; size: number }> = {
    inputs: { variables: [], size: 0 },
    outputs: { variables: [], size: 0 },
    uniforms: { variables: [], size: 0 },
  };
  private readonly places = new Map<Variable, Place>();
  private readonly blockPlaces = new Map<Variable, BlockPlace>();
  private readonly constantPlaces = new Map<Constant, Place>();
  private readonly module: SsaModule;
  private readonly hasLanes: boolean;
  private bufferCount = 0;

  /** With `hasLanes`, several invocations are under way at once. */
  constructor(module: SsaModule, hasLanes: boolean) {
    this.module = module;
    this.hasLanes = hasLanes;
  }

  /** `active` says whether the code names it. */
  declare(variable: Variable, active: boolean): void {
    const { storage, type, name } = variable;
    const table = TABLES[storage];
    if ((storage === "uniform" || storage === "buffer") && innermost(type).kind === "block") {
      this.declareBlock(variable, storage, active);
    } else if (SUPPLIED.test(name) || (name === "gl_InvocationID" && this.module.stage === "tess-control")) {
      if (active) this.supplied.set(name, this.placeOf(variable));
    } else if (table !== undefined) {
      this.places.set(variable, this.addSlots(table, variable, active));
    } else if (active && storage === "shared") {
      this.places.set(variable, slotsAt("shared", "", this.sharedSize, type));
      this.sharedSize += slotCount(type);
    } else if (active && variable.constant !== null) {
      this.places.set(variable, this.constantPlace(variable.constant, type));
    } else if (active) {
      this.privateGlobals.push(this.placeOf(variable));
    }
  }

  private declareBlock(variable: Variable, storage: BlockVariable["storage"], active: boolean): void {
    const { name, type, flags, layout } = variable;
    const buffer = this.bufferCount;
    const packing = effectivePacking(variable, this.module.dialect);
    this.blocks.push({ name, type, flags, layout, active, storage, buffer });
    this.blockPlaces.set(variable, {
      buffer,
      bytes: { packing, rowMajor: isRowMajor(variable), componentStride: null },
    });
    this.bufferCount += elementCount(type);
  }

  private tablePlace(table: TableName, slot: number, type: Type): Place {
    const isPerLane = this.hasLanes && this.module.stage === "fragment" && table !== "uniforms";
    return slotsAt(table, isPerLane ? `lane * ${table}Size + ` : "", slot, type);
  }

  addSlots(name: TableName, declared: Declared, active: boolean): Place {
    const table = this.tables[name];
    const { type, flags, layout, constant } = declared;
    const slot = table.size;
    table.variables.push({ name: declared.name, type, flags, layout, constant, active, slot });
    table.size += slotCount(type);
    return this.tablePlace(name, slot, type);
  }

  /** A built-in variable that the code needs, whether or not the shader names it. */
  builtIn(table: TableName, name: string, typeName: string): Place {
    const { variables } = this.tables[table];
    const index = variables.findIndex((variable) => variable.name === name);
    if (index < 0) {
      const declared = { name, type: namedType(typeName), flags: Flag.BuiltIn, layout: NO_LAYOUT, constant: null };
      return this.addSlots(table, declared, true);
    }
    variables[index] = { ...variables[index], active: true };
    return this.tablePlace(table, variables[index].slot, variables[index].type);
  }

  table(name: TableName): SlotTable {
    return this.tables[name];
  }

  /** The outputs that start as zero. */
  blankOutputs(): Place[] {
    const blank = this.tables.outputs.variables.filter(({ active, flags }) => active && (flags & Flag.in) === 0);
    return blank.map(({ slot, type }) => this.tablePlace("outputs", slot, type));
  }

  /** New slots in each lane's part of the heap. */
  allocate(type: Type): Place {
    const place = slotsAt("heap", this.hasLanes ? "base + " : "", this.heapSize, type);
    this.heapSize += slotCount(type);
    return place;
  }

  allocateFixed(type: Type): Place {
    const place = slotsAt("fixed", "", this.fixedSize, type);
    this.fixedSize += slotCount(type);
    return place;
  }

  constantPlace(constant: Constant, type: Type): Place {
    const known = this.constantPlaces.get(constant);
    if (known !== undefined) return { ...known, type };
    const place = slotsAt("constants", "", this.constants.length, type);
    for (const scalar of constant) {
      if (typeof scalar === "bigint") this.constants.push(...splitWords(scalar));
      else this.constants.push(scalar);
    }
    this.constantPlaces.set(constant, place);
    return place;
  }

  blockOf(variable: Variable): BlockPlace | undefined {
    return this.blockPlaces.get(variable);
  }

  /** Of any variable but a block. */
  placeOf(variable: Variable): Place {
    const place = this.places.get(variable) ?? this.allocate(variable.type);
    this.places.set(variable, place);
    return place;
  }
}
