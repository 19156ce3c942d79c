import { BOOL } from "../../lang/types.ts";
import { place, remove } from "../../ssa/edit.ts";
import type { Instruction, Loop, Region, SsaModule, Value } from "../../ssa/nodes.ts";
import { forEachInstruction, instructionsOf, isControl, isTerminator } from "../../ssa/queries.ts";
import { type Rewriter, rewrite } from "./rewrite.ts";

/** The test that ends a `do` loop. */
function isFinalTest(node: Instruction): boolean {
  const sides = node.regions.map((region) => region.first?.kind);
  const isTest = node.kind === "if" && node.results.length === 0 && sides.includes("break") && sides.includes("yield");
  return isTest && node.next?.kind === "repeat";
}

/** Whether control that enters a region is sure to reach its end, or a final test. */
function runsThrough(region: Region): boolean {
  return instructionsOf(region).every((node) => {
    if (isTerminator(node)) return node.kind === "yield" || node.kind === "repeat";
    return !isControl(node) || isFinalTest(node) || (node.kind === "if" && node.regions.every(runsThrough));
  });
}

function substituteIn(region: Region, substitutes: ReadonlyMap<Value, Value>): void {
  forEachInstruction(region, (node) => {
    node.operands = node.operands.map((operand) => substitutes.get(operand) ?? operand);
  });
}

function moveIntoBody(loop: Loop, rewriter: Rewriter): void {
  const [body, continuing] = loop.regions;
  const carried = [...body.parameters];
  const handed = continuing.parameters.splice(0);
  const kept = handed.map((parameter) => rewriter.parameter(body, parameter));
  const isLater = rewriter.parameter(body, { type: BOOL, precision: null, name: "isLaterRound" });
  rewriter.before(loop);
  loop.operands = [
    ...loop.operands,
    ...handed.map(({ type, precision }) => rewriter.undefined(type, precision)),
    rewriter.bool(false),
  ];

  const step = rewriter.atStart(body).if(isLater);
  const stepped = carried.map((parameter) => rewriter.result(step, parameter));
  substituteIn(body, new Map(carried.map((parameter, index) => [parameter, stepped[index]])));
  forEachInstruction(body, (node) => {
    if (node.kind === "continue" && node.ref === loop) node.operands = [...stepped, ...node.operands];
  });
  substituteIn(continuing, new Map(handed.map((parameter, index) => [parameter, kept[index]])));
  for (const node of instructionsOf(continuing)) {
    remove(node);
    if (node.kind === "repeat") rewriter.atEnd(step.regions[0]).jump("yield", step, node.operands);
    else place(node, step.regions[0], null);
  }
  rewriter.atEnd(step.regions[1]).jump("yield", step, carried);
  const passed = [...carried, ...handed].map((model) => rewriter.parameter(continuing, model));
  rewriter.atEnd(continuing).jump("repeat", loop, [...passed, rewriter.bool(true)]);
}

/**
 * Leaves in each `continuing` region only `if`s that run through, and perhaps a test just before the `repeat`. Any
 * other such region moves to the start of the body, where the first round skips it.
 */
export function moveContinuingExits(module: SsaModule): void {
  rewrite(module, (node, rewriter) => {
    if (node.kind === "loop" && !runsThrough(node.regions[1])) moveIntoBody(node, rewriter);
  });
}
