import { Flag } from "../../lang/qualifiers.ts";
import { Feature } from "../../lang/requirements.ts";
import { Trait } from "../../lang/types.ts";
import type { Expression, Variable } from "../../tree/nodes.ts";
import { writesOperand } from "../../tree/queries.ts";
import { type Checker, isPoisoned, quoted } from "./checker.ts";

/** What may be written to, and what may be read. */

/** The flags of a variable and of each field on the way to a part of it. */
export function accessFlags(node: Expression): number {
  let flags = 0;
  let part = node;
  for (; part.kind === "index" || part.kind === "member" || part.kind === "swizzle"; part = part.operands[0]) {
    if (part.kind === "member") flags |= part.ref.flags;
  }
  return part.kind === "variable" ? flags | part.ref.flags : flags;
}

function whyReadOnly(checker: Checker, variable: Variable, flags: number): string | null {
  if (flags & Flag.const) return "it is `const`";
  if (variable.storage === "uniform") return "it is a uniform";
  if (variable.storage === "in") return "it is an input of the shader";
  if (variable.storage === "buffer" && flags & Flag.readonly) return "it is `readonly`";
  if (checker.restrictsLoops && checker.loopIndices.includes(variable)) {
    return "in WebGL, GLSL ES 1.00 lets only the loop's header change its index";
  }
  return null;
}

/** A control shader's invocation may write only its own vertex. `access` is the step taken from the variable. */
function checkOwnVertex(checker: Checker, access: Expression): void {
  const index = access.kind === "index" ? access.operands[1] : access;
  if (index.kind === "variable" && index.ref.name === "gl_InvocationID") return;
  checker.error("not-assignable", index, "a per-vertex output can be written only at `[gl_InvocationID]`");
}

/** Checks the target of an assignment or an `out` argument, and marks its variable as written. */
export function checkTarget(checker: Checker, target: Expression): void {
  if (isPoisoned(target)) return;
  let root = target;
  let access = target;
  while (root.kind === "index" || root.kind === "member" || root.kind === "swizzle") {
    if (root.kind === "swizzle" && root.ref.components.some((part, at, all) => all.indexOf(part) !== at)) {
      checker.error("not-assignable", root, `cannot write to \`.${root.ref.letters}\`: it repeats a component`);
      return;
    }
    access = root;
    root = root.operands[0];
  }
  if (root.kind !== "variable") {
    checker.error("not-assignable", target, "only a variable, or a part of one, can be written to");
    return;
  }
  const variable = root.ref;
  const flags = accessFlags(target);
  const reason = whyReadOnly(checker, variable, flags);
  if (reason !== null) {
    const name = variable.name === "" && access.kind === "member" ? access.ref.name : variable.name;
    const declaration = checker.reporter.note(variable, "it is declared here");
    checker.error("not-assignable", target, `cannot write to \`${name}\`: ${reason}`, declaration);
  } else if (isHandle(checker, target)) {
    checker.error("not-assignable", target, `cannot write to a ${quoted(target.type)}: it is or holds an opaque type`);
  } else if (variable.storage === "out" && checker.dialect.stage === "tess-control" && !(flags & Flag.patch)) {
    checkOwnVertex(checker, access);
  }
  variable.flags |= Flag.Written;
}

/** Whether something is or holds an opaque type that cannot be copied. Bindless samplers and images can be. */
export function isHandle(checker: Checker, { type }: Pick<Expression, "type">): boolean {
  if ((type.traits & Trait.Opaque) === 0) return false;
  const isBindless = (type.traits & (Trait.Sampler | Trait.Image)) !== 0 && (type.traits & Trait.Atomic) === 0;
  return !(isBindless && checker.dialect.offers(Feature.bindless));
}

function isOnlyWritten(parent: Expression, index: number): boolean {
  if (parent.kind === "assign") return index === 0 && parent.op === "=";
  if (parent.kind === "call") return (parent.ref.parameters[index].flags & Flag.in) === 0;
  if (parent.kind === "builtin") return parent.ref.modes[index] === "out";
  return parent.kind === "length" || (parent.kind === "subroutineCall" && writesOperand(parent, index));
}

/** Reports each read of a `writeonly` buffer variable in a whole expression. */
export function checkReads(checker: Checker, root: Expression): void {
  const pending: [node: Expression, isRead: boolean][] = [[root, true]];
  for (const [node, isRead] of pending) {
    const isAccess = node.kind === "index" || node.kind === "member" || node.kind === "swizzle";
    if (isRead && isAccess && !(node.type.traits & Trait.Image) && accessFlags(node) & Flag.writeonly) {
      checker.error("not-readable", node, "cannot read this: it is `writeonly`");
    }
    node.operands.forEach((operand, index) => {
      pending.push([operand, isAccess ? index > 0 : !isOnlyWritten(node, index)]);
    });
  }
}
