import type { Stage } from "../../lang/stages.ts";

/** What a Vulkan host needs beside the reflection, and what it may choose. All of it is plain JSON. */

/** A `VkDescriptorType`. */
export type SpirvDescriptorType =
  | "sampler"
  | "combined-image-sampler"
  | "sampled-image"
  | "storage-image"
  | "uniform-texel-buffer"
  | "storage-texel-buffer"
  | "uniform-buffer"
  | "storage-buffer"
  | "input-attachment";

export interface SpirvBinding {
  set: number;
  binding: number;
}

/** A `VkDescriptorSetLayoutBinding`. */
export interface SpirvDescriptor extends SpirvBinding {
  /** A block's name, or a uniform's without `[0]`. */
  name: string;
  type: SpirvDescriptorType;
  count: number;
  /** Those that declare it. */
  stages: Stage[];
}

export interface SpirvInitialValue {
  /** As in `reflection.uniforms`. */
  name: string;
  /** Matrices go by column, booleans are 0 and 1, and a 64-bit integer is given in decimal, as text. */
  values: (number | string)[];
}

/** Its lists are empty for OpenGL. */
export interface SpirvLayout {
  /** In order of set and binding. */
  descriptors: SpirvDescriptor[];
  /** The uniforms that have an initializer. A buffer cannot have one, so the host writes these first. */
  initialValues: SpirvInitialValue[];
}

export interface SpirvBindingOptions {
  /** In Vulkan, the descriptor set of each resource that names none. By default 0. */
  set?: number;
  /** In Vulkan, the place of any resource, by its name in `layout.descriptors`. */
  bindings?: Readonly<Record<string, SpirvBinding>>;
}
