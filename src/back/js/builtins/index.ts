import type { Overload } from "../../../lang/overloads.ts";
import { FLOAT } from "../../../lang/types.ts";
import type { BuiltIn } from "../../../ssa/nodes.ts";
import type { Context } from "../context.ts";
import { cannotRun } from "../contract.ts";
import { readScalar, writeScalar } from "../places.ts";
import type { Probe } from "../probes.ts";
import { kindOf, wrap } from "../scalars.ts";
import { isDerivative } from "../survey.ts";
import { writeCounterCall, writeImageCall, writeMemoryAtomic } from "./atomics.ts";
import { BIT_FORMULAS } from "./bits.ts";
import { writeDerivative } from "./derivatives.ts";
import type { Procedure } from "./formula.ts";
import { EXACT_FORMULAS, MATH_FORMULAS } from "./math.ts";
import { ORDERING, PIPELINE_PROCEDURES } from "./pipeline.ts";
import { SUBGROUP_PROCEDURES } from "./subgroups.ts";
import { writeTextureCall } from "./textures.ts";

const FORMULAS = { ...EXACT_FORMULAS, ...MATH_FORMULAS, ...BIT_FORMULAS };
const PROCEDURES = { ...PIPELINE_PROCEDURES, ...SUBGROUP_PROCEDURES };

/** Neighbouring pixels often repeat an argument: they share a row, or a cell of some grid. */
function remember({ writer, memory }: Context, args: readonly string[], formula: () => string): string {
  const keys = args.map(() => memory.allocateFixed(FLOAT));
  const result = memory.allocateFixed(FLOAT);
  // A zero never matches, since it may have either sign and is what the keys start as.
  const differs = args.map((argument, index) => `${argument} !== ${readScalar(keys[index])} || ${argument} === 0`);
  writer.line(`if (${differs.join(" || ")}) {`);
  writer.line(writeScalar(result, formula()));
  for (const [index, key] of keys.entries()) writer.line(writeScalar(key, args[index]));
  writer.line("}");
  return readScalar(result);
}

const writeFormula: Procedure = (context, { ref: overload, operands }) => {
  const args = operands.map((operand) => context.values.scalars(operand));
  return FORMULAS[overload.operation](args, {
    overload,
    share: (expression) => context.writer.constant(expression),
    remember: (keys, formula) => remember(context, keys, formula),
  });
};

/** Whether a built-in only computes from its arguments. */
export function isFormula({ operation }: Overload): boolean {
  return Object.hasOwn(FORMULAS, operation);
}

export function procedureFor(overload: Overload): Procedure | undefined {
  const { operation } = overload;
  if (overload.texture !== null) return writeTextureCall;
  if (isFormula(overload)) return writeFormula;
  if (Object.hasOwn(PROCEDURES, operation)) return PROCEDURES[operation];
  if (isDerivative(overload)) return writeDerivative;
  if (overload.modes[0] === "atomic") return writeMemoryAtomic;
  if (operation.startsWith("atomicCounter")) return writeCounterCall;
  if (operation.startsWith("image")) return writeImageCall;
  return ORDERING.test(operation) ? () => [] : undefined;
}

/** A probe brings its own code, so that only a debugger's bundle has it. */
function isProbe(overload: Overload): overload is Probe {
  return "writeProbe" in overload;
}

export function writeBuiltIn(context: Context, node: BuiltIn): void {
  if (isProbe(node.ref)) {
    node.ref.writeProbe(context, node);
    return;
  }
  const procedure = procedureFor(node.ref);
  if (procedure === undefined) throw cannotRun(node, `it lacks \`${node.ref.name}\``);
  const scalars = [...procedure(context, node)];
  const isFloatSample = node.ref.texture?.action === "sample" && node.type.scalar === "float";
  const isExact = isFloatSample || Object.hasOwn(EXACT_FORMULAS, node.ref.operation);
  for (const result of [node, ...node.results]) {
    const own = scalars.splice(0, result.type.size);
    context.values.compute(result, isExact ? own : own.map((scalar) => wrap(scalar, kindOf(result.type))));
  }
}
