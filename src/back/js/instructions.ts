import type { Call, Control, Instruction, Terminator, Value } from "../../ssa/nodes.ts";
import { addressOf } from "../../ssa/queries.ts";
import { resolveAddress, runtimeLength, writeExtract, writeInsert, writeLoad, writeStore } from "./access.ts";
import { isFormula, writeBuiltIn } from "./builtins/index.ts";
import type { Context } from "./context.ts";
import { writeInHalves } from "./halves.ts";
import { writeBinary, writeConstruct, writeConvert, writeSelect, writeUnary, writeUndefined } from "./operators.ts";
import { isLarge, readScalar, writeScalar } from "./places.ts";

/** Rounds that an invocation may make after its pixel is dropped. A loop may have counted on `discard` to end. */
const ROUNDS_AFTER_DISCARD = 256;

/** Makes the lane a helper. */
export function writeDemote({ writer, budget, memory }: Context): void {
  writer.line("machine.live &= ~(1 << lane);");
  writer.line(writeScalar(budget, `min(${readScalar(budget)}, ${ROUNDS_AFTER_DISCARD})`));
  const isHelper = memory.supplied.get("gl_HelperInvocation");
  if (isHelper !== undefined) writer.line(writeScalar(isHelper, "true"));
}

/** An instruction that does not steer control. */
type Operation = Exclude<Instruction, Control | Terminator | Call>;

/** Whether an operation gives the same value in every invocation, and does no harm where it is not reached. */
function dependsOnlyOnUniforms({ values, options }: Context, node: Operation): boolean {
  const isFixed = (value: Value): boolean => values.isFixed(value);
  switch (node.kind) {
    case "unary":
    case "binary":
    case "select":
    case "convert":
      return node.operands.every(isFixed);
    case "builtin":
      return isFormula(node.ref) && node.operands.every(isFixed);
    case "load": {
      const { ref, operands } = addressOf(node);
      const isSafe = (index: Value): boolean => (options.reportIndices ? index.kind === "constant" : isFixed(index));
      return ref.storage === "uniform" && !isLarge(node.type) && operands.every(isSafe);
    }
    default:
      return false;
  }
}

export function writeInstruction(context: Context, node: Operation): void {
  const { writer, options } = context;
  const writePlain = (): void => writeOperation(context, node);
  const write = options.mediump === 16 ? (): void => writeInHalves(context, node, writePlain) : writePlain;
  if (writer.canHoist && dependsOnlyOnUniforms(context, node)) writer.hoist(write);
  else write();
}

function writeOperation(context: Context, node: Operation): void {
  const { values } = context;
  switch (node.kind) {
    case "undefined":
      writeUndefined(context, node);
      break;
    case "unary":
      writeUnary(context, node);
      break;
    case "binary":
      writeBinary(context, node);
      break;
    case "select":
      writeSelect(context, node);
      break;
    case "convert":
      writeConvert(context, node);
      break;
    case "construct":
      writeConstruct(context, node);
      break;
    case "swizzle": {
      const scalars = values.peek(node.operands[0]) as readonly string[];
      const chosen = node.ref.map((component) => scalars[component]);
      values.set(node, chosen);
      break;
    }
    case "extract":
      writeExtract(context, node);
      break;
    case "insert":
      writeInsert(context, node);
      break;
    case "address":
      // It is worked out where it is used.
      break;
    case "load":
      writeLoad(context, node);
      break;
    case "store":
      writeStore(context, node);
      break;
    case "length":
      values.compute(node, [runtimeLength(resolveAddress(context, addressOf(node)))]);
      break;
    case "builtin":
      writeBuiltIn(context, node);
      break;
    case "demote":
      writeDemote(context);
      break;
  }
}
