/** Reads the memory layout of blocks out of a SPIR-V module, under the names that GL gives their members. */

export interface MemberLayout {
  /** Such as `lights[1].weights[0]`, without the block's name. */
  readonly name: string;
  readonly offset: number;
  /** The number of array elements: 1 for no array, 0 for a runtime-sized one. */
  readonly size: number;
  readonly arrayStride: number;
  readonly matrixStride: number;
  readonly rowMajor: boolean;
  /** The stride of the block's own member, where that is an array of structs or of arrays. */
  readonly topLevelArrayStride?: number;
}

const headerWords = 5;
const opcodes = {
  name: 5,
  memberName: 6,
  typeArray: 28,
  typeRuntimeArray: 29,
  typeStruct: 30,
  constant: 43,
  decorate: 71,
  memberDecorate: 72,
};
const decorations = { rowMajor: 4, arrayStride: 6, matrixStride: 7, offset: 35 };

/** Names and decorations of a struct's member are keyed by "ID.INDEX". */
interface Module {
  readonly names: Map<string, string>;
  readonly decorations: Map<string, number>;
  readonly structs: Map<number, readonly number[]>;
  readonly arrays: Map<number, { readonly element: number; readonly length: number }>;
}

/** Every element of an array of structs or of arrays is listed; of a runtime-sized one, the first. */
export function readBlockLayout(spirv: readonly number[], blockName: string): MemberLayout[] {
  const module = readModule(spirv);
  const block = [...module.structs.keys()].find((id) => module.names.get(`${id}`) === blockName);
  if (block === undefined) throw new Error(`the SPIR-V has no block ${blockName}`);
  return flattenStruct(module, block, "", 0);
}

function flattenStruct(module: Module, struct: number, prefix: string, base: number): MemberLayout[] {
  return (module.structs.get(struct) ?? []).flatMap((type, index) => {
    const member = `${struct}.${index}`;
    const offset = module.decorations.get(`${member}/${decorations.offset}`);
    if (offset === undefined) throw new Error(`the SPIR-V gives member ${member} no offset`);
    return flatten(module, type, member, prefix + module.names.get(member), base + offset);
  });
}

function flatten(module: Module, type: number, member: string, name: string, offset: number): MemberLayout[] {
  if (module.structs.has(type)) return flattenStruct(module, type, `${name}.`, offset);
  const matrixStride = module.decorations.get(`${member}/${decorations.matrixStride}`) ?? 0;
  const rowMajor = matrixStride > 0 && module.decorations.has(`${member}/${decorations.rowMajor}`);
  const array = module.arrays.get(type);
  if (array === undefined) return [{ name, offset, size: 1, arrayStride: 0, matrixStride, rowMajor }];

  const arrayStride = module.decorations.get(`${type}/${decorations.arrayStride}`) ?? 0;
  if (!module.structs.has(array.element) && !module.arrays.has(array.element)) {
    return [{ name: `${name}[0]`, offset, size: array.length, arrayStride, matrixStride, rowMajor }];
  }
  const leaves = Array.from({ length: Math.max(array.length, 1) }, (_, index) =>
    flatten(module, array.element, member, `${name}[${index}]`, offset + index * arrayStride),
  ).flat();
  const isTopLevel = /^\w+$/.test(name);
  return isTopLevel ? leaves.map((leaf) => ({ ...leaf, topLevelArrayStride: arrayStride })) : leaves;
}

function readModule(words: readonly number[]): Module {
  const module: Module = { names: new Map(), decorations: new Map(), structs: new Map(), arrays: new Map() };
  const constants = new Map<number, number>();
  for (let at = headerWords; at < words.length; ) {
    const head = words[at] ?? 0;
    const wordCount = head >>> 16;
    if (wordCount === 0) throw new Error(`the SPIR-V is broken at word ${at}`);
    const operands = words.slice(at + 1, at + wordCount);
    const [first = 0, second = 0, third = 0, fourth = 0] = operands;
    switch (head & 0xffff) {
      case opcodes.name:
        module.names.set(`${first}`, decodeString(operands.slice(1)));
        break;
      case opcodes.memberName:
        module.names.set(`${first}.${second}`, decodeString(operands.slice(2)));
        break;
      case opcodes.decorate:
        module.decorations.set(`${first}/${second}`, third);
        break;
      case opcodes.memberDecorate:
        module.decorations.set(`${first}.${second}/${third}`, fourth);
        break;
      case opcodes.constant:
        constants.set(second, third);
        break;
      case opcodes.typeStruct:
        module.structs.set(first, operands.slice(1));
        break;
      case opcodes.typeArray:
      case opcodes.typeRuntimeArray:
        module.arrays.set(first, { element: second, length: constants.get(third) ?? 0 });
        break;
    }
    at += wordCount;
  }
  return module;
}

function decodeString(words: readonly number[]): string {
  const bytes = new Uint8Array(Uint32Array.from(words).buffer);
  return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
}
