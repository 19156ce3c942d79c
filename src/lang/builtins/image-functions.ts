import { coordinateCount, TEXTURE_TYPES } from "../named-types.ts";
import { createOverload, type Overload } from "../overloads.ts";
import { Feature, type Requirement } from "../requirements.ts";
import { INT, numericType, type TextureType, type Type, VOID } from "../types.ts";
import { sizeCount } from "./texture-functions.ts";

const INTEGER_ATOMICS = "420 320es ARB_shader_image_load_store OES_shader_image_atomic";
const FLOAT_EXCHANGE = "450 320es ARB_ES3_1_compatibility OES_shader_image_atomic NV_shader_atomic_float";

/** The parameters after the image, the result, and where they exist; `null` where an image has no such function. */
type ImageSignature = readonly [parameters: readonly Type[], result: Type, requirement: Requirement] | null;

/** The coordinate, and the sample if there are several. The faces of a cube array count as layers. */
function address({ shape }: TextureType): Type[] {
  const count = Math.min(coordinateCount(shape) + Number(shape.arrayed), 3);
  return shape.multisampled ? [numericType("int", count), INT] : [numericType("int", count)];
}

function atomic(operandCount: number, onFloats?: Requirement): (image: TextureType) => ImageSignature {
  return (image) => {
    const requirement = image.scalar === "float" ? onFloats : INTEGER_ATOMICS;
    if (requirement === undefined) return null;
    const scalar = numericType(image.scalar);
    return [[...address(image), ...Array<Type>(operandCount).fill(scalar)], scalar, requirement];
  };
}

export const IMAGE_FUNCTIONS: Readonly<Record<string, (image: TextureType) => ImageSignature>> = {
  imageLoad: (image) => [address(image), numericType(image.scalar, 4), Feature.images],
  imageStore: (image) => [[...address(image), numericType(image.scalar, 4)], VOID, Feature.images],
  imageSize: ({ shape }) => [[], numericType("int", sizeCount(shape)), "430 310es ARB_shader_image_size"],
  imageSamples: ({ shape }) => (shape.multisampled ? [[], INT, "450 ARB_shader_texture_image_samples"] : null),
  imageAtomicAdd: atomic(1, "NV_shader_atomic_float"),
  imageAtomicMin: atomic(1),
  imageAtomicMax: atomic(1),
  imageAtomicAnd: atomic(1),
  imageAtomicOr: atomic(1),
  imageAtomicXor: atomic(1),
  imageAtomicExchange: atomic(1, FLOAT_EXCHANGE),
  imageAtomicCompSwap: atomic(2),
};

export function imageOverloads(name: string): Overload[] {
  return TEXTURE_TYPES.flatMap((image) => {
    const signature = image.kind === "image" ? IMAGE_FUNCTIONS[name](image) : null;
    if (signature === null) return [];
    const [parameters, result, requirement] = signature;
    const precision = name === "imageLoad" ? "first" : "highp";
    return [createOverload({ name, parameters: [image, ...parameters], result, requirement, precision })];
  });
}
