import type { Constant, Scalar } from "../../lang/constants.ts";
import { Flag } from "../../lang/qualifiers.ts";
import type { ScalarKind, Type } from "../../lang/types.ts";
import { scalarKinds } from "../constants.ts";

/** What the printer and the parser of the text form agree on. `docs/ir.md` shows the form. */

/** These record how the source used a variable, and say nothing of the SSA form. */
const UNWRITTEN = Flag.Used | Flag.Written | Flag.DynamicallyIndexed | Flag.ExplicitPrecision | Flag.DeviceDependent;

export const FLAG_WORDS: ReadonlyMap<string, number> = new Map(
  Object.entries(Flag).filter(([, bit]) => (bit & UNWRITTEN) === 0),
);

/** The fewest digits that read back as the same scalar. */
export function scalarText(value: Scalar, kind: ScalarKind): string {
  if (Object.is(value, -0)) return "-0";
  if (kind !== "float" || typeof value !== "number" || !Number.isFinite(value)) return String(value);
  let digits = 1;
  while (digits < 17 && Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  return String(Number(value.toPrecision(digits)));
}

export function scalarsText(value: Constant, type: Type): string {
  const kinds = scalarKinds(type);
  return `(${value.map((scalar, index) => scalarText(scalar, kinds[index])).join(", ")})`;
}

/** Gives each thing a label that is its name where it can be: `x`, `x.2`, and for what has none `1`, `2`. */
export class Labels<Thing> {
  private readonly labels = new Map<Thing, string>();
  private readonly counts = new Map<string, number>();

  has(thing: Thing): boolean {
    return this.labels.has(thing);
  }

  of(thing: Thing, name: string): string {
    let label = this.labels.get(thing);
    if (label === undefined) {
      const count = (this.counts.get(name) ?? 0) + 1;
      this.counts.set(name, count);
      if (name === "") label = String(count);
      else label = count === 1 ? name : `${name}.${count}`;
      this.labels.set(thing, label);
    }
    return label;
  }
}

/** The name in a label, which comes with its sigil. */
export function nameOfLabel(label: string): string {
  return label.slice(1).replace(/^\d+$|\.\d+$/, "");
}
