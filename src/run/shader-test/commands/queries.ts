import type { Reflection } from "../../../link/reflection.ts";
import { wrongName } from "../../arguments.ts";
import type { CommandTable, Machine } from "../machine.ts";
import { Verdict } from "../parse.ts";
import type { Words } from "../words.ts";

/** Commands that ask about the program. */

type ResourceList = "uniforms" | "attributes" | "outputs" | "uniformBlocks" | "storageBlocks" | "bufferVariables";

const INTERFACES: ReadonlyMap<string, ResourceList> = new Map([
  ["GL_UNIFORM", "uniforms"],
  ["GL_PROGRAM_INPUT", "attributes"],
  ["GL_PROGRAM_OUTPUT", "outputs"],
  ["GL_UNIFORM_BLOCK", "uniformBlocks"],
  ["GL_SHADER_STORAGE_BLOCK", "storageBlocks"],
  ["GL_BUFFER_VARIABLE", "bufferVariables"],
]);

/** The field of a reflected resource for each property, without `GL_` or `GL_UNIFORM_`. */
const PROPERTIES: ReadonlyMap<string, string> = new Map([
  ["TYPE", "glType"],
  ["SIZE", "size"],
  ["ARRAY_SIZE", "size"],
  ["OFFSET", "offset"],
  ["BLOCK_INDEX", "blockIndex"],
  ["ARRAY_STRIDE", "arrayStride"],
  ["MATRIX_STRIDE", "matrixStride"],
  ["IS_ROW_MAJOR", "rowMajor"],
  ["LOCATION", "location"],
  ["LOCATION_INDEX", "index"],
  ["LOCATION_COMPONENT", "component"],
  ["BUFFER_BINDING", "binding"],
  ["BUFFER_DATA_SIZE", "dataSize"],
  ["TOP_LEVEL_ARRAY_SIZE", "topLevelArraySize"],
  ["TOP_LEVEL_ARRAY_STRIDE", "topLevelArrayStride"],
]);

function query({ programs }: Machine, list: ResourceList, words: Words): void {
  const name = words.word("a name");
  const property = words.word("a property");
  const expected = words.word("a value");
  const resources = programs.flatMap((program): Reflection[ResourceList][number][] => program.reflection[list]);
  const resource = resources.find((candidate) => candidate.name === name || candidate.name === `${name}[0]`);
  if (resource === undefined) {
    const names = resources.map((candidate) => candidate.name);
    throw wrongName(`the program's ${list} do not include`, name, names);
  }
  const value = new Map(Object.entries(resource)).get(PROPERTIES.get(property.replace(/^GL_(UNIFORM_)?/, "")) ?? "");
  if (value === undefined) throw new Verdict("skip", `needs the query ${property}, which we do not have`);
  const actual = typeof value === "string" ? `GL_${value}` : `${Number(value)}`;
  if (actual !== expected)
    throw new Verdict("fail", `for ${property} of \`${name}\`, expected ${expected} but got ${actual}`);
}

export const QUERY_COMMANDS: CommandTable = {
  "active uniform": (machine, words) => query(machine, "uniforms", words),
  "verify program_interface_query": (machine, words) => query(machine, words.choice(INTERFACES), words),
  // Commands run only once the program has linked.
  "link success"(): void {},
  "link error"(): void {
    throw new Verdict("fail", "expected a link error, but the program links");
  },
};
