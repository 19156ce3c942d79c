/** Ways to choose the numbers of a variable. */
import type { Random } from "../harness/random.ts";

export interface Shape {
  readonly scalar: "float" | "int" | "uint" | "bool";
  readonly rows: number;
  readonly columns: number;
}

/** The numbers of one scalar, vector or matrix. */
export type Chooser = (shape: Shape, random: Random) => number[];

export function shapeOf(type: string): Shape {
  const scalar = ({ i: "int", u: "uint", b: "bool" } as const)[type.charAt(0)] ?? "float";
  const [, columns, rows = columns] = /^mat(\d)(?:x(\d))?/.exec(type) ?? [];
  if (columns !== undefined) return { scalar, rows: Number(rows), columns: Number(columns) };
  return { scalar, rows: Number(/vec(\d)/.exec(type)?.[1] ?? 1), columns: 1 };
}

export function real(random: Random, low: number, high: number): number {
  return low + ((high - low) * random.below(4093)) / 4093;
}

export function range(low: number, high: number): Chooser {
  return ({ scalar, rows, columns }, random) =>
    Array.from({ length: rows * columns }, () =>
      scalar === "float" ? real(random, low, high) : random.between(Math.ceil(low), Math.ceil(high)),
    );
}

/** The last number fills the rest. */
export function exactly(...values: number[]): Chooser {
  return ({ rows, columns }) => Array.from({ length: rows * columns }, (_, at) => values[at] ?? values.at(-1));
}

export function oneOf(...values: number[]): Chooser {
  return ({ rows }, random) => Array.from({ length: rows }, () => random.pick(values));
}

export function near(values: readonly number[], spread: number): Chooser {
  return (shape, random) => exactly(...values)(shape, random).map((value) => value + real(random, -spread, spread));
}

export function unit(chooser: Chooser): Chooser {
  return (shape, random) => {
    const values = chooser(shape, random);
    return values.map((value) => value / Math.hypot(...values));
  };
}

/** Close to the identity, with a translation; the last row of a `mat4` stays that of an affine map. */
export function transform(translation: readonly number[] = [], spread: number = 0.06): Chooser {
  return ({ rows, columns }, random) =>
    Array.from({ length: rows * columns }, (_, at) => {
      const [row, column] = [at % rows, Math.floor(at / rows)];
      const plain = row === column ? 1 : column === 3 ? (translation[row] ?? 0) : 0;
      return row === 3 ? plain : plain + real(random, -spread, spread);
    });
}
