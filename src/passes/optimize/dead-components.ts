import { factsOf } from "../../ssa/analyses/cache.ts";
import { INCOMING } from "../../ssa/analyses/uses.ts";
import { Builder } from "../../ssa/builder.ts";
import { zeroOf } from "../../ssa/constants.ts";
import { remove, replaceValues } from "../../ssa/edit.ts";
import type { Instruction, SsaFunction, Value } from "../../ssa/nodes.ts";
import { forEachInstruction, isCopy, isInstruction, joinsFedBy } from "../../ssa/queries.ts";
import type { Optimizer } from "./context.ts";
import { componentsOf } from "./lanes.ts";
import { repeatOperation, worksByComponent } from "./values.ts";

/** Components of vectors that nothing reads are not computed. A mask has a bit for each component. */

const ALL = 15;

function passesComponentsOn(node: Instruction): boolean {
  if (node.type.columns !== 1 || node.type.rows === 0) return false;
  return node.kind === "swizzle" || node.kind === "construct" || isCopy(node) || worksByComponent(node);
}

/** What a node of which `mask` is needed needs of each operand. */
function operandMasks(node: Instruction, mask: number): number[] {
  if (node.kind === "swizzle") {
    return [node.ref.reduce((bits, component, index) => bits | (((mask >> index) & 1) << component), 0)];
  }
  if (node.kind !== "construct" || node.operands.length === 1) {
    return node.operands.map(({ type }) => (type.rows === 1 ? ALL : mask));
  }
  let offset = 0;
  return node.operands.map(({ type }) => {
    offset += type.rows;
    return (mask >> (offset - type.rows)) & ((1 << type.rows) - 1);
  });
}

function findNeeded(subject: SsaFunction): Uint8Array {
  const incoming = factsOf(subject, INCOMING);
  const masks = new Uint8Array(subject.nextId);
  const pending: Value[] = [];
  const need = (value: Value, mask: number): void => {
    if ((masks[value.id] | mask) === masks[value.id]) return;
    masks[value.id] |= mask;
    pending.push(value);
  };
  forEachInstruction(subject.body, (node) => {
    const ownCount = passesComponentsOn(node) ? 0 : node.operands.length - joinsFedBy(node).length;
    for (let index = 0; index < ownCount; index++) need(node.operands[index], ALL);
  });
  for (let value = pending.pop(); value !== undefined; value = pending.pop()) {
    for (const source of incoming[value.id]) need(source, masks[value.id]);
    if (!isInstruction(value) || !passesComponentsOn(value)) continue;
    for (const [index, mask] of operandMasks(value, masks[value.id]).entries()) need(value.operands[index], mask);
  }
  return masks;
}

/** The operation on the components that are `used`, widened again by a swizzle that its users will see through. */
function narrowed(builder: Builder, node: Instruction, used: readonly number[]): Value {
  const operands = node.operands.map((each) => (each.type.rows === 1 ? each : builder.swizzle(each, used)));
  const result = repeatOperation(builder, node, operands, used.length);
  result.name = node.name;
  if (used.length === 1) return builder.construct(node.type, [result]);
  const positions = componentsOf(node).map((component) => Math.max(used.indexOf(component), 0));
  return builder.swizzle(result, positions);
}

function clearUnusedParts(builder: Builder, node: Instruction, mask: number): boolean {
  let changed = false;
  for (const [index, partMask] of operandMasks(node, mask).entries()) {
    const { kind, type } = node.operands[index];
    if (partMask !== 0 || kind === "constant") continue;
    node.operands[index] = builder.constant(type, zeroOf(type));
    changed = true;
  }
  return changed;
}

export function removeDeadComponents(subject: SsaFunction, { module, goal }: Optimizer): boolean {
  const masks = findNeeded(subject);
  const builder = new Builder(module, subject);
  const replacements = new Map<Value, Value>();
  let changed = false;
  forEachInstruction(subject.body, (node) => {
    const mask = masks[node.id];
    const whole = (1 << node.type.rows) - 1;
    if (node.type.kind !== "vector" || mask === 0 || (mask & whole) === whole) return;
    if (node.kind === "construct") {
      changed = clearUnusedParts(builder, node, mask) || changed;
    } else if (goal === "speed" && worksByComponent(node)) {
      const used = componentsOf(node).filter((component) => (mask >> component) & 1);
      replacements.set(node, narrowed(builder.before(node), node, used));
      remove(node);
    }
  });
  replaceValues(subject, replacements);
  return changed || replacements.size > 0;
}
