import type { Constant } from "../../lang/constants.ts";
import { hasFields, innermost, type Type } from "../../lang/types.ts";
import { invalidate } from "../../ssa/analyses/cache.ts";
import { Builder } from "../../ssa/builder.ts";
import { remove, replaceValues } from "../../ssa/edit.ts";
import type { Instruction, SsaModule, Value } from "../../ssa/nodes.ts";
import { addressOf, forEachInstruction, pathType, stepsOf } from "../../ssa/queries.ts";
import { hasOnlyCountedLoops } from "../../ssa/raise/rules.ts";

import { isLeaf, memberName, nameOfAddress } from "./interface-names.ts";
import { heldAt, isConstant, isOpaque } from "./values.ts";

/** Loads of the uniforms that the caller has fixed give constants. */

interface FixedPart {
  readonly name: string;
  readonly path: readonly number[];
  readonly type: Type;
  readonly value: Constant;
}

/** The caller asked for what the shader's language cannot say. */
export class UnfixableUniform extends Error {}

function fixedPartsOf(name: string, type: Type, fixed: ReadonlyMap<string, Constant>): FixedPart[] {
  if (isLeaf(type)) {
    const value = fixed.get(name);
    return value === undefined ? [] : [{ name, path: [], type, value }];
  }
  if (name !== "" && ![...fixed.keys()].some((key) => key.startsWith(name))) return [];
  const inner: [string, Type][] = [];
  if (hasFields(type)) {
    for (const field of type.fields) inner.push([memberName(name, field.name), field.type]);
  } else if (type.kind === "array") {
    const isNumbered = innermost(type).kind !== "block";
    for (let index = 0; index < type.length; index++)
      inner.push([isNumbered ? `${name}[${index}]` : name, type.element]);
  }
  return inner.flatMap(([partName, partType], index) =>
    fixedPartsOf(partName, partType, fixed).map((part) => ({ ...part, path: [index, ...part.path] })),
  );
}

/** What stands for a load, if some of what it may read is fixed. */
function specialize(builder: Builder, load: Instruction, fixed: ReadonlyMap<string, Constant>): Value | null {
  const { module } = builder;
  const address = addressOf(load);
  const firstOpen = address.operands.findIndex((index) => !isConstant(index));
  const { name, steps } = nameOfAddress(module, address, firstOpen < 0 ? Infinity : firstOpen);
  const [known, rest] = [address.operands.slice(0, steps), address.operands.slice(steps)];
  const type = pathType(address.ref.type, known);
  const indexesBlocks = innermost(type).kind === "block";
  const parts = fixedPartsOf(name, type, fixed);
  if (parts.length === 0 || (rest.length > 0 && isOpaque(load.type) && isLeaf(load.type))) return null;
  const indexesArray = stepsOf(address).some(
    ({ position, from }) => from.kind === "array" && !isConstant(address.operands[position]),
  );
  const mayRoam = indexesArray && module.stage === "vertex" && hasOnlyCountedLoops(module.dialect);
  if (isOpaque(type) || indexesBlocks || mayRoam) {
    const reason =
      mayRoam || indexesBlocks ? "is indexed at run time" : "is in a struct with a sampler that is used whole";
    throw new UnfixableUniform(`\`${parts[0].name}\` cannot be fixed, because it ${reason}`);
  }
  const source = builder.before(load).address(address.ref, known);
  let whole: Value = isLeaf(type) ? builder.constant(type, parts[0].value, source.precision) : builder.load(source);
  for (const part of isLeaf(type) ? [] : parts) {
    const path = part.path.map((index) => builder.int(index));
    whole = builder.insert(whole, builder.constant(part.type, part.value), path);
  }
  return rest.length === 0 ? whole : builder.extract(whole, rest);
}

export function fixUniforms(module: SsaModule, fixed: ReadonlyMap<string, Constant>): boolean {
  let changed = false;
  for (const subject of fixed.size > 0 ? module.functions : []) {
    const builder = new Builder(module, subject);
    const replacements = new Map<Value, Value>();
    forEachInstruction(subject.body, (node) => {
      const isUniform = node.kind === "load" && addressOf(node).ref.storage === "uniform";
      const value = isUniform ? specialize(builder, node, fixed) : null;
      if (value === null) return;
      replacements.set(node, heldAt(builder, value, node.precision));
      remove(node);
    });
    replaceValues(subject, replacements);
    invalidate(subject);
    changed ||= replacements.size > 0;
  }
  return changed;
}
