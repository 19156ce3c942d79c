import type { Packing, Precision } from "../lang/qualifiers.ts";
import type { Stage } from "../lang/stages.ts";

/** What a host needs to know of a program. It is plain JSON; -1 stands for "none", as in GL. */

export interface Resource {
  /** As GL reports it: `lights[0].color`, `bones[0]`, `Block.member`. */
  name: string;
  /** Whether code that is reachable from `main` names it. */
  active: boolean;
  /** The stages in which it is active. */
  stages: Stage[];
}

/** Structs and all but the innermost array dimension are flattened into one entry each. */
export interface ReflectedVariable extends Resource {
  /** `vec3` */
  type: string;
  /** `FLOAT_VEC3` */
  glType: string;
  /** Elements in the array; 1 for what is not an array, 0 for a runtime array. */
  size: number;
  /** `null` outside GLSL ES, and for types that have none. */
  precision: Precision;
}

export interface ReflectedAttribute extends ReflectedVariable {
  /** -1 for a built-in. */
  location: number;
  component: number;
}

export interface ReflectedOutput extends ReflectedAttribute {
  /** 1 for the second source of dual-source blending. */
  index: number;
}

/** The dimension that has an element to each vertex is left out of its name and size. */
export interface ReflectedVarying extends ReflectedAttribute {
  /** The stage that declares it as an output; `null` if there is none in this program. */
  from: Stage | null;
  /** The stage that declares it as an input; `null` if there is none in this program. */
  to: Stage | null;
  interpolation: "smooth" | "flat" | "noperspective";
  patch: boolean;
}

/** Outside a buffer the numbers are -1; inside, a stride that does not apply is 0. */
export interface BufferMember extends ReflectedVariable {
  /** Into `uniformBlocks` or `storageBlocks`; for an array of blocks, that of its first element. */
  blockIndex: number;
  offset: number;
  arrayStride: number;
  matrixStride: number;
  rowMajor: boolean;
}

export interface ReflectedUniform extends BufferMember {
  /** -1 for a member of a block, an atomic counter and a built-in. */
  location: number;
  /** Of a sampler, an image or an atomic counter. */
  binding: number;
  /** The Vulkan descriptor set; otherwise 0. */
  set: number;
  /** Into `atomicBuffers`. */
  atomicBufferIndex: number;
}

/** Of a block's own array of structs or arrays, only the first element is listed. */
export interface ReflectedBufferVariable extends BufferMember {
  topLevelArraySize: number;
  topLevelArrayStride: number;
}

/** An array of blocks has an entry to each element: `Lights[0]`, `Lights[1]`. */
export interface ReflectedBlock extends Resource {
  /** The bytes that a buffer must have; a runtime array counts one element. */
  dataSize: number;
  /** -1 for push constants. */
  binding: number;
  set: number;
  packing: Packing;
  pushConstant: boolean;
}

export interface AtomicBuffer extends Omit<Resource, "name"> {
  binding: number;
  dataSize: number;
}

export interface StageSubroutines {
  stage: Stage;
  functions: { name: string; index: number; types: string[] }[];
  /** `compatible` holds the index of each function that the uniform can be set to. */
  uniforms: { name: string; type: string; size: number; location: number; active: boolean; compatible: number[] }[];
}

export interface CapturedVarying extends Pick<ReflectedVariable, "name" | "type" | "glType" | "size"> {
  buffer: number;
  /** In bytes. */
  offset: number;
}

export interface TransformFeedback {
  varyings: CapturedVarying[];
  /** Each buffer that something is captured to; the stride is in bytes. */
  buffers: { index: number; stride: number; stream: number }[];
}

export interface SpecializationConstant extends Pick<ReflectedVariable, "name" | "type"> {
  id: number;
  /** The default. A 64-bit integer is given in decimal, as text. */
  value: number | boolean | string;
}

export interface Reflection {
  /** The inputs of the vertex stage. */
  attributes: ReflectedAttribute[];
  /** The outputs of the fragment stage. */
  outputs: ReflectedOutput[];
  /** Every other input and output that the author declared. */
  varyings: ReflectedVarying[];
  uniforms: ReflectedUniform[];
  /** For each uniform location, an index into `uniforms`. An array's elements have consecutive locations. */
  uniformLocations: number[];
  uniformBlocks: ReflectedBlock[];
  bufferVariables: ReflectedBufferVariable[];
  storageBlocks: ReflectedBlock[];
  atomicBuffers: AtomicBuffer[];
  /** An entry to each stage that has any. */
  subroutines: StageSubroutines[];
  transformFeedback: TransformFeedback;
  specializationConstants: SpecializationConstant[];
  /** `null` without a compute stage, and where the size is given at dispatch. */
  workgroupSize: [x: number, y: number, z: number] | null;
}

/** The fields of a uniform that is in no buffer and has no location or binding. */
export const UNPLACED = {
  blockIndex: -1,
  offset: -1,
  arrayStride: -1,
  matrixStride: -1,
  rowMajor: false,
  location: -1,
  binding: -1,
  set: 0,
  atomicBufferIndex: -1,
} as const;

export function emptyReflection(): Reflection {
  return {
    attributes: [],
    outputs: [],
    varyings: [],
    uniforms: [],
    uniformLocations: [],
    uniformBlocks: [],
    bufferVariables: [],
    storageBlocks: [],
    atomicBuffers: [],
    subroutines: [],
    transformFeedback: { varyings: [], buffers: [] },
    specializationConstants: [],
    workgroupSize: null,
  };
}
