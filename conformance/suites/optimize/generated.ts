/** Generated programs give the same results unoptimized, optimized and minified. */
import { toGlsl } from "../../../src/api/glsl.ts";
import { compile, link } from "../../../src/api/index.ts";
import { partsOf } from "../../../src/api/program.ts";
import { reread, verify } from "../../../src/api/verify.ts";
import type { LinkedProgram } from "../../../src/link/program.ts";
import { Verifier } from "../../../src/run/verify/verifier.ts";
import { chromium, linkInChromium, type WebGlDevice } from "../../checkers/chromium.ts";
import { type GeneratedProgram, generateProgram, sourcesOf } from "../../generators/programs/program.ts";
import { shrink } from "../../generators/programs/shrink.ts";
import type { Program } from "../../harness/compiler.ts";
import { fail, firstLine, type Outcome, pass, type Suite, showShaders } from "../../harness/suite.ts";
import { InterpretedComparison } from "../../interpreter/comparison.ts";
import { drawScenesInChromium } from "../../scenes/chromium.ts";
import { leastShare, wantedShare } from "../../scenes/corpus.ts";
import { createScene } from "../../scenes/scene.ts";
import { webGlProgramOf } from "../webgl.ts";
import type { Mode } from "./modes.ts";

export interface Variant {
  readonly optimize: Mode;
  readonly exact: boolean;
  readonly renameInterface?: boolean;
  readonly fixedUniforms?: Record<string, number[]>;
}

export interface Fault {
  /** What shrinking must keep. */
  readonly kind: string;
  readonly message: string;
  readonly variant?: Variant;
}

export interface Verdict {
  readonly fault: Fault | null;
  /** Values that agree, and values that could not be judged. */
  readonly compared: number;
  readonly unstable: number;
}

/** One way to make and to judge the programs of a series. */
export interface Trial {
  generate(seed: number, index: number): GeneratedProgram;
  judge(program: GeneratedProgram, variants: readonly Variant[]): Verdict | Promise<Verdict>;
}

const rounds = 4;

function faulty(kind: string, message: string, variant?: Variant): Verdict {
  return { fault: { kind, message, variant }, compared: 0, unstable: 0 };
}

function firstError({ diagnostics }: Pick<Program, "diagnostics">): { code: string; text: string } {
  const error = diagnostics.find(({ severity }) => severity === "error");
  return { code: error?.code ?? "", text: `${error?.message}: ${error?.sourceLine.trim().slice(0, 200)}` };
}

function buildProgram(program: GeneratedProgram): Program {
  return link(sourcesOf(program).map(({ stage, source }) => compile(source, { stage })));
}

function thrown(error: unknown, variant: Variant): Verdict {
  const [message, frame] = String((error as Error).stack).split(/\n\s+at /);
  return faulty(`throws at ${frame}`, `${message} at ${frame}`, variant);
}

/** Compares an output with the source that it was made for. */
type Comparer = (
  output: LinkedProgram,
  exact: boolean,
) => Pick<Verdict, "compared" | "unstable"> & { problem?: string };

function onExecutor(source: LinkedProgram, mediump: 16 | 32): Comparer {
  const verifier = new Verifier(source, { seed: 1, rounds, mediump, fixedUniforms: {}, renamed: new Map() });
  return (output, exact) => {
    const { difference, compared, unstable, skipped } = verifier.compare(output, exact);
    if (skipped.length > 0) throw new Error(skipped[0]);
    return { compared, unstable, problem: difference ? `round ${difference.round}: ${difference.message}` : undefined };
  };
}

function onInterpreter(source: LinkedProgram, mediump: 16 | 32): Comparer {
  const comparison = new InterpretedComparison(source, rounds, mediump);
  return (output, exact) => comparison.compare(output, exact);
}

function judgeVariant(built: Program, compare: Comparer, variant: Variant): Verdict {
  const output = toGlsl(built, variant);
  if (!output.ok) return faulty("no output", firstError(output).text, variant);
  if (variant.fixedUniforms !== undefined) {
    const { exact, fixedUniforms } = variant;
    const { ok, message, compared, unstable } = verify(built, output, { exact, fixedUniforms, rounds });
    return ok ? { fault: null, compared, unstable } : faulty("fixed uniforms", message, variant);
  }
  const again = reread(built, output);
  const linked = partsOf(again)?.linked;
  if (!linked) return faulty(firstError(again).code, `the output does not build: ${firstError(again).text}`, variant);
  const { problem, compared, unstable } = compare(linked, variant.exact);
  return problem === undefined ? { fault: null, compared, unstable } : faulty("difference", problem, variant);
}

function judgeOnCpu(program: GeneratedProgram, variants: readonly Variant[], isForExecutor: boolean): Verdict {
  const built = buildProgram(program);
  const source = partsOf(built)?.linked;
  if (!source) return faulty("invalid source", firstError(built).text);
  const compare = (isForExecutor ? onExecutor : onInterpreter)(source, program.options.mixedPrecision ? 16 : 32);
  let [compared, unstable] = [0, 0];
  for (const variant of variants) {
    try {
      const verdict = judgeVariant(built, compare, variant);
      if (verdict.fault !== null) return verdict;
      compared += verdict.compared;
      unstable += verdict.unstable;
    } catch (error) {
      return thrown(error, variant);
    }
  }
  return { fault: null, compared, unstable };
}

/** The interpreter has neither buffers nor neighbouring fragments. */
export function needsExecutor(program: GeneratedProgram): boolean {
  const hasDerivatives = sourcesOf(program).some(({ source }) => /dFd|fwidth/.test(source));
  return hasDerivatives || program.options.stages === "compute";
}

/** For programs that run a few times, walking the tree is far cheaper than generating code. */
export const onCpu: Trial = {
  generate: generateProgram,
  judge: (program, variants) => judgeOnCpu(program, variants, needsExecutor(program)),
};

export const onExecutorAlone: Trial = {
  generate: generateProgram,
  judge: (program, variants) => judgeOnCpu(program, variants, true),
};

/** Pictures cannot tell rounding from a fault, so output that is not `exact` only has to link. */
export const inChromium: Trial = {
  generate: (seed, index) =>
    generateProgram(seed, index, {
      version: index % 3 === 0 ? "100" : "300 es",
      stages: "vertex and fragment",
      inexact: false,
      forCanvas: true,
    }),
  async judge(program, variants) {
    const built = buildProgram(program);
    if (!built.ok) return faulty("invalid source", firstError(built).text);
    const device: WebGlDevice = { webgl: program.options.version === "100" ? 1 : 2, extensions: [] };
    const scenes = [1, 2].map((seed) => createScene(built.reflection, seed));
    const original = await drawScenesInChromium(device, webGlProgramOf(sourcesOf(program)), scenes);
    if (original.log !== "") return faulty("invalid source", `Chromium refuses the source: ${firstLine(original.log)}`);
    for (const variant of variants) {
      const { vertex = "", fragment = "" } = toGlsl(built, variant).stages;
      const { ok, log } = await linkInChromium(device, { vertex, fragment });
      if (!ok) return faulty("refused", `Chromium refuses the output: ${firstLine(log)}`, variant);
      if (!variant.exact || variant.fixedUniforms !== undefined) continue;
      const share = leastShare(original, await drawScenesInChromium(device, { vertex, fragment }, scenes));
      if (share < wantedShare) return faulty("picture", `only ${(100 * share).toFixed(1)}% of pixels match`, variant);
    }
    return { fault: null, compared: scenes.length, unstable: 0 };
  },
};

/** Each program is optimized and minified, one of the two with `exact`. A few are also specialized and renamed. */
export function variantsFor(index: number): Variant[] {
  const exact = index % 2 === 0;
  const variants: Variant[] = [
    { optimize: "speed", exact },
    { optimize: "size", exact: !exact },
  ];
  if (index % 49 === 48) {
    variants.push({ optimize: "size", exact, renameInterface: true, fixedUniforms: { a: [0, 1, 0.5, -1.25] } });
  }
  return variants;
}

function showOutput(program: GeneratedProgram, variant: Variant): string {
  try {
    return Object.values(toGlsl(buildProgram(program), variant).stages).join("\n");
  } catch (error) {
    return String((error as Error).stack);
  }
}

/** Shrinks a program that has a fault, and shows it with its output. */
export async function explain(trial: Trial, program: GeneratedProgram, fault: Fault): Promise<string> {
  const { variant, kind } = fault;
  if (variant === undefined) return `${fault.message}\n${showShaders(sourcesOf(program))}`;
  let { message } = fault;
  await shrink(program, async () => {
    const found = (await trial.judge(program, [variant])).fault;
    if (found?.kind === kind) message = found.message;
    return found?.kind === kind;
  });
  const sources = showShaders(sourcesOf(program)).replace(/\n+/g, "\n");
  return `${message}\n${sources}---- output with ${JSON.stringify(variant)}\n${showOutput(program, variant)}`;
}

export async function checkGenerated(trial: Trial, seed: number, index: number): Promise<Outcome> {
  const program = trial.generate(seed, index);
  const { fault } = await trial.judge(program, variantsFor(index));
  return fault === null ? pass : fail(fault.message, await explain(trial, program, fault));
}

export const generatedInChromium: Suite = {
  name: "optimize-generated",
  description: "generated programs draw the same in Chromium unoptimized, optimized and minified",
  target: { percent: 100 },
  checkers: [chromium],
  sampleEvery: 25,
  tests: ({ seed }) =>
    Array.from({ length: 300 }, (_, index) => ({
      id: `program-${String(index).padStart(3, "0")}`,
      run: () => checkGenerated(inChromium, seed, index),
      show: () => showShaders(sourcesOf(inChromium.generate(seed, index))),
    })),
};
