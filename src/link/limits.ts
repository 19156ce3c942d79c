import type { Located } from "../base/sources.ts";
import { byteSize } from "../lang/memory-layout.ts";
import { Flag } from "../lang/qualifiers.ts";
import type { Stage } from "../lang/stages.ts";
import { elementCount, innermost, Trait, type Type } from "../lang/types.ts";
import { type Linker, type NumericLimit, placeOf } from "./linker.ts";
import type { Port } from "./locations.ts";
import { packsInto } from "./packing.ts";
import type { LinkedStage } from "./program.ts";
import type { Resource } from "./reflection.ts";

/** Whether what is active fits the device. */

/** A part of a uniform outside a block, and the stages that use it. */
export interface UniformUse extends Pick<Resource, "stages"> {
  readonly type: Type;
}

/** `maxTessControlImageUniforms` for `ImageUniforms`. Some limits are the same for every stage, and name none. */
function limitOf(linker: Linker, stage: Stage | "combined", suffix: string): NumericLimit {
  const name = `max${stage.replace(/(?:^|-)(.)/g, (_match: string, letter: string) => letter.toUpperCase())}${suffix}`;
  return (name in linker.limits ? name : `max${suffix}`) as NumericLimit;
}

export function varyingLimit(linker: Linker, stage: Stage, storage: "in" | "out"): NumericLimit {
  return limitOf(linker, stage, storage === "in" ? "InputComponents" : "OutputComponents");
}

export function componentCount(type: Type): number {
  return type.traits & Trait.Wide ? type.size * 2 : type.size;
}

function sumOf<Item>(items: readonly Item[], amount: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + amount(item), 0);
}

/** Limits in vectors are those of GLSL ES; elsewhere they count only if the caller states them. */
function checkPacking(
  linker: Linker,
  limit: NumericLimit,
  types: readonly Type[],
  where: Located,
  what: string,
): boolean {
  if (!linker.dialect.es && !(limit in linker.statedLimits)) return true;
  const rowCount = linker.limits[limit];
  if (sumOf(types, (type) => type.size) * 2 <= rowCount || packsInto(types, rowCount)) return true;
  linker.error("resource-limit", where, `${what} do not pack into the ${rowCount} vectors that \`${limit}\` allows`);
  return false;
}

/** `live` has the varyings that take room between the two stages. */
export function checkVaryingLimits(
  linker: Linker,
  producer: LinkedStage | undefined,
  consumer: LinkedStage | undefined,
  live: readonly Port[],
): void {
  if (live.length === 0) return;
  const leaves = live.flatMap((port) => port.leaves);
  const types = leaves.filter(({ flags }) => (flags & Flag.patch) === 0).map(({ leaf }) => leaf.type);
  const components = sumOf(types, componentCount);
  const patchComponents = sumOf(leaves, ({ leaf }) => componentCount(leaf.type)) - components;
  const where = live[live.length - 1].variable;
  const from = producer?.module.stage;
  const to = consumer?.module.stage;

  const inVectors: NumericLimit[] = from === "vertex" ? ["maxVertexOutputVectors"] : [];
  const inComponents: NumericLimit[] = from ? [varyingLimit(linker, from, "out")] : [];
  if (to) inComponents.push(varyingLimit(linker, to, "in"));
  if (to === "fragment") inVectors.push("maxFragmentInputVectors");
  if (to === "fragment" || (from === "vertex" && !to)) {
    inVectors.unshift("maxVaryingVectors");
    inComponents.push("maxVaryingComponents", "maxVaryingFloats");
  }
  const fits = (limit: NumericLimit, count: number): boolean =>
    linker.fits(limit, count, where, "passing the varyings", "components");
  if (!inVectors.every((limit) => checkPacking(linker, limit, types, where, "the varyings"))) return;
  if (!inComponents.every((limit) => fits(limit, components))) return;
  fits("maxTessPatchComponents", patchComponents);
  const { max_vertices: emitted = 0, vertices = 0 } = producer?.module.outputLayout ?? {};
  fits("maxTessControlTotalOutputComponents", components * vertices + patchComponents);
  // Drivers differ on whether they hold a shader to this one.
  if ("maxGeometryTotalOutputComponents" in linker.statedLimits)
    fits("maxGeometryTotalOutputComponents", components * emitted);
}

export function checkResourceLimits(
  linker: Linker,
  stages: readonly LinkedStage[],
  uniforms: readonly UniformUse[],
): void {
  const { reflection } = linker;
  const handles = (trait: number): UniformUse[] => uniforms.filter(({ type }) => type.traits & trait);
  const counted: [suffix: string, unit: string, uses: readonly (Pick<Resource, "stages"> & Partial<UniformUse>)[]][] = [
    ["TextureImageUnits", "samplers", handles(Trait.Sampler)],
    ["ImageUniforms", "images", handles(Trait.Image)],
    ["AtomicCounters", "atomic counters", handles(Trait.Atomic)],
    ["AtomicCounterBuffers", "atomic counter buffers", reflection.atomicBuffers],
    ["UniformBlocks", "uniform blocks", reflection.uniformBlocks],
    ["ShaderStorageBlocks", "storage blocks", reflection.storageBlocks],
  ];
  for (const [suffix, unit, uses] of counted) {
    if (uses.length === 0) continue;
    let total = 0;
    const eachFits = stages.every(({ module }) => {
      const count = sumOf(uses, (use) =>
        use.stages.includes(module.stage) ? (use.type ? elementCount(use.type) : 1) : 0,
      );
      total += count;
      return linker.fits(
        limitOf(linker, module.stage, suffix),
        count,
        placeOf(module),
        `the ${module.stage} shader`,
        unit,
      );
    });
    if (eachFits)
      linker.fits(limitOf(linker, "combined", suffix), total, placeOf(stages[0].module), "the program", unit);
  }

  for (const { module, active } of stages) {
    const { stage } = module;
    const where = placeOf(module);
    const types = uniforms
      .filter((use) => innermost(use.type).rows !== 0 && use.stages.includes(stage))
      .map((use) => use.type);
    const hasVectorLimit = stage === "vertex" || stage === "fragment";
    if (
      !hasVectorLimit ||
      checkPacking(linker, limitOf(linker, stage, "UniformVectors"), types, where, "the uniforms")
    ) {
      linker.fits(
        limitOf(linker, stage, "UniformComponents"),
        sumOf(types, componentCount),
        where,
        `the ${stage} shader`,
        "uniform components",
      );
    }
    if (stage !== "compute") continue;
    const shared = [...active].filter((variable) => variable.storage === "shared");
    const bytes = sumOf(shared, (variable) => byteSize(variable.type, "std430", false));
    linker.fits("maxComputeSharedMemorySize", bytes, where, "the shared memory", "bytes");
  }
}
