import { innermost, type Type } from "../../lang/types.ts";
import type { Address, Instruction, SsaModule, Value } from "../../ssa/nodes.ts";
import { addressOf, constantNumber } from "../../ssa/queries.ts";
import type { Variable } from "../../tree/nodes.ts";
import type { HandleOrigin } from "./flatten-handles.ts";
import { type Rewriter, rewrite, valuesOf } from "./rewrite.ts";

function isBlockArray({ storage, type }: Variable): boolean {
  return (storage === "uniform" || storage === "buffer") && type.kind === "array" && innermost(type).kind === "block";
}

function suffixesOf(type: Type): string[] {
  if (type.kind !== "array") return [""];
  const inner = suffixesOf(type.element);
  return Array.from({ length: type.length }, (_, index) => inner.map((suffix) => `[${index}]${suffix}`)).flat();
}

/** The same access, at another address. */
function repeatAt(rewriter: Rewriter, node: Instruction, address: Address): Value[] {
  const rest = node.operands.slice(1);
  if (node.kind === "store") return valuesOf(rewriter.store(address, rest[0], node.ref));
  if (node.kind === "builtin") return valuesOf(rewriter.builtIn(node.ref, [address, ...rest]));
  return [node.kind === "load" ? rewriter.load(address) : rewriter.length(address)];
}

/**
 * Makes each element of an array of uniform or storage blocks a variable of its own, named like `lights[1]`. An index
 * that is not constant becomes a `switch`.
 */
export function splitBlockArrays(module: SsaModule): ReadonlyMap<Variable, HandleOrigin> {
  const origins = new Map<Variable, HandleOrigin>();
  if (!module.globals.some(isBlockArray)) return origins;
  const elementsOf = new Map<Variable, Variable[]>();
  module.globals = module.globals.flatMap((whole) => {
    if (!isBlockArray(whole)) return [whole];
    const elements = suffixesOf(whole.type).map((suffix, position) => {
      const layout = { ...whole.layout };
      if (layout.binding !== undefined) layout.binding += position;
      const element = { ...whole, name: whole.name + suffix, type: innermost(whole.type), layout };
      origins.set(element, { whole, position });
      return element;
    });
    elementsOf.set(whole, elements);
    return elements;
  });

  rewrite(module, (node, rewriter) => {
    if (node.operands[0]?.kind !== "address") return;
    const { ref, operands: path } = addressOf(node);
    const elements = elementsOf.get(ref);
    if (elements === undefined) return;
    const build = (type: Type, depth: number, position: number): Value[] => {
      if (type.kind !== "array")
        return repeatAt(rewriter, node, rewriter.address(elements[position], path.slice(depth)));
      const enter = (index: number): Value[] => build(type.element, depth + 1, position * type.length + index);
      const known = constantNumber(path[depth]);
      if (known === null) return rewriter.forEachIndex(path[depth], type.length, enter);
      return enter(Math.max(0, Math.min(known, type.length - 1)));
    };
    rewriter.before(node);
    rewriter.replace(node, build(ref.type, 0, 0));
  });
  return origins;
}
