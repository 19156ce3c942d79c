import type { StoredDraw, StoredTexture } from "./format.ts";
import { activeList, arrayTypeFor, type Gl, isWebGl2, typeNameOf } from "./gl.ts";
import { readTexture } from "./textures.ts";
import type { Tracker } from "./tracking.ts";

type StoredUniform = StoredDraw["uniforms"][number];

function readBlocks(gl: Gl, tracker: Tracker, program: object): StoredUniform[] {
  const length = isWebGl2(gl) ? gl.getProgramParameter(program, gl.ACTIVE_UNIFORM_BLOCKS) : 0;
  return Array.from({ length }, (_, index) => {
    const binding = gl.getActiveUniformBlockParameter(program, index, gl.UNIFORM_BLOCK_BINDING);
    const size = gl.getActiveUniformBlockParameter(program, index, gl.UNIFORM_BLOCK_DATA_SIZE);
    const start = gl.getIndexedParameter(gl.UNIFORM_BUFFER_START, binding);
    const contents = tracker.contentsOf(gl.getIndexedParameter(gl.UNIFORM_BUFFER_BINDING, binding));
    // A driver may leave out the padding at the end, which std140 has.
    const data = new Uint8Array(Math.ceil(size / 16) * 16);
    data.set(contents.subarray(start, start + size));
    return { name: gl.getActiveUniformBlockName<string>(program, index), data };
  });
}

export function readUniforms(gl: Gl, tracker: Tracker, program: object): Pick<StoredDraw, "uniforms" | "textures"> {
  const uniforms: StoredUniform[] = [];
  const textures = new Map<number, StoredTexture | null>();
  for (const { name: firstName, type, size } of activeList(gl, program, "uniforms")) {
    const typeName = typeNameOf(gl, type);
    for (let element = 0; element < size; element++) {
      const name = firstName.replace(/\[0\]$/, `[${element}]`);
      const location = gl.getUniformLocation(program, name);
      // The member of a block has none.
      if (location === null) continue;
      const value = gl.getUniform<number | boolean | ArrayLike<number | boolean>>(program, location);
      if (typeName.includes("SAMPLER")) {
        const unit = Number(value);
        if (!textures.has(unit)) textures.set(unit, readTexture(gl, tracker, unit, typeName));
        textures.get(unit)?.names.push(name);
      } else {
        const numbers = Array.from(typeof value === "object" ? value : [value], Number);
        uniforms.push({ name, data: new (arrayTypeFor(typeName))(numbers) });
      }
    }
  }
  return {
    uniforms: [...uniforms, ...readBlocks(gl, tracker, program)],
    textures: [...textures.values()].filter((texture) => texture !== null),
  };
}
