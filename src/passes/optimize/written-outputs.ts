import { Flag } from "../../lang/qualifiers.ts";
import { isNumeric } from "../../lang/types.ts";
import { invalidate } from "../../ssa/analyses/cache.ts";
import { Builder } from "../../ssa/builder.ts";
import { zeroOf } from "../../ssa/constants.ts";
import type { SsaModule, Value } from "../../ssa/nodes.ts";
import { stepType } from "../../ssa/queries.ts";
import type { Variable } from "../../tree/nodes.ts";
import { findAccesses } from "./accesses.ts";

function mustBeWritten({ storage, flags, name }: Variable): boolean {
  if (storage !== "out" || (flags & Flag.Written) === 0 || (flags & Flag.in) !== 0) return false;
  return (flags & Flag.BuiltIn) === 0 || /^gl_(Position|FragColor|FragData)$/.test(name);
}

/**
 * Drivers refuse some programs that have no statement at all to write an output, even one that never runs. Where the
 * last such statement has gone, the output, whose value is undefined, is set to zero.
 */
export function keepOutputsWritten(module: SsaModule): void {
  const { main, stage } = module;
  if (main === null || stage === "tess-control") return;
  const accesses = findAccesses(module);
  const builder = new Builder(module, main).atStart(main.body);
  for (const output of module.globals.filter(mustBeWritten)) {
    if ((accesses.get(output)?.stores.length ?? 0) > 0) continue;
    const path: Value[] = [];
    let { type } = output;
    while (!isNumeric(type)) {
      path.push(builder.int(0));
      type = stepType(type, path[0]);
    }
    builder.store(builder.address(output, path), builder.constant(type, zeroOf(type)));
    invalidate(main);
  }
}
