/** All that one draw call needs beside its program, as plain data that belongs to no API. */
import type { Reflection } from "../../src/link/reflection.ts";
import { Random } from "../harness/random.ts";
import { type SceneTexture, texturesOf } from "./textures.ts";
import { plausibleUniform } from "./uniforms.ts";
import { type Shape, shapeOf } from "./values.ts";
import { attributeData, vertexCount } from "./vertices.ts";

export type { SceneLevel, SceneTexture } from "./textures.ts";

export interface SceneVariable extends Shape {
  /** As reflection has it: `bones[0]`, `lights[1].color`, `Block.member`. */
  readonly name: string;
  /** As GLSL spells it; for an array, that of an element. */
  readonly type: string;
  /** Element after element, or vertex after vertex; a matrix goes by columns. A boolean is 0 or 1. */
  readonly values: readonly number[];
}

export interface SceneBlock {
  readonly name: string;
  /** In the block's own layout. */
  readonly bytes: readonly number[];
  /** The same data, for a host that lays it out in another way. */
  readonly members: readonly SceneVariable[];
}

/** One instance is drawn without indices, culling, blending or depth test, onto RGBA8 that is cleared to zeros. */
export interface Scene {
  readonly width: number;
  readonly height: number;
  readonly mode: "triangles" | "points";
  readonly vertexCount: number;
  readonly attributes: readonly SceneVariable[];
  /** Those outside blocks, but for samplers. */
  readonly uniforms: readonly SceneVariable[];
  readonly blocks: readonly SceneBlock[];
  readonly textures: readonly SceneTexture[];
}

const side = 40;

/** A variable's values hang on its name and the seed alone, so they stay when other variables come or go. */
function randomFor(name: string, seed: number): Random {
  const hash = [...name].reduce((sum, letter) => (Math.imul(sum, 31) + letter.charCodeAt(0)) | 0, 0);
  return new Random(seed, hash);
}

function isSetByHost({ name, active }: { name: string; active: boolean }): boolean {
  return active && !name.startsWith("gl_");
}

function variableOf({ name, type, size }: Reflection["uniforms"][number], seed: number): SceneVariable {
  const shape = shapeOf(type);
  const random = randomFor(name, seed);
  const elements = Array.from({ length: size }, () => plausibleUniform(name, shape, random));
  return { name, type, ...shape, values: elements.flat().map(Math.fround) };
}

function blockOf(reflection: Reflection, index: number, seed: number): SceneBlock {
  const { name, dataSize } = reflection.uniformBlocks[index];
  const bytes = new DataView(new ArrayBuffer(Math.ceil(dataSize / 16) * 16));
  const members: SceneVariable[] = [];
  for (const uniform of reflection.uniforms.filter(({ blockIndex }) => blockIndex === index)) {
    const member = variableOf(uniform, seed);
    const { rows, columns, scalar } = member;
    for (const [at, value] of member.values.entries()) {
      const [row, column] = [at % rows, Math.floor(at / rows) % columns];
      const [major, minor] = uniform.rowMajor ? [row, column] : [column, row];
      const element = Math.floor(at / (rows * columns));
      const offset = uniform.offset + element * uniform.arrayStride + major * uniform.matrixStride + 4 * minor;
      if (scalar === "float") bytes.setFloat32(offset, value, true);
      else bytes.setInt32(offset, value, true);
    }
    members.push(member);
  }
  return { name, bytes: [...new Uint8Array(bytes.buffer)], members };
}

/** Give it the reflection of the source program. An optimized one may lack some of the scene's variables. */
export function createScene(reflection: Reflection, seed: number, mode: Scene["mode"] = "triangles"): Scene {
  const loose = reflection.uniforms.filter((uniform) => uniform.blockIndex < 0 && isSetByHost(uniform));
  const isSampler = ({ type }: { type: string }): boolean => type.includes("sampler");
  const attributes = reflection.attributes.filter(isSetByHost).map(({ name, type }) => {
    const shape = shapeOf(type);
    return { name, type, ...shape, values: attributeData(name, shape, randomFor(name, seed)).map(Math.fround) };
  });
  return {
    width: side,
    height: side,
    mode,
    vertexCount,
    attributes,
    uniforms: loose.filter((uniform) => !isSampler(uniform)).map((uniform) => variableOf(uniform, seed)),
    blocks: reflection.uniformBlocks.map((_, index) => blockOf(reflection, index, seed)),
    textures: loose.filter(isSampler).flatMap((uniform) => texturesOf(uniform, randomFor(uniform.name, seed))),
  };
}
