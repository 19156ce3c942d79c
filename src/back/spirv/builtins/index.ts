import type { BuiltIn } from "../../../ssa/nodes.ts";
import type { Id } from "../assembler.ts";
import type { FunctionWriter } from "../function-writer.ts";
import { MATH_WRITERS } from "./math.ts";
import { MEMORY_WRITERS } from "./memory.ts";
import { PIPELINE_WRITERS } from "./pipeline.ts";
import { SUBGROUP_WRITERS } from "./subgroups.ts";
import type { BuiltInWriter } from "./table.ts";
import { writeTextureCall } from "./textures.ts";

const WRITERS = new Map<string, BuiltInWriter>([
  ...MATH_WRITERS,
  ...MEMORY_WRITERS,
  ...PIPELINE_WRITERS,
  ...SUBGROUP_WRITERS,
  ["texture", writeTextureCall],
]);

/** Gives the id of the call's value, if it has one. */
export function writeBuiltIn(writer: FunctionWriter, node: BuiltIn): Id | null {
  const write = WRITERS.get(node.ref.operation);
  return write === undefined ? writer.context.refuse(`SPIR-V has no \`${node.ref.name}\``) : write(writer, node);
}
