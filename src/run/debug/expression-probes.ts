import { range } from "../../back/js/scalars.ts";
import type { SourceTable } from "../../base/sources.ts";
import type { Constant } from "../../lang/constants.ts";
import { type Type, VOID } from "../../lang/types.ts";
import { takesAddress } from "../../ssa/queries.ts";
import { createExpression } from "../../tree/create.ts";
import type { Binary, Expression, Module, Variable } from "../../tree/nodes.ts";
import { leftSpine, writesOperand } from "../../tree/queries.ts";
import { visitStatements } from "../../tree/visit.ts";
import { foldedHazards } from "./hazards.ts";
import { isSelection, splitSelections } from "./parts.ts";
import { addHiddenGlobal, followedBy, probeNode, reference, sequence, UNWRITTEN } from "./probe-nodes.ts";
import type { Recorder } from "./recorder.ts";

export type Listener = (recorder: Recorder, values: readonly Constant[]) => void;

export interface Site {
  readonly types: readonly Type[];
  readonly listener: Listener;
}

/** A probe on each link makes a chain nest, so a longer one counts as a single operation. */
const LONGEST_PROBED_CHAIN = 16;
/** So does any chain that lies deeper than this. */
const DEEPEST_PROBED_CHAIN = 64;

function withOperands(node: Expression, operands: Expression[]): Expression {
  return { ...node, operands } as Expression;
}

function isPlaceOperand(node: Expression, index: number): boolean {
  const isAddressed = node.kind === "builtin" && takesAddress(node.ref, index);
  return isAddressed || node.kind === "length" || writesOperand(node, index);
}

function constantInitializers(module: Module): Map<Variable, Expression> {
  const initializers = new Map<Variable, Expression>();
  visitStatements(module.statements, {
    enterStatement(statement) {
      for (const { variable, initializer } of statement.kind === "declaration" ? statement.declarators : []) {
        if (variable.constant !== null && initializer !== null) initializers.set(variable, initializer);
      }
    },
  });
  return initializers;
}

/** Gives copies of expressions in which every operation reports its value, and every write what it left. */
export class ExpressionProbes {
  readonly sites: Site[] = [];
  /** Of the function whose expressions come next. */
  sources: SourceTable;
  private readonly module: Module;
  private readonly initializers: ReadonlyMap<Variable, Expression>;
  private readonly shared: readonly Variable[];
  private depth = 0;

  constructor(module: Module) {
    this.module = module;
    this.sources = module.sources;
    this.initializers = constantInitializers(module);
    this.shared = module.globals.filter(({ storage }) => storage === "shared");
  }

  private probe(operands: Expression[], passesOn: boolean, listener: Listener): Expression {
    const site = this.sites.push({ types: operands.map(({ type }) => type), listener }) - 1;
    return probeNode(operands, { site, lanes: "traced", passesOn });
  }

  /** A probe with no value. */
  tell(listener: Listener, operands: Expression[] = []): Expression {
    return this.probe(operands, false, listener);
  }

  /** A probe that has the value of `node`. */
  show(node: Expression, listener: (recorder: Recorder, scalars: Constant) => void): Expression {
    return node.type === VOID ? node : this.probe([node], true, (recorder, [scalars]) => listener(recorder, scalars));
  }

  /** A folded expression stays folded, unless there is something to tell of it. */
  private constant(node: Expression): Expression {
    const hazards = foldedHazards(node, this.sources, this.initializers);
    if (hazards.length === 0) return node;
    return this.show(node, ({ recording }) => {
      for (const [hazard, where] of hazards) recording.report([hazard], where);
    });
  }

  private place(node: Expression, probeIndex: (index: Expression) => Expression): Expression {
    const [base, selections] = splitSelections(node);
    return selections.reduce(
      (inner, selection) => withOperands(selection, [inner, ...selection.operands.slice(1).map(probeIndex)]),
      base.kind === "variable" && base.constant === null ? base : this.value(base),
    );
  }

  /** The place to write, and an expression that reads it back without working out its indices again. */
  private target(node: Expression): [place: Expression, readBack: Expression] {
    const kept = new Map<Expression, Variable>();
    const place = this.place(node, (index) => {
      if (index.constant !== null) return index;
      const holder = addHiddenGlobal(this.module, index.type);
      kept.set(index, holder);
      const { type, start, end } = index;
      return createExpression("assign", type, "=", null, [reference(holder), this.value(index)], start, end);
    });
    const readBack = this.place(node, (index) => (kept.has(index) ? reference(kept.get(index) as Variable) : index));
    return [place, { ...readBack, ...UNWRITTEN }];
  }

  private longChain(node: Binary, spine: readonly Binary[]): Expression {
    const links = spine.filter(({ constant }) => constant === null);
    const operands = [links[0].operands[0], ...links.map((link) => link.operands[1])];
    const chain = links.reduce(
      (left: Expression, link) => withOperands(link, [left, this.value(link.operands[1])]),
      this.value(operands[0]),
    );
    return this.show(chain, (recorder, scalars) => recorder.compute(node, operands, scalars));
  }

  /** After a barrier, shared variables hold what the rest of the group wrote. */
  private sharedReports(): Expression[] {
    return this.shared.map((variable) => {
      const listener: Listener = ({ recording }, [scalars]) =>
        recording.observe(variable, range(scalars.length), scalars, recording.steps.length);
      return this.tell(listener, [reference(variable)]);
    });
  }

  private operation(node: Expression): Expression {
    const isAssignment = node.kind === "assign" || node.kind === "prefix" || node.kind === "postfix";
    const isCall = node.kind === "call" || node.kind === "subroutineCall";
    const reports = node.kind === "builtin" && node.ref.operation === "barrier" ? this.sharedReports() : [];
    const operands = node.operands.map((operand, index) => {
      if (!isPlaceOperand(node, index)) return this.value(operand);
      if (!writesOperand(node, index)) return this.place(operand, (inner) => this.value(inner));
      const [place, readBack] = this.target(operand);
      const report = this.show(readBack, (recorder, scalars) =>
        isAssignment ? recorder.assign(node, scalars) : recorder.copyOut(node, operand, scalars),
      );
      reports.push(report);
      return place;
    });
    const copy = followedBy(withOperands(node, operands), reports);
    if (isAssignment || isCall) {
      const shown = node.type === VOID ? copy : this.show(copy, (recorder, scalars) => recorder.pass(node, scalars));
      const announce = (recorder: Recorder): void => recorder.beginCall(node);
      return isCall ? sequence(this.tell(announce), shown) : shown;
    }
    const byValue = node.operands.filter((_, index) => !isPlaceOperand(node, index));
    return node.type === VOID ? copy : this.show(copy, (recorder, scalars) => recorder.compute(node, byValue, scalars));
  }

  value(node: Expression): Expression {
    if (node.constant !== null) return this.constant(node);
    if (node.kind === "variable" || isSelection(node)) {
      const place = this.place(node, (index) => this.value(index));
      return this.show(place, (recorder, scalars) => recorder.read(node, scalars));
    }
    const spine = node.kind === "binary" ? leftSpine(node) : [];
    const isOne = spine.length > (this.depth > DEEPEST_PROBED_CHAIN ? 1 : LONGEST_PROBED_CHAIN);
    this.depth++;
    const probed = isOne ? this.longChain(node as Binary, spine) : this.operation(node);
    this.depth--;
    return probed;
  }
}
