import { NO_LAYOUT } from "../../lang/qualifiers.ts";
import { arrayType, INT, structType, Trait, UINT } from "../../lang/types.ts";
import type { Address, BuiltIn, SsaModule, Value } from "../../ssa/nodes.ts";
import { addressOf, constantNumber, isCopy, stepsOf } from "../../ssa/queries.ts";
import { findOverload } from "../../ssa/typing.ts";
import { createVariable } from "../../tree/create.ts";
import type { Variable } from "../../tree/nodes.ts";
import { type Rewriter, rewrite } from "./rewrite.ts";

const COUNTER_BYTES = 4;

/** The name of the storage block that stands for the atomic counter buffer at a binding. */
export function counterBlockName(binding: number): string {
  return `tepui_Counters${binding}`;
}

function indexOf(rewriter: Rewriter, address: Address): Value {
  let fixed = (address.ref.layout.offset ?? 0) / COUNTER_BYTES;
  const terms: Value[] = [];
  for (const { position, from } of stepsOf(address)) {
    const index = address.operands[position];
    const stride = from.kind === "array" ? from.element.size : 1;
    const known = constantNumber(index);
    if (known === null) terms.push(rewriter.binary("*", rewriter.convert(INT, index), rewriter.int(stride)));
    else fixed += known * stride;
  }
  return terms.reduce((sum, term) => rewriter.binary("+", sum, term), rewriter.int(fixed));
}

function onMemory(rewriter: Rewriter, node: BuiltIn, address: Address): Value {
  const uint = (value: number): Value => rewriter.constant(UINT, [value]);
  const atomic = (name: string, ...values: Value[]): Value => {
    const args = [address, ...values];
    const overload = findOverload(
      name,
      args.map(({ type }) => type),
      rewriter.module.dialect,
    );
    return rewriter.builtIn(overload ?? node.ref, args);
  };
  const values = node.operands.slice(1);
  const operation = node.ref.operation.slice("atomicCounter".length);
  switch (operation) {
    case "":
      return atomic("atomicAdd", uint(0));
    case "Increment":
      return atomic("atomicAdd", uint(1));
    case "Decrement":
      return rewriter.binary("-", atomic("atomicAdd", uint(2 ** 32 - 1)), uint(1));
    case "Subtract":
      return atomic("atomicAdd", rewriter.unary("-", values[0]));
    default:
      return atomic(`atomic${operation}`, ...values);
  }
}

/**
 * Turns the atomic counters of each binding into a storage block with the same bytes. `sizes` has each binding's size.
 * Comes after `bindHandleParameters`.
 */
export function countersToBuffers(module: SsaModule, sizes: ReadonlyMap<number, number>): void {
  if (sizes.size === 0) return;
  const blocks = new Map<number, Variable>();
  const blockFor = (counter: Variable): Variable => {
    const { binding = 0 } = counter.layout;
    let block = blocks.get(binding);
    if (block === undefined) {
      const type = arrayType(UINT, (sizes.get(binding) ?? 0) / COUNTER_BYTES);
      const field = { ...counter, name: "counters", type, flags: 0, layout: NO_LAYOUT };
      block = createVariable(
        `tepui_counters${binding}`,
        structType(counterBlockName(binding), [field], "block"),
        "buffer",
        counter,
      );
      block.layout = { packing: "std430" };
      blocks.set(binding, block);
    }
    return block;
  };
  rewrite(module, (node, rewriter) => {
    if (node.kind !== "builtin" || !node.ref.operation.startsWith("atomicCounter")) return;
    let [handle] = node.operands;
    while (isCopy(handle)) [handle] = handle.operands;
    if (handle.kind !== "load") return;
    const counter = addressOf(handle);
    rewriter.before(node);
    const address = rewriter.address(blockFor(counter.ref), [rewriter.int(0), indexOf(rewriter, counter)]);
    rewriter.replace(node, [onMemory(rewriter, node, address)]);
  });
  module.globals = [...module.globals.filter(({ type }) => (type.traits & Trait.Atomic) === 0), ...blocks.values()];
}
