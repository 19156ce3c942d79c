import { convertScalar, doubleToBits, floatToBits } from "../../lang/arithmetic.ts";
import type { Constant, Scalar } from "../../lang/constants.ts";
import {
  type ArrayType,
  hasFields,
  INT,
  indexedLength,
  indexedType,
  type NumericType,
  type ScalarKind,
  type Type,
  UINT,
} from "../../lang/types.ts";
import { type Id, MAX_OPERANDS } from "./assembler.ts";
import type { ModuleContext } from "./context.ts";
import { Op } from "./opcodes.ts";

/** A number as a literal operand, low word first. */
export function scalarWords(value: Scalar, kind: ScalarKind): number[] {
  if (kind === "float") return [floatToBits(Number(value)) >>> 0];
  if (kind === "int" || kind === "uint") return [Number(value) >>> 0];
  const bits = BigInt.asUintN(64, kind === "double" ? doubleToBits(Number(value)) : BigInt(value));
  return [Number(bits & 0xffffffffn), Number(bits >> 32n)];
}

/** The types of a composite's fields, elements, columns or components. */
export function partTypes(type: Type): Type[] {
  if (hasFields(type)) return type.fields.map((field) => field.type);
  const indexed = type as ArrayType | NumericType;
  return new Array<Type>(indexedLength(indexed)).fill(indexedType(indexed));
}

function isZero(scalar: Scalar): boolean {
  return Object.is(scalar, 0) || scalar === 0n;
}

/** Declares each constant when it is first needed. */
export class Constants {
  private readonly context: ModuleContext;
  private readonly scalars = new Map<Type, Map<Scalar | "-0", Id>>();
  private readonly ids = new Set<Id>();
  private readonly numbers = new Map<Id, number>();

  constructor(context: ModuleContext) {
    this.context = context;
  }

  /** Whether an id may stand where SPIR-V wants a constant. */
  has(id: Id): boolean {
    return this.ids.has(id);
  }

  /** `null` for what is not a plain scalar constant. */
  numberOf(id: Id): number | null {
    return this.numbers.get(id) ?? null;
  }

  /** Takes note of a constant that was declared elsewhere. */
  adopt(id: Id): Id {
    this.ids.add(id);
    return id;
  }

  shared(op: number, type: Type, operands: readonly number[]): Id {
    const { assembler, types } = this.context;
    if (operands.length + 2 > MAX_OPERANDS) return this.context.refuse("this constant is too long for SPIR-V");
    return this.adopt(assembler.sharedGlobal(op, types.of(type), operands));
  }

  int(value: number): Id {
    return this.scalar(INT, value);
  }

  uint(value: number): Id {
    return this.scalar(UINT, value);
  }

  /** A scalar or vector whose components are all `value`. */
  filled(type: NumericType, value: number): Id {
    return this.of(type, new Array<Scalar>(type.size).fill(convertScalar(value, type.scalar)));
  }

  zero(type: Type): Id {
    return type.kind === "scalar" ? this.filled(type, 0) : this.shared(Op.ConstantNull, type, []);
  }

  private scalar(type: NumericType, value: Scalar): Id {
    let known = this.scalars.get(type);
    if (known === undefined) {
      known = new Map();
      this.scalars.set(type, known);
    }
    // A `Map` takes the two zeros for one key.
    const key = Object.is(value, -0) ? "-0" : value;
    let id = known.get(key);
    if (id === undefined) {
      if (type.scalar === "bool") id = this.shared(value === 0 ? Op.ConstantFalse : Op.ConstantTrue, type, []);
      else id = this.shared(Op.Constant, type, scalarWords(value, type.scalar));
      known.set(key, id);
      this.numbers.set(id, Number(value));
    }
    return id;
  }

  of(type: Type, value: Constant): Id {
    if (type.kind === "array" && value.every(isZero)) return this.zero(type);
    return this.part(type, value, 0);
  }

  private part(type: Type, value: Constant, start: number): Id {
    if (type.kind === "scalar") return this.scalar(type, value[start]);
    const parts: Id[] = [];
    let next = start;
    for (const partType of partTypes(type)) {
      parts.push(this.part(partType, value, next));
      next += partType.size;
    }
    return this.shared(Op.ConstantComposite, type, parts);
  }
}
