import { coordinateCount, NAMED_TYPES, TEXTURE_TYPES } from "../named-types.ts";
import { createOverload, type Overload, type TextureAction, type TextureRole } from "../overloads.ts";
import { Feature, type Requirement } from "../requirements.ts";
import { arrayType, BOOL, FLOAT, INT, numericType, type TextureShape, type TextureType, type Type } from "../types.ts";

/**
 * Texture functions are too many to list, but regular: a name says what a function does and which arguments it
 * takes, and a sampler's shape says how many components they have.
 */

type Argument = readonly [role: TextureRole, type: Type, mode?: "const"];

interface Signature {
  readonly result: Type;
  readonly args: readonly Argument[];
  readonly requirement?: Requirement;
}

/** The parts of a name such as `texture2DProjGradARB`. */
interface TextureName {
  readonly stem: string;
  /** Only the old names say which sampler they take. */
  readonly shape: string | undefined;
  readonly projective: boolean;
  readonly level: string | undefined;
  readonly offset: string | undefined;
  readonly vendor: string | undefined;
}

const NAME =
  /^(texture|shadow|texelFetch|textureSize|textureGather)(1D|2D|3D|Cube|2DRect|[12]DArray|Buffer)?(Proj)?(Lod|Grad)?(Offsets?)?(ARB|EXT)?$/;
const SHADOW_LOD = "EXT_texture_shadow_lod";
const GATHER = "400 310es ARB_gpu_shader5 ARB_texture_gather";
const FULL_GATHER = "400 310es ARB_gpu_shader5";

const floats = (count: number): Type => numericType("float", count);
const ints = (count: number): Type => numericType("int", count);
const isExternal = (sampler: TextureType): boolean => sampler.name.includes("External");
const hasLevels = (shape: TextureShape): boolean => !shape.multisampled && !/Rect|Buffer/.test(shape.dimension);
const isFiltered = (shape: TextureShape): boolean => !shape.multisampled && shape.dimension !== "Buffer";
const addressCount = (shape: TextureShape): number => coordinateCount(shape) + Number(shape.arrayed);

/** Components in the result of `textureSize` or `imageSize`. */
export function sizeCount(shape: TextureShape): number {
  return addressCount(shape) - Number(shape.dimension === "Cube");
}

function coordinateChoices(name: TextureName, shape: TextureShape): Argument[][] {
  const address = addressCount(shape);
  if (name.projective) {
    const counts = shape.shadow || address === 3 ? [4] : [address + 1, 4];
    return counts.map((count) => [["coordinate", floats(count)]]);
  }
  if (!shape.shadow) return [[["coordinate", floats(address)]]];
  if (address < 4) return [[["coordinate", floats(Math.max(address + 1, 3))]]];
  return [
    [
      ["coordinate", floats(4)],
      ["compare", FLOAT],
    ],
  ];
}

/** What a way of sampling needs beyond its function and its sampler; `null` if it does not exist. */
function samplingRequirement(name: TextureName, shape: TextureShape): Requirement | null {
  const isCube = shape.dimension === "Cube";
  if (!isFiltered(shape) || name.offset === "Offsets") return null;
  if (name.projective && (isCube || shape.arrayed)) return null;
  if ((name.offset && isCube) || (name.level === "Lod" && !hasLevels(shape))) return null;
  if (!shape.shadow || addressCount(shape) < 3) return "";
  if (name.level === "Lod") return SHADOW_LOD;
  if (name.level === "Grad") return addressCount(shape) === 4 ? null : "";
  return name.offset ? `desktop ${SHADOW_LOD}` : "";
}

function sampleSignatures(name: TextureName, sampler: TextureType): Signature[] {
  const { shape } = sampler;
  const requirement = samplingRequirement(name, shape);
  if (requirement === null || (isExternal(sampler) && (name.level || name.offset))) return [];
  const result = shape.shadow && name.stem !== "shadow" ? FLOAT : numericType(sampler.scalar, 4);
  const position = coordinateCount(shape);
  const extras: Argument[] = [];
  if (name.level === "Lod") extras.push(["lod", FLOAT]);
  if (name.level === "Grad") extras.push(["dPdx", floats(position)], ["dPdy", floats(position)]);
  if (name.offset) extras.push(["offset", ints(position), "const"]);
  const takesBias = name.level === undefined && hasLevels(shape) && name.vendor !== "EXT";
  const isLayeredShadow = shape.shadow && shape.arrayed && position > 1;
  const biasRequirement = `${isLayeredShadow ? SHADOW_LOD : ""}, ${Feature.derivatives}`;
  return coordinateChoices(name, shape).flatMap((coordinate): Signature[] => {
    const plain = { result: name.vendor === "EXT" && shape.shadow ? FLOAT : result, args: [...coordinate, ...extras] };
    if (!takesBias) return [{ ...plain, requirement }];
    return [
      { ...plain, requirement },
      { result, args: [...plain.args, ["bias", FLOAT]], requirement: biasRequirement },
    ];
  });
}

function fetchSignatures(name: TextureName, sampler: TextureType): Signature[] {
  const { shape } = sampler;
  if (shape.shadow || shape.dimension === "Cube" || name.offset === "Offsets") return [];
  if (name.offset && (!isFiltered(shape) || isExternal(sampler))) return [];
  const args: Argument[] = [["coordinate", ints(addressCount(shape))]];
  if (hasLevels(shape)) args.push(["lod", INT]);
  if (shape.multisampled) args.push(["sample", INT]);
  if (name.offset) args.push(["offset", ints(coordinateCount(shape)), "const"]);
  return [{ result: numericType(sampler.scalar, 4), args }];
}

function gatherSignatures(name: TextureName, sampler: TextureType): Signature[] {
  const { shape } = sampler;
  const canGather = shape.dimension === "Cube" ? name.offset === undefined : coordinateCount(shape) === 2;
  if (!canGather || shape.multisampled || isExternal(sampler)) return [];
  const args: Argument[] = [["coordinate", floats(addressCount(shape))]];
  if (shape.shadow) args.push(["compare", FLOAT]);
  // Whether a single offset must be constant depends on the dialect, so the checker decides.
  if (name.offset === "Offset") args.push(["offset", ints(2)]);
  if (name.offset === "Offsets") args.push(["offsets", arrayType(ints(2), 4), "const"]);
  const result = numericType(sampler.scalar, 4);
  const full = name.offset === "Offsets" ? Feature.gpuShader5 : FULL_GATHER;
  if (shape.shadow) return [{ result, args, requirement: full }];
  const isBasic = name.offset !== "Offsets" && shape.dimension !== "2DRect";
  return [
    { result, args, requirement: isBasic ? GATHER : full },
    { result, args: [...args, ["component", INT, "const"]], requirement: full },
  ];
}

function sizeSignatures(_name: TextureName, { shape }: TextureType): Signature[] {
  return [{ result: ints(sizeCount(shape)), args: hasLevels(shape) ? [["lod", INT]] : [] }];
}

/** Where an old name, one that says which sampler it takes, exists for a sampler; `null` if nowhere. */
function oldNameRequirement(name: TextureName, sampler: TextureType): Requirement | null {
  const { shape } = sampler;
  const shapeName = shape.dimension + (shape.arrayed ? "Array" : "");
  if (name.shape !== shapeName || shape.multisampled) return null;
  if (shape.shadow !== (name.stem === "shadow") || sampler.name.startsWith("__")) return null;
  const isPlain = sampler.scalar === "float" && name.offset === undefined && /^(texture|shadow)$/.test(name.stem);
  const isCubeShadow = shape.shadow && shape.dimension === "Cube";
  if (name.vendor === "ARB") {
    return isPlain && name.level === "Grad" && !shape.arrayed && !isCubeShadow ? "ARB_shader_texture_lod" : null;
  }
  if (name.vendor === "EXT") {
    if (!isPlain || !/^(2D|Cube)$/.test(shapeName) || isCubeShadow) return null;
    if (shape.shadow) return name.level ? null : "EXT_shadow_samplers";
    if (name.level === undefined) return null;
    return name.level === "Lod" ? "EXT_shader_texture_lod, fragment" : "EXT_shader_texture_lod";
  }
  if (!isPlain || name.level === "Grad" || isCubeShadow) return "EXT_gpu_shader4";
  const level = name.level === "Lod" ? "vertex 130 ARB_shader_texture_lod EXT_gpu_shader4" : "";
  if (shape.arrayed) return `EXT_texture_array EXT_gpu_shader4, ${level}`;
  if (shape.dimension === "2DRect") return "desktop&!vulkan";
  return `${Feature.legacy}, ${shape.shadow ? "desktop" : ""}, ${level}`;
}

const SAMPLERS = TEXTURE_TYPES.filter((type) => type.kind === "sampler");

function toOverload(
  name: string,
  sampler: TextureType,
  action: TextureAction,
  signature: Signature,
  requirement: Requirement,
): Overload {
  const args: Argument[] = [["sampler", sampler], ...signature.args];
  const readsTexels = action === "sample" || action === "fetch" || action === "gather";
  return createOverload({
    name,
    operation: "texture",
    parameters: args.map(([, type]) => type),
    modes: args.map(([, , mode]) => mode ?? "in"),
    result: signature.result,
    precision: readsTexels ? "first" : "highp",
    requirement: `${requirement}, ${signature.requirement ?? ""}`,
    texture: { action, projective: name.includes("Proj"), roles: args.map(([role]) => role) },
  });
}

type Family = readonly [TextureAction, (name: TextureName, sampler: TextureType) => Signature[]];

const FAMILIES: Readonly<Record<string, Family>> = {
  texture: ["sample", sampleSignatures],
  shadow: ["sample", sampleSignatures],
  texelFetch: ["fetch", fetchSignatures],
  textureGather: ["gather", gatherSignatures],
  textureSize: ["size", sizeSignatures],
};

function parseName(text: string): TextureName | null {
  const match = NAME.exec(text);
  if (match === null) return null;
  const [, stem, shape, projective, level, offset, vendor] = match;
  const samples = stem === "texture" || stem === "shadow";
  if (!samples && (projective || level || vendor)) return null;
  if (shape === undefined ? stem === "shadow" || vendor : stem === "textureGather") return null;
  if (stem === "textureSize" && offset) return null;
  return { stem, shape, projective: projective !== undefined, level, offset, vendor };
}

function regularOverloads(text: string, name: TextureName): Overload[] {
  const [action, signaturesOf] = FAMILIES[name.stem];
  return SAMPLERS.flatMap((sampler) => {
    const modern = `${Feature.modern}, ${sampler.name === "samplerExternalOES" ? "OES_EGL_image_external_essl3" : ""}`;
    const requirement = name.shape === undefined ? modern : oldNameRequirement(name, sampler);
    if (requirement === null) return [];
    return signaturesOf(name, sampler).map((signature) => toOverload(text, sampler, action, signature, requirement));
  });
}

type Query = readonly [TextureAction, Requirement, (sampler: TextureType) => Signature | false];

function lodQuery({ shape }: TextureType): Signature | false {
  return hasLevels(shape) && { result: floats(2), args: [["coordinate", floats(coordinateCount(shape))]] };
}

/** The functions whose names follow no pattern. */
const QUERIES: Readonly<Record<string, Query>> = {
  textureQueryLod: ["queryLod", `400, ${Feature.derivatives}`, lodQuery],
  textureQueryLOD: ["queryLod", `ARB_texture_query_lod, ${Feature.derivatives}`, lodQuery],
  textureQueryLevels: [
    "queryLevels",
    "430 ARB_texture_query_levels",
    ({ shape }) => hasLevels(shape) && { result: INT, args: [] },
  ],
  textureSamples: [
    "samples",
    "450 ARB_shader_texture_image_samples",
    ({ shape }) => shape.multisampled && { result: INT, args: [] },
  ],
  textureSamplesIdenticalEXT: [
    "samplesIdentical",
    "EXT_shader_samples_identical",
    ({ shape }) => shape.multisampled && { result: BOOL, args: [["coordinate", ints(addressCount(shape))]] },
  ],
  texture4: [
    "gather",
    "AMD_texture_texture4",
    ({ name }) => name === "sampler2D" && { result: floats(4), args: [["coordinate", floats(2)]] },
  ],
};

/** In Vulkan, what needs no filtering also works on a texture alone. */
function withoutSampler(overload: Overload): Overload[] {
  const [sampler, ...rest] = overload.parameters;
  const texture = NAMED_TYPES.get(sampler.name.replace("sampler", "texture"));
  if (texture === undefined || !/^(texelFetch(Offset)?|texture(Size|QueryLevels|Samples))$/.test(overload.name))
    return [];
  const requirement =
    overload.name === "texelFetch" && texture.name.endsWith("Buffer") ? "vulkan" : "EXT_samplerless_texture_functions";
  return [createOverload({ ...overload, parameters: [texture, ...rest], requirement })];
}

function queryOverloads(text: string): Overload[] {
  if (!Object.hasOwn(QUERIES, text)) return [];
  const [action, requirement, signatureOf] = QUERIES[text];
  return SAMPLERS.flatMap((sampler) => {
    const signature = signatureOf(sampler);
    return signature ? [toOverload(text, sampler, action, signature, requirement)] : [];
  });
}

/** Empty if no texture function has this name. */
export function textureOverloads(text: string): Overload[] {
  const name = parseName(text);
  const overloads = name === null ? queryOverloads(text) : regularOverloads(text, name);
  return [...overloads, ...overloads.flatMap(withoutSampler)];
}

/** The everyday names, to suggest for a misspelt one. */
export const COMMON_TEXTURE_NAMES: readonly string[] = [
  ...["texture", "texture2D"].flatMap((stem) => [stem, `${stem}Proj`, `${stem}Lod`, `${stem}Grad`]),
  ...["textureCube", "textureCubeLod"],
  ...["textureOffset", "textureSize", "textureGather", "texelFetch", "texelFetchOffset", ...Object.keys(QUERIES)],
];
