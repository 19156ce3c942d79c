import { compileWithGlslang, glslang } from "../checkers/glslang.ts";
import { type RandomBlock, randomBlock } from "../generators/blocks.ts";
import { build, failedBuild } from "../harness/compiler.ts";
import { Random } from "../harness/random.ts";
import { fail, failOnAny, firstLine, type Outcome, type Suite, type Test } from "../harness/suite.ts";
import { readBlockLayout } from "../readers/spirv-layout.ts";
import type { ShaderSource } from "../readers/stages.ts";
import { fieldDifferences } from "./fields.ts";

const blockCount = 1000;
/** glslang is slow to start, so it gets this many blocks in one shader. We get them one at a time. */
const blocksPerShader = 20;

export const blockLayout: Suite = {
  name: "block-layout",
  description: "offsets and strides of random std140 and std430 blocks are those in glslang's SPIR-V",
  target: { percent: 100 },
  checkers: [glslang],
  tests({ seed }) {
    const blocks = Array.from({ length: blockCount }, (_, index) => randomBlock(new Random(seed, index), `B${index}`));
    return blocks.map((block, index): Test => {
      const first = index - (index % blocksPerShader);
      return {
        id: `seed${seed}/${String(index).padStart(4, "0")}`,
        run: () => checkLayout(block, blocks.slice(first, first + blocksPerShader)),
        show: () => shaderOf([block]).source,
      };
    });
  },
};

function shaderOf(blocks: readonly RandomBlock[]): ShaderSource {
  const declarations = blocks.map((block) => block.declaration).join("");
  return { stage: "compute", source: `#version 450\nlayout(local_size_x = 1) in;\n${declarations}void main() {}\n` };
}

async function checkLayout(block: RandomBlock, neighbours: readonly RandomBlock[]): Promise<Outcome> {
  const reference = await compileWithGlslang(shaderOf(neighbours));
  if (!reference.ok) return fail(`glslang refuses the generated blocks: ${firstLine(reference.log)}`, reference.log);
  const built = build([shaderOf([block])], { env: "gl" }, {});
  if (!built.ok) return failedBuild(built);

  const ours = block.storage === "uniform" ? built.reflection.uniforms : built.reflection.bufferVariables;
  const members = readBlockLayout(reference.spirv, block.name);
  const names = new Set(members.map((member) => block.memberPrefix + member.name));
  const ourNames = new Set(ours.map((variable) => variable.name));
  const differences = members.flatMap(({ name: memberName, topLevelArrayStride, ...layout }) => {
    const name = block.memberPrefix + memberName;
    if (block.storage === "uniform" || topLevelArrayStride === undefined) return fieldDifferences(ours, name, layout);
    // GL lists only the first element of a storage block's top-level array, and gives its stride.
    return /^\w+\[0\]/.test(memberName) ? fieldDifferences(ours, name, { ...layout, topLevelArrayStride }) : [];
  });
  const surplus = [...ourNames].filter((name) => !names.has(name)).map((name) => `${name} is not in the SPIR-V`);
  return failOnAny([...differences, ...surplus]);
}
