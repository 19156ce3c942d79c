/** The TypeScript types of the values that a host gives to GLSL variables. */

interface ScalarKind {
  readonly scalar: "number" | "boolean" | "bigint";
  readonly arrays: string;
}

const FLOAT: ScalarKind = { scalar: "number", arrays: "Float32Array" };
const KINDS: readonly (readonly [RegExp, ScalarKind])[] = [
  [/^(int$|ivec)/, { scalar: "number", arrays: "Int32Array" }],
  [/^(uint$|uvec)/, { scalar: "number", arrays: "Uint32Array" }],
  [/^(bool$|bvec)/, { scalar: "boolean", arrays: "Int32Array" }],
  [/^(double$|dvec|dmat)/, { scalar: "number", arrays: "Float64Array" }],
  [/^(int64|i64)/, { scalar: "bigint", arrays: "BigInt64Array" }],
  [/^(uint64|u64)/, { scalar: "bigint", arrays: "BigUint64Array" }],
];

function kindOf(type: string): ScalarKind {
  return KINDS.find(([pattern]) => pattern.test(type))?.[1] ?? FLOAT;
}

function scalarCount(type: string): number {
  const [, shape, columns = 1, rows = shape === "mat" ? columns : 1] = /(vec|mat)(\d)(?:x(\d))?$/.exec(type) ?? [];
  return Number(columns) * Number(rows);
}

function isHandle(type: string): boolean {
  return /sampler|image|texture|subpass/i.test(type);
}

/** Names the types of vectors and matrices, and remembers which of them need declaring. */
export class ValueTypes {
  private readonly aliases = new Map<string, string>();

  private element(type: string): string {
    const { scalar, arrays } = kindOf(type);
    const count = scalarCount(type);
    if (isHandle(type)) return "Texture";
    if (count === 1) return scalar;
    const alias = type.replace(
      /^(.*?)(vec|mat)/,
      (_, kind, shape) => `${kind}${shape[0]}`.toUpperCase() + shape.slice(1),
    );
    // No math library has tuples of nine or sixteen.
    const list = count <= 4 ? `readonly [${Array(count).fill(scalar).join(", ")}]` : `readonly ${scalar}[]`;
    this.aliases.set(alias, `${list} | ${arrays}`);
    return alias;
  }

  /** An array may be given element by element, or flat in a typed array. */
  uniform(type: string, isArray: boolean): string {
    if (!isArray) return this.element(type);
    return `readonly ${this.element(type)}[]${isHandle(type) ? "" : ` | ${kindOf(type).arrays}`}`;
  }

  /** The data of all vertices. Floats can be made from any numbers, but integers only from those of their sign. */
  attribute(type: string): string {
    const { arrays } = kindOf(type);
    if (arrays === "Int32Array") return "Int8Array | Int16Array | Int32Array";
    if (arrays === "Uint32Array") return "Uint8Array | Uint16Array | Uint32Array";
    return arrays === "Float32Array" ? "ArrayLike<number>" : arrays;
  }

  declarations(): string[] {
    return [...this.aliases].map(([alias, type]) => `export type ${alias} = ${type};`).sort();
  }
}
