/** A piglit test whose shaders are SPIR-V for Mesa itself. That has no names, so all goes by location and offset. */
import { disassemble, type SpirvOutput } from "../../../src/api/spirv.ts";
import type { Reflection } from "../../harness/compiler.ts";
import type { ShaderTest } from "../../readers/shader-test.ts";
import type { Stage } from "../../readers/stages.ts";
import { hostedCommand, requirementsForDesktop } from "./host.ts";
import { modulesOf } from "./output.ts";

const DEFAULT_SIZE = 250;
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export function sectionTitle(stage: Stage): string {
  return `${stage.replace("tess-", "tessellation ")} shader`;
}

export function spirvSections(output: SpirvOutput): string {
  return modulesOf(output)
    .map(({ stage, words }) => `[${sectionTitle(stage)} spirv]\n${disassemble(words)}`)
    .join("");
}

/** The entry that `name` is, or is an element of, and which element. */
function findEntry<Entry extends { name: string }>(
  entries: readonly Entry[],
  name: string,
): [Entry | undefined, number] {
  const [, stem = name, element = "0"] = /^(.*)\[(\d+)\]$/.exec(name) ?? [];
  return [entries.find((entry) => entry.name === name || entry.name === `${stem}[0]`), Number(element)];
}

function setUniform({ uniforms, uniformBlocks }: Reflection, type: string, name: string, values: string): string {
  const [uniform, element] = findEntry(uniforms, name);
  if (uniform === undefined || !uniform.active) return "";
  const block = uniformBlocks[uniform.blockIndex];
  if (block === undefined) return `uniform ${type} ${uniform.location + element} ${values}`;
  return [
    `block binding ${block.binding}`,
    `block offset ${uniform.offset + element * uniform.arrayStride}`,
    `block matrix stride ${uniform.matrixStride}`,
    `block row major ${Number(uniform.rowMajor)}`,
    `uniform ${type} 0 ${values}`,
  ].join("\n");
}

/** The model-view matrix is the identity throughout. */
function setProjection(reflection: Reflection, matrix: readonly number[]): string {
  const names = ["tepui_ProjectionMatrix", "tepui_ModelViewProjectionMatrix"];
  return names.map((name) => setUniform(reflection, "mat4", name, matrix.join(" "))).join("\n");
}

function directCommand(command: string, reflection: Reflection): string {
  const [verb, ...words] = hostedCommand(command, [reflection]).trim().split(/\s+/);
  if (verb === "uniform") return setUniform(reflection, words[0] ?? "", words[1] ?? "", words.slice(2).join(" "));
  if (verb !== "ortho") return [verb, ...words].join(" ");
  const [left = 0, right = DEFAULT_SIZE, bottom = 0, top = DEFAULT_SIZE] = words.map(Number);
  const [width, height] = [right - left, top - bottom];
  const shift = [-(right + left) / width, -(top + bottom) / height, 0, 1];
  return setProjection(reflection, [2 / width, 0, 0, 0, 0, 2 / height, 0, 0, 0, 0, -1, 0, ...shift]);
}

function directVertexData(text: string, { attributes }: Reflection): string {
  return text.replace(/^(?!#).*\/.*$/m, (header) =>
    header.replace(/(?<=^|\s)[^\s/]+(?=\/)/g, (name) => {
      const [attribute, element] = findEntry(attributes, name);
      return `${(attribute?.location ?? -1) + element}`;
    }),
  );
}

export function directTest(test: ShaderTest, output: SpirvOutput): string {
  const { reflection } = output;
  const textOf = (name: string): string => test.sections.find((section) => section.name === name)?.text ?? "";
  const vertexData = directVertexData(textOf("vertex data"), reflection);
  const commands = [
    setUniform(reflection, "mat4", "tepui_ModelViewMatrix", IDENTITY.join(" ")),
    setProjection(reflection, IDENTITY),
    ...test.commands.map((command) => directCommand(command, reflection)),
  ];
  return [
    `[require]\nSPIRV ONLY\n${requirementsForDesktop(test, textOf("require"))}`,
    spirvSections(output),
    vertexData && `[vertex data]\n${vertexData}`,
    `[test]\n${commands.join("\n")}\n`,
  ].join("\n");
}
