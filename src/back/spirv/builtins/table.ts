import type { BuiltIn } from "../../../ssa/nodes.ts";
import type { Id } from "../assembler.ts";
import type { FunctionWriter } from "../function-writer.ts";

/** Gives the id of the call's value, if it has one. */
export type BuiltInWriter = (writer: FunctionWriter, node: BuiltIn) => Id | null;

/** By `Overload.operation`. */
export type WriterTable = readonly (readonly [operation: string, write: BuiltInWriter])[];

export function argumentIds(writer: FunctionWriter, node: BuiltIn, first = 0): Id[] {
  return node.operands.slice(first).map((operand) => writer.idOf(operand));
}

/** For a function that is one instruction with the same operands. */
export function direct(op: number, capability?: number): BuiltInWriter {
  return (writer, node) => {
    if (capability !== undefined) writer.context.assembler.require(capability);
    if (node.type.kind !== "void") return writer.emit(op, node.type, argumentIds(writer, node));
    writer.body.add(op, argumentIds(writer, node));
    return null;
  };
}
