import type { JoinModel } from "../create.ts";
import type { Control, Join, Jump, Region, Value } from "../nodes.ts";
import type { Exit, Lowering } from "./context.ts";
import { inDeclarationOrder, type Slot } from "./variables.ts";

/** Where ways meet: the variables that differ between them get joins. */

export function lowerInto<Outcome>(context: Lowering, region: Region, lower: () => Outcome): Outcome {
  const { builder } = context;
  const outer = builder.region;
  builder.atEnd(region);
  context.depth++;
  const outcome = lower();
  context.depth--;
  builder.atEnd(outer);
  return outcome;
}

export function exitBy(context: Lowering, kind: Jump["kind"], control: Control, carried: readonly Slot[]): Exit {
  return { jump: context.builder.jump(kind, control), values: carried.map((slot) => slot.value) };
}

/**
 * Sets each carried variable to what it holds after the exits have met. Nodes are numbered as they are made, so
 * those from `firstHidden` on lie inside the control and cannot be seen here.
 */
export function meet(
  context: Lowering,
  carried: readonly Slot[],
  exits: readonly Exit[],
  firstHidden: number,
  createJoin: (model: JoinModel) => Join,
): void {
  if (exits.length === 0) return;
  carried.forEach((slot, index) => {
    const first = exits[0].values[index];
    const isVisible = first.id < firstHidden || first.kind === "constant";
    if (isVisible && exits.every((exit) => exit.values[index] === first)) {
      if (slot.value !== first) context.slots.set(slot, first);
      return;
    }
    context.slots.set(slot, createJoin(slot.variable));
    for (const exit of exits) exit.jump.operands.push(exit.values[index]);
  });
}

/** Goes on after an `if`, `loop` or `switch`, if anything leads there. */
export function leave(context: Lowering, control: Control, carried: readonly Slot[], exits: readonly Exit[]): void {
  const { builder } = context;
  meet(context, carried, exits, control.id, (model) => builder.result(control, model));
  if (exits.length === 0) builder.stop("unreachable");
}

/** Lowers one side of an `if`, and gives its value if it is an expression. */
export type Arm = () => Value | null;

/** An `if` on two arms. With a `model`, they are expressions and its first result is their value. */
export function lowerBranch(
  context: Lowering,
  condition: Value,
  arms: readonly Arm[],
  model: JoinModel | null,
): Control {
  const { builder, slots } = context;
  const branch = builder.if(condition);
  const checkpoint = slots.checkpoint();
  const ends: { jump: Jump; reached: Map<Slot, Value> }[] = [];
  arms.forEach((arm, index) => {
    const jump = lowerInto(context, branch.regions[index], () => {
      const value = arm();
      return builder.isOpen ? builder.jump("yield", branch, value === null ? [] : [value]) : null;
    });
    const reached = slots.rewind(checkpoint);
    if (jump !== null) ends.push({ jump, reached });
  });
  if (model !== null) builder.result(branch, model);
  const carried = inDeclarationOrder(new Set(ends.flatMap(({ reached }) => [...reached.keys()])));
  const exits = ends.map(({ jump, reached }) => ({
    jump,
    values: carried.map((slot) => reached.get(slot) ?? slot.value),
  }));
  leave(context, branch, carried, exits);
  return branch;
}
