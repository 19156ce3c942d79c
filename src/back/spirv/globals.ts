import { effectivePacking, isRowMajor } from "../../lang/memory-layout.ts";
import { Flag } from "../../lang/qualifiers.ts";
import {
  arrayType,
  elementCount,
  FLOAT,
  innermost,
  numericType,
  type StructType,
  structType,
  Trait,
  type Type,
} from "../../lang/types.ts";
import { blockOf, isBuiltIn } from "../../link/declarations.ts";
import { createVariable } from "../../tree/create.ts";
import type { Variable } from "../../tree/nodes.ts";
import type { Id } from "./assembler.ts";
import { PER_VERTEX_MEMBERS, useBuiltIn } from "./built-in-variables.ts";
import type { ModuleContext } from "./context.ts";
import { decorateFlags, decoratePerVertex, decoratePort, decoratePortBlock, decorateWith } from "./decorations.ts";
import { Capability, Decoration, StorageClass } from "./enums.ts";
import { Op } from "./opcodes.ts";
import { type BufferLayout, isRelaxed } from "./types.ts";

/** Where a variable lies. */
export interface Memory {
  readonly id: Id;
  readonly storageClass: number;
  /** These two are for a uniform or storage block. */
  readonly layout?: BufferLayout;
  readonly struct?: Id;
  /** The members of `gl_PerVertex`, if that is what `id` is or is an array of. */
  readonly perVertex?: readonly string[];
  /** An array of arrays that is declared with one dimension, as Vulkan wants of descriptors. */
  readonly isFlattened?: boolean;
}

/** Declares global variables, each when it is first needed. */
export class Globals {
  /** What the entry point may have to list. */
  readonly declared: Memory[] = [];
  private readonly context: ModuleContext;
  private readonly memories = new Map<Variable, Memory>();
  private outputBlock: Memory | undefined;

  constructor(context: ModuleContext) {
    this.context = context;
  }

  uses(name: string): boolean {
    return [...this.memories.keys()].some((variable) => variable.name === name);
  }

  of(variable: Variable): Memory {
    let memory = this.memories.get(variable);
    if (memory === undefined) {
      const { context } = this;
      const user = context.place;
      if (!isBuiltIn(variable)) context.place = variable;
      memory = this.declare(variable);
      context.place = user;
      this.memories.set(variable, memory);
    }
    return memory;
  }

  private add(
    variable: Variable,
    storageClass: number,
    type: Id,
    initializer?: Id,
    parts: Partial<Memory> = {},
  ): Memory {
    const { assembler, types, hasPrecision } = this.context;
    const operands = initializer === undefined ? [storageClass] : [storageClass, initializer];
    const id = assembler.newGlobal(Op.Variable, types.pointer(storageClass, type), operands);
    assembler.name(id, variable.name);
    if (hasPrecision && isRelaxed(variable.type, variable.precision))
      assembler.decorate(id, Decoration.RelaxedPrecision);
    const memory = { id, storageClass, ...parts };
    this.declared.push(memory);
    return memory;
  }

  private declare(variable: Variable): Memory {
    const { types, constants } = this.context;
    const { type, storage, constant } = variable;
    if (storage === "uniform" || storage === "buffer") return this.resource(variable);
    if (type.traits & Trait.Opaque) this.context.refuse("SPIR-V has no bindless handles");
    if (storage === "in" || storage === "out") return this.port(variable);
    if (storage === "shared") return this.add(variable, StorageClass.Workgroup, types.of(type));
    const value = constant === null ? constants.zero(type) : constants.of(type, constant);
    return this.add(variable, StorageClass.Private, types.of(type), value);
  }

  /** `inner` under the array dimensions of `type`. */
  private dimensioned(type: Type, inner: Id): Id {
    return type.kind === "array" ? this.context.types.arrayOf(this.dimensioned(type.element, inner), type) : inner;
  }

  private port(variable: Variable): Memory {
    const { context } = this;
    const { types, assembler, module } = context;
    const storageClass = variable.storage === "in" ? StorageClass.Input : StorageClass.Output;
    const block = blockOf(variable);
    if (block?.name === "gl_PerVertex") return this.perVertex(variable, this.membersOfBlock(variable, block));
    if (block !== null) {
      const struct = types.struct(block, (index) => types.of(block.fields[index].type));
      assembler.decorate(struct, Decoration.Block);
      const memory = this.add(variable, storageClass, this.dimensioned(variable.type, struct));
      decoratePortBlock(context, memory.id, struct, variable);
      return memory;
    }
    if (isBuiltIn(variable)) useBuiltIn(context, variable.name);
    if (variable.storage === "out" && PER_VERTEX_MEMBERS.includes(variable.name)) {
      this.outputBlock ??= this.perVertex(createVariable("", FLOAT, "out", variable), this.membersOfOutputs());
      return this.outputBlock;
    }
    if (module.stage === "fragment" && variable.flags & Flag.in) {
      context.refuse(`SPIR-V cannot read the framebuffer through \`${variable.name}\``, "use a subpass input");
    }
    const memory = this.add(variable, storageClass, types.of(variable.type));
    decoratePort(context, memory.id, variable);
    return memory;
  }

  private membersOfBlock(variable: Variable, block: StructType): Variable[] {
    const fields = PER_VERTEX_MEMBERS.flatMap((member) => block.fields.filter(({ name }) => name === member));
    return fields.map((field) => ({ ...variable, ...field }));
  }

  /** Stages must agree on the block, so it has the usual members whether or not they are used. */
  private membersOfOutputs(): Variable[] {
    const { module, place } = this.context;
    const outputs = module.globals.filter(({ storage }) => storage === "out");
    const redeclared = outputs.map(blockOf).find((block) => block?.name === "gl_PerVertex");
    const usual = redeclared?.fields.map(({ name }) => name) ?? PER_VERTEX_MEMBERS.slice(0, module.dialect.es ? 2 : 4);
    const types = [numericType("float", 4), FLOAT, arrayType(FLOAT, 1), arrayType(FLOAT, 1)];
    return PER_VERTEX_MEMBERS.flatMap((name, index) => {
      const named = outputs.find((output) => output.name === name);
      return named ?? (usual.includes(name) ? createVariable(name, types[index], "out", place) : []);
    });
  }

  private perVertex(variable: Variable, members: readonly Variable[]): Memory {
    const { types, assembler } = this.context;
    const struct = types.struct(structType("gl_PerVertex", members, "block"), (index) => types.of(members[index].type));
    assembler.decorate(struct, Decoration.Block);
    const storageClass = variable.storage === "in" ? StorageClass.Input : StorageClass.Output;
    const perVertex = members.map(({ name }) => name);
    const memory = this.add(variable, storageClass, this.dimensioned(variable.type, struct), undefined, { perVertex });
    decoratePerVertex(this.context, memory.id, struct, members);
    return memory;
  }

  private resource(variable: Variable): Memory {
    const { context } = this;
    const { layout, type } = variable;
    const isNested = type.kind === "array" && type.element.kind === "array";
    // An array of arrays of images could not have its memory qualifiers.
    const isFlattened = isNested && (context.settings.vulkan || innermost(type).kind === "image");
    const shape = isFlattened ? arrayType(innermost(type), elementCount(type)) : type;
    const block = blockOf(variable);
    const memory = block === null ? this.plainUniform(variable, shape) : this.buffer(variable, block, shape);
    const { location, set, binding } = context.linkage.placements.get(variable) ?? {};
    const target = { id: memory.id };
    decorateWith(context, target, Decoration.Location, location);
    decorateWith(context, target, Decoration.DescriptorSet, set);
    decorateWith(context, target, Decoration.Binding, binding);
    decorateWith(context, target, Decoration.InputAttachmentIndex, layout.input_attachment_index);
    return { ...memory, isFlattened };
  }

  private plainUniform(variable: Variable, shape: Type): Memory {
    const { context } = this;
    const { assembler, types, constants } = context;
    const { type, layout } = variable;
    const inner = innermost(type);
    if (layout.samplerBinding === "bindless_sampler" || layout.imageBinding === "bindless_image") {
      context.refuse("SPIR-V has no bindless handles");
    }
    if (inner.kind === "atomic") {
      assembler.require(Capability.AtomicStorage);
      const counter = this.add(variable, StorageClass.AtomicCounter, types.of(shape));
      assembler.decorate(counter.id, Decoration.Offset, layout.offset ?? 0);
      return counter;
    }
    const innerId = inner.kind === "image" ? types.image(inner, layout.format) : types.of(inner);
    const initial = context.linkage.placements.get(variable)?.initial;
    const initializer = initial && constants.of(type, initial);
    const memory = this.add(variable, StorageClass.UniformConstant, this.dimensioned(shape, innerId), initializer);
    if (inner.kind === "image") decorateFlags(context, { id: memory.id }, variable.flags);
    return memory;
  }

  private buffer(variable: Variable, block: StructType, shape: Type): Memory {
    const { context } = this;
    const { assembler, types, module, settings } = context;
    const layout = { packing: effectivePacking(variable, module.dialect), rowMajor: isRowMajor(variable) };
    const struct = types.bufferStruct(block, layout);
    const isStorage = variable.storage === "buffer";
    const hasOwnClass = isStorage && (settings.minorVersion ?? 0) >= 3;
    assembler.decorate(struct, isStorage && !hasOwnClass ? Decoration.BufferBlock : Decoration.Block);
    for (const [member, field] of block.fields.entries()) {
      decorateFlags(context, { id: struct, member }, variable.flags | field.flags);
    }
    let storageClass: number = hasOwnClass ? StorageClass.StorageBuffer : StorageClass.Uniform;
    if (variable.layout.push_constant) storageClass = StorageClass.PushConstant;
    return this.add(variable, storageClass, this.dimensioned(shape, struct), undefined, { layout, struct });
  }
}
