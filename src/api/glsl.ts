import { withLicences } from "../back/glsl/licences.ts";
import { printModule } from "../back/glsl/module.ts";
import type { VersionTarget } from "../back/glsl/version/target.ts";
import { translateVersion } from "../back/glsl/version/translate.ts";
import type { Diagnostic } from "../base/diagnostics.ts";
import { parseVersion, versionsInstead } from "../front/preprocess/version.ts";
import { ENVIRONMENTS, type Environment, type Version } from "../lang/dialect.ts";
import type { Stage } from "../lang/stages.ts";
import type { LinkedProgram } from "../link/program.ts";
import type { Reflection } from "../link/reflection.ts";
import type { Module } from "../tree/nodes.ts";
import { goalOf, OPTIMIZE_CHECKS, type OptimizeOptions } from "./lowered.ts";
import { minifiedTexts, optimizedTrees } from "./optimized-glsl.ts";
import { BOOLEAN, checkOptions, type OptionCheck, oneOf } from "./options.ts";
import { type Program, partsOf } from "./program.ts";

export interface GlslOptions extends OptimizeOptions {
  /** As after `#version`, such as `"300 es"`. By default each shader keeps its own. */
  version?: string | number;
  /** Where the output is to run. `"vulkan"` gives Vulkan GLSL, by default of version 450. */
  env?: Environment;
  /** With `optimize: "size"`, also shortens the names that the host uses. The result's `renamed` gives them. */
  renameInterface?: boolean;
}

export interface GlslOutput {
  readonly ok: boolean;
  /** Those of the program, and then those of the output. */
  readonly diagnostics: Diagnostic[];
  /** One shader for each stage of the program; empty unless `ok`. */
  readonly stages: Partial<Record<Stage, string>>;
  /** Its names are those from before minifying. */
  readonly reflection: Reflection;
  /** The new spelling of each identifier that the host uses and that has changed. */
  readonly renamed: Record<string, string>;
}

function versionOf(value: unknown): Version | undefined {
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  const version = parseVersion(`${value}`.trim().replace(/\s+/, " "));
  return typeof version === "string" ? undefined : version;
}

const OPTION_CHECKS: Readonly<Record<keyof GlslOptions, OptionCheck>> = {
  ...OPTIMIZE_CHECKS,
  version: ['a version as after #version, such as "300 es" or "450"', (value) => versionOf(value) !== undefined],
  env: oneOf(ENVIRONMENTS),
  renameInterface: BOOLEAN,
};

function checkedTarget({ stages }: LinkedProgram, { version: text, env }: GlslOptions): VersionTarget {
  const version = versionOf(text);
  for (const { module } of version === undefined && env === "vulkan" ? [] : stages) {
    const instead = versionsInstead(version ?? module.dialect.version, env);
    if (instead !== undefined)
      throw new TypeError(`toGlsl: options.env \`${env}\` takes ${instead}; set options.version`);
  }
  return { version, env };
}

/** A program on its way to text. */
interface Draft {
  readonly program: LinkedProgram;
  readonly trees: readonly Module[];
  readonly reflection: Reflection;
  readonly renamed: ReadonlyMap<string, string>;
}

function optimized(program: LinkedProgram, options: GlslOptions): Draft {
  const written = { trees: program.stages.map(({ module }) => module), reflection: program.reflection };
  return { program, renamed: new Map(), ...(goalOf(options) === "none" ? written : optimizedTrees(program, options)) };
}

/** `null` if it has added an error to `diagnostics`. */
function translated(draft: Draft, target: VersionTarget, diagnostics: Diagnostic[]): Draft | null {
  if (target.version === undefined && target.env === undefined) return draft;
  const { program, renamed, diagnostics: found } = translateVersion(draft.program, draft.trees, target);
  diagnostics.push(...found);
  if (program === null) return null;
  const trees = program.stages.map(({ module }) => module);
  const isSame = trees.every((tree, index) => tree === draft.trees[index]);
  return isSame ? draft : { program, trees, reflection: program.reflection, renamed };
}

function printed(draft: Draft, options: GlslOptions): { texts: string[]; renamed: Map<string, string> } {
  const renamed = new Map(draft.renamed);
  if (goalOf(options) !== "size") return { texts: draft.trees.map((tree) => printModule(tree)), renamed };
  const minified = minifiedTexts(draft.program, draft.trees, options);
  const originals = new Map([...renamed].map(([original, name]) => [name, original]));
  for (const [name, short] of minified.renamed) renamed.set(originals.get(name) ?? name, short);
  return { texts: minified.texts, renamed };
}

/** Prints a linked program as GLSL, with includes and macros expanded and the units of each stage merged. */
export function toGlsl(program: Program, options: GlslOptions = {}): GlslOutput {
  const parts = partsOf(program);
  if (parts === undefined) throw new TypeError("toGlsl: program must be a result of link()");
  checkOptions("toGlsl", options, OPTION_CHECKS);
  if (options.renameInterface && goalOf(options) !== "size") {
    throw new TypeError('toGlsl: options.renameInterface needs `optimize: "size"`');
  }
  const { linked } = parts;
  const diagnostics = [...program.diagnostics];
  const draft = linked && translated(optimized(linked, options), checkedTarget(linked, options), diagnostics);
  if (linked === null || draft === null) {
    return { ok: false, diagnostics, stages: {}, reflection: program.reflection, renamed: {} };
  }
  const { texts, renamed } = printed(draft, options);
  const stages = linked.stages.map(({ module }, index) => {
    return [module.stage, goalOf(options) === "none" ? texts[index] : withLicences(texts[index], module)];
  });
  return {
    ok: true,
    diagnostics: [...diagnostics, ...parts.assumptions],
    stages: Object.fromEntries(stages),
    reflection: draft.reflection,
    renamed: Object.fromEntries(renamed),
  };
}
