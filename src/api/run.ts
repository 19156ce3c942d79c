import { checkKeys, wholeNumber, wrongValue } from "../run/arguments.ts";
import { type DispatchOptions, dispatchCall } from "../run/calls/dispatch.ts";
import { type DrawResult, drawCall } from "../run/calls/draw.ts";
import type { DrawOptions } from "../run/calls/draw-options.ts";
import { type RenderOptions, type RenderResult, renderCall } from "../run/calls/render.ts";
import type { RunResult } from "../run/calls/session.ts";
import { runTest, type ShaderTestOptions, type ShaderTestResult } from "../run/shader-test/runner.ts";
import type { BuildSettings, Built, Unit } from "../run/shader-test/shaders.ts";
import { compile } from "./compile.ts";
import { link } from "./link.ts";
import type { Program } from "./program.ts";
import { runnableOf } from "./runnable.ts";

export type { Image, UniformValue } from "../run/bindings/by-name.ts";
export type { Picture, TextureValue } from "../run/bindings/texture-values.ts";
export type { Value } from "../run/bindings/values.ts";
export type { AttributeValue } from "../run/calls/attributes.ts";
export type { RunOptions } from "../run/calls/session.ts";
export { type CallArguments, type CallOptions, type CallResult, callFunction } from "./call-function.ts";
export type {
  DispatchOptions,
  DrawOptions,
  DrawResult,
  RenderOptions,
  RenderResult,
  RunResult,
  ShaderTestOptions,
  ShaderTestResult,
};

/** Runs a fragment shader on every pixel of a picture. The program may have a usual full-screen vertex shader. */
export function renderFragment(program: Program, options: RenderOptions): RenderResult {
  return renderCall(runnableOf(program), options);
}

/** One draw call, through every stage that the program has. */
export function draw(program: Program, options: DrawOptions): DrawResult {
  return drawCall(runnableOf(program), options);
}

/** Runs a compute shader, and returns what it wrote. */
export function dispatch(program: Program, options: DispatchOptions = {}): RunResult {
  return dispatchCall(runnableOf(program), options);
}

function build(units: readonly Unit[], { separable, ...device }: BuildSettings): Built {
  const shaders = units.map(({ source, stage, name }) => compile(source, { ...device, stage, name }));
  const program = link(shaders, separable ? { separable } : { complete: true });
  return { ...runnableOf(program), compiled: shaders.every((shader) => shader.ok) };
}

/** Runs the text of a `.shader_test` file, in piglit's format. */
export function runShaderTest(text: string, options: ShaderTestOptions = {}): ShaderTestResult {
  if (typeof text !== "string") throw wrongValue("text", "a string", text);
  checkKeys(options, "options", ["name", "loopBudget"]);
  if (typeof (options.name ?? "") !== "string") throw wrongValue("name", "a string", options.name);
  wholeNumber(options.loopBudget ?? 0, "loopBudget");
  return runTest(text, options, build);
}
