import { INT, type Type, VOID } from "../../lang/types.ts";
import type { BuiltInCall, Call, Expression, SubroutineCall, Variable } from "../../tree/nodes.ts";
import type { Value } from "../nodes.ts";
import { isCopiedIn, isCopiedOut, takesAddress } from "../queries.ts";
import { findOverload } from "../typing.ts";
import type { Lowering } from "./context.ts";
import { lowerInto } from "./control.ts";
import { convertTo, lowerExpression, operationPrecision, withPrecision } from "./expressions.ts";
import {
  addressOfPlace,
  lowerPlace,
  type Place,
  pickComponents,
  properComponents,
  read,
  step,
  write,
} from "./places.ts";

interface Arguments {
  readonly inputs: Value[];
  readonly outputs: { readonly place: Place; readonly type: Type }[];
}

function copyIn(context: Lowering, parameters: readonly Variable[], nodes: readonly Expression[]): Arguments {
  const args: Arguments = { inputs: [], outputs: [] };
  parameters.forEach((parameter, index) => {
    const node = nodes[index];
    if (isCopiedOut(parameter)) {
      const place = lowerPlace(context, node);
      args.outputs.push({ place, type: node.type });
      context.builder.from(node);
      if (isCopiedIn(parameter)) args.inputs.push(convertTo(context, parameter.type, read(context, place)));
    } else {
      const value = lowerExpression(context, node);
      context.settle(value, parameter.precision);
      args.inputs.push(value);
    }
  });
  return args;
}

function copyOut(context: Lowering, { outputs }: Arguments, results: readonly Value[]): void {
  outputs.forEach(({ place, type }, index) => {
    write(context, place, convertTo(context, type, results[index]));
  });
}

export function lowerCall(context: Lowering, node: Call): Value {
  const callee = context.outer.functions.get(node.ref);
  if (callee === undefined) throw new Error(`\`${node.ref.name}\` is called, but has no body`);
  const args = copyIn(context, node.ref.parameters, node.operands);
  const call = context.builder.from(node).call(callee, args.inputs);
  copyOut(context, args, call.results);
  return call;
}

/** A switch on the index that the uniform holds, with a direct call in each case. */
export function lowerSubroutineCall(context: Lowering, node: SubroutineCall): Value {
  const { builder } = context;
  const [uniform, ...nodes] = node.operands;
  const chosen = lowerExpression(context, uniform);
  const args = copyIn(context, node.ref.parameters, nodes);
  const candidates = context.outer.implementations.get(uniform.type) ?? [];
  builder.from(node);
  const labels = candidates.map(({ index }, position) => ({
    values: [index],
    isDefault: position === candidates.length - 1,
  }));
  const dispatch = builder.switch(
    builder.convert(INT, chosen),
    labels.length > 0 ? labels : [{ values: [], isDefault: true }],
  );
  const returned = node.type === VOID ? [] : [{ type: node.type, precision: node.precision, name: "" }];
  const models = [...returned, ...node.ref.parameters.filter(isCopiedOut)];
  dispatch.regions.forEach((region, position) => {
    lowerInto(context, region, () => {
      const call = candidates.length > 0 ? builder.call(candidates[position].callee, [...args.inputs]) : null;
      const values =
        call === null
          ? models.map(({ type, precision }) => builder.undefined(type, precision))
          : [...returned.map(() => call), ...call.results];
      builder.jump("break", dispatch, values);
    });
  });
  const results = models.map((model) => builder.result(dispatch, { ...model, name: "" }));
  copyOut(context, args, results.slice(returned.length));
  return returned.length > 0 ? results[0] : dispatch;
}

/** `interpolateAtCentroid(v.xy)` and the like: no address leads to several components, so it takes all of `v`. */
function interpolateWhole(context: Lowering, node: BuiltInCall, place: Place): Value {
  const { builder } = context;
  const rest = node.operands.slice(1).map((operand) => lowerExpression(context, operand));
  builder.from(node);
  const args = [addressOfPlace(context, place), ...rest];
  const types = args.map((argument) => argument.type);
  const overload = findOverload(node.ref.name, types, builder.module.dialect) ?? node.ref;
  return pickComponents(context, builder.builtIn(overload, args), properComponents(place));
}

export function lowerBuiltInCall(context: Lowering, node: BuiltInCall): Value {
  const { builder } = context;
  const overload = node.ref;
  const args: Arguments = { inputs: [], outputs: [] };
  for (let index = 0; index < node.operands.length; index++) {
    const operand = node.operands[index];
    if (overload.modes[index] === "out") {
      args.outputs.push({ place: lowerPlace(context, operand), type: operand.type });
    } else if (takesAddress(overload, index)) {
      const place = lowerPlace(context, operand);
      if (overload.modes[index] === "input") return interpolateWhole(context, node, place);
      const components = properComponents(place);
      if (components !== null) step(place, builder.int(components[0]));
      builder.from(operand);
      args.inputs.push(addressOfPlace(context, place));
    } else {
      args.inputs.push(lowerExpression(context, operand));
    }
  }
  const call = builder.from(node).builtIn(overload, args.inputs);
  // Where the result's precision is fixed or is a sampler's, it says nothing of the arguments.
  if (overload.precision === "highest") withPrecision(context, call, operationPrecision(node));
  copyOut(context, args, call.results);
  return call;
}
