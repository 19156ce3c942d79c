import { Flag } from "../../lang/qualifiers.ts";
import { type Field, FLOAT, numericType, structType, type Type } from "../../lang/types.ts";
import { passInputsAsParameters } from "../../passes/legalize/inputs-as-parameters.ts";
import { copyPiece, wholeSlot } from "../../passes/legalize/pack-varyings.ts";
import { type Member, moveIntoFields } from "../../passes/legalize/rewrite.ts";
import { createField } from "../../passes/legalize/stored-types.ts";
import { Builder } from "../../ssa/builder.ts";
import { createSsaFunction, voidSignature } from "../../ssa/create.ts";
import type { Instruction, SsaFunction, Value } from "../../ssa/nodes.ts";
import { forEachInstruction, parentOf } from "../../ssa/queries.ts";
import { findOverload } from "../../ssa/typing.ts";
import { createVariable } from "../../tree/create.ts";
import type { Variable } from "../../tree/nodes.ts";
import type { BuiltInPort } from "./built-in-variables.ts";
import type { Coordinates } from "./coordinates.ts";
import type { Port } from "./ports.ts";
import type { Survey } from "./survey.ts";

/**
 * Makes `main` an entry point, which takes one struct and gives another. Where an input or output is exactly a field,
 * the code uses the field. Any other stays a private variable, which is copied at the start or the end.
 */

/** What stands before each field of the two structs, and each parameter. */
export type EntryAttributes = Map<Field | Variable, string>;

/** One of the two structs. */
interface Side {
  readonly port: Port;
  readonly builtIns: readonly BuiltInPort[];
  readonly owner: Variable;
}

const VEC4 = numericType("float", 4);

/** `main` itself if it returns only at its end, and otherwise a new function that calls it. */
function entryFunction({ module }: Survey, main: SsaFunction): SsaFunction {
  let returns = 0;
  forEachInstruction(main.body, ({ kind }) => {
    if (kind === "return") returns++;
  });
  if (returns === 1 && main.body.last?.kind === "return") return main;
  const entry = createSsaFunction(module, voidSignature("main"), main);
  const builder = new Builder(module, entry);
  builder.call(main, []);
  builder.return();
  main.name = "mainBody";
  module.functions.push(entry);
  module.main = entry;
  return entry;
}

export class Entry {
  private readonly found: Survey;
  private readonly coordinates: Coordinates;
  private readonly attributes: EntryAttributes;
  private readonly builder: Builder;
  /** The inputs and outputs that are exactly a field. */
  private readonly members = new Map<Variable, Member>();

  constructor(found: Survey, main: SsaFunction, coordinates: Coordinates, attributes: EntryAttributes) {
    this.found = found;
    this.coordinates = coordinates;
    this.attributes = attributes;
    this.builder = new Builder(found.module, entryFunction(found, main));
  }

  build(inputs: Port, outputs: Port, all: readonly BuiltInPort[]): void {
    const { module } = this.found;
    const builtIns = [...all];
    if (module.stage === "vertex" && !all.some(({ name }) => name === "position")) {
      const declared = module.globals.find(({ name }) => name === "gl_Position");
      builtIns.push({
        variable: declared ?? createVariable("gl_Position", VEC4, "out", this.builder),
        name: "position",
        type: VEC4,
      });
    }
    this.takeInput(this.side("in", inputs, builtIns));
    this.giveOutput(this.side("out", outputs, builtIns));
    moveIntoFields(module, this.members);
  }

  private side(storage: "in" | "out", port: Port, all: readonly BuiltInPort[]): Side {
    const { stage, settings } = this.found.module;
    const builtIns = all.filter(({ variable }) => variable.storage === storage);
    const fields: Field[] = [];
    const add = (name: string, type: Type, attributes: string): void => {
      fields.push(createField(name, type));
      this.attributes.set(fields[fields.length - 1], attributes);
    };
    for (const [index, { name, type }] of port.plan.slots.entries()) add(name, type, port.attributes[index]);
    for (const [index, { variable, name, type }] of builtIns.entries()) {
      const isInvariant =
        storage === "out" && name === "position" && (variable.flags & Flag.invariant || settings.allOutputsInvariant);
      const isFirst = builtIns.findIndex((other) => other.name === name) === index;
      if (isFirst) add(variable.name, type, `@builtin(${name}) ${isInvariant ? "@invariant " : ""}`);
    }
    const typeName = `${stage === "vertex" ? "Vertex" : "Fragment"}${storage === "in" ? "Input" : "Output"}`;
    return {
      port,
      builtIns,
      owner: createVariable(`${storage}put`, structType(typeName, fields), storage, this.builder),
    };
  }

  /** Gives the built-ins that must be copied, each with its field. Pieces that must be are copied here. */
  private connect({ port, builtIns, owner }: Side): [Variable, number][] {
    for (const piece of port.pieces) {
      const index = piece.path.length === 0 ? wholeSlot(port.plan, piece) : -1;
      if (index >= 0) this.members.set(piece.variable, { owner, index });
      else if (this.found.addresses.has(piece.variable)) copyPiece(this.builder, port.plan, owner, piece);
    }
    const names = [...new Set(builtIns.map(({ name }) => name))];
    const copied: [Variable, number][] = [];
    for (const { variable, name, type } of builtIns) {
      const index = port.plan.slots.length + names.indexOf(name);
      if (type === variable.type && !this.coordinates.changes(variable)) this.members.set(variable, { owner, index });
      else copied.push([variable, index]);
    }
    return copied;
  }

  /** Whether a function other than the entry point names a field of the struct. */
  private isShared(owner: Variable): boolean {
    for (const [variable, member] of this.members) {
      let region = member.owner === owner ? (this.found.addresses.get(variable)?.[0].region ?? null) : null;
      while (region?.owner) region = parentOf(region);
      if (region !== null && region !== this.builder.function.body) return true;
    }
    return false;
  }

  private converted(type: Type, value: Value): Value {
    return value.type === type ? value : this.builder.convert(type, value);
  }

  /** The masks of samples are arrays of one. */
  private pathInto({ type }: Variable): Value[] {
    return type.kind === "array" ? [this.builder.int(0)] : [];
  }

  private takeInput(side: Side): void {
    const { builder, found } = this;
    const { owner } = side;
    const entry = builder.function;
    builder.atStart(entry.body);
    for (const [variable, index] of this.connect(side)) {
      const given = builder.load(builder.address(owner, [builder.int(index)]));
      const value = this.coordinates.adjustInput(builder, variable, given);
      const address = builder.address(variable, this.pathInto(variable));
      builder.store(address, this.converted(address.type, value));
    }
    const pointCoord = found.module.globals.find(({ name }) => name === "gl_PointCoord");
    if (pointCoord !== undefined && found.addresses.has(pointCoord)) {
      builder.store(builder.address(pointCoord), builder.constant(pointCoord.type, [0.5, 0.5]));
    }
    if (owner.type.size === 0) return;
    // Unless it is shared, the addresses into the struct lead into the parameter itself.
    const isShared = this.isShared(owner);
    const parameter = isShared ? { ...owner, name: "given" } : owner;
    entry.parameters.push(parameter);
    const value = builder.parameter(entry.body, parameter);
    if (isShared) builder.atStart(entry.body).store(builder.address(owner), value);
  }

  /** GL clamps the colours of the fixed-function pipeline before it interpolates them. */
  private clampColor(variable: Variable): void {
    const { builder } = this;
    const clamp = findOverload("clamp", [VEC4, FLOAT, FLOAT], builder.module.dialect);
    if (clamp === undefined) return;
    const bounds = [0, 1].map((bound) => builder.constant(FLOAT, [bound]));
    builder.store(
      builder.address(variable),
      builder.builtIn(clamp, [builder.load(builder.address(variable)), ...bounds]),
    );
  }

  private giveOutput(side: Side): void {
    const { builder } = this;
    const { owner, port, builtIns } = side;
    const entry = builder.function;
    const end = entry.body.last as Instruction;
    builder.before(end);
    for (const { variable } of port.pieces) {
      if (variable.name.startsWith("gl_Front") && this.found.addresses.has(variable)) this.clampColor(variable);
    }
    for (const [variable, index] of this.connect(side)) {
      const address = builder.address(owner, [builder.int(index)]);
      builder.store(
        address,
        this.converted(address.type, builder.load(builder.address(variable, this.pathInto(variable)))),
      );
    }
    const position = builtIns.find(({ name }) => name === "position");
    if (position !== undefined) this.coordinates.adjustPosition(builder, position.variable);
    if (owner.type.size === 0) return;
    if (!this.isShared(owner)) entry.locals.push(owner);
    entry.returnType = owner.type;
    end.operands = [builder.load(builder.address(owner))];
  }
}

/** In a compute shader each input is a parameter of its own, so that WGSL sees which are the same for a whole group. */
export function buildComputeEntry(
  { module }: Survey,
  builtIns: readonly BuiltInPort[],
  attributes: EntryAttributes,
): void {
  passInputsAsParameters(
    module,
    builtIns.map(({ variable }) => variable),
  );
  for (const parameter of module.main?.parameters ?? []) {
    attributes.set(parameter, `@builtin(${builtIns.find(({ variable }) => variable.name === parameter.name)?.name}) `);
  }
}
