import { printCompactModule } from "../back/glsl/compact.ts";
import { Flag } from "../lang/qualifiers.ts";
import type { LinkedProgram } from "../link/program.ts";
import type { Reflection } from "../link/reflection.ts";
import { minify } from "../passes/minify/minify.ts";
import { removeUnusedInterface } from "../passes/optimize/unused-interface.ts";
import { areNeighbours } from "../passes/optimize/varyings.ts";
import { raiseInPlace } from "../ssa/raise/module.ts";
import { statementOf, UNWRITTEN } from "../ssa/raise/trees.ts";
import { cloneModule } from "../tree/clone.ts";
import { createReference } from "../tree/create.ts";
import type { Module, Variable } from "../tree/nodes.ts";
import { findMain } from "../tree/queries.ts";
import { goalOf, lowerProgram, type OptimizeOptions } from "./lowered.ts";

/** The way from a linked program to optimized or minified GLSL. */

/** Whether no other shader will meet these. */
function isWhole({ stages, settings }: LinkedProgram, { keepVaryings }: OptimizeOptions): boolean {
  const [first, last] = [stages[0], stages[stages.length - 1]].map(({ module }) => module.stage);
  const hasBothEnds = first === "vertex" && last === "fragment" && !settings.separable;
  return hasBothEnds && !keepVaryings && !stages.some(({ library }) => library);
}

/** Naming one of these makes a fragment shader run for each sample, whether or not the value matters. */
function keepSampleShading(written: Module, tree: Module): void {
  const asksForSamples = ({ name, flags }: Variable): boolean =>
    (name === "gl_SampleID" || name === "gl_SamplePosition") && (flags & Flag.Used) !== 0;
  const variable = written.globals.find(asksForSamples);
  const isStillNamed = tree.functions.some(({ globals }) => [...globals].some(asksForSamples));
  if (variable === undefined || isStillNamed) return;
  findMain(tree)?.body?.unshift(statementOf(createReference({ ...variable }, UNWRITTEN)));
}

/** The trees are the caller's own. A library is only copied, since other shaders may need any part of it. */
export function optimizedTrees(
  program: LinkedProgram,
  options: OptimizeOptions,
): { trees: Module[]; reflection: Reflection } {
  const { stages, reflection } = lowerProgram("toGlsl", program, options);
  const trees = stages.map(({ linked, module }) => {
    if (linked.library) return cloneModule(linked.module);
    if (isWhole(program, options)) removeUnusedInterface(module);
    const tree = raiseInPlace(module, goalOf(options) === "size" ? "compact" : "readable");
    keepSampleShading(linked.module, tree);
    return tree;
  });
  return { trees, reflection };
}

export function minifiedTexts(
  program: LinkedProgram,
  trees: readonly Module[],
  options: OptimizeOptions & { renameInterface?: boolean },
): { texts: string[]; renamed: Map<string, string> } {
  const captured = new Set(program.captures.map(({ variable }) => variable.name));
  const betweenStages = new Set<Variable>();
  for (const [index, consumer] of trees.entries()) {
    const producer = trees[index - 1];
    if (options.keepVaryings || producer === undefined || !areNeighbours(producer, consumer)) continue;
    if (program.stages[index - 1].library || program.stages[index].library) continue;
    const outputs = producer.globals.filter(({ storage }) => storage === "out");
    const inputs = consumer.globals.filter(({ storage }) => storage === "in");
    for (const variable of [...outputs, ...inputs]) {
      if (!captured.has(variable.name)) betweenStages.add(variable);
    }
  }
  const ownTrees = trees.map((module, index) => ({ module, isLibrary: program.stages[index].library }));
  const renamed = minify(ownTrees, {
    betweenStages,
    isWhole: isWhole(program, options),
    renamesInterface: options.renameInterface ?? false,
  });
  return { texts: trees.map(printCompactModule), renamed };
}
