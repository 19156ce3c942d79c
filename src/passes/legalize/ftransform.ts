import { NOWHERE } from "../../base/sources.ts";
import { Flag, type Storage } from "../../lang/qualifiers.ts";
import { numericType, type Type } from "../../lang/types.ts";
import type { SsaModule } from "../../ssa/nodes.ts";
import { createVariable } from "../../tree/create.ts";
import type { Variable } from "../../tree/nodes.ts";
import { rewrite } from "./rewrite.ts";

function builtIn(module: SsaModule, name: string, type: Type, storage: Storage): Variable {
  let variable = module.globals.find((each) => each.name === name);
  if (variable === undefined) {
    variable = createVariable(name, type, storage, { sources: module.sources, start: NOWHERE, end: NOWHERE });
    variable.flags = Flag.BuiltIn;
    module.globals.push(variable);
  }
  return variable;
}

/** Writes `ftransform()` as `gl_ModelViewProjectionMatrix * gl_Vertex`. */
export function expandFtransform(module: SsaModule): void {
  if (module.stage !== "vertex" || module.dialect.es) return;
  rewrite(module, (node, rewriter) => {
    if (node.kind !== "builtin" || node.ref.operation !== "ftransform") return;
    const [matrix, vertex] = [
      builtIn(module, "gl_ModelViewProjectionMatrix", numericType("float", 4, 4), "uniform"),
      builtIn(module, "gl_Vertex", node.type, "in"),
    ].map((variable) => rewriter.before(node).load(rewriter.address(variable)));
    rewriter.replace(node, [rewriter.binary("*", matrix, vertex)]);
  });
}
