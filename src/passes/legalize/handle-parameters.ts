import { Trait, type Type } from "../../lang/types.ts";
import { sortFunctions } from "../../ssa/calls.ts";
import { cloneFunction } from "../../ssa/clone.ts";
import type { Call, SsaFunction, SsaModule, Value } from "../../ssa/nodes.ts";
import { addressOf, forEachInstruction, isCopiedIn } from "../../ssa/queries.ts";
import type { Variable } from "../../tree/nodes.ts";
import { Rewriter } from "./rewrite.ts";

/** A handle, or an array of them, as a part of a uniform. */
interface Source {
  readonly variable: Variable;
  readonly path: readonly Value[];
}

function isHandle({ type }: { readonly type: Type }): boolean {
  return (type.traits & Trait.Opaque) !== 0;
}

/** `null` for a bindless handle. */
function sourceOf(value: Value): Source | null {
  const path: Value[] = [];
  let whole = value;
  while (whole.kind === "extract" || (whole.kind === "convert" && isHandle(whole.operands[0]))) {
    path.unshift(...whole.operands.slice(1));
    whole = whole.operands[0];
  }
  if (whole.kind !== "load") return null;
  const { ref, operands } = addressOf(whole);
  return ref.storage === "uniform" ? { variable: ref, path: [...operands, ...path] } : null;
}

class Binder {
  /** Grows as copies are made. */
  readonly reached: Set<SsaFunction>;
  private readonly module: SsaModule;
  private readonly copies = new Map<SsaFunction, Map<string, SsaFunction>>();

  constructor(module: SsaModule, main: SsaFunction) {
    this.module = module;
    this.reached = new Set([main]);
  }

  /** A copy of `callee` that reads these uniforms itself, and takes only their run-time indices. */
  private copyFor(callee: SsaFunction, sources: readonly (Source | null)[]): SsaFunction {
    const copy = cloneFunction(callee);
    const rewriter = new Rewriter(this.module, copy).atStart(copy.body);
    const values = [...copy.body.parameters];
    const declared = copy.parameters.filter(isCopiedIn);
    copy.body.parameters = values.filter((_, position) => sources[position] === null);
    copy.parameters = copy.parameters.filter((parameter) => !sources[declared.indexOf(parameter)]);
    for (const [position, source] of sources.entries()) {
      if (source === null) continue;
      const path = source.path.map((index) => {
        if (index.kind === "constant") return rewriter.constant(index.type, index.ref);
        const parameter = { ...declared[position], type: index.type, precision: index.precision, flags: 0 };
        copy.parameters.push(parameter);
        return rewriter.parameter(copy.body, parameter);
      });
      rewriter.substitute(values[position], rewriter.load(rewriter.address(source.variable, path)));
    }
    rewriter.finish();
    return copy;
  }

  private keyOf(source: Source | null): string {
    const indices = source?.path.map((index) => (index.kind === "constant" ? index.ref[0] : index.type.name));
    return source === null ? "" : `${this.module.globals.indexOf(source.variable)} ${indices}`;
  }

  private bind(call: Call): void {
    const sources = call.operands.map((operand) => (isHandle(operand) ? sourceOf(operand) : null));
    if (sources.every((source) => source === null)) return;
    const copies = this.copies.get(call.ref) ?? new Map<string, SsaFunction>();
    const key = sources.map((source) => this.keyOf(source)).join(";");
    const copy = copies.get(key) ?? this.copyFor(call.ref, sources);
    this.copies.set(call.ref, copies.set(key, copy));
    call.ref = copy;
    call.operands = [
      ...call.operands.filter((_, position) => sources[position] === null),
      ...sources.flatMap((source) => source?.path.filter((index) => index.kind !== "constant") ?? []),
    ];
  }

  visit(subject: SsaFunction): void {
    const rewriter = new Rewriter(this.module, subject);
    forEachInstruction(subject.body, (node) => {
      if (node.kind === "call") {
        this.bind(node);
        this.reached.add(node.ref);
      }
      const source = node.kind === "extract" && isHandle(node) ? sourceOf(node) : null;
      if (source !== null)
        rewriter.substitute(node, rewriter.before(node).load(rewriter.address(source.variable, source.path)));
    });
    rewriter.finish();
  }
}

/**
 * Copies a function for each set of uniforms that it is given as handles, so that every sampler, image and counter is
 * loaded straight from its uniform. Drops the functions that `main` does not reach. Comes after `flattenHandles`.
 */
export function bindHandleParameters(module: SsaModule): void {
  if (module.main === null) return;
  const binder = new Binder(module, module.main);
  for (const subject of binder.reached) binder.visit(subject);
  module.functions = [...binder.reached];
  sortFunctions(module);
}
