import { printModule } from "../back/glsl/module.ts";
import { createDiagnostic, type Diagnostic } from "../base/diagnostics.ts";
import { NOWHERE } from "../base/sources.ts";
import { DESKTOP_VERSIONS, ES_VERSIONS, versionText } from "../lang/dialect.ts";
import type { Stage } from "../lang/stages.ts";
import type { Reflection } from "../link/reflection.ts";
import type { Module } from "../tree/nodes.ts";
import { checkOptions, type OptionCheck, oneOf } from "./options.ts";
import { type Program, partsOf } from "./program.ts";

export interface GlslOptions {
  /** Only `"none"`, the default, is built so far; the others give an error. */
  optimize?: "none" | "speed" | "size";
  /** As after `#version`, such as `"300 es"`. So far only the shaders' own, the default; another gives an error. */
  version?: string | number;
}

export interface GlslOutput {
  readonly ok: boolean;
  /** Those of the program, and then those of the output. */
  readonly diagnostics: Diagnostic[];
  /** One shader for each stage of the program; empty unless `ok`. */
  readonly stages: Partial<Record<Stage, string>>;
  readonly reflection: Reflection;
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
  optimize: oneOf(["none", "speed", "size"]),
  version: ['a version as after #version, such as "300 es" or "450"', (value) => canonicalVersion(value) !== undefined],
};

function unsupported({ sources }: Module, message: string, hint: string): Diagnostic {
  return createDiagnostic("error", "unsupported-output", { sources, start: NOWHERE, end: NOWHERE }, message, [hint]);
}

function refusals(modules: readonly Module[], optimize: string, version: string | undefined): Diagnostic[] {
  const errors: Diagnostic[] = [];
  if (optimize !== "none") {
    errors.push(unsupported(modules[0], `tepui cannot optimize for ${optimize} yet`, "leave out `optimize`"));
  }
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
  const { diagnostics, reflection } = program;
  if (parts.linked === null) return { ok: false, diagnostics: [...diagnostics], stages: {}, reflection };

  const modules = parts.linked.stages.map((stage) => stage.module);
  const errors = refusals(modules, options.optimize ?? "none", canonicalVersion(options.version));
  if (errors.length > 0) return { ok: false, diagnostics: [...diagnostics, ...errors], stages: {}, reflection };
  const stages = Object.fromEntries(modules.map((module) => [module.stage, printModule(module)]));
  return { ok: true, diagnostics: [...diagnostics, ...parts.assumptions], stages, reflection };
}
