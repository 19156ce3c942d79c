import { hasFields, Trait } from "../../lang/types.ts";
import type { Expression, Variable } from "../../tree/nodes.ts";

/** Which scalars of which variables are not set yet. A set of scalars is a bit for each. */

/** A larger variable counts as one piece, which any write sets. */
const MOST_SCALARS = 256;

/** Some scalars of a variable. */
export interface Part {
  readonly variable: Variable;
  readonly scalars: bigint;
  /** Otherwise the expression names only some of these scalars, and we cannot tell which. */
  readonly isExact: boolean;
}

export interface Unset {
  /** Set on no way here. */
  readonly never: bigint;
  /** Set on some ways here. */
  readonly maybe: bigint;
  /** When those ways met, by the clock of the walk. */
  readonly since: number;
}

/** A variable that is set in full has no entry. */
export type UnsetState = Map<Variable, Unset>;

function isOnePiece({ type }: Variable): boolean {
  return type.size > MOST_SCALARS || (type.traits & Trait.Unsized) !== 0;
}

export function wholeOf(variable: Variable): Part {
  return { variable, scalars: isOnePiece(variable) ? 1n : (1n << BigInt(variable.type.size)) - 1n, isExact: true };
}

export function isSelection({ kind }: Expression): boolean {
  return kind === "index" || kind === "member" || kind === "swizzle";
}

/** The scalars that a selection takes from those of its base; `null` if that is decided at run time. */
function select(scalars: readonly number[], selection: Expression): number[] | null {
  const { size } = selection.type;
  if (selection.kind === "swizzle") return selection.ref.components.map((component) => scalars[component]);
  if (selection.kind === "index") {
    const index = selection.operands[1].constant?.[0];
    return index === undefined ? null : scalars.slice(Number(index) * size, (Number(index) + 1) * size);
  }
  const base = (selection.operands[0] as Expression).type;
  if (selection.kind !== "member" || !hasFields(base)) return null;
  const earlier = base.fields.slice(0, base.fields.indexOf(selection.ref));
  const first = earlier.reduce((sum, field) => sum + field.type.size, 0);
  return scalars.slice(first, first + size);
}

/** The part of `variable` that an expression such as `light.color.xy` names. */
export function partOf(variable: Variable, place: Expression): Part {
  if (!isSelection(place)) return wholeOf(variable);
  if (isOnePiece(variable)) return { variable, scalars: 1n, isExact: false };
  const selections: Expression[] = [];
  for (let node = place; isSelection(node); node = node.operands[0] as Expression) selections.unshift(node);
  let scalars = Array.from({ length: variable.type.size }, (_, index) => index);
  let isExact = true;
  for (const selection of selections) {
    const selected: number[] | null = isExact ? select(scalars, selection) : null;
    isExact = selected !== null;
    scalars = selected ?? scalars;
  }
  return { variable, scalars: scalars.reduce((bits, index) => bits | (1n << BigInt(index)), 0n), isExact };
}

export function markSet(state: UnsetState, { variable, scalars }: Part): void {
  const unset = state.get(variable);
  if (unset === undefined) return;
  const never = unset.never & ~scalars;
  const maybe = unset.maybe & ~scalars;
  if ((never | maybe) === 0n) state.delete(variable);
  else state.set(variable, { never, maybe, since: unset.since });
}

/**
 * The state where the sides of a branch meet, which was entered at the time `entered`. A doubt from before that ends
 * once any side writes the variable: the two conditions are likely to belong together.
 */
export function merge(sides: readonly UnsetState[], entered: number, now: number): UnsetState {
  const merged: UnsetState = new Map();
  for (const variable of new Set(sides.flatMap((side) => [...side.keys()]))) {
    const entries = sides.map((side) => side.get(variable));
    const [first] = entries;
    if (first !== undefined && entries.every((entry) => entry === first)) {
      merged.set(variable, first);
      continue;
    }
    let never = -1n;
    let somewhere = 0n;
    for (const entry of entries) {
      never &= entry?.never ?? 0n;
      if (entry !== undefined) somewhere |= entry.never | (entry.since > entered ? entry.maybe : 0n);
    }
    if (somewhere !== 0n) merged.set(variable, { never, maybe: somewhere & ~never, since: now });
  }
  return merged;
}
