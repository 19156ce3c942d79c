import { convertScalar } from "../../lang/arithmetic.ts";
import { higherPrecision } from "../../lang/qualifiers.ts";
import { BOOL, INT, UINT } from "../../lang/types.ts";
import type { Builder } from "../builder.ts";
import type { CaseLabels, Control, Jump, Region, Value } from "../nodes.ts";
import { offeredPrecision } from "../typing.ts";
import { requireTypes } from "./checks.ts";
import type { Handles } from "./handles.ts";
import type { Arm, IrNode, LoopParts, SwitchCase } from "./public.ts";

/** A loop or switch that is being built, with the jumps to it so far. */
interface Target {
  readonly control: Control;
  readonly break: Jump[];
  readonly continue: Jump[];
}

/** The branches, loops and jumps of a public builder, whose regions are filled by callbacks. */
export class ControlBuilder {
  private readonly builder: Builder;
  private readonly handles: Handles;
  /** Those that a jump from the cursor can reach, innermost last. */
  private targets: Target[] = [];
  /** Branches of which no side goes on. */
  private readonly deadEnds = new Set<Value | null>();

  constructor(builder: Builder, handles: Handles) {
    this.builder = builder;
    this.handles = handles;
  }

  /** At the end of a region: whether it still needs its terminator. After a dead end, this supplies it. */
  goesOn(): boolean {
    const { builder } = this;
    if (this.deadEnds.has(builder.region.last)) builder.stop("unreachable");
    return builder.isOpen;
  }

  private within<Outcome>(region: Region, targets: Target[], build: () => Outcome): Outcome {
    const { builder, targets: outerTargets } = this;
    const { region: outer, next } = builder;
    builder.atEnd(region);
    this.targets = targets;
    try {
      return build();
    } finally {
      builder.region = outer;
      builder.next = next;
      this.targets = outerTargets;
    }
  }

  /** Makes the results of a branch from the values that its exits give. */
  private join(control: Control, exits: readonly Jump[], what: string): IrNode[] {
    if (exits.length === 0) this.deadEnds.add(control);
    const first = exits[0]?.operands ?? [];
    for (const { operands } of exits) requireTypes(what, operands, first);
    return first.map(({ type }, index) => {
      const precision = exits.map(({ operands }) => offeredPrecision(operands[index])).reduce(higherPrecision);
      return this.handles.node(this.builder.result(control, { type, precision, name: "" }));
    });
  }

  if(condition: Value, arms: readonly Arm[]): IrNode[] {
    const { builder, handles } = this;
    const branch = handles.checked(builder.if(condition), builder);
    const exits = arms.flatMap((arm, index) =>
      this.within(branch.regions[index], this.targets, () => {
        const values = handles.valuesOf(arm() ?? []);
        return this.goesOn() ? builder.jump("yield", branch, values) : [];
      }),
    );
    return this.join(branch, exits, "if: the values of the second side");
  }

  switch(selector: Value, cases: readonly SwitchCase[], otherwise: Arm): IrNode[] {
    const { builder, handles } = this;
    const control = handles.checked(builder.switch(selector, labelsOf(selector, cases)), builder);
    const target: Target = { control, break: [], continue: [] };
    [...cases.map(({ body }) => body), otherwise].forEach((arm, index) => {
      this.within(control.regions[index], [...this.targets, target], () => {
        const values = handles.valuesOf(arm() ?? []);
        if (this.goesOn()) this.jump("break", values);
      });
    });
    return this.join(control, target.break, "switch: the values of each case");
  }

  loop(initial: Value[], { test, body, step }: LoopParts): IrNode[] {
    const { builder, handles } = this;
    const loop = handles.checked(builder.loop(), builder);
    loop.operands = initial;
    const [start, continuing] = loop.regions;
    const parameters = initial.map((value) =>
      builder.parameter(start, { ...value, precision: offeredPrecision(value) }),
    );
    const nodesOf = (values: readonly Value[]): IrNode[] => values.map((value) => handles.node(value));
    const target: Target = { control: loop, break: [], continue: [] };

    // As in GLSL, no jump leaves the test or the step.
    this.within(start, [], () => {
      const condition = handles.valueOf(test(nodesOf(parameters)));
      requireTypes("loop: the test", [condition], [{ type: BOOL }]);
      this.if(condition, [(): void => {}, (): void => void builder.jump("break", loop, [...parameters])]);
    });
    this.within(start, [...this.targets, target], () => {
      const values = handles.valuesOf(body(nodesOf(parameters)) ?? []);
      if (this.goesOn()) this.jump("continue", values);
    });

    // Only what the body changes gets a second parameter, so that a counter is seen to be one.
    const changes = parameters.map((own, index) => target.continue.some(({ operands }) => operands[index] !== own));
    for (const jump of target.continue) jump.operands = jump.operands.filter((_, index) => changes[index]);
    const carried = parameters.map((own, index) => (changes[index] ? builder.parameter(continuing, own) : own));
    this.within(continuing, [], () => {
      const next = handles.valuesOf(step?.(nodesOf(carried)) ?? nodesOf(carried));
      requireTypes("loop: the next values", next, parameters);
      if (!this.goesOn()) throw new TypeError("loop: the step cannot end the function");
      builder.jump("repeat", loop, next);
    });
    return nodesOf(parameters.map((parameter) => builder.result(loop, parameter)));
  }

  jump(kind: "break" | "continue", given: Value[]): void {
    const { builder } = this;
    const target = this.targets.filter(({ control }) => kind === "break" || control.kind === "loop").pop();
    if (target === undefined) {
      const place = kind === "break" ? "the body of a loop or a switch" : "the body of a loop";
      throw new TypeError(`${kind}: it must stand in ${place} that this builder is making`);
    }
    const { control } = target;
    let values = given;
    if (control.kind === "loop") {
      const { parameters } = control.regions[0];
      if (given.length === 0) values = [...parameters];
      requireTypes(kind === "break" ? "break: the values" : "loop: the next values", values, parameters);
    }
    target[kind].push(this.handles.checked(builder.jump(kind, control, values), builder));
  }
}

/** Those of the cases, and then the default. */
function labelsOf({ type }: Value, cases: readonly SwitchCase[]): CaseLabels[] {
  if (type !== INT && type !== UINT) throw new TypeError("switch: the selector must be an int or a uint");
  const isCase = (each: SwitchCase): boolean =>
    Array.isArray(each?.labels) && each.labels.length > 0 && typeof each.body === "function";
  if (!Array.isArray(cases) || !cases.every(isCase)) {
    throw new TypeError("switch: cases must be an array of { labels, body }, each with at least one label");
  }
  const seen = new Set<number>();
  for (const label of cases.flatMap(({ labels }): number[] => labels)) {
    if (!Number.isInteger(label) || convertScalar(label, type.scalar) !== label) {
      throw new TypeError(`switch: the label ${String(label)} is no ${type.name}`);
    }
    if (seen.has(label)) throw new TypeError(`switch: the label ${label} stands twice`);
    seen.add(label);
  }
  return [...cases.map(({ labels }) => ({ values: [...labels], isDefault: false })), { values: [], isDefault: true }];
}
