import type { Located } from "../../base/sources.ts";
import { innermost, Trait, type Type } from "../../lang/types.ts";
import type { Findings } from "../../passes/legalize/findings.ts";
import type { Address, BuiltIn, Instruction, SsaModule } from "../../ssa/nodes.ts";
import { addressOf, forEachInstruction, stepsOf } from "../../ssa/queries.ts";
import type { Variable } from "../../tree/nodes.ts";

/** What one walk over a module tells the later steps. It also finds what no pass can make into WGSL. */
export interface Survey {
  readonly module: SsaModule;
  /** The addresses into each global that the code names. Those in `main` come last. */
  readonly addresses: Map<Variable, Address[]>;
  /** Storage blocks that the code changes. */
  readonly written: Set<Variable>;
  /** The calls of `barrier` and of the memory barriers. */
  readonly barriers: BuiltIn[];
  readonly kinds: Set<Instruction["kind"]>;
}

const WAYS_OF_HANDLES: readonly string[] = ["address", "load", "convert", "construct"];

export function refuse(findings: Findings, where: Located, what: string, hint?: string): void {
  findings.error("not-in-target", where, `WebGPU has no ${what}`, hint);
}

export function substitute(findings: Findings, where: Located, message: string, hint?: string): void {
  findings.warn("target-substitute", where, message, hint);
}

/** Why no value of a type can be in WGSL, if none can. */
function lacking(type: Type): string | undefined {
  if (type.traits & Trait.Wide) return type.traits & Trait.Floating ? "doubles" : "64-bit integers";
  const inner = innermost(type);
  if (inner.kind === "subroutine") return "subroutines";
  if (inner.kind === "subpass") return "subpass inputs";
  if (inner.kind !== "sampler" && inner.kind !== "texture" && inner.kind !== "image") return undefined;
  const { dimension, multisampled, arrayed } = inner.shape;
  return dimension === "Buffer" || (multisampled && (arrayed || inner.kind === "image"))
    ? `\`${inner.name}\``
    : undefined;
}

/** Comes before `flattenHandles`, which takes every handle to be a uniform or a parameter. */
export function refuseBindlessGlobals({ globals }: SsaModule, findings: Findings): void {
  for (const variable of globals) {
    const { type, storage } = variable;
    if (type.traits & Trait.Opaque && (storage !== "uniform" || innermost(type).kind === "block")) {
      refuse(findings, variable, "bindless handles");
    }
  }
}

function checkTypes(node: Instruction, findings: Findings): void {
  const type = node.kind === "address" ? node.ref.type : node.type;
  if (type.traits & (Trait.Wide | Trait.Opaque)) {
    const missing = lacking(type);
    const isMade = node.kind === "construct" ? type.kind !== "sampler" : node.operands[0]?.type.rows > 0;
    const isChosen =
      !WAYS_OF_HANDLES.includes(node.kind) || (node.kind === "address" ? node.ref.storage !== "uniform" : isMade);
    if (missing !== undefined) refuse(findings, node, missing);
    else if (isChosen) refuse(findings, node, "handles that are computed or stored");
  }
  for (const { type: operandType, kind } of node.operands) {
    if ((operandType.traits & (Trait.Wide | Trait.Opaque)) === 0) continue;
    const missing = lacking(operandType);
    const isData = kind === "result" || node.regions.length > 0 || (node.kind === "convert" && node.type.rows > 0);
    if (missing !== undefined) refuse(findings, node, missing);
    else if (isData) refuse(findings, node, "handles that are computed or stored");
  }
}

function noteBuiltIn(node: BuiltIn, found: Survey, findings: Findings): void {
  if (/barrier/i.test(node.ref.operation) && !node.ref.operation.startsWith("subgroup")) found.barriers.push(node);
  if (node.ref.modes[0] !== "atomic") return;
  const address = addressOf(node);
  found.written.add(address.ref);
  if (node.type.scalar === "float") refuse(findings, node, "atomic operations on floats");
  if (stepsOf(address).at(-1)?.from.kind === "vector") {
    refuse(findings, node, "atomic operations on a vector's components", "declare an array or separate scalars");
  }
}

export function survey(module: SsaModule, findings: Findings): Survey {
  const found: Survey = { module, addresses: new Map(), written: new Set(), barriers: [], kinds: new Set() };
  const visit = (node: Instruction): void => {
    checkTypes(node, findings);
    if (node.kind === "address") {
      const known = found.addresses.get(node.ref);
      if (known === undefined) found.addresses.set(node.ref, [node]);
      else known.push(node);
    } else if (node.kind === "builtin") {
      if (node.operands.length === 0 || node.operands[0].kind === "address") noteBuiltIn(node, found, findings);
    } else if (node.kind === "store") {
      found.written.add(addressOf(node).ref);
    } else if (node.kind === "switch" || node.kind === "loop" || node.kind === "discard" || node.kind === "demote") {
      found.kinds.add(node.kind);
    }
  };
  for (const subject of module.functions) {
    if (subject.returnType.traits & Trait.Opaque) refuse(findings, subject, "handles that are computed or stored");
    for (const parameter of subject.parameters) {
      const missing = lacking(parameter.type);
      if (missing !== undefined) refuse(findings, parameter, missing);
    }
    forEachInstruction(subject.body, visit);
  }
  return found;
}
