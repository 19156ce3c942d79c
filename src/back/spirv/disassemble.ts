import { bitsToDouble, bitsToFloat } from "../../lang/arithmetic.ts";
import { doubleText, floatText } from "../text/numbers.ts";
import { type Id, MAGIC_NUMBER } from "./assembler.ts";
import * as enums from "./enums.ts";
import { Glsl, Op } from "./opcodes.ts";

/** The text form of `spirv-dis` and `spirv-as`, for the instructions that we write. */

const HEADER_WORDS = 5;
const RESULT_WIDTH = 14;

/**
 * The operands of the instructions that do not simply have a type, a result and ids. `T` is a type, `R` the result, `i`
 * an id, `n` a number and `s` a string; other words name enumerations. The last one repeats.
 */
const FORMS: Readonly<Record<string, string>> = {
  s: "SourceContinued Extension",
  "SourceLanguage n i s": "Source",
  "i s": "Name",
  "i n s": "MemberName",
  "R s": "String ExtInstImport",
  "i n": "Line",
  "T R i Glsl i": "ExtInst",
  "Addressing MemoryModel": "MemoryModel",
  "ExecutionModel i s i": "EntryPoint",
  "i ExecutionMode n": "ExecutionMode",
  Capability: "Capability",
  "R i": "TypeVoid TypeBool TypeSampler TypeSampledImage TypeArray TypeRuntimeArray TypeStruct TypeFunction Label",
  "R n": "TypeInt TypeFloat",
  "R i n": "TypeVector TypeMatrix",
  "R i Dimension n n n n Format": "TypeImage",
  "R StorageClass i": "TypePointer",
  "T R value": "Constant SpecConstant",
  "T R Op": "SpecConstantOp",
  "T R Control i": "Function",
  "T R StorageClass i": "Variable",
  "T R i n": "ArrayLength CompositeExtract",
  "T R i i n": "VectorShuffle CompositeInsert",
  "i Decoration n": "Decorate",
  "i n Decoration n": "MemberDecorate",
  "T R i i ImageOperands i":
    "ImageSampleImplicitLod ImageSampleExplicitLod ImageSampleProjImplicitLod ImageSampleProjExplicitLod ImageFetch ImageRead",
  "T R i i i ImageOperands i":
    "ImageSampleDrefImplicitLod ImageSampleDrefExplicitLod ImageSampleProjDrefImplicitLod ImageSampleProjDrefExplicitLod ImageGather ImageDrefGather",
  "i i i ImageOperands i": "ImageWrite",
  "i i Control": "LoopMerge",
  "i Control": "SelectionMerge",
  "i i case": "Switch",
  i: `FunctionEnd Store EmitVertex EndPrimitive EmitStreamVertex EndStreamPrimitive ControlBarrier MemoryBarrier Branch
    BranchConditional Kill Return ReturnValue Unreachable TerminateInvocation BeginInvocationInterlockEXT
    EndInvocationInterlockEXT DemoteToHelperInvocation`,
};

type Names = ReadonlyMap<number, string>;

function namesOf(entries: readonly (readonly [string, number])[]): Names {
  return new Map(entries.map(([name, number]) => [number, name]));
}

function enumerations(): Map<string, Names> {
  return new Map<string, Names>([
    ["Op", namesOf(Object.entries(Op))],
    ["Glsl", namesOf(Object.entries(Glsl))],
    ["SourceLanguage", namesOf(Object.entries(enums.SourceLanguage))],
    ["ExecutionModel", namesOf(Object.entries(enums.ExecutionModel))],
    ["ExecutionMode", namesOf(Object.entries(enums.ExecutionMode))],
    ["Capability", namesOf(Object.entries(enums.Capability))],
    ["StorageClass", namesOf(Object.entries(enums.StorageClass))],
    ["Decoration", namesOf(Object.entries(enums.Decoration))],
    ["BuiltIn", namesOf(Object.entries(enums.BuiltIn))],
    ["GroupOperation", namesOf(Object.entries(enums.GroupOperation))],
    ["ImageOperands", namesOf(Object.entries(enums.ImageOperand))],
    ["Dimension", new Map(enums.DIMENSIONS.entries())],
    ["Format", new Map(enums.IMAGE_FORMATS.entries())],
    ["Addressing", new Map(["Logical"].entries())],
    ["MemoryModel", new Map(["Simple", "GLSL450"].entries())],
    ["Control", new Map(["None"].entries())],
  ]);
}

function readString(words: Uint32Array, start: number): [text: string, end: number] {
  let escaped = "";
  for (let index = start * 4; index < words.length * 4; index++) {
    const byte = (words[index >> 2] >>> ((index & 3) * 8)) & 0xff;
    if (byte === 0) return [decode(escaped), (index >> 2) + 1];
    escaped += `%${byte.toString(16).padStart(2, "0")}`;
  }
  throw new TypeError("disassemble: a string in words has no end");
}

function decode(escaped: string): string {
  try {
    return decodeURIComponent(escaped);
  } catch {
    // Bytes that are not UTF-8 are shown one by one.
    return escaped.replace(/%(..)/g, (_, digits: string) => String.fromCharCode(Number.parseInt(digits, 16)));
  }
}

/** The assembler reads infinities and NaNs as hexadecimal floats with the highest exponent. */
function floatingText(words: Uint32Array): string {
  const isDouble = words.length === 2;
  const value = isDouble ? bitsToDouble((BigInt(words[1]) << 32n) | BigInt(words[0])) : bitsToFloat(words[0]);
  const sign = words[words.length - 1] >>> 31 ? "-" : "";
  if (!Number.isFinite(value)) return `${sign}0x1${Number.isNaN(value) ? ".8" : ""}p+${isDouble ? 1024 : 128}`;
  return sign + (isDouble ? doubleText : floatText)(Math.abs(value));
}

function splitInstructions(words: Uint32Array): Uint32Array[] {
  const instructions: Uint32Array[] = [];
  for (let start = HEADER_WORDS; start < words.length; start += words[start] >>> 16) {
    const end = start + (words[start] >>> 16);
    if (end === start || end > words.length) throw new TypeError(`disassemble: words[${start}] has a wrong length`);
    instructions.push(words.subarray(start, end));
  }
  return instructions;
}

class Disassembler {
  private readonly enumerations = enumerations();
  private readonly forms = new Map<string, string[]>();
  private readonly names = new Map<Id, string>();
  private readonly taken = new Set<string>();
  private readonly scalarTypes = new Map<Id, "float" | "int" | "uint">();
  private readonly valueTypes = new Map<Id, Id>();

  constructor() {
    for (const [form, names] of Object.entries(FORMS)) {
      for (const name of names.split(/\s+/)) this.forms.set(name, form.split(" "));
    }
  }

  private nameOf(enumeration: string, number: number): string {
    return this.enumerations.get(enumeration)?.get(number) ?? `!${number}`;
  }

  private formOf(op: number): string[] {
    const reduces =
      (op >= Op.GroupNonUniformIAdd && op <= Op.GroupNonUniformLogicalXor) || op === Op.GroupNonUniformBallotBitCount;
    return (
      this.forms.get(this.nameOf("Op", op)) ?? (reduces ? ["T", "R", "i", "GroupOperation", "i"] : ["T", "R", "i"])
    );
  }

  private label(id: Id): string {
    return this.names.get(id) ?? `${id}`;
  }

  private suggest(id: Id, wanted: string): void {
    if (this.names.has(id)) return;
    const stem = wanted.replace(/\W/g, "_").replace(/^(?=\d|$)/, "_");
    let name = stem;
    while (this.taken.has(name)) name += `_${id}`;
    this.names.set(id, name);
    this.taken.add(name);
  }

  private number(type: Id, words: Uint32Array): string {
    const kind = this.scalarTypes.get(type);
    if (kind === "float") return floatingText(words);
    const bits = (BigInt(words[1] ?? 0) << 32n) | BigInt(words[0]);
    return `${kind === "int" ? BigInt.asIntN(32 * words.length, bits) : bits}`;
  }

  private scalarName(id: Id, kind: "float" | "int" | "uint", width: number): string {
    this.scalarTypes.set(id, kind);
    return width === 32 ? kind : `${kind}${width}`;
  }

  /** A name that says what a type is, as `spirv-dis` makes them. */
  private typeName([first, id, a, b]: Uint32Array): string | undefined {
    switch (first & 0xffff) {
      case Op.TypeVoid:
        return "void";
      case Op.TypeBool:
        return "bool";
      case Op.TypeInt:
        return this.scalarName(id, b === 0 ? "uint" : "int", a);
      case Op.TypeFloat:
        return this.scalarName(id, "float", a);
      case Op.TypeVector:
        return `v${b}${this.label(a)}`;
      case Op.TypeMatrix:
        return `mat${b}${this.label(a)}`;
      case Op.TypePointer:
        return `_ptr_${this.nameOf("StorageClass", a)}_${this.label(b)}`.slice(0, 80);
      case Op.TypeArray:
        return `_arr_${this.label(a)}_${this.label(b)}`.slice(0, 80);
      default:
        return undefined;
    }
  }

  learn(words: Uint32Array): void {
    const op = words[0] & 0xffff;
    const typeName = this.typeName(words);
    if (this.formOf(op)[0] === "T") this.valueTypes.set(words[2], words[1]);
    if (typeName !== undefined) this.suggest(words[1], typeName);
    else if (op === Op.Name) this.suggest(words[1], readString(words, 2)[0]);
    else if (op === Op.ConstantTrue || op === Op.ConstantFalse) this.suggest(words[2], `${op === Op.ConstantTrue}`);
    else if (op === Op.Constant && words.length > 3) {
      this.suggest(
        words[2],
        `${this.label(words[1])}_${this.number(words[1], words.subarray(3)).replace("-", "n").replace(/\.0$/, "")}`,
      );
    }
  }

  private mask(bits: number): string {
    const names = [...(this.enumerations.get("ImageOperands") ?? [])].filter(([bit]) => bits & bit);
    return names.map(([, name]) => name).join("|") || "None";
  }

  /** The text of the operand at `start`, and where the next one starts. */
  private operand(kind: string, words: Uint32Array, start: number): [text: string, end: number] {
    const word = words[start];
    switch (kind) {
      case "T":
      case "R":
      case "i":
        return [`%${this.label(word)}`, start + 1];
      case "n":
        return [`${word}`, start + 1];
      case "s": {
        const [text, end] = readString(words, start);
        return [`"${text.replace(/["\\]/g, "\\$&")}"`, end];
      }
      case "value":
        return [this.number(words[1], words.subarray(start)), words.length];
      case "case":
        return [
          `${this.number(this.valueTypes.get(words[1]) ?? 0, words.subarray(start, start + 1))} %${this.label(words[start + 1])}`,
          start + 2,
        ];
      case "ImageOperands":
        return [this.mask(word), start + 1];
      default:
        return [this.nameOf(kind, word), start + 1];
    }
  }

  line(words: Uint32Array): string {
    const op = words[0] & 0xffff;
    if (this.nameOf("Op", op).startsWith("!"))
      return `${" ".repeat(RESULT_WIDTH + 1)}${[...words].map((word) => `!${word}`).join(" ")}`;
    let kinds = [...this.formOf(op)];
    let result = "";
    const texts = [`Op${this.nameOf("Op", op)}`];
    for (let next = 1; next < words.length; ) {
      const kind = (kinds.length > 1 ? kinds.shift() : kinds[0]) as string;
      if (kind === "Op") kinds = this.formOf(words[next]).slice(2);
      if (kind === "Decoration" && words[next] === enums.Decoration.BuiltIn) kinds = ["BuiltIn"];
      const [text, end] = this.operand(kind, words, next);
      if (kind === "R") result = `${text} =`;
      else texts.push(text);
      next = end;
    }
    return `${result.padStart(RESULT_WIDTH)} ${texts.join(" ")}`;
  }
}

export function disassembleWords(words: Uint32Array): string {
  if (words.length < HEADER_WORDS || words[0] !== MAGIC_NUMBER)
    throw new TypeError("disassemble: words must be a SPIR-V module");
  const instructions = splitInstructions(words);
  const disassembler = new Disassembler();
  for (const instruction of instructions) disassembler.learn(instruction);
  const header = [
    "; SPIR-V",
    `; Version: ${(words[1] >> 16) & 0xff}.${(words[1] >> 8) & 0xff}`,
    `; Bound: ${words[3]}`,
  ];
  return `${[...header, ...instructions.map((instruction) => disassembler.line(instruction))].join("\n")}\n`;
}
