/** The tabs of output. A new target is a row of `OUTPUTS`. */
import { type GlslOptions, toGlsl } from "../../src/api/glsl.ts";
import type { Diagnostic, Program } from "../../src/api/index.ts";
import { lowerProgram, type OptimizeOptions } from "../../src/api/lowered.ts";
import { partsOf } from "../../src/api/program.ts";
import { disassemble, toSpirv } from "../../src/api/spirv.ts";
import { toWgsl } from "../../src/api/wgsl.ts";
import type { LinkedProgram } from "../../src/link/program.ts";
import { printModule } from "../../src/ssa/text/print.ts";
import { dumpModule } from "../../src/tree/dump.ts";
import type { Build } from "./build.ts";

type Code = string | Uint32Array;

interface Emitted {
  readonly diagnostics: readonly Diagnostic[];
  readonly stages: Partial<Record<string, Code>>;
}

interface Output {
  readonly name: string;
  /** Options by their label; the first is the default. */
  readonly variants: Readonly<Record<string, GlslOptions>>;
  emit(program: Program, options: GlslOptions & OptimizeOptions): Emitted;
}

export interface OutputText {
  /** Those that the output adds, or those of a program that failed. */
  readonly diagnostics: readonly Diagnostic[];
  /** `null` if there was an error. */
  readonly text: string | null;
  readonly bytes: number;
  readonly gzipped: number;
  readonly milliseconds: number;
}

const VERSIONS: Output["variants"] = {
  "Same version": {},
  "ES 1.00": { version: "100" },
  "ES 3.00": { version: "300 es" },
  "Desktop 3.30": { version: "330 core" },
  "Vulkan 4.50": { env: "vulkan" },
};

const GOALS: Output["variants"] = {
  "For speed": { optimize: "speed" },
  "For size": { optimize: "size" },
  "Not optimized": {},
};

function linkedOf(program: Program): LinkedProgram {
  return partsOf(program)?.linked as LinkedProgram;
}

function dumpTrees(program: Program): Emitted {
  const texts = linkedOf(program).stages.map(({ module }) => [module.stage, dumpModule(module)]);
  return { diagnostics: [], stages: Object.fromEntries(texts) };
}

function dumpSsa(program: Program, options: OptimizeOptions): Emitted {
  const { stages } = lowerProgram("playground", linkedOf(program), options);
  const texts = stages.map(({ linked, module }) => [linked.module.stage, printModule(module)]);
  return { diagnostics: [], stages: Object.fromEntries(texts) };
}

const OUTPUTS: readonly Output[] = [
  { name: "Optimized", variants: VERSIONS, emit: (program, to) => toGlsl(program, { ...to, optimize: "speed" }) },
  { name: "Minified", variants: VERSIONS, emit: (program, to) => toGlsl(program, { ...to, optimize: "size" }) },
  { name: "WGSL", variants: GOALS, emit: (program, { optimize }) => toWgsl(program, { optimize }) },
  { name: "SPIR-V", variants: GOALS, emit: (program, { optimize }) => toSpirv(program, { optimize }) },
  { name: "Tree", variants: { Linked: {} }, emit: dumpTrees },
  { name: "SSA", variants: GOALS, emit: dumpSsa },
];

export function listOutputs(_: Build): { name: string; variants: string[] }[] {
  return OUTPUTS.map(({ name, variants }) => ({ name, variants: Object.keys(variants) }));
}

async function gzippedSize(blob: Blob): Promise<number> {
  return (await new Response(blob.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer()).byteLength;
}

export async function emitOutput(
  { program }: Build,
  name: string,
  variant: string,
  stage: string,
): Promise<OutputText> {
  const output = OUTPUTS.find((each) => each.name === name) as Output;
  const start = performance.now();
  const emitted: Emitted = program.ok ? output.emit(program, output.variants[variant]) : { ...program, stages: {} };
  const milliseconds = performance.now() - start;
  const code = emitted.stages[stage];
  const diagnostics = emitted.diagnostics.slice(program.ok ? program.diagnostics.length : 0);
  if (code === undefined) return { diagnostics, text: null, bytes: 0, gzipped: 0, milliseconds };
  const blob = new Blob([code as BlobPart]);
  const text = typeof code === "string" ? code : disassemble(code);
  return { diagnostics, text, bytes: blob.size, gzipped: await gzippedSize(blob), milliseconds };
}
