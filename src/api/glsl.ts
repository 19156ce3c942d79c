import { withLicences } from "../back/glsl/licences.ts";
import { printModule } from "../back/glsl/module.ts";
import { createDiagnostic, type Diagnostic } from "../base/diagnostics.ts";
import { NOWHERE } from "../base/sources.ts";
import { DESKTOP_VERSIONS, ES_VERSIONS, versionText } from "../lang/dialect.ts";
import type { Stage } from "../lang/stages.ts";
import type { Reflection } from "../link/reflection.ts";
import type { Module } from "../tree/nodes.ts";
import { goalOf, OPTIMIZE_CHECKS, type OptimizeOptions } from "./lowered.ts";
import { minifiedTexts, optimizedTrees } from "./optimized-glsl.ts";
import { BOOLEAN, checkOptions, type OptionCheck } from "./options.ts";
import { type Program, partsOf } from "./program.ts";

export interface GlslOptions extends OptimizeOptions {
  /** As after `#version`, such as `"300 es"`. By default each shader keeps its own. */
  version?: string | number;
  /** With `optimize: "size"`, also shortens the names that the host uses. The result's `renamed` gives them. */
  renameInterface?: boolean;
}

export interface GlslOutput {
  readonly ok: boolean;
  /** Those of the program, and then those of the output. */
  readonly diagnostics: Diagnostic[];
  /** One shader for each stage of the program; empty unless `ok`. */
  readonly stages: Partial<Record<Stage, string>>;
  /** With the names of the source. */
  readonly reflection: Reflection;
  /** The new spelling of each identifier in the names that the host uses; empty without `renameInterface`. */
  readonly renamed: Record<string, string>;
}

/** The usual spelling of a version, in which `330 core` is `330`; `undefined` for what is not a version. */
function canonicalVersion(version: unknown): string | undefined {
  const isText = typeof version === "string" || typeof version === "number";
  const [, digits, profile] = /^\s*(\d+)(?:\s+(es|core|compatibility))?\s*$/.exec(isText ? `${version}` : "") ?? [];
  const number = Number(digits);
  if (ES_VERSIONS.includes(number) && profile === (number === 100 ? undefined : "es")) {
    return versionText({ number, profile: "es" });
  }
  if (!DESKTOP_VERSIONS.includes(number) || profile === "es") return undefined;
  return versionText({ number, profile: profile === "compatibility" ? profile : "core" });
}

const OPTION_CHECKS: Readonly<Record<keyof GlslOptions, OptionCheck>> = {
  ...OPTIMIZE_CHECKS,
  renameInterface: BOOLEAN,
  version: ['a version as after #version, such as "300 es" or "450"', (value) => canonicalVersion(value) !== undefined],
};

function unsupported({ sources }: Module, message: string, hint: string): Diagnostic {
  return createDiagnostic("error", "unsupported-output", { sources, start: NOWHERE, end: NOWHERE }, message, [hint]);
}

function refusals(modules: readonly Module[], version: string | undefined): Diagnostic[] {
  const errors: Diagnostic[] = [];
  for (const module of modules) {
    const own = versionText(module.dialect.version);
    if (version === undefined || version === own) continue;
    const message = `tepui cannot translate a shader from version ${own} to ${version} yet`;
    errors.push(unsupported(module, message, "leave out `version`, and each shader keeps its own"));
  }
  return errors;
}

/** Prints a linked program as GLSL, with includes and macros expanded and the units of each stage merged. */
export function toGlsl(program: Program, options: GlslOptions = {}): GlslOutput {
  const parts = partsOf(program);
  if (parts === undefined) throw new TypeError("toGlsl: program must be a result of link()");
  checkOptions("toGlsl", options, OPTION_CHECKS);
  const goal = goalOf(options);
  if (options.renameInterface && goal !== "size") {
    throw new TypeError('toGlsl: options.renameInterface needs `optimize: "size"`');
  }
  const failure = (errors: readonly Diagnostic[]): GlslOutput => ({
    ok: false,
    diagnostics: [...program.diagnostics, ...errors],
    stages: {},
    reflection: program.reflection,
    renamed: {},
  });
  const { linked } = parts;
  if (linked === null) return failure([]);

  const written = linked.stages.map((stage) => stage.module);
  const errors = refusals(written, canonicalVersion(options.version));
  if (errors.length > 0) return failure(errors);
  const { trees, reflection } =
    goal === "none" ? { trees: written, reflection: program.reflection } : optimizedTrees(linked, options);
  const { texts, renamed } =
    goal === "size"
      ? minifiedTexts(linked, trees, options)
      : { texts: trees.map((tree) => printModule(tree)), renamed: [] };
  const stages = written.map((module, index) => [
    module.stage,
    goal === "none" ? texts[index] : withLicences(texts[index], module),
  ]);
  return {
    ok: true,
    diagnostics: [...program.diagnostics, ...parts.assumptions],
    stages: Object.fromEntries(stages),
    reflection,
    renamed: Object.fromEntries(renamed),
  };
}
