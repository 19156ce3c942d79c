import type { Type } from "../lang/types.ts";
import type { Module, UserFunction, Variable } from "../tree/nodes.ts";
import type { LinkSettings } from "./linker.ts";
import type { Reflection } from "./reflection.ts";

/** A linked program, as back ends and the CPU see it. Its trees may be shared with its shaders: never change them. */

export interface LinkedStage {
  /** All the units of the stage as one shader. Only runtime arrays are still unsized. */
  readonly module: Module;
  /** Some unit is a library, so every function stays, and there may be no `main`. */
  readonly library: boolean;
  /** With no `main`, every function. */
  readonly reachable: ReadonlySet<UserFunction>;
  /** The global variables that reachable code names. */
  readonly active: ReadonlySet<Variable>;
}

/** An output and the input of the next stage that it feeds. Built-ins are not listed: they pair by meaning. */
export interface VaryingPair {
  readonly producer: LinkedStage;
  readonly consumer: LinkedStage;
  readonly output: Variable;
  readonly input: Variable;
}

/** One uniform, uniform block or storage block, with its declaration in each stage that has one. */
export interface SharedResource {
  /** The variable's name, or the block's. */
  readonly name: string;
  readonly declarations: readonly { readonly stage: LinkedStage; readonly variable: Variable }[];
}

/** A run of an output's scalars that transform feedback writes to a buffer. */
export interface Capture {
  /** An output of the last stage before the rasterizer. */
  readonly variable: Variable;
  /** Where the run starts among the variable's scalars, which are counted as in a `Constant`. */
  readonly firstScalar: number;
  /** A scalar, vector or matrix, or an array of one of those. */
  readonly type: Type;
  readonly buffer: number;
  /** In bytes. */
  readonly offset: number;
}

export interface LinkedProgram {
  /** In pipeline order. */
  readonly stages: readonly LinkedStage[];
  readonly settings: LinkSettings;
  readonly reflection: Reflection;
  readonly varyings: readonly VaryingPair[];
  readonly resources: readonly SharedResource[];
  readonly captures: readonly Capture[];
  /**
   * The first location, written or assigned, of each input, output, subroutine uniform and uniform outside a block
   * that the author declared, active or not; but not of an atomic counter. The two ends of a varying have the same.
   * The component and index are only ever the author's, in `layout`. `fieldLocations` gives those of a block's fields.
   */
  readonly locations: ReadonlyMap<Variable, number>;
  /**
   * The first binding, written or assigned, of each block and each uniform that holds a handle. Assigned ones do not
   * collide. GL itself starts what has no `layout.binding` at 0, until the host sets it.
   */
  readonly bindings: ReadonlyMap<Variable, number>;
  readonly subroutineIndices: ReadonlyMap<UserFunction, number>;
}
