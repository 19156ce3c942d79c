import { Flag } from "../../lang/qualifiers.ts";
import { numericType, type StructType, type Type } from "../../lang/types.ts";
import type { Expression, Index, Member, Swizzled, Variable } from "../../tree/nodes.ts";
import type { Address, Value } from "../nodes.ts";
import { constantNumber, stepType } from "../queries.ts";
import { pathPrecision } from "../typing.ts";
import type { Lowering } from "./context.ts";
import { foldedValue, lowerExpression } from "./expressions.ts";

/** A part of a variable or of a value, with its indices already evaluated, so that it can be read and then written. */
export interface Place {
  readonly root: Variable | Value;
  readonly path: Value[];
  /** Of what lies at the end of the path. */
  type: Type;
  /** The components taken from that, if it is a vector or scalar. */
  components: readonly number[] | null;
  isPrecise: boolean;
  /** Made at the first access, and shared by the next. */
  address: Address | null;
}

type Selection = Index | Member | Swizzled;

function isSelection(node: Expression): node is Selection {
  return node.kind === "index" || node.kind === "member" || node.kind === "swizzle";
}

function isVariable(root: Variable | Value): root is Variable {
  return "storage" in root;
}

export function placeOf(root: Variable | Value): Place {
  const isPrecise = isVariable(root) && (root.flags & Flag.precise) !== 0;
  return { root, path: [], type: root.type, components: null, isPrecise, address: null };
}

export function step(place: Place, index: Value): void {
  place.path.push(index);
  place.type = stepType(place.type, index);
}

function takeComponents(place: Place, components: readonly number[]): void {
  const earlier = place.components;
  place.components = earlier === null ? components : components.map((component) => earlier[component]);
}

function takeIndex(context: Lowering, place: Place, node: Index): void {
  const { builder } = context;
  const index = lowerExpression(context, node.operands[1]);
  const base = node.operands[0].type;
  const known = constantNumber(index) ?? -1;
  const { components } = place;
  if (base.kind === "vector" && known >= 0 && known < base.rows) {
    takeComponents(place, [known]);
  } else if (components === null) {
    step(place, index);
  } else {
    // `v.zyx[i]` is `v[ivec3(2, 1, 0)[i]]`.
    const table = builder.from(node).constant(numericType("int", components.length), components);
    const component = builder.extract(table, [index]);
    // The name makes it a variable when raised: Mesa writes a patch output wrongly through the nested index.
    component.name = "component";
    if (place.type.kind === "vector") step(place, component);
    place.components = null;
  }
}

export function lowerPlace(context: Lowering, node: Expression): Place {
  const selections: Selection[] = [];
  let base = node;
  while (isSelection(base) && (base === node || foldedValue(context, base) === null)) {
    selections.push(base);
    base = base.operands[0];
  }
  const variable = base.kind === "variable" && foldedValue(context, base) === null ? base.ref : null;
  const place = placeOf(variable ?? lowerExpression(context, base));
  for (const selection of selections.reverse()) {
    if (selection.kind === "swizzle") {
      takeComponents(place, selection.ref.components);
    } else if (selection.kind === "index") {
      takeIndex(context, place, selection);
    } else {
      place.isPrecise ||= (selection.ref.flags & Flag.precise) !== 0;
      step(place, context.builder.int((place.type as StructType).fields.indexOf(selection.ref)));
    }
  }
  return place;
}

/** The address of a place in memory, leaving aside its components. */
export function addressOfPlace(context: Lowering, place: Place): Address {
  place.address ??= context.builder.address(context.memoryOf(place.root as Variable), place.path);
  return place.address;
}

/** The components of a place, or `null` if they are all of it in order. */
export function properComponents({ components, type }: Place): readonly number[] | null {
  const isWhole = components?.length === type.rows && components.every((component, index) => component === index);
  return isWhole ? null : components;
}

export function pickComponents(context: Lowering, whole: Value, components: readonly number[] | null): Value {
  if (components === null) return whole;
  if (whole.type.kind === "vector") return context.builder.swizzle(whole, components);
  return context.builder.construct(numericType(whole.type.scalar ?? "float", components.length), [whole]);
}

export function read(context: Lowering, place: Place): Value {
  const { builder } = context;
  const { root, path } = place;
  const value = isVariable(root) ? context.slots.find(root)?.value : root;
  let whole: Value;
  if (value === undefined) whole = builder.load(addressOfPlace(context, place));
  else whole = path.length === 0 ? value : builder.extract(value, path);
  return pickComponents(context, whole, properComponents(place));
}

/** Gives the value of the assignment. */
export function write(context: Lowering, place: Place, value: Value): Value {
  const { builder, slots } = context;
  const variable = place.root as Variable;
  const components = properComponents(place);
  const slot = slots.find(variable);
  if (slot !== undefined && place.path.length === 0 && components === null) {
    slots.set(slot, context.bind(variable, value));
    return slot.value;
  }
  context.settle(value, pathPrecision(variable, place.path));
  if (place.isPrecise) context.preciseValues.push(value);
  if (slot === undefined) {
    builder.store(addressOfPlace(context, place), value, components);
  } else {
    const changed = builder.insert(slot.value, value, place.path, components);
    changed.name = variable.name;
    slots.set(slot, changed);
  }
  return value;
}
