import { type CompiledStage, type SlotVariable, slotCount } from "../../back/js/contract.ts";
import { Flag, type Layout } from "../../lang/qualifiers.ts";
import { isPerVertex } from "../../lang/stages.ts";
import { hasFields, innermost, locationCount, type Type } from "../../lang/types.ts";

/** Finds, for each input slot of a stage, the output slot of the stage before it. */

/** An input or output, or a member of an input or output block, for one vertex. */
export interface Port {
  /** A block's member is `Block.member` or `Block[1].member`, but a built-in one has only its own name. */
  readonly name: string;
  readonly type: Type;
  readonly flags: number;
  readonly location: number | undefined;
  readonly layout: Readonly<Layout>;
  readonly active: boolean;
  readonly slot: number;
  /** From one vertex to the next, in an array with an element to each vertex; else 0. */
  readonly stride: number;
}

/** One slot that passes between stages. */
export interface Wire {
  readonly from: number;
  readonly fromStride: number;
  readonly to: number;
  readonly toStride: number;
}

function addPorts(ports: Port[], port: Port): void {
  const { type } = port;
  if (innermost(type).kind !== "block") {
    ports.push(port);
  } else if (type.kind === "array") {
    for (let index = 0; index < type.length; index++) {
      const location = port.location === undefined ? undefined : port.location + index * locationCount(type.element);
      const slot = port.slot + index * slotCount(type.element);
      addPorts(ports, { ...port, name: `${port.name}[${index}]`, type: type.element, location, slot });
    }
  } else if (hasFields(type)) {
    let { slot, location } = port;
    for (const field of type.fields) {
      location = field.layout.location ?? location;
      const name = field.name.startsWith("gl_") ? field.name : `${port.name}.${field.name}`;
      const layout = { ...port.layout, ...field.layout };
      ports.push({ ...port, name, type: field.type, flags: port.flags | field.flags, location, layout, slot });
      slot += slotCount(field.type);
      if (location !== undefined) location += locationCount(field.type);
    }
  }
}

function isPatch(variable: SlotVariable): boolean {
  const inner = innermost(variable.type);
  const flags = inner.kind === "block" ? variable.flags | inner.fields[0].flags : variable.flags;
  return (flags & Flag.patch) !== 0;
}

export function portsOf(stage: CompiledStage, storage: "in" | "out"): Port[] {
  const ports: Port[] = [];
  for (const variable of (storage === "in" ? stage.inputs : stage.outputs).variables) {
    const { flags, layout, active, slot } = variable;
    let { type } = variable;
    let stride = 0;
    if (type.kind === "array" && isPerVertex(stage.stage, storage) && !isPatch(variable)) {
      type = type.element;
      stride = slotCount(type);
    }
    const inner = innermost(type);
    const name = inner.kind === "block" ? inner.name : variable.name;
    addPorts(ports, { name, type, flags, location: layout.location, layout, active, slot, stride });
  }
  return ports;
}

/** The active port with one of these names. */
export function findPort(ports: readonly Port[], ...names: string[]): Port | undefined {
  return ports.find((port) => port.active && names.includes(port.name));
}

/** Writes a built-in input, if the stage reads it. */
export function setPort(slots: Float64Array, port: Port | undefined, value: number): void {
  if (port !== undefined) slots[port.slot] = value;
}

/** For each slot of a type, four times its location plus its component. */
function addressesOf(type: Type, location: number, component: number): number[] {
  if (type.kind === "array" || hasFields(type)) {
    const parts = type.kind === "array" ? Array<Type>(type.length).fill(type.element) : type.fields.map((f) => f.type);
    let next = location;
    return parts.flatMap((part) => {
      const addresses = addressesOf(part, next, component);
      next += locationCount(part);
      return addresses;
    });
  }
  const columns = Math.max(type.columns, 1);
  const slotsInColumn = slotCount(type) / columns;
  const step = type.scalar === "double" ? 2 : 1;
  const addresses: number[] = [];
  for (let column = 0; column < columns; column++) {
    const first = 4 * (location + (column * locationCount(type)) / columns) + component;
    for (let row = 0; row < slotsInColumn; row++) addresses.push(first + row * step);
  }
  return addresses;
}

/** Empty for a port with no location. */
export function portAddresses(port: Port): number[] {
  if (port.location === undefined) return [];
  const addresses = addressesOf(port.type, port.location, port.layout.component ?? 0);
  // Patch variables have locations of their own.
  return port.flags & Flag.patch ? addresses.map((address) => -1 - address) : addresses;
}

/** A stage's outputs, ready to be looked up. */
export class Outputs {
  readonly ports: readonly Port[];
  private readonly byName = new Map<string, Port>();
  private readonly byAddress = new Map<number, { slot: number; stride: number }>();

  constructor(stage: CompiledStage) {
    this.ports = portsOf(stage, "out").filter((port) => port.active);
    for (const port of this.ports) {
      this.byName.set(port.name, port);
      portAddresses(port).forEach((address, index) => {
        this.byAddress.set(address, { slot: port.slot + index, stride: port.stride });
      });
    }
  }

  find(name: string): Port | undefined {
    return this.byName.get(name);
  }

  /** Matches by location where both sides have one, else by name. Nothing feeds an input that has no match. */
  wiresTo(input: Port, name: string = input.name): Wire[] {
    const wires: Wire[] = [];
    const addWire = (from: number, fromStride: number, index: number): void => {
      wires.push({ from, fromStride, to: input.slot + index, toStride: input.stride });
    };
    portAddresses(input).forEach((address, index) => {
      const source = this.byAddress.get(address);
      if (source !== undefined) addWire(source.slot, source.stride, index);
    });
    const output = this.byName.get(name);
    if (wires.length > 0 || output === undefined) return wires;
    const count = Math.min(slotCount(output.type), slotCount(input.type));
    for (let index = 0; index < count; index++) addWire(output.slot + index, output.stride, index);
    return wires;
  }

  wiresToAll(inputs: readonly Port[]): Wire[] {
    return inputs.filter((input) => input.active).flatMap((input) => this.wiresTo(input));
  }
}

/** Copies one vertex. `index` counts only on a side that has an element to each vertex. */
export function copyVertex(wires: readonly Wire[], from: Float64Array, to: Float64Array, index: number): void {
  for (const wire of wires) to[wire.to + index * wire.toStride] = from[wire.from + index * wire.fromStride];
}
