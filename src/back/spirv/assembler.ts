import { Capability } from "./enums.ts";
import { Op } from "./opcodes.ts";

/** The number by which instructions name a type, a value, a block or a function. */
export type Id = number;

export const MAGIC_NUMBER = 0x07230203;
/** An instruction's length is a field of 16 bits, and counts its first word. */
export const MAX_OPERANDS = 0xfffe;
const LONGEST_NAME = 1024;
const FIRST_CAPACITY = 16;
const NO_OPERANDS: readonly number[] = [];

/** `1.3` as the header has it. */
function versionWord(minor: number): number {
  return 0x10000 | (minor << 8);
}

/** The extension that brings each capability, and the minor version from which it needs none. */
const EXTENSIONS = new Map<number, readonly [name: string, coreSince?: number]>([
  [Capability.SubgroupBallotKHR, ["SPV_KHR_shader_ballot"]],
  [Capability.DrawParameters, ["SPV_KHR_shader_draw_parameters", 3]],
  [Capability.SubgroupVoteKHR, ["SPV_KHR_subgroup_vote"]],
  [Capability.MultiView, ["SPV_KHR_multiview", 3]],
  [Capability.AtomicStorageOps, ["SPV_KHR_shader_atomic_counter_ops"]],
  [Capability.SampleMaskPostDepthCoverage, ["SPV_KHR_post_depth_coverage"]],
  [Capability.StencilExportEXT, ["SPV_EXT_shader_stencil_export"]],
  [Capability.ShaderClockKHR, ["SPV_KHR_shader_clock"]],
  [Capability.ShaderViewportIndexLayerEXT, ["SPV_EXT_shader_viewport_index_layer"]],
  [Capability.ShaderViewportMaskNV, ["SPV_NV_viewport_array2"]],
  [Capability.ComputeDerivativeGroupQuadsKHR, ["SPV_NV_compute_shader_derivatives"]],
  [Capability.ComputeDerivativeGroupLinearKHR, ["SPV_NV_compute_shader_derivatives"]],
  [Capability.FragmentShaderSampleInterlockEXT, ["SPV_EXT_fragment_shader_interlock"]],
  [Capability.FragmentShaderPixelInterlockEXT, ["SPV_EXT_fragment_shader_interlock"]],
  [Capability.DemoteToHelperInvocation, ["SPV_EXT_demote_to_helper_invocation", 6]],
  [Capability.AtomicFloat32AddEXT, ["SPV_EXT_shader_atomic_float_add"]],
]);

/** Bytes, four to a word, with at least one zero after them. */
export function bytesToWords(bytes: ArrayLike<number>): number[] {
  const words = new Array<number>((bytes.length >> 2) + 1).fill(0);
  for (let index = 0; index < bytes.length; index++) words[index >> 2] |= bytes[index] << ((index & 3) * 8);
  return words;
}

export function utf8(text: string): number[] {
  const bytes: number[] = [];
  for (const character of text) {
    const code = character.codePointAt(0) || 0xfffd;
    if (code < 0x80) {
      bytes.push(code);
      continue;
    }
    const following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    bytes.push(((0xff80 >> following) & 0xff) | (code >> (6 * following)));
    for (let shift = 6 * (following - 1); shift >= 0; shift -= 6) bytes.push(0x80 | ((code >> shift) & 0x3f));
  }
  return bytes;
}

export function stringWords(text: string): number[] {
  return bytesToWords(utf8(text));
}

/** A run of instructions. */
export class Section {
  /** Only the first `length` are in use. */
  words = new Uint32Array(FIRST_CAPACITY);
  length = 0;

  /** Makes room for `count` more words, and gives the index of the first. */
  private extend(count: number): number {
    const start = this.length;
    this.length += count;
    if (this.length > this.words.length) {
      const larger = new Uint32Array(this.length * 2);
      larger.set(this.words);
      this.words = larger;
    }
    return start;
  }

  add(op: number, operands: readonly number[] = NO_OPERANDS): void {
    const start = this.extend(operands.length + 1);
    const { words } = this;
    words[start] = ((operands.length + 1) << 16) | op;
    for (let index = 0; index < operands.length; index++) words[start + 1 + index] = operands[index];
  }

  /** For an instruction that gives a value. */
  addValue(op: number, type: Id, id: Id, operands: readonly number[]): void {
    const start = this.extend(operands.length + 3);
    const { words } = this;
    words[start] = ((operands.length + 3) << 16) | op;
    words[start + 1] = type;
    words[start + 2] = id;
    for (let index = 0; index < operands.length; index++) words[start + 3 + index] = operands[index];
  }

  /** For an instruction that ends in an identifier, whose characters are each one byte. */
  addNamed(op: number, operands: readonly number[], name: string): void {
    const length = Math.min(name.length, LONGEST_NAME);
    const first = this.length;
    this.add(op, operands);
    const start = this.extend((length >> 2) + 1);
    const { words } = this;
    words[first] = ((this.length - first) << 16) | op;
    for (let index = 0; index < length; index++)
      words[start + (index >> 2)] |= name.charCodeAt(index) << ((index & 3) * 8);
  }

  /** Moves all of another section to the end of this one. */
  takeFrom(other: Section): void {
    const start = this.extend(other.length);
    this.words.set(other.words.subarray(0, other.length), start);
    other.length = 0;
  }
}

/** Gathers the sections of a module, which can be filled in any order. It knows nothing of GLSL. */
export class Assembler {
  /** The entry point and its modes. */
  readonly entry = new Section();
  readonly sources = new Section();
  /** Types, constants and global variables. */
  readonly declarations = new Section();
  readonly functions = new Section();
  /** The function that is being written. Its variables must come first, but are found on the way. */
  readonly variables = new Section();
  readonly body = new Section();
  private readonly names = new Section();
  private readonly decorations = new Section();
  private readonly capabilities = new Set<number>([Capability.Shader]);
  private readonly shared = new Map<string, Id>();
  private readonly keepsNames: boolean;
  /** Every id so far is less than this. */
  bound = 1;
  readonly glslInstructions: Id = this.newId();

  constructor(keepsNames: boolean) {
    this.keepsNames = keepsNames;
  }

  newId(): Id {
    return this.bound++;
  }

  require(capability: number): void {
    this.capabilities.add(capability);
  }

  name(target: Id, name: string): void {
    if (this.keepsNames && name !== "") this.names.addNamed(Op.Name, [target], name);
  }

  nameMember(struct: Id, index: number, name: string): void {
    if (this.keepsNames) this.names.addNamed(Op.MemberName, [struct, index], name);
  }

  decorate(target: Id, decoration: number, value?: number): void {
    this.decorations.add(Op.Decorate, value === undefined ? [target, decoration] : [target, decoration, value]);
  }

  decorateMember(struct: Id, index: number, decoration: number, value?: number): void {
    const operands = [struct, index, decoration];
    this.decorations.add(Op.MemberDecorate, value === undefined ? operands : [...operands, value]);
  }

  /** A type that is not the same as any other, so that it can be decorated. */
  newType(op: number, operands: readonly number[]): Id {
    const id = this.newId();
    this.declarations.add(op, [id, ...operands]);
    return id;
  }

  /** The one type with these operands. */
  sharedType(op: number, operands: readonly number[]): Id {
    const key = `${op} ${operands}`;
    const id = this.shared.get(key) ?? this.newType(op, operands);
    this.shared.set(key, id);
    return id;
  }

  /** A global variable, or a constant that can be decorated. */
  newGlobal(op: number, type: Id, operands: readonly number[]): Id {
    const id = this.newId();
    this.declarations.addValue(op, type, id, operands);
    return id;
  }

  /** The one constant with these operands. */
  sharedGlobal(op: number, type: Id, operands: readonly number[]): Id {
    const key = `${op} ${type} ${operands}`;
    let id = this.shared.get(key);
    if (id === undefined) {
      id = this.newGlobal(op, type, operands);
      this.shared.set(key, id);
    }
    return id;
  }

  private preamble(minorVersion: number): Section {
    const preamble = new Section();
    const extensions = new Set<string>();
    for (const capability of this.capabilities) {
      preamble.add(Op.Capability, [capability]);
      const [extension, coreSince = Infinity] = EXTENSIONS.get(capability) ?? [];
      if (extension !== undefined && minorVersion < coreSince) extensions.add(extension);
    }
    for (const extension of extensions) preamble.add(Op.Extension, stringWords(extension));
    preamble.add(Op.ExtInstImport, [this.glslInstructions, ...stringWords("GLSL.std.450")]);
    // Logical addressing, and the memory model of GLSL.
    preamble.add(Op.MemoryModel, [0, 1]);
    return preamble;
  }

  finish(minorVersion: number): Uint32Array {
    const { entry, sources, names, decorations, declarations, functions } = this;
    const sections = [this.preamble(minorVersion), entry, sources, names, decorations, declarations, functions];
    const header = [MAGIC_NUMBER, versionWord(minorVersion), 0, this.bound, 0];
    const binary = new Uint32Array(sections.reduce((sum, { length }) => sum + length, header.length));
    binary.set(header);
    let offset = header.length;
    for (const { words, length } of sections) {
      binary.set(words.subarray(0, length), offset);
      offset += length;
    }
    return binary;
  }
}
