import type { NumericType } from "./types.ts";
import {
  ATOMIC_UINT,
  createType,
  type Dimension,
  NUMERIC_TYPES,
  type PlainType,
  type ScalarKind,
  type TextureShape,
  type TextureType,
  Trait,
  type Type,
  VOID,
} from "./types.ts";

/** The types that have a keyword. Which dialects offer each is in `availability.ts`. */

const SHAPE_NAMES = "1D 2D 3D Cube 2DRect Buffer 1DArray 2DArray CubeArray 2DMS 2DMSArray".split(" ");
const SHADOW_SHAPE_NAMES = "1D 2D Cube 2DRect 1DArray 2DArray CubeArray".split(" ");
const TEXEL_PREFIXES: readonly [string, ScalarKind][] = [
  ["", "float"],
  ["i", "int"],
  ["u", "uint"],
];
const KIND_TRAITS = { sampler: Trait.Sampler, image: Trait.Image, texture: 0, subpass: 0 };

function textureType(kind: TextureType["kind"], name: string, scalar: ScalarKind, shapeName: string): TextureType {
  const shape: TextureShape = {
    dimension: shapeName.replace(/MS|Array|Shadow/g, "") as Dimension,
    arrayed: shapeName.includes("Array"),
    multisampled: shapeName.includes("MS"),
    shadow: shapeName.includes("Shadow"),
  };
  return createType(kind, name, Trait.Opaque | KIND_TRAITS[kind], { scalar, shape });
}

function createTextureTypes(): TextureType[] {
  const types: TextureType[] = [];
  for (const [prefix, scalar] of TEXEL_PREFIXES) {
    for (const kind of ["sampler", "image", "texture"] as const) {
      for (const shape of SHAPE_NAMES) types.push(textureType(kind, prefix + kind + shape, scalar, shape));
    }
    types.push(textureType("subpass", `${prefix}subpassInput`, scalar, "2D"));
    types.push(textureType("subpass", `${prefix}subpassInputMS`, scalar, "2DMS"));
  }
  for (const shape of SHADOW_SHAPE_NAMES) {
    types.push(textureType("sampler", `sampler${shape}Shadow`, "float", `${shape}Shadow`));
  }
  types.push(textureType("sampler", "samplerExternalOES", "float", "2D"));
  types.push(textureType("sampler", "__samplerExternal2DY2YEXT", "float", "2D"));
  return types;
}

export const TEXTURE_TYPES: readonly TextureType[] = createTextureTypes();

function createNamedTypes(): Map<string, Type> {
  const samplerStates = ["sampler", "samplerShadow"].map((name) =>
    createType<PlainType>("samplerState", name, Trait.Opaque, {}),
  );
  // It is stored as an integer, but lacks the trait that would let it into arithmetic.
  const colorStandard = createType<NumericType>("scalar", "yuvCscStandardEXT", 0, {
    scalar: "int",
    rows: 1,
    columns: 1,
  });
  const types = new Map<string, Type>();
  for (const type of [...NUMERIC_TYPES, VOID, ATOMIC_UINT, ...TEXTURE_TYPES, ...samplerStates, colorStandard]) {
    types.set(type.name, type);
    if (type.kind === "matrix" && type.rows === type.columns) types.set(`${type.name}x${type.rows}`, type);
  }
  return types;
}

export const NAMED_TYPES: ReadonlyMap<string, Type> = createNamedTypes();

/** For tables, whose names are known to be right. */
export function namedType(name: string): Type {
  const type = NAMED_TYPES.get(name);
  if (type === undefined) throw new Error(`no built-in type is named ${name}`);
  return type;
}

/** Components that address a texel or a direction, without the array layer. */
export function coordinateCount(shape: TextureShape): number {
  if (shape.dimension === "1D" || shape.dimension === "Buffer") return 1;
  return shape.dimension === "3D" || shape.dimension === "Cube" ? 3 : 2;
}
