import { failedBuild, type Reflection } from "../harness/compiler.ts";
import { fail, failOnAny, type Outcome, type Suite } from "../harness/suite.ts";
import { type PiglitEntry, readPiglitIndex } from "../readers/piglit.ts";
import { fieldDifferences } from "./fields.ts";
import { buildShaderTest, readPiglitFile, readShaderTest } from "./piglit-device.ts";

const queryVerbs = ["active uniform", "verify program_interface_query"];

export const piglitReflection: Suite = {
  name: "piglit-reflection",
  description: "piglit's active-uniform and program-interface checks hold against our reflection",
  target: { percent: 100 },
  data: "suites/piglit",
  tests: ({ folder }) =>
    readPiglitIndex(folder)
      .filter((entry) => entry.verbs.some((verb) => queryVerbs.includes(verb)))
      .map((entry) => ({
        id: entry.path,
        place: entry.file,
        run: () => checkQueries(entry),
        show: () => readPiglitFile(entry),
      })),
};

/** For each GL property: the field of our reflection that holds it, and how piglit spells its value. */
const properties = new Map<string, { field: string; parse: (text: string) => unknown }>([
  ["GL_UNIFORM_TYPE", { field: "glType", parse: (text) => text.replace(/^GL_/, "") }],
  ["GL_UNIFORM_SIZE", { field: "size", parse: Number }],
  ["GL_UNIFORM_OFFSET", { field: "offset", parse: Number }],
  ["GL_UNIFORM_ARRAY_STRIDE", { field: "arrayStride", parse: Number }],
  ["GL_UNIFORM_MATRIX_STRIDE", { field: "matrixStride", parse: Number }],
  ["GL_UNIFORM_IS_ROW_MAJOR", { field: "rowMajor", parse: (text) => text !== "0" }],
  ["GL_BUFFER_DATA_SIZE", { field: "dataSize", parse: Number }],
  ["GL_LOCATION_COMPONENT", { field: "component", parse: Number }],
]);

const interfaces = new Map<string, "uniforms" | "attributes" | "outputs" | "storageBlocks">([
  ["GL_UNIFORM", "uniforms"],
  ["GL_PROGRAM_INPUT", "attributes"],
  ["GL_PROGRAM_OUTPUT", "outputs"],
  ["GL_SHADER_STORAGE_BLOCK", "storageBlocks"],
]);

function checkQueries(entry: PiglitEntry): Outcome {
  const test = readShaderTest(entry);
  const queries = test.commands.filter((command) => queryVerbs.some((verb) => command.startsWith(verb)));
  const [built] = buildShaderTest(entry, test);
  if (built === undefined || queries.length === 0) return fail("the test has no shader or no query");
  if (!built.ok) return failedBuild(built);
  return failOnAny([...new Set(queries.flatMap((query) => answer(query, built.reflection)))]);
}

function answer(query: string, reflection: Reflection): string[] {
  const [verb, , ...operands] = query.split(/\s+/);
  const [interfaceName = "", name = "", propertyName = "", value = ""] =
    verb === "active" ? ["GL_UNIFORM", ...operands] : operands;
  const list = interfaces.get(interfaceName);
  const property = properties.get(propertyName);
  if (list === undefined || property === undefined) return [`the harness does not know the query "${query}"`];
  return fieldDifferences(reflection[list], name, { [property.field]: property.parse(value) });
}
