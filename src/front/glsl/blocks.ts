import { baseAlignment, byteSize, effectivePacking, fieldOffsets, isRowMajor } from "../../lang/memory-layout.ts";
import type { Packing } from "../../lang/qualifiers.ts";
import { AUXILIARY_FLAGS, Flag, INTERPOLATION_FLAGS, type Layout, MEMORY_FLAGS } from "../../lang/qualifiers.ts";
import { Feature, type Requirement } from "../../lang/requirements.ts";
import { ERROR, type Field, type StructType, structType, Trait, type Type } from "../../lang/types.ts";
import { createVariable } from "../../tree/create.ts";
import type { Statement, Variable } from "../../tree/nodes.ts";
import { quoted } from "../check/checker.ts";
import { isHandle } from "../check/targets.ts";
import { checkFeedback, withOutputDefaults } from "./feedback.ts";
import {
  checkComponent,
  checkFlat,
  checkInterfaceField,
  checkInterfaceFlags,
  roleOf,
  typeOfOneVertex,
} from "./interface.ts";
import { SITES, type Site } from "./layout-table.ts";
import { resolveLayout } from "./layouts.ts";
import { checkNewName, declareName, reportRedefinition } from "./names.ts";
import type { Name, Parser } from "./parser.ts";
import { type Qualifiers, refuseFlags } from "./qualifiers.ts";
import { checkPerVertexField, redeclarePerVertex } from "./redeclarations.ts";
import { createField, parseArraySizes, parseFields, registerAggregate } from "./types.ts";
import { checkBinding } from "./uniforms.ts";
import { checkSized } from "./variables.ts";

/** Interface blocks. */

type BlockStorage = "in" | "out" | "uniform" | "buffer";

interface BlockKind {
  readonly requirement: Requirement;
  readonly sites: readonly Site[];
  readonly fieldSites: readonly Site[];
  /** The qualifiers that the block may have, and those that its fields may. */
  readonly flags: number;
  readonly fieldFlags: number;
}

const IO_FLAGS = INTERPOLATION_FLAGS | AUXILIARY_FLAGS | Flag.invariant | Flag.precise;

const KINDS: Readonly<Record<BlockStorage, BlockKind>> = {
  uniform: {
    requirement: Feature.uniformBlocks,
    sites: ["uniformBlock"],
    fieldSites: ["bufferField"],
    flags: 0,
    fieldFlags: Flag.precise,
  },
  buffer: {
    requirement: Feature.storageBlocks,
    sites: ["bufferBlock"],
    fieldSites: ["bufferField"],
    flags: MEMORY_FLAGS,
    fieldFlags: MEMORY_FLAGS | Flag.precise,
  },
  in: {
    requirement: Feature.ioBlocks,
    sites: ["ioBlock"],
    fieldSites: ["ioField"],
    flags: Flag.patch,
    fieldFlags: IO_FLAGS,
  },
  out: {
    requirement: Feature.ioBlocks,
    sites: ["ioBlock", "output"],
    fieldSites: ["ioField", "output"],
    flags: Flag.patch,
    fieldFlags: IO_FLAGS,
  },
};

/** What is known of a block before its fields. */
interface Header {
  readonly storage: BlockStorage;
  readonly layout: Readonly<Layout>;
  readonly isPerVertex: boolean;
}

/** A field's own layout over what it takes from its block. */
function inheritLayout(parser: Parser, block: Readonly<Layout>, own: Readonly<Layout>, name: Name): Readonly<Layout> {
  const layout: Layout = {};
  for (const key of ["stream", "xfb_buffer"] as const) {
    if (own[key] !== undefined && own[key] !== (block[key] ?? 0))
      parser.error("bad-layout", name, `a field's \`${key}\` must be its block's`);
    if (block[key] !== undefined) layout[key] = block[key];
  }
  if (block.matrixOrder !== undefined) layout.matrixOrder = block.matrixOrder;
  if (block.align !== undefined) layout.align = block.align;
  return { ...layout, ...own };
}

function makeField(parser: Parser, header: Header, qualifiers: Qualifiers, name: Name, type: Type): Field {
  const { storage } = header;
  const kind = KINDS[storage];
  const isImage = (type.traits & Trait.Image) !== 0;
  if (qualifiers.storage === "shared" && storage === "buffer") {
    parser.require("tolerated", qualifiers, "`shared` on a field, where it means nothing,");
  } else if ((qualifiers.storage ?? storage) !== storage || qualifiers.subroutine !== null) {
    parser.error("bad-qualifier", qualifiers, `a field of this block can only be \`${storage}\``);
  }
  refuseFlags(
    parser,
    qualifiers,
    ~(kind.fieldFlags | (isImage ? MEMORY_FLAGS : 0)),
    `a field of this \`${storage}\` block`,
  );
  if (isHandle(parser, { type })) parser.error("bad-type", name, `a block cannot hold a ${quoted(type)}`);
  const own = resolveLayout(parser, qualifiers.layout, isImage ? [...kind.fieldSites, "image"] : kind.fieldSites);
  const layout = inheritLayout(parser, header.layout, own, name);
  if (storage === "in" || storage === "out") {
    checkInterfaceFlags(parser, qualifiers, storage);
    checkInterfaceField(parser, type, name);
    checkFlat(parser, storage, qualifiers.flags, type, name);
    checkComponent(parser, layout, type, (layout.location ?? header.layout.location) !== undefined, name);
    checkFeedback(parser, layout, type, name);
  }
  if (header.isPerVertex) checkPerVertexField(parser, name, type);
  else checkNewName(parser, name);
  const field = createField(parser, qualifiers, name, type, layout);
  return header.isPerVertex ? { ...field, flags: field.flags | Flag.BuiltIn } : field;
}

function offsetFault(field: Field, packing: Packing): string | undefined {
  const { offset, align } = field.layout;
  const alignment = baseAlignment(field.type, packing, isRowMajor(field));
  if ((offset ?? align) !== undefined && !packing.startsWith("std"))
    return "`offset` and `align` need `std140` or `std430`";
  if (align !== undefined && (align === 0 || (align & (align - 1)) !== 0)) return "`align` must be a power of two";
  return offset !== undefined && offset % alignment !== 0
    ? `this \`offset\` must be a multiple of ${alignment}`
    : undefined;
}

function checkOffsets(parser: Parser, block: Variable, type: StructType): void {
  const packing = effectivePacking(block, parser.dialect);
  const offsets = fieldOffsets(type, packing, false);
  const placed = type.fields.map((field, index) => ({ field, offset: offsets[index] }));
  // Only Vulkan lets offsets go out of order.
  if (parser.dialect.vulkan) placed.sort((a, b) => a.offset - b.offset);
  let previousEnd = 0;
  for (const { field, offset } of placed) {
    const overlaps = (field.layout.offset ?? offset) < previousEnd;
    const overlap = overlaps ? `this field cannot start before ${previousEnd}, where another ends` : undefined;
    const fault = offsetFault(field, packing) ?? overlap;
    if (fault !== undefined) parser.error("bad-layout", field, fault);
    previousEnd = offset + byteSize(field.type, packing, isRowMajor(field));
  }
}

function checkBlockArray(parser: Parser, block: Variable, type: Type): void {
  if (type.kind === "array" && type.element.kind === "array")
    parser.require("desktop", block, "an array of arrays of blocks");
}

function checkMemoryBlock(parser: Parser, block: Variable, type: StructType): void {
  const { layout, storage } = block;
  checkBlockArray(parser, block, block.type);
  if (type.fields.some((field) => (field.layout.offset ?? field.layout.align) !== undefined))
    checkOffsets(parser, block, type);
  checkBinding(parser, block, storage === "uniform" ? "maxUniformBufferBindings" : "maxShaderStorageBufferBindings");

  let fault: string | undefined;
  if (!layout.push_constant)
    fault = storage === "uniform" && layout.packing === "std430" ? "a uniform block cannot be `std430`" : undefined;
  else if ((layout.binding ?? layout.set) !== undefined) fault = "a push constant block has no `set` or `binding`";
  else if (block.type !== type) fault = "a push constant block cannot be an array";
  else if (parser.module.globals.some((other) => other.layout.push_constant))
    fault = "a stage can have only one push constant block";
  if (fault !== undefined) parser.error("bad-layout", block, fault);
}

function checkInterfaceBlock(parser: Parser, block: Variable, type: StructType, storage: "in" | "out"): void {
  const role = roleOf(parser, storage);
  if (role !== "varying") parser.error("bad-type", block, `${SITES[role]} cannot be a block`);
  if (type.fields.every((field) => field.flags & Flag.patch)) block.flags |= Flag.patch;
  const share = typeOfOneVertex(parser, block, storage);
  checkFeedback(parser, block.layout, share, block);
  if (share.kind === "array" && type.name === "gl_PerVertex")
    parser.error("bad-redeclaration", block, "`gl_PerVertex` has too many array sizes");
  checkBlockArray(parser, block, share);
  const located = type.fields.filter((field) => field.layout.location !== undefined).length;
  if (located > 0 && share.kind === "array")
    parser.error("bad-layout", block, "in an array of blocks, a field cannot have a `location`");
  if (block.layout.location !== undefined || located === type.fields.length || type.name === "gl_PerVertex") return;
  if (located > 0) parser.error("bad-layout", block, "give a `location` to the block, or to every field, or to none");
  else if (parser.dialect.vulkan)
    parser.error("missing-layout", block, "in Vulkan, this block needs `layout(location = …)`");
}

function checkFieldSizes(parser: Parser, block: Variable, { fields }: StructType): void {
  for (const field of fields.filter(({ type }) => type.traits & Trait.Unsized)) {
    const isLast = field === fields[fields.length - 1];
    const mayBeOpen =
      block.storage === "buffer"
        ? isLast || !parser.dialect.es
        : !parser.dialect.es || (field.flags & Flag.BuiltIn) !== 0;
    checkSized(parser, field.name, field.type, mayBeOpen, field);
  }
}

/** A block's name may be that of a block of another storage, but of nothing else. */
function declareBlockName(parser: Parser, name: Name, block: Variable): void {
  const key = `${block.storage} ${name.word.text}`;
  const earlier = parser.blocks.get(key);
  const binding = parser.scopes.own(name.word);
  const namesBlock = binding !== null && (binding.variable ?? binding.type ?? binding.functions) === null;
  if (earlier !== undefined) reportRedefinition(parser, name, earlier);
  else if (!namesBlock && name.word.text !== "gl_PerVertex") declareName(parser, name);
  parser.blocks.set(key, block);
}

function declareContents(parser: Parser, block: Variable, instance: Name | null, fields: readonly Field[]): void {
  if (instance !== null) declareName(parser, instance).variable = block;
  for (const field of instance === null ? fields : []) {
    const binding = declareName(parser, {
      word: parser.preprocessor.words.get(field.name),
      start: field.start,
      end: field.end,
    });
    binding.variable = block;
    binding.field = field;
  }
}

function parseHeader(parser: Parser, qualifiers: Qualifiers, name: Name): Header {
  const written = qualifiers.storage;
  const isValid = written !== null && written in KINDS && parser.function === null && qualifiers.subroutine === null;
  if (!isValid || qualifiers.precision !== null) {
    parser.error(
      "bad-qualifier",
      qualifiers,
      "a block must be global, and `uniform`, `buffer`, `in` or `out`, with no precision",
    );
  }
  const storage = isValid ? (written as BlockStorage) : "uniform";
  const kind = KINDS[storage];
  parser.require(kind.requirement, name, `a block of \`${storage}\` variables`);
  refuseFlags(parser, qualifiers, ~kind.flags, "this block");
  let layout = resolveLayout(parser, qualifiers.layout, kind.sites);
  if (storage === "in" || storage === "out") {
    checkInterfaceFlags(parser, qualifiers, storage);
    if (storage === "out") layout = withOutputDefaults(parser, layout);
  } else if (!layout.push_constant) {
    const { samplerBinding, imageBinding, ...defaults } = parser.defaults[storage];
    layout = { ...defaults, ...layout };
  }
  return { storage, layout, isPerVertex: name.word.text === "gl_PerVertex" };
}

export function parseBlock(parser: Parser, qualifiers: Qualifiers): Statement {
  const name = parser.takeName();
  const header = parseHeader(parser, qualifiers, name);
  const { storage } = header;
  const fields: Field[] = [];
  const isWhole = parseFields(parser, "block", fields, (...field) => makeField(parser, header, ...field));
  const type = registerAggregate(parser, structType(name.word.text, fields, "block"), name);
  const instance = parser.at("name") && parser.peek().kind !== "name" ? parser.takeName() : null;
  if (instance !== null) parser.require("150 es tolerated", instance, "an instance name");
  const declared = instance === null ? type : parseArraySizes(parser, isWhole ? type : ERROR);
  const block = createVariable(instance?.word.text ?? "", declared, storage, parser.locate(name));
  block.flags = qualifiers.flags;
  block.layout = header.layout;
  if (isWhole && !(declared.traits & Trait.Error)) {
    if (storage === "in" || storage === "out") checkInterfaceBlock(parser, block, type, storage);
    else checkMemoryBlock(parser, block, type);
    checkFieldSizes(parser, block, type);
    checkSized(parser, block.name, block.type, !parser.dialect.es || parser.perVertexArrays.has(block), block);
  }
  declareBlockName(parser, name, block);
  if (header.isPerVertex) redeclarePerVertex(parser, block, name);
  else declareContents(parser, block, instance, fields);
  parser.module.globals.push(block);
  parser.expectSemicolon();
  const declarators = [{ variable: block, initializer: null }];
  return { kind: "declaration", struct: null, declarators, start: qualifiers.start, end: parser.previousEnd };
}
