import { callFunction } from "../../src/api/call-function.ts";
import { type CompileOptions, compile, formatDiagnostics, link, type Program } from "../../src/api/index.ts";
import { partsOf } from "../../src/api/program.ts";
import { printModule as printGlsl } from "../../src/back/glsl/module.ts";
import { remove, replaceValues } from "../../src/ssa/edit.ts";
import { lower } from "../../src/ssa/lower/module.ts";
import type { SsaModule, Value } from "../../src/ssa/nodes.ts";
import type { Pass } from "../../src/ssa/passes.ts";
import { forEachInstruction, isCopy, nodesOf, regionOf } from "../../src/ssa/queries.ts";
import { raise } from "../../src/ssa/raise/module.ts";
import { printModule } from "../../src/ssa/text/print.ts";
import { validate } from "../../src/ssa/validate.ts";

export const ES3 = "#version 300 es\nprecision highp float;\nprecision highp int;\n";
export const ES1 = "precision highp float;\nprecision highp int;\n";

export function build(source: string, options: Partial<CompileOptions> = {}): Program {
  const library = !/\bmain\b/.test(source);
  const program = link([compile(source, { stage: "fragment", library, ...options })]);
  if (!program.ok) throw new Error(`${formatDiagnostics(program.diagnostics)}\n${source.slice(0, 20_000)}`);
  return program;
}

export function lowered(source: string, options?: Partial<CompileOptions>): SsaModule {
  const stage = partsOf(build(source, options))?.linked?.stages[0];
  if (stage === undefined) throw new Error("nothing was linked");
  const module = lower(stage.module);
  validate(module);
  return module;
}

/** The functions of a module in text form, without precisions unless they are wanted. */
export function functionsText(module: SsaModule, withPrecision = false): string {
  const text = printModule(module);
  const functions = text.slice(text.indexOf("\n\n")).trim();
  return withPrecision ? functions : functions.replaceAll("highp ", "");
}

export function glslOf(module: SsaModule): string {
  return printGlsl(raise(module));
}

export function call(source: string, name: string, args: number[] = [], options?: Partial<CompileOptions>): unknown {
  const result = callFunction(build(source, options), name, args);
  if (!result.ok) throw new Error(formatDiagnostics(result.diagnostics));
  return result.value;
}

/** Removes the indentation of a template's lines. */
export function lines(text: string): string {
  const indent = /\n( *)\S/.exec(text)?.[1] ?? "";
  return text.replaceAll(`\n${indent}`, "\n").trim();
}

/**
 * Does to a function what makes an optimizer's output hard to raise: it drops the author's names and copies, and
 * shares equal operations, so that values live long and overlap.
 */
export const scramble: Pass = {
  name: "scramble",
  runOnFunction(subject) {
    const replacements = new Map<Value, Value>();
    const known = new Map<string, Value>();
    const resolve = (value: Value): Value => replacements.get(value) ?? value;
    const keyOf = (value: Value) => (value.kind === "constant" ? `${value.type.name}${value.ref}` : value.id);
    forEachInstruction(subject.body, (node) => {
      const operands = node.operands.map(resolve);
      let twin: Value | undefined = isCopy(node) ? operands[0] : undefined;
      if (node.kind === "binary" || node.kind === "swizzle" || node.kind === "extract") {
        const key = [node.kind, node.op, node.ref, node.precision, ...operands.map(keyOf)].join(" ");
        twin = known.get(key);
        if (twin === undefined || !isVisible(twin, node)) {
          twin = undefined;
          known.set(key, node);
        }
      }
      if (twin === undefined) return;
      replacements.set(node, twin);
      remove(node);
    });
    replaceValues(subject, replacements);
    for (const node of nodesOf(subject.body)) node.name = "";
    return true;
  },
};

function isVisible(earlier: Value, later: Value): boolean {
  for (let region = later.region; region !== null; region = region.owner?.region ?? null) {
    if (region === regionOf(earlier)) return true;
  }
  return false;
}
