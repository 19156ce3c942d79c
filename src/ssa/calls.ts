import type { Call, SsaFunction, SsaModule } from "./nodes.ts";
import { forEachInstruction } from "./queries.ts";

export function calleesOf(caller: SsaFunction): Set<SsaFunction> {
  const callees = new Set<SsaFunction>();
  forEachInstruction(caller.body, (instruction) => {
    if (instruction.kind === "call") callees.add(instruction.ref);
  });
  return callees;
}

/** All that `roots` lead to, each after what it leads to. Call chains can be long, so this does not recurse. */
export function calleesFirst<Node>(roots: Iterable<Node>, callees: (caller: Node) => Iterable<Node>): Node[] {
  const order: Node[] = [];
  const seen = new Set<Node>();
  const path: { caller: Node; rest: Iterator<Node> }[] = [];
  const enter = (caller: Node): void => {
    if (!seen.has(caller)) path.push({ caller, rest: callees(caller)[Symbol.iterator]() });
    seen.add(caller);
  };
  for (const root of roots) {
    enter(root);
    while (path.length > 0) {
      const { caller, rest } = path[path.length - 1];
      const next = rest.next();
      if (next.done) {
        path.pop();
        order.push(caller);
      } else {
        enter(next.value);
      }
    }
  }
  return order;
}

/** Restores the order of `module.functions` after calls were added. */
export function sortFunctions(module: SsaModule): void {
  module.functions = calleesFirst(module.functions, calleesOf);
}

export function callsByCallee(module: SsaModule): Map<SsaFunction, Call[]> {
  const calls = new Map(module.functions.map((each): [SsaFunction, Call[]] => [each, []]));
  for (const { body } of module.functions) {
    forEachInstruction(body, (node) => {
      if (node.kind === "call") calls.get(node.ref)?.push(node);
    });
  }
  return calls;
}
