/** The compiler under test, as the suites call it. */
import { createContext, Script } from "node:vm";
import { toGlsl } from "../../src/api/glsl.ts";
import { compile, link } from "../../src/api/index.ts";
import { type ShaderSource, suffixOfStage } from "../readers/stages.ts";
import { fail, type Outcome, pass } from "./suite.ts";

export type CompileOptions = Omit<Parameters<typeof compile>[1], "stage">;
export type LinkOptions = NonNullable<Parameters<typeof link>[1]>;
export type Program = ReturnType<typeof link>;
export type Reflection = Program["reflection"];
type Diagnostic = Program["diagnostics"][number];

export interface Failure {
  readonly ok: false;
  readonly phase: "compile" | "link" | "print";
  readonly diagnostics: readonly Diagnostic[];
}

export type Compiled = { readonly ok: true; readonly shaders: ReturnType<typeof compile>[] } | Failure;
export type Built = { readonly ok: true; readonly program: Program; readonly reflection: Reflection } | Failure;
export type Printed = { readonly ok: true; readonly shaders: ShaderSource[] } | Failure;

const secondsForOneCall = 10;
const sandbox = createContext({});
const callWork = new Script("work()");

/** Turns an endless loop in the compiler into an exception, so that it costs one test and not the run. */
export function withTimeLimit<Result>(work: () => Result): Result {
  sandbox.work = work;
  return callWork.runInContext(sandbox, { timeout: secondsForOneCall * 1000, displayErrors: false }) as Result;
}

/** Diagnostics call a shader by the suffix of its stage, as `--show` does. */
export function compileAll(sources: readonly ShaderSource[], options: CompileOptions): Compiled {
  const shaders = withTimeLimit(() =>
    sources.map(({ stage, source }) => compile(source, { name: suffixOfStage.get(stage), ...options, stage })),
  );
  if (shaders.every((shader) => shader.ok)) return { ok: true, shaders };
  return { ok: false, phase: "compile", diagnostics: shaders.flatMap((shader) => shader.diagnostics) };
}

export function build(sources: readonly ShaderSource[], options: CompileOptions, linkOptions: LinkOptions): Built {
  const compiled = compileAll(sources, options);
  if (!compiled.ok) return compiled;
  const program = withTimeLimit(() => link(compiled.shaders, linkOptions));
  if (!program.ok) return { ok: false, phase: "link", diagnostics: program.diagnostics };
  return { ok: true, program, reflection: program.reflection };
}

/** A shader for each stage, in pipeline order. */
export function print(built: Built, options?: Parameters<typeof toGlsl>[1]): Printed {
  if (!built.ok) return built;
  const output = withTimeLimit(() => toGlsl(built.program, options));
  if (!output.ok) return { ok: false, phase: "print", diagnostics: output.diagnostics };
  const shaders = [...suffixOfStage.keys()].flatMap((stage) => {
    const source = output.stages[stage];
    return source === undefined ? [] : [{ stage, source }];
  });
  return { ok: true, shaders };
}

export type Expected = "success" | "compile error" | "link error" | "compile or link error";

/** `evidence` says more about the expectation, such as a checker's own message. */
export function judge(result: Compiled | Built, expected: Expected, evidence: string = ""): Outcome {
  if (result.ok) return expected === "success" ? pass : fail(`expected a ${expected}, but accepted`, evidence);
  if (expected === `${result.phase} error` || expected === "compile or link error") return pass;
  return failedBuild(result, expected === "success" ? "expected success" : `expected a ${expected}`, evidence);
}

export function failedBuild(
  failure: Failure,
  expectation: string = "expected success",
  evidence: string = "",
): Outcome {
  const error = failure.diagnostics.find((diagnostic) => diagnostic.severity === "error");
  if (error === undefined) return fail(`${expectation}, but ${failure.phase} failed with no error`, evidence);
  const said = `${error.file}:${error.line}:${error.column} [${error.code}] ${error.message}`;
  const excerpt = error.sourceLine.trim().slice(0, 200);
  return fail(`${expectation}, but ${failure.phase} said ${said}`, `${excerpt && `> ${excerpt}`}\n${evidence}`);
}

/** For `--show`: what we print for a program, or why we cannot. */
export function showPrinted(printed: Printed, show: (shaders: readonly ShaderSource[]) => string): string {
  if (printed.ok) return show(printed.shaders);
  return printed.diagnostics.map(({ file, line, message }) => `${file}:${line}: ${message}\n`).join("");
}
