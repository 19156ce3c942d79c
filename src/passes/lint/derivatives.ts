import { noteAt } from "../../base/diagnostics.ts";
import type { Overload } from "../../lang/overloads.ts";
import { findUniformity, type Uniformity } from "../../ssa/analyses/uniformity.ts";
import type { BuiltIn, Instruction, SsaFunction, Value } from "../../ssa/nodes.ts";
import { lowerStage } from "../../ssa/program.ts";
import { forEachInstruction } from "../../ssa/queries.ts";
import type { Module } from "../../tree/nodes.ts";
import { visitStatements } from "../../tree/visit.ts";
import type { Linter } from "./linter.ts";

function isDerivative({ operation }: Overload): boolean {
  return /^(dFd|fwidth)/.test(operation);
}

/** Whether a texture function takes its level from derivatives, for a kind of texture that commonly has levels. */
function choosesLevel({ texture, parameters: [sampler] }: Overload): boolean {
  if (texture === null || sampler.kind !== "sampler") return false;
  if (sampler.shape.shadow || sampler.shape.dimension === "2DRect" || sampler.name.includes("External")) return false;
  const { action, roles } = texture;
  return action === "queryLod" || (action === "sample" && !roles.includes("lod") && !roles.includes("dPdx"));
}

function hasDerivatives(module: Module): boolean {
  return !visitStatements(module.statements, {
    enterExpression: (node) =>
      node.kind === "builtin" && (isDerivative(node.ref) || choosesLevel(node.ref)) ? "stop" : undefined,
  });
}

/** A value that is the same for all neighbours has no derivative to get wrong. */
function needsNeighbours(uniformity: Uniformity, subject: SsaFunction, { ref, operands }: BuiltIn): boolean {
  if (isDerivative(ref)) return uniformity.varies(subject, operands[0]);
  return choosesLevel(ref) && uniformity.varies(subject, operands[1]);
}

function report(linter: Linter, site: Instruction, builtIn: BuiltIn, condition: Value): void {
  const name = `\`${builtIn.ref.name}\``;
  const subject = site.kind === "call" ? `\`${site.ref.name}\`, which calls ${name},` : name;
  const message = `${subject} needs its neighbouring pixels, but they may not all get here`;
  const notes = [
    noteAt(condition.sources, condition, "this can differ from pixel to pixel"),
    site === builtIn ? undefined : noteAt(builtIn.sources, builtIn, `${name} is called here`),
  ];
  if (isDerivative(builtIn.ref)) {
    linter.warn("nonuniform-derivative", site, message, ...notes, "take the derivative before the branch");
  } else {
    const hint = "with mipmaps the level is undefined; sample before the branch, or give the level yourself";
    linter.warn("nonuniform-sample", site, message, ...notes, hint);
  }
}

export function checkDerivatives(linter: Linter): void {
  const { program, stage } = linter;
  if (stage.module.stage !== "fragment" || !hasDerivatives(stage.module)) return;
  const module = lowerStage(program, stage);
  const uniformity = findUniformity(module);
  /** What each function calls that would be right, if only all neighbours called the function. A derivative wins. */
  const needs = new Map<SsaFunction, BuiltIn>();
  for (const subject of module.functions) {
    const blamedForSample = new Set<Value>();
    const blamedForDerivative = new Set<Value>();
    forEachInstruction(subject.body, (site) => {
      const direct = site.kind === "builtin" && needsNeighbours(uniformity, subject, site) ? site : undefined;
      const builtIn = site.kind === "call" ? needs.get(site.ref) : direct;
      if (builtIn === undefined) return;
      const condition = uniformity.divergenceAt(subject, site);
      const blamed = isDerivative(builtIn.ref) ? blamedForDerivative : blamedForSample;
      if (condition === null) {
        if (!needs.has(subject) || isDerivative(builtIn.ref)) needs.set(subject, builtIn);
      } else if (!blamed.has(condition)) {
        blamed.add(condition);
        report(linter, site, builtIn, condition);
      }
    });
  }
}
