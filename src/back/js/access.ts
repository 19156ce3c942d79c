import type { Located } from "../../base/sources.ts";
import { arrayStride } from "../../lang/memory-layout.ts";
import { type ArrayType, elementCount, hasFields, type Type, UNSIZED } from "../../lang/types.ts";
import type { Address, Extract, Insert, Load, Store, Value } from "../../ssa/nodes.ts";
import { addressOf, constantNumber, stepType } from "../../ssa/queries.ts";
import { type Context, siteOf, unlessHelper } from "./context.ts";
import { indexOf, isLarge, type Place, partCount, type Step, stepInto, writeScalar } from "./places.ts";
import { type Held, isPlace } from "./values.ts";

/** Reading and writing the parts of variables and of values. */

function reportIndex(context: Context, index: string, length: string | number, where: Located): void {
  if (!context.options.reportIndices) return;
  const report = `machine.outOfRange(lane, ${siteOf(context, where)}, ${index}, ${length});`;
  context.writer.line(`if (${index} < 0 || ${index} >= ${length}) ${report}`);
}

/** An index that is out of range becomes the nearest that is not. */
function safeStep(context: Context, type: Type, index: Value, where: Located): Step {
  const known = constantNumber(index);
  const count = partCount(type);
  if (known !== null && known >= 0 && known < count) return known;
  const code = context.writer.constant(context.values.scalar(index));
  reportIndex(context, code, count, where);
  return context.writer.constant(`${code} < 0 ? 0 : ${code} < ${count} ? ${code} : ${count - 1}`);
}

/** The elements of a run-time array that its buffer has room for. */
export function runtimeLength(place: Place): string {
  if (place.bytes === null) return String(partCount(place.type));
  const stride = arrayStride(place.type as ArrayType, place.bytes.packing, place.bytes.rowMajor);
  return `(max(${place.memory}.byteLength - (${indexOf(place)}), 0) / ${stride} | 0)`;
}

function stepAlong(context: Context, place: Place, index: Value, where: Located): Place {
  const { type } = place;
  if (type.kind !== "array" || type.length !== UNSIZED || place.bytes === null) {
    return stepInto(place, safeStep(context, type, index, where));
  }
  const code = context.values.scalar(index);
  reportIndex(context, code, runtimeLength(place), where);
  // As unsigned, a negative index lies past the end of any buffer.
  return stepInto(place, context.writer.constant(`${code} >>> 0`));
}

/** Where an address starts, and the rest of its path. The first steps into an array of blocks choose a buffer. */
function rootOf(context: Context, address: Address): [Place, readonly Value[]] {
  const block = context.memory.blockOf(address.ref);
  if (block === undefined) return [context.memory.placeOf(address.ref), address.operands];
  let { type } = address.ref;
  let buffer = String(block.buffer);
  let steps = 0;
  for (; type.kind === "array"; type = type.element) {
    buffer += ` + ${safeStep(context, type, address.operands[steps++], address)} * ${elementCount(type.element)}`;
  }
  const memory = context.writer.constant(`buffers[${buffer}] ?? NO_BYTES`);
  return [{ type, memory, laneStart: "", terms: "", offset: 0, bytes: block.bytes }, address.operands.slice(steps)];
}

export function resolveAddress(context: Context, address: Address): Place {
  const [root, path] = rootOf(context, address);
  return path.reduce((place, index) => stepAlong(context, place, index, address), root);
}

export function writeLoad(context: Context, load: Load): void {
  const place = resolveAddress(context, addressOf(load));
  const neverChanges = /^(uniforms|inputs|constants)$/.test(place.memory) && place.terms === "";
  context.values.set(load, neverChanges && isLarge(place.type) ? place : context.values.load(place));
}

function storeComponents(context: Context, place: Place, value: Value, components: readonly number[] | null): void {
  if (components === null) {
    context.values.store(place, context.values.peek(value));
    return;
  }
  for (const [index, scalar] of context.values.scalars(value).entries()) {
    context.writer.line(writeScalar(place.type.kind === "vector" ? stepInto(place, components[index]) : place, scalar));
  }
}

export function writeStore(context: Context, store: Store): void {
  const place = resolveAddress(context, addressOf(store));
  const write = (): void => storeComponents(context, place, store.operands[1], store.ref);
  if (place.bytes === null) write();
  else unlessHelper(context, write);
}

/** How many scalars come before a part. */
function scalarsBefore(type: Type, part: number): number {
  if (!hasFields(type)) return (part * type.size) / partCount(type);
  return type.fields.slice(0, part).reduce((sum, field) => sum + field.type.size, 0);
}

export function writeExtract(context: Context, extract: Extract): void {
  const { values, memory } = context;
  const [composite, ...path] = extract.operands;
  const isTable = composite.kind === "constant" && path.some((index) => index.kind !== "constant");
  let held: Held = isTable ? memory.constantPlace(composite.ref, composite.type) : values.peek(composite);
  let { type } = composite;
  for (const index of path) {
    const step = safeStep(context, type, index, extract);
    const partType = stepType(type, index);
    if (isPlace(held) || typeof step === "string") {
      held = stepInto(isPlace(held) ? held : values.inNewSlots(held, type), step);
    } else {
      const start = scalarsBefore(type, step);
      held = held.slice(start, start + partType.size);
    }
    type = partType;
  }
  const needsLoad = isPlace(held) && (!isLarge(type) || held.terms !== "");
  values.set(extract, needsLoad ? values.load(held as Place) : held);
}

export function writeInsert(context: Context, insert: Insert): void {
  const { values } = context;
  const [composite, part, ...path] = insert.operands;
  const held = values.peek(composite);
  if (isPlace(held)) {
    const result = values.inNewSlots(held, insert.type);
    const place = path.reduce((outer, index) => stepAlong(context, outer, index, insert), result);
    storeComponents(context, place, part, insert.ref);
    values.set(insert, result);
    return;
  }
  let { type } = composite;
  let start = 0;
  for (const index of path) {
    start += scalarsBefore(type, constantNumber(index) ?? 0);
    type = stepType(type, index);
  }
  const scalars = [...held];
  for (const [index, scalar] of (values.peek(part) as readonly string[]).entries()) {
    scalars[start + (insert.ref?.[index] ?? index)] = scalar;
  }
  values.set(insert, scalars);
}
