import { calleesOf } from "../../ssa/calls.ts";
import type { SsaFunction, SsaModule, Value } from "../../ssa/nodes.ts";
import { addressOf, forEachInstruction } from "../../ssa/queries.ts";
import type { Variable } from "../../tree/nodes.ts";
import { rewrite } from "./rewrite.ts";

/**
 * Makes inputs that nothing writes parameters of `main`, and of every function on the way to one that reads them.
 * Unlike a global, a parameter lets a target see that all invocations have the same value.
 */
export function passInputsAsParameters(module: SsaModule, inputs: readonly Variable[]): void {
  const needs = new Map<SsaFunction, Variable[]>();
  for (const subject of module.functions) {
    const read = new Set([...calleesOf(subject)].flatMap((callee) => needs.get(callee) ?? []));
    forEachInstruction(subject.body, (node) => {
      if (node.kind === "address") read.add(node.ref);
    });
    needs.set(
      subject,
      inputs.filter((input) => read.has(input)),
    );
  }
  const values = new Map<Variable, Value>();
  rewrite(
    module,
    (node, rewriter) => {
      if (node.kind === "call")
        node.operands.push(...(needs.get(node.ref) ?? []).flatMap((each) => values.get(each) ?? []));
      const whole = node.kind === "load" ? values.get(addressOf(node).ref) : undefined;
      if (whole === undefined) return;
      const path = addressOf(node).operands;
      rewriter.replace(node, [path.length === 0 ? whole : rewriter.before(node).extract(whole, path)]);
    },
    (subject, rewriter) => {
      for (const input of needs.get(subject) ?? []) {
        subject.parameters.push({ ...input, storage: "parameter" });
        values.set(input, rewriter.parameter(subject.body, input));
      }
    },
  );
  module.globals = module.globals.filter((variable) => !inputs.includes(variable));
}
