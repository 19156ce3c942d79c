import { namedType } from "../../lang/named-types.ts";
import { Flag, type Precision } from "../../lang/qualifiers.ts";
import type { Stage } from "../../lang/stages.ts";
import { createVariable } from "../../tree/create.ts";
import type { Module, Variable } from "../../tree/nodes.ts";
import { UNWRITTEN } from "./probe-nodes.ts";
import type { Invocation } from "./types.ts";

/** How an invocation tells the debugger which it is: by showing its pixel and some built-in inputs. */

export const DEBUGGED_STAGES = ["vertex", "geometry", "fragment", "compute"] as const satisfies readonly Stage[];
export type DebuggedStage = (typeof DEBUGGED_STAGES)[number];

const IDENTIFIERS: Readonly<Record<DebuggedStage, readonly string[]>> = {
  vertex: ["int gl_VertexID", "int gl_InstanceID"],
  geometry: ["int gl_PrimitiveIDIn", "int gl_InvocationID"],
  fragment: ["int gl_PrimitiveID"],
  compute: ["uvec3 gl_GlobalInvocationID"],
};

/** Worth seeing, even where the shader does not name them. */
const COMPANIONS: Readonly<Partial<Record<DebuggedStage, readonly string[]>>> = {
  fragment: ["vec4 gl_FragCoord", "bool gl_FrontFacing"],
  compute: ["uvec3 gl_WorkGroupID", "uvec3 gl_LocalInvocationID", "uint gl_LocalInvocationIndex"],
};

function builtInInput(module: Module, declaration: string): Variable {
  const [type, glName] = declaration.split(" ");
  const name = module.dialect.vulkan ? glName.replace(/(Vertex|Instance)ID/, "$1Index") : glName;
  const declared = module.globals.find((variable) => variable.name === name);
  if (declared !== undefined) return declared;
  const precision: Precision = module.dialect.es && type !== "bool" ? "highp" : null;
  const where = { sources: module.sources, ...UNWRITTEN };
  const variable = { ...createVariable(name, namedType(type), "in", where), flags: Flag.BuiltIn, precision };
  module.globals.push(variable);
  return variable;
}

/** Adds the usual built-in inputs to a copy of a module, and gives those that `Identifier.read` expects. */
export function addIdentifiers(module: Module): Variable[] {
  const stage = module.stage as DebuggedStage;
  const identifiers = IDENTIFIERS[stage].map((declaration) => builtInInput(module, declaration));
  for (const declaration of COMPANIONS[stage] ?? []) builtInInput(module, declaration);
  return identifiers;
}

export class Identifier {
  private readonly stage: Stage;
  /** The top row, if `gl_FragCoord` counts from there; else -1. */
  private readonly topRow: number;
  /** A geometry stage is not told the instance, but its primitives start again from 0 with each. */
  private instance = -1;

  constructor(module: Module, height: number) {
    this.stage = module.stage;
    const fragCoord = module.globals.find(({ name }) => name === "gl_FragCoord");
    this.topRow = fragCoord?.layout.origin_upper_left ? height - 1 : -1;
  }

  rowOf(fragCoordY: number): number {
    return this.topRow < 0 ? fragCoordY | 0 : this.topRow - (fragCoordY | 0);
  }

  /** To be called once for each invocation, in order. */
  read(shown: Float64Array): Invocation {
    const { 0: first, 1: second } = shown;
    if (this.stage === "fragment") return { pixel: [first | 0, this.rowOf(second)], primitive: shown[2] };
    if (this.stage === "vertex") return { vertex: first, instance: second };
    if (this.stage === "compute") return { invocation: [first, second, shown[2]] };
    if (first === 0 && second === 0) this.instance++;
    return { primitive: first, instance: this.instance, invocation: second };
  }
}

/** For people: "pixel 3, 4". */
export function invocationText(invocation: Invocation): string {
  const parts = Object.entries(invocation).map(([key, value]) => `${key} ${[value].flat().join(", ")}`);
  return parts.join("; ");
}
