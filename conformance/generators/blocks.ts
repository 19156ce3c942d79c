/** Random std140 and std430 blocks. Nothing here knows the layout rules: explicit offsets leave room to spare. */
import type { Random } from "../harness/random.ts";

export interface RandomBlock {
  readonly name: string;
  readonly storage: "uniform" | "buffer";
  /** What GL puts before the names of its members. */
  readonly memberPrefix: string;
  /** Its structs and the block. Every global name starts with the block's, so that many fit in one shader. */
  readonly declaration: string;
}

interface MemberType {
  readonly name: string;
  /** Bytes that are enough under any layout. */
  readonly room: number;
  /** A multiple of this is a legal offset. */
  readonly alignment: number;
}

const largestAlignment = 32;
const largestRoom = 16384;
const deepestNesting = 3;

export function randomBlock(random: Random, name: string): RandomBlock {
  for (;;) {
    const writer = new BlockWriter(random, name);
    const block = writer.write();
    if (writer.room <= largestRoom) return block;
  }
}

class BlockWriter {
  room = 0;
  private readonly random: Random;
  private readonly name: string;
  private readonly structs: MemberType[] = [];
  private text = "";

  constructor(random: Random, name: string) {
    this.random = random;
    this.name = name;
  }

  write(): RandomBlock {
    const { random, name } = this;
    const storage = random.chance(60) ? "buffer" : "uniform";
    const qualifiers = [storage === "buffer" && random.chance(75) ? "std430" : "std140", "binding = 0"];
    qualifiers.push(...this.matrixOrder(25), ...this.align(10));
    const count = random.between(1, 7);
    const members = Array.from({ length: count }, (_, index) => {
      const isRuntimeSized = storage === "buffer" && index === count - 1 && random.chance(25);
      return this.blockMember(`${name}_m${index}`, isRuntimeSized);
    });
    const instance = random.chance(50) ? ` ${name}_instance` : "";
    this.text += `layout(${qualifiers.join(", ")}) ${storage} ${name} {\n${members.join("")}}${instance};\n`;
    return { name, storage, memberPrefix: instance === "" ? "" : `${name}.`, declaration: this.text };
  }

  private blockMember(name: string, isRuntimeSized: boolean): string {
    const type = this.type(0);
    const dimensions = this.dimensions();
    const isArray = dimensions.length > 0 || isRuntimeSized;
    const qualifiers = [...this.matrixOrder(30), ...this.align(12)];
    if (this.random.chance(15)) {
      const alignment = isArray ? largestAlignment : type.alignment;
      this.room = (Math.ceil(this.room / alignment) + this.random.below(4)) * alignment;
      qualifiers.push(`offset = ${this.room}`);
    }
    // The most that an `align` can add.
    this.room += roomOf(type, dimensions) + 128;
    const layout = qualifiers.length === 0 ? "" : `layout(${qualifiers.join(", ")}) `;
    return `  ${layout}${type.name} ${name}${isRuntimeSized ? "[]" : ""}${brackets(dimensions)};\n`;
  }

  private matrixOrder(percent: number): string[] {
    return this.random.chance(percent) ? [this.random.pick(["row_major", "row_major", "column_major"])] : [];
  }

  private align(percent: number): string[] {
    return this.random.chance(percent) ? [`align = ${2 ** this.random.between(0, 7)}`] : [];
  }

  private dimensions(): number[] {
    const count = this.random.pick([0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3]);
    return Array.from({ length: count }, () => this.random.between(1, count === 1 ? 5 : 3));
  }

  private type(depth: number): MemberType {
    const { random } = this;
    if (depth < deepestNesting && random.chance(22)) {
      return this.structs.length > 0 && random.chance(30) ? random.pick(this.structs) : this.struct(depth);
    }
    if (random.chance(30)) {
      const name = `${random.pick(["", "", "d"])}mat${random.between(2, 4)}x${random.between(2, 4)}`;
      return { name, room: 4 * largestAlignment, alignment: largestAlignment };
    }
    const scalar = random.pick(["float", "float", "double", "int", "uint", "bool"]);
    const width = random.pick([1, 1, 2, 3, 3, 4]);
    const name = width === 1 ? scalar : `${scalar === "float" ? "" : scalar[0]}vec${width}`;
    const alignment = (scalar === "double" ? 8 : 4) * (width === 3 ? 4 : width);
    return { name, room: largestAlignment, alignment };
  }

  private struct(depth: number): MemberType {
    let room = 0;
    const members = Array.from({ length: this.random.between(1, 4) }, (_, index) => {
      const type = this.type(depth + 1);
      const dimensions = this.dimensions();
      room += roomOf(type, dimensions);
      return `${type.name} f${index}${brackets(dimensions)};`;
    });
    const struct = { name: `${this.name}_S${this.structs.length}`, room, alignment: largestAlignment };
    this.structs.push(struct);
    this.text += `struct ${struct.name} { ${members.join(" ")} };\n`;
    return struct;
  }
}

function roomOf(type: MemberType, dimensions: readonly number[]): number {
  return dimensions.reduce((room, length) => room * length, type.room);
}

function brackets(dimensions: readonly number[]): string {
  return dimensions.map((length) => `[${length}]`).join("");
}
